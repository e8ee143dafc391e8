//! Each unit's part of the multiples of N or B, stored so that every lane can look up its own entry.
//!
//! A unit's byte of e·X is e times its byte of X, plus what the units below carry in. That carry is
//! ⌊e·f⌋, where the fraction f is the part of X below the unit. Two fractions whose denominators are
//! at most 15 differ by more than 1/256, so one byte of f gives the carry of every entry: the byte of
//! the unit below, or one more. The adders' carries settle which, as they build the entries.

use fearless_simd::prelude::*;

use crate::stripes::{Lanes, Row};
use crate::{BYTE, BYTE_SHIFT};

/// The first entry that is built. Entry 1 is loaded.
const FIRST_BUILT: u16 = 2;

/// The tables of sixteen units.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Table {
    /// Entry 1 in the high byte, and the fraction in the low one.
    pub(super) word: Row,
    /// The last entry that has been built from it. Those above still follow from `old_word`.
    built: Row,
    old_word: Row,
}

impl Table {
    /// Each lane's byte of its `entry`.
    #[inline(always)]
    pub(super) fn look_up<S: Simd>(&self, entry: Lanes<S>) -> Lanes<S> {
        (entry * Lanes::load_array(entry.simd, self.word)) >> BYTE_SHIFT
    }

    /// In the `lanes` that are all ones, makes `first` entry 1. The units below have `word_below`.
    #[inline(always)]
    pub(super) fn take<S: Simd>(&mut self, lanes: Lanes<S>, first: Lanes<S>, word_below: Lanes<S>) {
        let [word, built, old] =
            [self.word, self.built, self.old_word].map(|row| Lanes::load_array(lanes.simd, row));
        self.word = *(word & !lanes | (first << BYTE_SHIFT | word_below >> BYTE_SHIFT) & lanes);
        (self.built, self.old_word) = (*(built & !lanes), *(old & !lanes | word & lanes));
    }

    /// In the `lanes` that are all ones, makes `entry` by adding entry 1 and `carry` to the one
    /// before. Gives their carries out.
    #[inline(always)]
    pub(super) fn build<S: Simd>(
        &mut self,
        lanes: Lanes<S>,
        entry: Lanes<S>,
        carry: Lanes<S>,
    ) -> Lanes<S> {
        let word = Lanes::load_array(lanes.simd, self.word);
        let before = entry * word - word;
        let foreseen = ((before & BYTE) + (word & BYTE)) >> BYTE_SHIFT;
        self.word = *(word + ((carry - foreseen) & lanes));
        self.built = *(entry & lanes).max(Lanes::load_array(lanes.simd, self.built));
        (((before >> BYTE_SHIFT) + (word >> BYTE_SHIFT) + carry) & lanes) >> BYTE_SHIFT
    }

    /// One unit's byte of `entry`, with what that carries into the next byte above it.
    pub(super) fn entry(&self, lane: usize, entry: u16) -> u16 {
        let word = if self.is_new(lane, entry) { self.word[lane] } else { self.old_word[lane] };
        ((u32::from(entry) * u32::from(word)) >> BYTE_SHIFT) as u16
    }

    /// Whether one unit's `entry` follows from its present entry 1.
    pub(super) fn is_new(&self, lane: usize, entry: u16) -> bool {
        entry < FIRST_BUILT || entry <= self.built[lane]
    }
}
