//! A curve with everything that is worked out once for it, and the comb that its corners mean.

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

/// The comb that the `comb-` tags mean: Lim and Lee's, as two tables of two teeth.
///
/// The elliptic-curve processor has the same one. This copy keeps the tags if that is changed.
pub(super) struct Comb {
    /// A quarter of the scalar's bits.
    pub(super) columns: usize,
    /// For each table, in the order of their additions, the bits of column 0 that make its digit.
    pub(super) teeth: [[usize; 2]; 2],
}

impl Comb {
    pub(super) fn new(scalar_bits: usize) -> Self {
        let columns = scalar_bits.div_ceil(4);
        Self { columns, teeth: [[0, 2 * columns], [columns, 3 * columns]] }
    }
}
