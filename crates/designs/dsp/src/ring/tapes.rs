//! The shift registers and the lines between the elements.
//!
//! All of them only delay what an element took in or summed. So each element has a circular record of
//! those by cycle, a *tape*, and stage k of a delay is the entry of k + 1 cycles ago.

use std::cell::Cell;

use super::element::{Token, Word};
use crate::Shape;

/// The places in an entry: what entered the element during the cycle, and the low word of its sum.
pub(super) const TOKEN: usize = 0;
pub(super) const Y: usize = 1;
pub(super) const T: usize = 2;

/// One more than is used, so that an entry's size is a power of two.
const PLACES: usize = 4;

/// A tape for each element, and one more for the bus of Y.
#[derive(Clone)]
pub(crate) struct Tapes<W> {
    entries: Vec<W>,
    /// A power of two.
    length: usize,
}

/// One tape, by cycle. A ring of one element reads the tape that it writes, so the places are cells.
#[derive(Clone, Copy)]
pub(crate) struct Tape<'a, W>(&'a [[Cell<W>; PLACES]]);

impl<'a, W: Word> Tape<'a, W> {
    #[inline(always)]
    pub(super) fn at(self, cycle: u64) -> &'a [Cell<W>; PLACES] {
        &self.0[cycle as usize & (self.0.len() - 1)]
    }

    /// The entries from that of `cycle` up to where the tape wraps round.
    #[inline(always)]
    pub(super) fn from(self, cycle: u64) -> &'a [[Cell<W>; PLACES]] {
        &self.0[cycle as usize & (self.0.len() - 1)..]
    }

    #[inline(always)]
    pub(super) fn length(self) -> u64 {
        self.0.len() as u64
    }

    #[inline(always)]
    pub(super) fn token(self, cycle: u64) -> Token {
        Token::of(self.at(cycle)[TOKEN].get())
    }

    /// Records what enters during `cycle`.
    #[inline(always)]
    pub(super) fn enter(self, cycle: u64, token: Token, y: W) {
        self.at(cycle)[TOKEN].set(W::of(token.0.into()));
        self.at(cycle)[Y].set(y);
    }
}

impl<W: Word> Tapes<W> {
    pub(crate) fn new(shape: &Shape) -> Self {
        // An element may be a whole row ahead of the next, which looks a spacing and its depth back.
        let length =
            (shape.row_clocks() + shape.spacing() + 2 * shape.depth + 2).next_power_of_two();
        Self { entries: vec![W::default(); PLACES * length * (shape.elements + 1)], length }
    }

    /// The tapes of two `owners`, which may be the same.
    #[inline(always)]
    pub(crate) fn open_both(&mut self, owners: [usize; 2]) -> [Tape<'_, W>; 2] {
        let (all, _) = Cell::from_mut(&mut self.entries[..]).as_slice_of_cells().as_chunks();
        let tape = |owner: usize| Tape(&all[owner * self.length..][..self.length]);
        [tape(owners[0]), tape(owners[1])]
    }

    #[inline(always)]
    pub(crate) fn open(&mut self, owner: usize) -> Tape<'_, W> {
        self.open_both([owner; 2])[0]
    }

    /// The token, y and t of `owner` in `cycle`. Before cycle 0, all are zero.
    #[inline(always)]
    pub(crate) fn entry(&self, owner: usize, cycle: Option<u64>) -> (Token, W, W) {
        let Some(cycle) = cycle else { return Default::default() };
        let place = owner * self.length + (cycle as usize & (self.length - 1));
        let entry = &self.entries[PLACES * place..][..PLACES];
        (Token::of(entry[TOKEN]), entry[Y], entry[T])
    }
}
