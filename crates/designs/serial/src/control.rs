//! The control unit. Its state is what the fetch stage does in this cycle.
//!
//! ```text
//!           ┌────────── H + 2 products ──────────┐     ┌► Compare ─┐ (Saggese)
//!           ▼                                    │     │     M     ▼
//! Idle ─► Load ─► Prepare ─► Drain ─► Iterate ───┴─────┤         Output ─► Flush ─► Idle
//!           M        M      2 or M    (K+3)·M          │  3M − 1   ▲ M       1
//!                                                      └►  Wait ───┘ (Cilardo)
//! ```
//!
//! A single unit goes round twice for each product: for P, and then without `Prepare` for Z.

use cryptosim_kernel::{Operands, Phase, Position, ProductCounter, ShiftRegister};

use crate::timetable::{DRAIN, LOAD, LOOP, OUTPUT, PREPARE, REDUCE, WAIT};
use crate::{Config, Variant};

/// The values are the codes in waveforms and in the twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Idle = 0,
    Load = 1,
    Prepare = 2,
    Drain = 3,
    Iterate = 4,
    Compare = 5,
    Wait = 6,
    Output = 7,
    Flush = 8,
}

/// The word that each pipeline stage works on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Addresses {
    pub(crate) fetch: usize,
    pub(crate) execute: usize,
    pub(crate) write: usize,
}

impl Addresses {
    /// Those of an edge that fetches `word`, from 2 up.
    #[inline(always)]
    pub(crate) fn fetching(word: usize) -> Self {
        Self { fetch: word, execute: word - 1, write: word - 2 }
    }

    /// Moves the pipeline on by one word, and says whether that ended a pass over all `words`.
    #[inline(always)]
    pub(crate) fn advance(&mut self, words: usize) -> bool {
        let ends_pass = self.fetch + 1 == words;
        self.shift(if ends_pass { 0 } else { self.fetch + 1 });
        ends_pass
    }

    #[inline(always)]
    fn shift(&mut self, fetch: usize) {
        *self = Self { fetch, execute: self.fetch, write: self.execute };
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Control {
    pub(crate) state: State,
    pub(crate) addresses: Addresses,
    /// The loop's iteration; it also times `Drain` and `Wait`.
    pub(crate) iteration: usize,
    pub(crate) counter: ProductCounter,
    pub(crate) e: ShiftRegister,
    /// A single unit is on its second pass, which is Z's.
    pub(crate) squares: bool,
    /// The P unit's last product was for a zero bit, so P is in the spare memory.
    pub(crate) discards: bool,
}

impl Control {
    pub(crate) fn start(config: &Config, operands: &Operands) -> Self {
        let e_bits = config.bits.max(operands.exponent_bits).next_multiple_of(config.word_bits);
        Self {
            state: State::Load,
            addresses: Addresses::default(),
            iteration: 0,
            counter: ProductCounter::start(operands),
            e: ShiftRegister::new(e_bits, &operands.exponent),
            squares: false,
            discards: false,
        }
    }

    fn replaces_p(&self) -> bool {
        self.counter.is_converting() || self.e.low_bit()
    }

    /// Whether the Z unit and the P unit work in this loop. One that sits it out keeps its U.
    pub(crate) fn working(&self, config: &Config) -> [bool; 2] {
        [!config.is_single, self.replaces_p() || self.squares || config.always_multiplies]
    }

    pub(crate) fn clock(&mut self, config: &Config, words: usize) {
        use State::*;
        // States that fetch nothing hold address 0, and count single cycles in place of passes.
        let ends_pass = match self.state {
            Load | Prepare | Iterate | Compare | Output => self.addresses.advance(words),
            Idle | Drain | Wait | Flush => {
                self.addresses.shift(0);
                true
            }
        };
        if !ends_pass {
            return;
        }
        let state = self.state;
        self.state = match state {
            Load if self.squares => Drain,
            Load => Prepare,
            Prepare => Drain,
            Drain if self.count_to(config.drain_cycles()) => Iterate,
            Iterate if self.count_to(config.iterations()) => self.end_loop(config),
            Wait if self.count_to(config.wait_cycles()) => Output,
            Compare => Output,
            Output => Flush,
            Flush => Idle,
            Idle | Drain | Iterate | Wait => state,
        };
    }

    fn count_to(&mut self, count: usize) -> bool {
        let reached = self.iteration + 1 == count;
        self.iteration = if reached { 0 } else { self.iteration + 1 };
        reached
    }

    fn end_loop(&mut self, config: &Config) -> State {
        if !self.squares {
            self.discards = config.always_multiplies && !self.replaces_p();
        }
        self.squares = config.is_single && !self.squares;
        if self.squares { State::Load } else { self.end_product(config.variant) }
    }

    fn end_product(&mut self, variant: Variant) -> State {
        if self.counter.is_leaving() {
            return match variant {
                Variant::Saggese => State::Compare,
                Variant::Cilardo => State::Wait,
            };
        }
        if !self.counter.is_entering() {
            self.e.shift();
        }
        self.counter.product += 1;
        State::Load
    }

    pub(crate) fn phase(&self) -> Option<&'static Phase> {
        Some(match self.state {
            State::Idle => return None,
            State::Load => &LOAD,
            State::Prepare => &PREPARE,
            State::Drain => &DRAIN,
            State::Iterate => &LOOP,
            State::Compare => &REDUCE,
            State::Wait => &WAIT,
            State::Output | State::Flush => &OUTPUT,
        })
    }

    pub(crate) fn position(&self) -> Option<Position> {
        let product = ("product", self.counter.product);
        let word = ("word", self.addresses.fetch);
        let mut counters = match self.state {
            State::Load | State::Prepare => vec![product, word],
            State::Drain => vec![product],
            State::Iterate => vec![product, ("iteration", self.iteration), word],
            State::Compare | State::Output => vec![word],
            State::Idle | State::Wait | State::Flush => Vec::new(),
        };
        if self.squares {
            counters.insert(1, ("pass", 1));
        }
        Some(Position { phase: self.phase()?, counters })
    }
}
