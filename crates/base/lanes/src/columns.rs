//! Sums of limb products by column, a band of rows at a time.
//!
//! A band keeps its multipliers and its open columns in registers. Each limb of the multiplicand
//! then costs one load and one store for all of the band's products.

use crate::path::Lanes;

/// The rows of a band. With their columns, they leave AVX2 a few of its sixteen registers.
pub(crate) const BAND: usize = 4;

/// The `ROWS` neighbouring columns that a band is adding to.
pub(crate) struct Band<L: Lanes, const ROWS: usize> {
    lanes: L,
    pub(crate) open: [L::Limbs; ROWS],
}

impl<L: Lanes, const ROWS: usize> Band<L, ROWS> {
    /// Opens the first of `columns`.
    #[inline(always)]
    pub(crate) fn new(lanes: L, columns: &[L::Limbs]) -> Self {
        Self { lanes, open: first(columns) }
    }

    /// Adds `factors` · `limb`, opens the `next` column, and gives the lowest, which it has closed.
    #[inline(always)]
    pub(crate) fn step(
        &mut self,
        factors: &[L::Limbs; ROWS],
        limb: L::Limbs,
        next: L::Limbs,
    ) -> L::Limbs {
        let Self { lanes, open } = self;
        let closed = lanes.add_low(open[0], limb, factors[0]);
        for row in 1..ROWS {
            let sum = lanes.add_low(open[row], limb, factors[row]);
            open[row - 1] = lanes.add_high(sum, limb, factors[row - 1]);
        }
        open[ROWS - 1] = lanes.add_high(next, limb, factors[ROWS - 1]);
        closed
    }

    /// Adds `factors` · `limbs` to `columns`, whose first ones are open, and closes them all.
    #[inline(always)]
    pub(crate) fn finish(
        mut self,
        factors: &[L::Limbs; ROWS],
        limbs: &[L::Limbs],
        columns: &mut [L::Limbs],
    ) {
        let columns = std::cell::Cell::from_mut(columns).as_slice_of_cells();
        for ((&limb, closing), next) in limbs.iter().zip(columns).zip(&columns[ROWS..]) {
            closing.set(self.step(factors, limb, next.get()));
        }
        for (column, sum) in columns[limbs.len()..][..ROWS].iter().zip(self.open) {
            column.set(sum);
        }
    }
}

#[inline(always)]
pub(crate) fn first<T: Copy, const COUNT: usize>(items: &[T]) -> [T; COUNT] {
    *items.first_chunk().expect("a band lies within its number")
}

/// Adds a·b to `columns`.
#[inline(always)]
pub(crate) fn add_product<L: Lanes>(
    lanes: L,
    a: &[L::Limbs],
    b: &[L::Limbs],
    columns: &mut [L::Limbs],
) {
    let (bands, rest) = a.as_chunks::<BAND>();
    for (band, factors) in bands.iter().enumerate() {
        let columns = &mut columns[BAND * band..];
        Band::new(lanes, columns).finish(&{ *factors }, b, columns);
    }
    for (row, &factor) in (BAND * bands.len()..).zip(rest) {
        Band::new(lanes, &columns[row..]).finish(&[factor], b, &mut columns[row..]);
    }
}

/// Makes `columns`, which are zero, a². Each product of two different limbs is taken once and doubled.
#[inline(always)]
pub(crate) fn square<L: Lanes>(lanes: L, a: &[L::Limbs], columns: &mut [L::Limbs]) {
    let whole = a.len() - a.len() % BAND;
    for row in (0..whole).step_by(BAND) {
        square_band::<L, BAND>(lanes, &a[row..], &mut columns[2 * row..]);
    }
    for row in whole..a.len() {
        square_band::<L, 1>(lanes, &a[row..], &mut columns[2 * row..]);
    }
}

/// No later band reaches the first 2·`ROWS` columns, so this one doubles them.
#[inline(always)]
fn square_band<L: Lanes, const ROWS: usize>(lanes: L, a: &[L::Limbs], columns: &mut [L::Limbs]) {
    let factors: [_; ROWS] = first(a);
    Band::new(lanes, &columns[ROWS..]).finish(&factors, &a[ROWS..], &mut columns[ROWS..]);
    let columns = &mut columns[..2 * ROWS];
    for left in 0..ROWS {
        for right in left + 1..ROWS {
            add_one(lanes, factors[left], factors[right], &mut columns[left + right..]);
        }
    }
    for column in &mut *columns {
        *column = lanes.add(*column, *column);
    }
    for (row, factor) in factors.into_iter().enumerate() {
        add_one(lanes, factor, factor, &mut columns[2 * row..]);
    }
}

#[inline(always)]
fn add_one<L: Lanes>(lanes: L, a: L::Limbs, b: L::Limbs, columns: &mut [L::Limbs]) {
    (columns[0], columns[1]) = (lanes.add_low(columns[0], a, b), lanes.add_high(columns[1], a, b));
}
