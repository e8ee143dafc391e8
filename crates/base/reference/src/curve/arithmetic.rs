//! The group law. No model uses these formulas: the models are Jacobian or work on x alone.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::{Curve, Point};

/// (X : Y : Z) for the point (X/Z, Y/Z).
type Homogeneous = [BigUint; 3];

/// u₁·G + u₂·Q by one run of doublings, each followed by an addition of G, Q, G + Q or nothing.
pub struct Joint {
    /// Where it ends.
    pub sum: Point,
    /// Whether an addition before the last bit gives infinity.
    pub meets_infinity: bool,
    /// Whether one has the same point on both sides.
    pub meets_equal: bool,
}

impl Joint {
    /// For these `factors` of the base point of `curve` and of `key`.
    pub fn new(curve: &Curve, factors: [&BigUint; 2], key: &Point) -> Self {
        let addends = [&Point::Infinity, &curve.generator, key, &curve.add(&curve.generator, key)];
        let mut sum = [BigUint::ZERO, BigUint::one(), BigUint::ZERO];
        let (mut meets_infinity, mut meets_equal) = (false, false);
        for bit in (0..factors[0].max(factors[1]).bits()).rev() {
            sum = curve.doubled(&sum);
            let [low, high] = factors.map(|it| usize::from(it.bit(bit)));
            if let Some((x, y)) = addends[low + 2 * high].coordinates() {
                let are_equal;
                (sum, are_equal) = curve.plus(sum, x, y);
                meets_equal |= are_equal;
                meets_infinity |= bit > 0 && sum[2].is_zero();
            }
        }
        Self { sum: curve.affine(sum), meets_infinity, meets_equal }
    }
}

impl Curve {
    /// Whether `point` is infinity, or has coordinates below p that meet the equation.
    pub fn contains(&self, point: &Point) -> bool {
        let p = &self.p;
        point.coordinates().is_none_or(|(x, y)| x < p && y < p && y * y % p == self.cubic(x))
    }

    /// The mirror image of a point in the x axis, which is its inverse in the group.
    pub fn negate(&self, point: &Point) -> Point {
        point
            .coordinates()
            .map_or(Point::Infinity, |(x, y)| Point::Affine(x.clone(), (&self.p - y) % &self.p))
    }

    /// P + Q by chord and tangent, for points on the curve.
    pub fn add(&self, left: &Point, right: &Point) -> Point {
        let (Some((x1, y1)), Some((x2, y2))) = (left.coordinates(), right.coordinates()) else {
            return left.max(right).clone();
        };
        let (rise, run) = if left == right {
            (x1 * x1 * 3u32 + &self.a, y1 * 2u32)
        } else {
            (self.minus(y2.clone(), y1.clone()), self.minus(x2.clone(), x1.clone()))
        };
        let Some(inverse) = run.modinv(&self.p) else { return Point::Infinity };
        let slope = rise * inverse % &self.p;
        let x = self.minus(&slope * &slope, x1 + x2);
        Point::Affine(x.clone(), self.minus(slope * self.minus(x1.clone(), x), y1.clone()))
    }

    /// k·P for a point on the curve. The slopes are [`Self::add`]'s, with one division at the end.
    pub fn multiply(&self, scalar: &BigUint, point: &Point) -> Point {
        let Some((x, y)) = point.coordinates() else { return Point::Infinity };
        let mut sum = [BigUint::ZERO, BigUint::one(), BigUint::ZERO];
        for bit in (0..scalar.bits()).rev() {
            sum = self.doubled(&sum);
            if scalar.bit(bit) {
                sum = self.plus(sum, x, y).0;
            }
        }
        self.affine(sum)
    }

    fn affine(&self, [x, y, z]: Homogeneous) -> Point {
        z.modinv(&self.p).map_or(Point::Infinity, |inverse| {
            Point::Affine(x * &inverse % &self.p, y * inverse % &self.p)
        })
    }

    pub(super) fn cubic(&self, x: &BigUint) -> BigUint {
        ((x * x + &self.a) * x + &self.b) % &self.p
    }

    pub(super) fn minus(&self, left: BigUint, right: BigUint) -> BigUint {
        (left + &self.p - right % &self.p) % &self.p
    }

    fn doubled(&self, point @ [x, y, z]: &Homogeneous) -> Homogeneous {
        let rise = (x * x * 3u32 + z * z % &self.p * &self.a) % &self.p;
        self.third_point(point, &(x * 2u32), [rise, y * z * 2u32 % &self.p])
    }

    /// It also says whether the two points were equal.
    fn plus(&self, sum: Homogeneous, x2: &BigUint, y2: &BigUint) -> (Homogeneous, bool) {
        let [x, y, z] = &sum;
        let slope @ [rise, run] = &[self.minus(y2 * z, y.clone()), self.minus(x2 * z, x.clone())];
        if z.is_zero() {
            ([x2.clone(), y2.clone(), BigUint::one()], false)
        } else if rise.is_zero() && run.is_zero() {
            (self.doubled(&sum), true)
        } else {
            (self.third_point(&sum, &(x * 2u32 + run), slope.clone()), false)
        }
    }

    /// The sum of two points on a line of slope `rise / run`, whose x add up to `xs / Z`.
    fn third_point(
        &self,
        [x, y, z]: &Homogeneous,
        xs: &BigUint,
        [rise, run]: [BigUint; 2],
    ) -> Homogeneous {
        let p = &self.p;
        let square = &run * &run % p;
        let cube = &square * &run % p;
        let x3 = self.minus(&rise * &rise % p * z, xs * &square);
        let y3 = self.minus(rise * self.minus(x * square, x3.clone()), y * &cube);
        [x3 * run % p, y3, cube * z % p]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::curve::Search;

    #[test]
    fn multiplying_is_repeated_affine_addition_on_every_point_of_toy_curves() {
        // The second has x = 0, three points with y = 0, and p = 1 mod 8.
        for parameters in [[23, 1, 1, 3, 10, 28, 1], [17, 16, 0, 0, 0, 2, 8u32]] {
            let curve = Curve::new("toy", parameters.map(BigUint::from)).unwrap();
            assert_eq!(curve.points().count() as u32, parameters[5] * parameters[6]);
            for point in curve.points() {
                let mut sum = Point::Infinity;
                for scalar in 0..70u32 {
                    assert!(curve.contains(&sum));
                    assert_eq!(curve.multiply(&scalar.into(), &point), sum);
                    sum = curve.add(&sum, &point);
                }
            }
        }
    }
}
