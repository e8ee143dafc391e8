//! An element's edges during one row, and while it waits for the next.

use std::ops::Range;

use super::element::{Element, Halves, Inputs, SlotWork, Token, Word};
use super::tapes::{T, TOKEN, Tape, Y};
use crate::Shape;

/// The slots that take turns through most of a row.
const TURNS: [SlotWork; 2] = [SlotWork::Multiply, SlotWork::Reduce];

/// What the bus of A carried when an element opened a row.
#[derive(Clone, Copy)]
pub(super) struct Row<W> {
    pub(super) element: usize,
    /// Whose tape it reads: the bus's in a product's first row, and else the element's before.
    pub(super) before: usize,
    /// The cycles that a token takes from there.
    pub(super) delay: u64,
    /// The cycle of its first slot.
    pub(super) start: u64,
    pub(super) a: W,
    pub(super) is_first: bool,
    pub(super) is_last: bool,
}

/// An element between its two tapes.
pub(super) struct Wired<'a, W: Word, const DEPTH: usize> {
    pub(super) element: &'a mut Element<W>,
    pub(super) own: Tape<'a, W>,
    pub(super) before: Tape<'a, W>,
    pub(super) halves: Halves<W>,
    pub(super) row: &'a Row<W>,
}

impl<'a, W: Word, const DEPTH: usize> Wired<'a, W, DEPTH> {
    /// Word 0 of t comes straight from the line, and the others through a shift register.
    const T_DELAY: u64 = 2 * DEPTH as u64 - 1;
    /// The shift register of tokens, which t does not pass.
    const TOKEN_DELAY: u64 = 2 * DEPTH as u64 + 3;

    /// Takes the edges that end the cycles from `cycle` up to `end`, which are all of this row.
    #[inline(always)]
    pub(super) fn run(&mut self, shape: &Shape, mut cycle: u64, end: u64) {
        let steady = self.steady_cycles(shape);
        let (steady, steady_end) = (steady.start, end.min(steady.end));
        while cycle < end {
            let is_steady = cycle >= steady && (cycle - steady).is_multiple_of(2);
            let pairs = if is_steady { steady_end.saturating_sub(cycle) / 2 } else { 0 };
            let taken = if pairs > 0 { self.steady_edges(cycle, pairs as usize) } else { 0 };
            if taken == 0 {
                self.edge(cycle);
            }
            cycle += taken.max(1);
        }
    }

    /// The cycles in which the slots in the multiplier and at the adder both just take turns.
    #[inline(always)]
    fn steady_cycles(&self, shape: &Shape) -> Range<u64> {
        let start = self.row.start + 2 * DEPTH as u64;
        start + 3..start + 2 * shape.words as u64 - 1
    }

    /// The edge that ends `cycle`.
    #[inline(always)]
    pub(super) fn step(&mut self, shape: &Shape, cycle: u64) {
        let steady = self.steady_cycles(shape);
        match (steady.contains(&cycle), (cycle ^ steady.start) % 2) {
            (true, 0) => self.steady_edge::<0>(cycle),
            (true, _) => self.steady_edge::<1>(cycle),
            (false, _) => self.edge(cycle),
        }
    }

    /// One of those edges: a Multiply enters in `SLOT` 0, and a Reduce in `SLOT` 1.
    #[inline(always)]
    fn steady_edge<const SLOT: usize>(&mut self, cycle: u64) {
        let Self { own, before, halves, .. } = *self;
        let (y, last_y) = (before.at(cycle - self.row.delay)[Y].get(), own.at(cycle - 1)[Y].get());
        let t = before.at(self.summed(cycle).wrapping_sub(Self::T_DELAY))[T].get();
        own.enter(cycle, self.token(TURNS[SLOT]), y);
        self.element.edge::<DEPTH>(halves, Self::steady_inputs(SLOT, [last_y, y], t));
        own.at(cycle + 1)[T].set(halves.low(self.element.sum));
    }

