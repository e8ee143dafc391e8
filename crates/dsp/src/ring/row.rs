//! An element's edges during one row, and while it waits for the next.

use super::element::{Element, Halves, Inputs, Op, Token, Word};
use super::tapes::Tape;
use crate::Shape;

/// What the bus of A carried when an element opened a row.
#[derive(Clone, Copy)]
pub(super) struct Row<W> {
    pub(super) element: usize,
    /// The cycle of its first slot.
    pub(super) start: u64,
    pub(super) a: W,
    pub(super) is_first: bool,
    pub(super) is_last: bool,
}

/// An element between its two tapes. The one before is the bus's in a product's first row.
pub(super) struct Wired<'a, W: Word, const DEPTH: usize> {
    pub(super) element: Element<W>,
    pub(super) own: Tape<'a, W>,
    pub(super) before: Tape<'a, W>,
    pub(super) halves: Halves<W>,
    pub(super) row: Row<W>,
    /// The cycles that a token takes from the tape before to this element.
    pub(super) delay: u64,
}

impl<W: Word, const DEPTH: usize> Wired<'_, W, DEPTH> {
    /// Word 0 of t comes straight from the line, and the others through a shift register.
    const T_DELAY: u64 = 2 * DEPTH as u64 - 1;
    /// The shift register of tokens, which t does not pass.
    const TOKEN_DELAY: u64 = 2 * DEPTH as u64 + 3;

    /// Takes the edges that end the cycles from `cycle` up to `end`, which are all of this row.
    #[inline(always)]
    pub(super) fn run(&mut self, shape: &Shape, mut cycle: u64, end: u64) {
        // From here on, the slots in the multiplier and at the adder both just take turns.
        let steady = self.row.start + 2 * DEPTH as u64 + 3;
        let steady_end = end.min(self.row.start + (2 * DEPTH + 2 * shape.words - 1) as u64);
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

    #[inline(always)]
    fn token(&self, op: Op) -> Token {
        Token::new(op, self.row.is_first, self.row.is_last)
    }

    /// The cycle in which the element before summed what leaves the line in `cycle`.
    #[inline(always)]
    fn summed(&self, cycle: u64) -> u64 {
        (cycle + Self::TOKEN_DELAY).wrapping_sub(self.delay)
    }

    #[inline(always)]
    fn edge(&mut self, cycle: u64) {
        let Self { own, before, .. } = *self;
        let (here, there) = (own.place(cycle), own.place(cycle - self.delay));
        let token = self.token(before.tokens[there].get().op());
        own.tokens[here].set(token);
        own.ys[here].set(before.ys[there].get());
        let earlier = |cycles: usize| own.place(cycle.wrapping_sub(cycles as u64));
        let adding = own.tokens[earlier(DEPTH - 1)].get();
        let waited = if adding.op() == Op::Open { 0 } else { Self::T_DELAY };
        let t = before.ts[own.place(self.summed(cycle).wrapping_sub(waited))].get();
        let inputs = Inputs {
            entering: token.op(),
            a: self.row.a,
            y: own.ys[earlier(DEPTH / 3)].get(),
            adding: adding.op(),
            t: if adding.is_first() { W::default() } else { t },
        };
        self.element.is_last = self.row.is_last;
        self.element.edge::<DEPTH>(self.halves, inputs);
        own.ts[own.place(cycle + 1)].set(self.halves.low(self.element.sum));
    }

    /// Up to `pairs` edges each for a Multiply and a Reduce, with their decisions taken once. It stops
    /// where a tape wraps round, and gives the edges that it took.
    #[inline(always)]
    fn steady_edges(&mut self, cycle: u64, pairs: usize) -> u64 {
        let Self { own, before, halves, mut element, .. } = *self;
        let summed = self.summed(cycle).wrapping_sub(Self::T_DELAY);
        let [here, there, after, t_there] =
            [cycle, cycle - self.delay, cycle + 1, summed].map(|it| own.place(it));
        let edges = 2 * pairs.min((own.ys.len() - here.max(there).max(after).max(t_there)) / 2);
        let [multiply, reduce] = [Op::Multiply, Op::Reduce].map(|op| self.token(op));
        for pair in own.tokens[here..][..edges].as_chunks::<2>().0 {
            pair[0].set(multiply);
            pair[1].set(reduce);
        }
        let (ys, ts) = (
            before.ys[there..][..edges].as_chunks::<2>().0,
            before.ts[t_there..][..edges].as_chunks::<2>().0,
        );
        let (passed, sums) = (
            own.ys[here..][..edges].as_chunks::<2>().0,
            own.ts[after..][..edges].as_chunks::<2>().0,
        );
        let mut last_y = own.ys[own.place(cycle - 1)].get();
        // The bus's tape has no sums, so a first row reads zeros.
        for (((ys, ts), passed), sums) in ys.iter().zip(ts).zip(passed).zip(sums) {
            for (slot, entering) in [Op::Multiply, Op::Reduce].into_iter().enumerate() {
                let (y, t) = (ys[slot].get(), ts[slot].get());
                let adding = [Op::Multiply, Op::Reduce][(slot + DEPTH - 1) % 2];
                let multiplied = if DEPTH == 3 { last_y } else { y };
                element.edge::<DEPTH>(
                    halves,
                    Inputs { entering, a: W::default(), y: multiplied, adding, t },
                );
                passed[slot].set(y);
                sums[slot].set(halves.low(element.sum));
                last_y = y;
            }
        }
        self.element = element;
        edges as u64
    }
}

/// The edges from `cycle` up to `end` of an element that has no row. Its multiplier is empty and its
/// sum stays, so only its tape moves.
pub(super) fn rest<W: Word>(tape: Tape<'_, W>, mut cycle: u64, end: u64) {
    let t = tape.ts[tape.place(cycle)].get();
    cycle = cycle.max(end.saturating_sub(tape.ts.len() as u64));
    while cycle < end {
        let here = tape.place(cycle);
        let stretch = here..tape.ts.len().min(here + (end - cycle) as usize);
        tape.tokens[stretch.clone()].iter().for_each(|token| token.set(Token::default()));
        tape.ys[stretch.clone()].iter().for_each(|y| y.set(W::default()));
        tape.ts[stretch.clone()].iter().for_each(|sum| sum.set(t));
        cycle += stretch.len() as u64;
    }
    tape.ts[tape.place(end)].set(t);
}
