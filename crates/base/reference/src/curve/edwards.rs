//! Twisted Edwards curves a·x² + y² = 1 + d·x²·y² over GF(p).
//!
//! With a square a and a d that is none, one formula adds any two points (Bernstein, Birkner, Joye, Lange
//! and Peters, 2008). The neutral element is (0, 1), so no point is at infinity.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::file::parse_with;
use super::validate::{Fault, check_field, require};
use super::{CurveError, Point};
use crate::root::square_root;

pub(super) const PARAMETERS: [&str; 7] = ["p", "a", "d", "gx", "gy", "n", "h"];

/// (X : Y : Z) for the point (X/Z, Y/Z).
type Projective = [BigUint; 3];

/// A curve whose addition is complete, with a base point G of prime order n.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edwards {
    /// Its standard name, or the one that it was given.
    pub name: String,
    /// The field's prime.
    pub p: BigUint,
    /// The coefficient of x².
    pub a: BigUint,
    /// The coefficient of x²·y².
    pub d: BigUint,
    /// G.
    pub generator: Point,
    /// n.
    pub order: BigUint,
    /// h: the curve has n·h points.
    pub cofactor: BigUint,
}

impl Edwards {
    /// Checks the parameters `[p, a, d, gx, gy, n, h]`.
    pub fn new(name: &str, parameters: [BigUint; 7]) -> Result<Self, CurveError> {
        let curve = Self::unchecked(name, parameters);
        curve.validate().map_err(|(_, message)| CurveError::new(None, message))?;
        Ok(curve)
    }

    /// Whether a curve file has a `d`, and so holds one of these.
    pub fn is_file(text: &str) -> bool {
        let keys = text.lines().filter_map(|line| line.split_once('='));
        keys.into_iter().any(|(key, _)| key.trim().eq_ignore_ascii_case("d"))
    }

    /// Reads a curve file. `name` stands as its name unless it gives one.
    pub fn parse(text: &str, name: &str) -> Result<Self, CurveError> {
        parse_with(text, name, PARAMETERS, Self::unchecked, Self::validate)
    }

    pub(super) fn unchecked(name: &str, [p, a, d, gx, gy, order, cofactor]: [BigUint; 7]) -> Self {
        Self { name: name.to_owned(), p, a, d, generator: Point::Affine(gx, gy), order, cofactor }
    }

    /// What [`Self::new`] takes.
    pub fn parameters(&self) -> [BigUint; 7] {
        let [gx, gy, _] = projective(&self.generator);
        let [p, a, d, n, h] =
            [&self.p, &self.a, &self.d, &self.order, &self.cofactor].map(BigUint::clone);
        [p, a, d, gx, gy, n, h]
    }

    pub(super) fn validate(&self) -> Result<(), Fault> {
        let Self { p, a, d, generator, order, cofactor, .. } = self;
        check_field(PARAMETERS, &self.parameters())?;
        let is_square = |value| square_root(value, p).is_some();
        let incomplete = "so the curve's addition has exceptions";
        require(!a.is_zero() && is_square(a), "a", &format!("a is 0 or no square, {incomplete}"))?;
        require(!is_square(d), "d", &format!("d is a square, {incomplete}"))?;
        require(self.contains(generator), "gy", "the base point (gx, gy) is not on the curve")?;
        let is_order = order.bits() <= p.bits()
            && crate::prime::is_prime(order)
            && *generator != Self::neutral()
            && self.multiply(order, generator) == Self::neutral();
        require(is_order, "n", "n is not a prime that is the order of the base point")?;
        super::validate::check_hasse(p, &(order * cofactor))
    }

    /// The point (0, 1).
    pub fn neutral() -> Point {
        Point::Affine(BigUint::ZERO, BigUint::one())
    }

    /// Whether `point` has coordinates below p that meet the equation.
    pub fn contains(&self, point: &Point) -> bool {
        let Self { p, a, d, .. } = self;
        point.coordinates().is_some_and(|(x, y)| {
            let (xx, yy) = (x * x % p, y * y % p);
            x < p && y < p && (a * &xx + &yy) % p == (d * xx * yy + 1u32) % p
        })
    }

    /// The point with this y and an odd or an even x, if there is one. x = 0 serves as either.
    pub fn lift(&self, y: &BigUint, is_odd: bool) -> Option<Point> {
        let (p, yy) = (&self.p, y * y % &self.p);
        let divisor = self.minus(&self.d * &yy, &self.a).modinv(p).filter(|_| y < p)?;
        let x = square_root(&(self.minus(yy, &BigUint::one()) * divisor % p), p)?;
        let x = if x.bit(0) == is_odd { x } else { (p - x) % p };
        Some(Point::Affine(x, y.clone()))
    }

