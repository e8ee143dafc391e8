//! A flip-flop from every slice, stored in rows that fit a vector register.
//!
//! Neighbouring limbs lie in neighbouring rows, in the same lane. So a shift takes its incoming bits
//! from the next row, and only the last row needs a shuffle of lanes.

use std::ops::Range;

use cryptosim_kernel::Bits;
use fearless_simd::prelude::*;

/// A register has K + 4 slices. A long loop keeps the lowest four in a scalar, and the rest in rows.
/// K is usually a multiple of a row's width, so those four would otherwise take a whole row more.
pub(crate) const LOW_SLICES: usize = 4;

/// Limbs in a vector register.
pub(crate) fn lanes<S: Simd>(_: S) -> usize {
    S::u64s::LEN
}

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
pub(crate) struct Register {
    /// Row after row.
    limbs: Vec<u64>,
    /// Where each limb is in `limbs`.
    places: Vec<usize>,
}

impl Register {
    /// `slices` flip-flops holding `value`, in rows of `lanes` limbs.
    pub(crate) fn new(slices: usize, lanes: usize, value: &Bits) -> Self {
        let rows = slices.div_ceil(64 * lanes);
        Self {
            limbs: (0..rows * lanes)
                .map(|place| value.limb_at(64 * (place % lanes * rows + place / lanes)))
                .collect(),
            places: (0..rows * lanes).map(|limb| limb % rows * lanes + limb / rows).collect(),
        }
    }

    #[inline(always)]
    pub(crate) fn rows<S: Simd>(&self, simd: S) -> impl ExactSizeIterator<Item = S::u64s> {
        self.limbs.chunks_exact(S::u64s::LEN).map(move |row| S::u64s::from_slice(simd, row))
    }

    /// Fills `rows` with all but the low slices.
    #[inline(always)]
    pub(crate) fn read_upper<S: Simd>(&self, simd: S, rows: &mut [S::u64s]) {
        let count = rows.len();
        let upper = |limb| self.limb(limb) >> LOW_SLICES | self.limb(limb + 1) << (64 - LOW_SLICES);
        for (index, row) in rows.iter_mut().enumerate() {
            *row = S::u64s::from_fn(simd, |lane| upper(lane * count + index));
        }
    }

    /// Takes the low slices from the limb `low`, and the others from `rows`.
    #[inline(always)]
    pub(crate) fn write_upper<S: Simd>(&mut self, low: u64, rows: &[S::u64s]) {
        let (count, mut below) = (rows.len(), low << (64 - LOW_SLICES));
        for (limb, &place) in self.places.iter().enumerate() {
            let upper = rows[limb % count].as_slice().get(limb / count).copied().unwrap_or(0);
            self.limbs[place] = upper << LOW_SLICES | below >> (64 - LOW_SLICES);
            below = upper;
        }
    }

    #[inline(always)]
    pub(crate) fn rows_mut<S: Simd>(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.limbs.chunks_exact_mut(S::u64s::LEN)
    }

    #[inline(always)]
    pub(crate) fn low_limb(&self) -> u64 {
        self.limbs[0]
    }

    /// The flip-flop of `slice`; zero below the first and above the last.
    #[inline(always)]
    pub(crate) fn bit(&self, slice: usize) -> bool {
        self.limb(slice / 64) >> (slice % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, slice: usize, bit: bool) {
        let span = Span { limb: slice / 64, low: slice % 64, length: 1 };
        self.write(span, u64::from(bit).wrapping_neg());
    }

    #[inline(always)]
    pub(crate) fn limb(&self, limb: usize) -> u64 {
        self.places.get(limb).map_or(0, |&place| self.limbs[place])
    }

    #[inline(always)]
    pub(crate) fn set_limb(&mut self, limb: usize, value: u64) {
        self.limbs[self.places[limb]] = value;
    }

    /// A limb of half the register: the wired shift to the slice below.
    pub(crate) fn halved(&self, limb: usize) -> u64 {
        self.limb(limb) >> 1 | self.limb(limb + 1) << 63
    }

    /// A limb of the register as it is wired to the slices that lie `distance` above.
    #[inline(always)]
    pub(crate) fn raised(&self, limb: usize, distance: u32) -> u64 {
        self.limb(limb) << distance | self.limb(limb.wrapping_sub(1)) >> (64 - distance)
    }

    /// The bit of the slice below `span`.
    pub(crate) fn bit_below(&self, span: Span) -> u64 {
        self.bit((64 * span.limb + span.low).wrapping_sub(1)).into()
    }

    /// Writes the slices of `span` from the same bits of `limb`.
    #[inline(always)]
    pub(crate) fn write(&mut self, span: Span, limb: u64) {
        let mask = u64::MAX >> (64 - span.length) << span.low;
        let stored = &mut self.limbs[self.places[span.limb]];
        *stored = *stored & !mask | limb & mask;
    }

    pub(crate) fn clear(&mut self) {
        self.limbs.fill(0);
    }

    pub(crate) fn read(&self, value: &mut Bits) {
        value.assign(self.places.iter().map(|&place| self.limbs[place]));
    }

    pub(crate) fn value(&self) -> Bits {
        let mut value = Bits::default();
        self.read(&mut value);
        value
    }
}
