//! Finding points with given coordinates.

use num_bigint::BigUint;
use num_traits::One;

use super::{Curve, Point};
use crate::root::{by_cipolla, square_root};

/// Searches for points. They are a trait, so that they stay out of the stable interface of [`Curve`].
pub trait Search {
    /// The point with this x and an odd or an even y, if there is one. y = 0 serves as either.
    fn lift(&self, x: &BigUint, is_odd: bool) -> Option<Point>;

    /// Every point of a toy curve, infinity first.
    fn points(&self) -> impl Iterator<Item = Point>;

    /// The point with this y, if there is exactly one.
    ///
    /// Its x is the only root that f = x³ + ax + b − y² shares with x^p − x, so Euclid finds it.
    fn with_y(&self, y: &BigUint) -> Option<Point>;

    /// A point with the y of `point` and, as a rule, another x.
    fn level_with(&self, point: &Point) -> Option<Point>;
}

impl Search for Curve {
    fn lift(&self, x: &BigUint, is_odd: bool) -> Option<Point> {
        let y = square_root(&self.cubic(x), &self.p).filter(|_| *x < self.p)?;
        let (is_wanted, point) = (y.bit(0) == is_odd, Point::Affine(x.clone(), y));
        Some(if is_wanted { point } else { self.negate(&point) })
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        let abscissas = std::iter::successors(Some(BigUint::ZERO), |x| Some(x + 1u32));
        let even = abscissas.take_while(|x| *x < self.p).filter_map(|x| self.lift(&x, false));
        let both = even.flat_map(|point| {
            let opposite = Some(self.negate(&point)).filter(|opposite| *opposite != point);
            [point].into_iter().chain(opposite)
        });
        [Point::Infinity].into_iter().chain(both)
    }

    fn with_y(&self, y: &BigUint) -> Option<Point> {
        let (p, a, c) = (&self.p, &self.a, &self.minus(self.b.clone(), y * y));
        // Modulo f, x³ is −a·x − c.
        let [minus_a, minus_c] = [a, c].map(|it| p - it);
        let mut power = vec![BigUint::one(), BigUint::ZERO, BigUint::ZERO];
        for bit in (0..p.bits()).rev() {
            let [u0, u1, u2] = [0, 1, 2].map(|term| &power[term]);
            let twice = u1 * 2u32;
            power = vec![u0 * u0, u0 * &twice, u0 * u2 * 2u32 + u1 * u1, twice * u2, u2 * u2];
            if p.bit(bit) {
                power.insert(0, BigUint::ZERO);
            }
            for degree in (3..power.len()).rev() {
                let top = power.remove(degree) % p;
                power[degree - 2] += &top * &minus_a;
                power[degree - 3] += top * &minus_c;
            }
            power.iter_mut().for_each(|term| *term %= p);
        }
        let [g0, g1, g2] = power.try_into().ok()?;
        let g1 = self.minus(g1, BigUint::one());
        // g₂²·f mod g, which is linear. It is g₁ times g if g itself is.
        let slope = self.minus(a * &g2 * &g2 + &g1 * &g1, &g0 * &g2);
        let x = self.minus(BigUint::ZERO, (c * &g2 * &g2 + g0 * g1) * slope.modinv(p)?);
        Some(Point::Affine(x, y.clone())).filter(|point| self.contains(point))
    }

    fn level_with(&self, point: &Point) -> Option<Point> {
        let ((x, y), p) = (point.coordinates()?, &self.p);
        // Generator 1's bytes depend on which root this is.
        let root = by_cipolla(self.minus(BigUint::ZERO, x * x * 3u32 + &self.a * 4u32), p)?;
        Some(Point::Affine(self.minus(root, x.clone()) * ((p + 1u32) >> 1u32) % p, y.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solving_for_x_finds_what_counting_does() {
        let curve = Curve::new("toy", [23, 1, 1, 3, 10, 28, 1u32].map(BigUint::from)).unwrap();
        for y in (0..23u32).map(BigUint::from) {
            let level: Vec<_> =
                curve.points().filter(|it| it.coordinates().is_some_and(|it| *it.1 == y)).collect();
            match &level[..] {
                [only] => assert_eq!(curve.with_y(&y).as_ref(), Some(only)),
                [first, others @ ..] if others.len() == 2 => {
                    assert!(others.contains(&curve.level_with(first).unwrap()));
                }
                _ => assert!(curve.with_y(&y).is_none_or(|point| level.contains(&point))),
            }
        }
    }
}
