//! A word-level Montgomery multiplier with one memory port and one 16 × 16 hardware multiplier.
//!
//! It runs the CIOS method of Koç, Acar and Kaliski. The paper gives only the total of 598 cycles at
//! 160 bits, so the beats below are calibrated: 20s² + 19s + 3 with the edge that takes the command.
//!
//! ```text
//!          ┌──────────────── s words of a ────────────────┐
//!          ▼                                              │
//! Idle ─► Fetch ─► Multiply ─► Quotient ─► Reduce ─► Top ─┴► Subtract ─► Decide ─► Store ─► Status
//!           2        10s          10         10s      2         3s         1        2s        1
//!         x ← aᵢ   t += x·b    x ← t₀·p′   t += x·p, ÷ 2³²    d ← t − p          t or d
//! ```

use crate::memory::Port::First;
use crate::memory::Ram;
use crate::program::Command;
use crate::program::slots::{DIFFERENCE, MODULUS, P_PRIME, PARTIAL};

/// Read two words, latch the second, add four partial products, the word of t and the carry, write.
const ACCUMULATE_BEATS: usize = 10;

/// The values are the codes in waveforms and in the twin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum State {
    #[default]
    Idle = 0,
    Fetch = 1,
    Multiply = 2,
    Quotient = 3,
    Reduce = 4,
    Top = 5,
    Subtract = 6,
    Decide = 7,
    Store = 8,
    Status = 9,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Multiplier {
    pub(crate) state: State,
    pub(crate) beat: usize,
    pub(crate) outer: usize,
    pub(crate) inner: usize,
    pub(crate) to: usize,
    pub(crate) a: usize,
    pub(crate) b: usize,
    pub(crate) x: u32,
    pub(crate) y: u32,
    pub(crate) addend: u32,
    /// x·y + addend + carry is at most 2⁶⁴ − 1.
    pub(crate) sum: u64,
    pub(crate) carry: u32,
    /// The 33 bits of t above its s words in memory. Between words of a, t is below 2p.
    pub(crate) top: u64,
    /// Of t − p; after `Decide`, whether t is the result.
    pub(crate) borrow: bool,
}

impl Multiplier {
    pub(crate) fn is_busy(&self) -> bool {
        self.state != State::Idle
    }

    /// The edge that takes a command.
    pub(crate) fn start(&mut self, command: &Command) {
        (self.to, self.a, self.b) = (command.to.slot, command.a.slot, command.b.slot);
        (self.state, self.outer, self.top, self.borrow) = (State::Fetch, 0, 0, false);
    }

    /// Takes up to `limit` edges, and gives how many it took to fall idle.
    pub(crate) fn run(&mut self, ram: &mut Ram, limit: u64) -> u64 {
        let (mut unit, mut left) = (*self, limit);
        while left > 0 && unit.is_busy() {
            let whole_word = unit.beat == 0 && left >= ACCUMULATE_BEATS as u64;
            left -= match unit.state {
                State::Multiply if whole_word => unit.accumulate_word(State::Multiply, ram),
                State::Quotient if whole_word => unit.accumulate_word(State::Quotient, ram),
                State::Reduce if whole_word => unit.accumulate_word(State::Reduce, ram),
                _ => {
                    unit.edge(ram);
                    1
                }
            };
        }
        *self = unit;
        limit - left
    }

    /// Ten edges with their decisions taken once.
    #[inline(always)]
    fn accumulate_word(&mut self, state: State, ram: &mut Ram) -> u64 {
        for beat in 0..ACCUMULATE_BEATS {
            self.accumulate(state, beat, ram);
        }
        ACCUMULATE_BEATS as u64
    }

    /// Takes the next edge if it is a beat of a word's product, and says whether it did.
    #[inline(always)]
    pub(crate) fn accumulating_edge(&mut self, ram: &mut Ram) -> bool {
        let Self { state, beat, .. } = *self;
        let accumulates = matches!(state, State::Multiply | State::Quotient | State::Reduce);
        if accumulates {
            self.beat += 1;
            self.accumulate(state, beat, ram);
        }
        accumulates
    }

