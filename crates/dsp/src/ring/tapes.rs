//! The shift registers and the lines between the elements.
//!
//! All of them only delay what an element took in or summed. So each element has a circular record of
//! those by cycle, a *tape*, and stage k of a delay is the entry of k + 1 cycles ago.

use std::cell::Cell;

use super::element::{Token, Word};
use crate::Shape;

/// A tape for each element, and one more for the bus of Y.
pub(crate) struct Tapes<W> {
    tokens: Vec<Token>,
    ys: Vec<W>,
    ts: Vec<W>,
    /// A power of two.
    length: usize,
}

/// One tape, by cycle. A ring of one element reads the tape that it writes, so the entries are cells.
#[derive(Clone, Copy)]
pub(crate) struct Tape<'a, W> {
    /// What entered the element during the cycle.
    pub(crate) tokens: &'a [Cell<Token>],
    pub(crate) ys: &'a [Cell<W>],
    /// The low word of its sum during the cycle.
    pub(crate) ts: &'a [Cell<W>],
}

impl<W> Tape<'_, W> {
    #[inline(always)]
    pub(crate) fn place(&self, cycle: u64) -> usize {
        cycle as usize & (self.tokens.len() - 1)
    }
}

impl<W: Word> Tapes<W> {
    pub(crate) fn new(shape: &Shape) -> Self {
        // An element may be a whole row ahead of the next, which looks a spacing and its depth back.
        let length =
            (shape.row_clocks() + shape.spacing() + 2 * shape.depth + 2).next_power_of_two();
        let entries = length * (shape.elements + 1);
        let words = vec![W::default(); entries];
        Self { tokens: vec![Token::default(); entries], ys: words.clone(), ts: words, length }
    }

    /// The tapes of these `owners`, which may be the same.
    #[inline(always)]
    pub(crate) fn open<const N: usize>(&mut self, owners: [usize; N]) -> [Tape<'_, W>; N] {
        fn cells<T>(all: &mut [T]) -> &[Cell<T>] {
            Cell::from_mut(all).as_slice_of_cells()
        }
        let (tokens, ys, ts) = (cells(&mut self.tokens), cells(&mut self.ys), cells(&mut self.ts));
        owners.map(|owner| {
            let own = owner * self.length..(owner + 1) * self.length;
            Tape { tokens: &tokens[own.clone()], ys: &ys[own.clone()], ts: &ts[own] }
        })
    }

    /// The token, y and t of `owner` in `cycle`. Before cycle 0, all are zero.
    #[inline(always)]
    pub(crate) fn entry(&self, owner: usize, cycle: Option<u64>) -> (Token, W, W) {
        let place = |cycle| owner * self.length + (cycle as usize & (self.length - 1));
        cycle
            .map(place)
            .map_or(Default::default(), |at| (self.tokens[at], self.ys[at], self.ts[at]))
    }
}
