//! A curve with everything that is worked out once for it.

use cryptosim_reference::curve::{Curve, Point};
use cryptosim_reference::prime::small_factors;
use num_bigint::BigUint;
use num_traits::Zero;

pub(crate) struct Group {
    pub(crate) curve: Curve,
    /// The number of points, n·h.
    pub(crate) size: BigUint,
    /// What the size is known to divide by.
    factors: Vec<BigUint>,
}

impl Group {
    pub(crate) fn new(curve: Curve) -> Self {
        let size = curve.order() * curve.cofactor();
        let large = [curve.order(), curve.cofactor()].into_iter().filter(|it| it.bits() > 8);
        let factors = small_factors(&size).map(BigUint::from).chain(large.cloned()).collect();
        Self { curve, size, factors }
    }

    /// The order of `point`, or a multiple of it if the size has large unknown factors.
    pub(crate) fn order_of(&self, point: &Point) -> BigUint {
        let mut order = self.size.clone();
        for factor in &self.factors {
            while (&order % factor).is_zero()
                && self.curve.multiply(&(&order / factor), point) == Point::Infinity
            {
                order /= factor;
            }
        }
        order
    }
}