    /// A point with this x, if there is one.
    pub fn with_x(&self, x: &BigUint) -> Option<Point> {
        let (p, xx, one) = (&self.p, x * x % &self.p, &BigUint::one());
        let divisor = self.minus(&self.d * &xx, one).modinv(p).filter(|_| x < p)?;
        let y = square_root(&(self.minus(&self.a * xx, one) * divisor % p), p)?;
        Some(Point::Affine(x.clone(), y))
    }

    /// The mirror image of a point in the y axis, which is its inverse in the group.
    pub fn negate(&self, point: &Point) -> Point {
        let [x, y, _] = projective(point);
        Point::Affine((&self.p - x) % &self.p, y)
    }

    /// P + Q, for points on the curve.
    pub fn add(&self, left: &Point, right: &Point) -> Point {
        self.affine(self.sum(&projective(left), &projective(right)))
    }

    /// k·P for a point on the curve.
    pub fn multiply(&self, scalar: &BigUint, point: &Point) -> Point {
        let (mut sum, point) = (projective(&Self::neutral()), projective(point));
        for bit in (0..scalar.bits()).rev() {
            sum = self.sum(&sum, &sum);
            if scalar.bit(bit) {
                sum = self.sum(&sum, &point);
            }
        }
        self.affine(sum)
    }

    /// The points whose order divides h, as far as they are multiples of one that the least y lead to.
    pub fn small_points(&self) -> Vec<Point> {
        let multiples = |step: Point| {
            let next = |last: &Point| (*last != Self::neutral()).then(|| self.add(last, &step));
            Vec::from_iter(std::iter::successors(Some(step.clone()), next).take(MOST_SMALL))
        };
        let points = (0..32u32).filter_map(|y| self.lift(&y.into(), false)).take(8);
        let groups = points.map(|point| multiples(self.multiply(&self.order, &point)));
        groups.max_by_key(Vec::len).unwrap_or_default()
    }

    fn minus(&self, left: BigUint, right: &BigUint) -> BigUint {
        (left + &self.p - right % &self.p) % &self.p
    }

    fn sum(&self, [x1, y1, z1]: &Projective, [x2, y2, z2]: &Projective) -> Projective {
        let p = &self.p;
        let (zz, xx, yy) = (z1 * z2 % p, x1 * x2 % p, y1 * y2 % p);
        let (square, product) = (&zz * &zz, &self.d * &xx * &yy % p);
        let (below, above) = (self.minus(square.clone(), &product), (square + product) % p);
        let x = (x1 * y2 + y1 * x2) * &zz * &below % p;
        let y = self.minus(yy, &(&self.a * xx)) * zz * &above % p;
        [x, y, below * above % p]
    }

    fn affine(&self, [x, y, z]: Projective) -> Point {
        let inverse = z.modinv(&self.p).unwrap_or_default();
        Point::Affine(x * &inverse % &self.p, y * inverse % &self.p)
    }
}

/// Real curves have a cofactor of 4 or 8.
const MOST_SMALL: usize = 16;

fn projective(point: &Point) -> Projective {
    let (x, y) = point
        .coordinates()
        .map_or((BigUint::ZERO, BigUint::one()), |(x, y)| (x.clone(), y.clone()));
    [x, y, BigUint::one()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_of_a_toy_curve_adds_by_the_affine_law() {
        let curve = Edwards::parse("p=13\na=1\nd=7\ngx=2\ngy=9\nn=5\nh=4", "toy").unwrap();
        let all = (0..169u32).map(|it| Point::Affine((it / 13).into(), (it % 13).into()));
        let points = Vec::from_iter(all.filter(|it| curve.contains(it)));
        assert_eq!(points.len(), 20);
        for (left, right) in points.iter().flat_map(|it| points.iter().map(move |to| (it, to))) {
            let ([x1, y1, _], [x2, y2, _]) = (projective(left), projective(right));
            let [x, y, _] = projective(&curve.add(left, right));
            let cross = &x1 * &x2 * &y1 * &y2 * 7u32;
            assert_eq!(x * (&cross + 1u32) % 13u32, (&x1 * &y2 + &y1 * &x2) % 13u32);
            assert_eq!((&y + &x1 * x2) % 13u32, (y1 * y2 + y * cross) % 13u32);
        }
        assert!(points.iter().all(|it| curve.multiply(&21u32.into(), it) == *it));
    }

    #[test]
    fn the_shipped_curves_have_all_their_small_points() {
        for curve in Edwards::built_in() {
            assert_eq!(BigUint::from(curve.small_points().len()), curve.cofactor);
        }
    }

    #[test]
    fn a_curve_with_exceptions_is_refused_at_its_line() {
        let refusal = Edwards::parse("p=13\na=1\nd=4\ngx=0\ngy=1\nn=5\nh=4", "toy").unwrap_err();
        assert!(refusal.to_string().starts_with("line 3: d is a square"), "{refusal}");
    }
}
