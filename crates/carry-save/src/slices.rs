//! A flip-flop from every slice, stored in rows that fit a vector register.
//!
//! Neighbouring limbs lie in neighbouring rows, in the same lane. So a shift takes its incoming bits
//! from the next row, and only the last row needs a shuffle of lanes.

use std::ops::Range;

use cryptosim_kernel::Bits;

const LANES: usize = 4;

/// Four limbs of 64 slices.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Row(pub(crate) [u64; LANES]);

/// Up to 64 neighbouring slices that lie in one limb.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) limb: usize,
    /// The first slice's bit in the limb.
    pub(crate) low: usize,
    pub(crate) length: usize,
}

/// `slices`, cut at the limbs' boundaries.
pub(crate) fn spans(slices: Range<usize>) -> impl Iterator<Item = Span> {
    let starts = std::iter::successors(Some(slices.start), |start| Some((start / 64 + 1) * 64));
    starts.take_while(move |&start| start < slices.end).map(move |start| Span {
        limb: start / 64,
        low: start % 64,
        length: (64 - start % 64).min(slices.end - start),
    })
}

/// Bits above the top slice are always zero.
#[derive(Clone, Debug)]
pub(crate) struct Register(pub(crate) Vec<Row>);

impl Register {
    pub(crate) fn new(slices: usize, value: &Bits) -> Self {
        let rows = slices.div_ceil(64 * LANES);
        let row =
            |row: usize| Row(std::array::from_fn(|lane| value.limb_at(64 * (lane * rows + row))));
        Self((0..rows).map(row).collect())
    }

    pub(crate) fn limb(&self, limb: usize) -> u64 {
        let rows = self.0.len();
        self.0[limb % rows].0.get(limb / rows).copied().unwrap_or(0)
    }

    /// A limb of half the register: the wired shift to the slice below.
    pub(crate) fn halved(&self, limb: usize) -> u64 {
        self.limb(limb) >> 1 | self.limb(limb + 1) << 63
    }

    /// A limb of four times the register: the wired shift to two slices above.
    pub(crate) fn quadrupled(&self, limb: usize) -> u64 {
        self.limb(limb) << 2 | limb.checked_sub(1).map_or(0, |below| self.limb(below) >> 62)
    }

    /// The bit of the slice below `span`.
    pub(crate) fn bit_below(&self, span: Span) -> u64 {
        (64 * span.limb + span.low)
            .checked_sub(1)
            .map_or(0, |slice| self.limb(slice / 64) >> (slice % 64) & 1)
    }

    /// Writes the slices of `span` from the same bits of `limb`.
    pub(crate) fn write(&mut self, span: Span, limb: u64) {
        let mask = u64::MAX >> (64 - span.length) << span.low;
        let rows = self.0.len();
        let stored = &mut self.0[span.limb % rows].0[span.limb / rows];
        *stored = *stored & !mask | limb & mask;
    }

    pub(crate) fn clear(&mut self) {
        self.0.fill(Row::default());
    }

    pub(crate) fn value(&self) -> Bits {
        Bits::from_limbs((0..LANES * self.0.len()).map(|limb| self.limb(limb)).collect())
    }
}