    #[inline(always)]
    fn steady_inputs(slot: usize, [last_y, y]: [W; 2], t: W) -> Inputs<W> {
        let (entering, adding) = (TURNS[slot], TURNS[(slot + DEPTH - 1) % 2]);
        Inputs { entering, a: W::default(), y: if DEPTH == 3 { last_y } else { y }, adding, t }
    }

    #[inline(always)]
    fn token(&self, op: SlotWork) -> Token {
        Token::new(op, self.row.is_first, self.row.is_last)
    }

    /// The cycle in which the element before summed what leaves the line in `cycle`.
    #[inline(always)]
    fn summed(&self, cycle: u64) -> u64 {
        (cycle + Self::TOKEN_DELAY).wrapping_sub(self.row.delay)
    }

    #[inline(always)]
    fn edge(&mut self, cycle: u64) {
        let Self { own, before, .. } = *self;
        let sent = cycle - self.row.delay;
        let token = self.token(before.token(sent).op());
        own.enter(cycle, token, before.at(sent)[Y].get());
        let earlier = |cycles: usize| cycle.wrapping_sub(cycles as u64);
        let adding = own.token(earlier(DEPTH - 1));
        let waited = if adding.op() == SlotWork::Open { 0 } else { Self::T_DELAY };
        let t = before.at(self.summed(cycle).wrapping_sub(waited))[T].get();
        let inputs = Inputs {
            entering: token.op(),
            a: self.row.a,
            y: own.at(earlier(DEPTH / 3))[Y].get(),
            adding: adding.op(),
            t: if adding.is_first() { W::default() } else { t },
        };
        self.element.is_last = self.row.is_last;
        self.element.edge::<DEPTH>(self.halves, inputs);
        own.at(cycle + 1)[T].set(self.halves.low(self.element.sum));
    }

    /// Up to `pairs` edges each for a Multiply and a Reduce, with their decisions taken once. It stops
    /// where a tape wraps round, and gives the edges that it took.
    #[inline(always)]
    fn steady_edges(&mut self, cycle: u64, pairs: usize) -> u64 {
        let Self { own, before, halves, .. } = *self;
        let mut element = *self.element;
        let summed = self.summed(cycle).wrapping_sub(Self::T_DELAY);
        let in_pairs = |tape: Tape<'a, W>, cycle| tape.from(cycle).as_chunks::<2>().0;
        let inputs = in_pairs(before, cycle - self.row.delay).iter().zip(in_pairs(before, summed));
        let outputs = in_pairs(own, cycle).iter().zip(in_pairs(own, cycle + 1));
        let stretch = inputs.zip(outputs).take(pairs);
        let (edges, tokens) = (2 * stretch.len(), TURNS.map(|op| W::of(self.token(op).0.into())));
        let mut last_y = own.at(cycle - 1)[Y].get();
        // The bus's tape has no sums, so a first row reads zeros.
        for ((ys, ts), (entered, sums)) in stretch {
            for slot in 0..TURNS.len() {
                let (y, t) = (ys[slot][Y].get(), ts[slot][T].get());
                element.edge::<DEPTH>(halves, Self::steady_inputs(slot, [last_y, y], t));
                entered[slot][TOKEN].set(tokens[slot]);
                entered[slot][Y].set(y);
                sums[slot][T].set(halves.low(element.sum));
                last_y = y;
            }
        }
        *self.element = element;
        edges as u64
    }
}

/// The edges from `cycle` up to `end` of an element that has no row. Its multiplier is empty and its
/// sum stays, so only its tape moves.
#[inline(always)]
pub(super) fn rest<W: Word>(tape: Tape<'_, W>, cycle: u64, end: u64) {
    let t = tape.at(cycle)[T].get();
    for cycle in cycle.max(end.saturating_sub(tape.length()))..end {
        tape.enter(cycle, Token::default(), W::default());
        tape.at(cycle + 1)[T].set(t);
    }
}
