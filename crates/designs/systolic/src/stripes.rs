//! A register from every unit, laid out so that moving to a neighbour is mostly a renaming.
//!
//! Neighbouring units lie in neighbouring rows, in the same lane. Only the first and the last row
//! need a real shift of lanes to meet each other.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

pub(crate) const LANES: usize = 16;

/// Sixteen units. A lane has room for a byte and its carry.
pub(crate) type Row = [u16; LANES];

/// A row in a vector register.
pub(crate) type Lanes<S> = u16x16<S>;

/// The units just below those of the first row: the last row's, and `input` below unit 0.
#[inline(always)]
pub(crate) fn below_first<S: Simd>(simd: S, last: Row, input: u16) -> Lanes<S> {
    Lanes::splat(simd, input).slide::<{ LANES - 1 }>(Lanes::load_array(simd, last))
}

/// The units just above those of the last row: the first row's, and zero above them all.
#[inline(always)]
pub(crate) fn above_last<S: Simd>(simd: S, first: Row) -> Lanes<S> {
    Lanes::load_array(simd, first).slide::<1>(Lanes::splat(simd, 0))
}

/// The row and the lane of `unit`, in an array of `rows` rows.
pub(crate) fn place(unit: usize, rows: usize) -> (usize, usize) {
    (unit % rows, unit / rows)
}

/// The row and the lane of each unit, from unit 0 up.
pub(crate) fn in_order<Units>(rows: &[Units]) -> impl Iterator<Item = (&Units, usize)> {
    (0..LANES).flat_map(move |lane| rows.iter().map(move |row| (row, lane)))
}