    #[inline(always)]
    pub(crate) fn edge(&mut self, ram: &mut Ram) {
        use State::*;
        let (beat, data) = (self.beat, ram.data(First));
        self.beat += 1;
        match (self.state, beat) {
            (Fetch, 0) => ram.read(First, self.a, self.outer),
            (Fetch, _) => (self.x, self.state, self.beat) = (data, Multiply, 0),
            (state @ (Multiply | Quotient | Reduce), _) => self.accumulate(state, beat, ram),
            (Top, 0) => self.take_carry(),
            (Top, _) => {
                ram.write(PARTIAL, ram.last_word(), self.top as u32);
                (self.top, self.beat) = (self.top >> 32, 0);
                (self.state, self.outer) = match self.outer {
                    last if last == ram.last_word() => (Subtract, last),
                    outer => (Fetch, outer + 1),
                };
            }
            (Subtract, 0) => ram.read(First, PARTIAL, self.inner),
            (Subtract, 1) => {
                self.y = data;
                ram.read(First, MODULUS, self.inner);
            }
            (Subtract, _) => {
                let difference;
                (difference, self.borrow) = self.y.borrowing_sub(data, self.borrow);
                ram.write(DIFFERENCE, self.inner, difference);
                self.next_word(ram, Decide);
            }
            (Decide, _) => {
                (self.borrow, self.state, self.beat) = (self.borrow && self.top == 0, Store, 0);
            }
            (Store, 0) => {
                ram.read(First, if self.borrow { PARTIAL } else { DIFFERENCE }, self.inner);
            }
            (Store, _) => {
                ram.write(self.to, self.inner, data);
                self.next_word(ram, Status);
            }
            (Status | Idle, _) => (self.state, self.beat) = (Idle, 0),
        }
    }

    /// One beat of {carry, word} ← x·y + addend + carry.
    #[inline(always)]
    fn accumulate(&mut self, state: State, beat: usize, ram: &mut Ram) {
        use State::*;
        let data = ram.data(First);
        let half = |word: u32, high: usize| u64::from((word >> (16 * high)) as u16);
        match (beat, state) {
            (0, Multiply) => ram.read(First, self.b, self.inner),
            (0, Quotient) => ram.read(First, P_PRIME, self.inner),
            (0, _) => ram.read(First, MODULUS, self.inner),
            (1, _) => {
                (self.y, self.sum) = (data, 0);
                ram.read(First, PARTIAL, self.inner);
            }
            // t starts at zero, whatever the last product left in memory.
            (2, Multiply) if self.outer == 0 => self.addend = 0,
            (2, Quotient) => {
                (self.x, self.addend) = (data, 0);
                self.take_carry();
            }
            (2, _) => self.addend = data,
            (3, _) => self.sum += half(self.x, 0) * half(self.y, 0),
            (4, _) => self.sum += (half(self.x, 1) * half(self.y, 0)) << 16,
            (5, _) => self.sum += (half(self.x, 0) * half(self.y, 1)) << 16,
            (6, _) => self.sum += (half(self.x, 1) * half(self.y, 1)) << 32,
            (7, _) => self.sum += u64::from(self.addend),
            (8, _) => self.sum += u64::from(self.carry),
            (_, Quotient) => (self.x, self.state, self.beat) = (self.sum as u32, Reduce, 0),
            (_, _) => {
                // The reduction's lowest word is zero. Dropping it divides by 2³².
                if let Some(word) = self.inner.checked_sub(usize::from(state == Reduce)) {
                    ram.write(PARTIAL, word, self.sum as u32);
                }
                self.carry = (self.sum >> 32) as u32;
                self.next_word(ram, if state == Reduce { Top } else { Quotient });
            }
        }
    }

    #[inline(always)]
    fn take_carry(&mut self) {
        (self.top, self.carry) = (self.top + u64::from(self.carry), 0);
    }

    #[inline(always)]
    fn next_word(&mut self, ram: &Ram, after: State) {
        self.beat = 0;
        if self.inner == ram.last_word() {
            (self.inner, self.state) = (0, after);
        } else {
            self.inner += 1;
        }
    }
}
