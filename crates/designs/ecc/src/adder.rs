//! The adder unit, on the second port of every memory.
//!
//! As in section 3.2, it stores the plain and the corrected result apart, and then copies the one
//! that lies below p to all memories. The beats are calibrated on the paper's 41 cycles at 160 bits:
//! 8s + 1 with the edge that takes the command.
//!
//! ```text
//! Idle ─► Combine: read a, read b, read p, write plain, write corrected   5s, from the lowest word
//!      ─► Select:  read, halve or not, write                              3s, from the highest
//! ```

use crate::memory::Port::Second;
use crate::memory::{Ram, members};
use crate::program::slots::{CORRECTED, MODULUS, PLAIN};
use crate::program::{Command, Opcode, Place};

/// The values are the codes in waveforms and in the twin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum State {
    #[default]
    Idle = 0,
    Combine = 1,
    Select = 2,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Adder {
    pub(crate) state: State,
    pub(crate) beat: usize,
    pub(crate) word: usize,
    pub(crate) op: Opcode,
    pub(crate) to: usize,
    /// A bit for each memory that takes the result.
    pub(crate) targets: u32,
    pub(crate) a: Place,
    pub(crate) b: Place,
    pub(crate) x: u32,
    /// The plain result's carry or borrow. In `Select`, the bit that a halving shifts in.
    pub(crate) carry: bool,
    pub(crate) correction_carry: bool,
    /// Whether the corrected result is the one. Until the end of `Combine`, bit 0 of a.
    pub(crate) corrects: bool,
    /// The status that the controller branches on: whether the last result is zero.
    pub(crate) zero: bool,
}

impl Adder {
    pub(crate) fn is_busy(&self) -> bool {
        self.state != State::Idle
    }

    /// The edge that takes a command.
    pub(crate) fn start(&mut self, command: &Command, targets: u32) {
        let &Command { op, to, a, b, .. } = command;
        let (state, to) = (State::Combine, to.slot);
        let (carry, correction_carry, zero) = (false, false, true);
        *self = Self { state, op, to, targets, a, b, carry, correction_carry, zero, ..*self };
    }

    /// Takes up to `limit` edges, and gives how many it took to fall idle.
    #[inline(always)]
    pub(crate) fn run(&mut self, rams: &mut [Ram], home: usize, limit: u64) -> u64 {
        let mut edges = 0;
        while edges < limit && self.is_busy() {
            let beat = self.beat;
            self.beat += 1;
            if self.state == State::Combine {
                self.combine(beat, rams, home);
            } else {
                self.select(beat, rams, home);
            }
            edges += 1;
        }
        edges
    }

    #[inline(always)]
    fn combine(&mut self, beat: usize, rams: &mut [Ram], home: usize) {
        let Self { op, a, b, word, x, .. } = *self;
        match beat {
            0 => rams[a.memory].read(Second, a.slot, word),
            1 => {
                self.x = rams[a.memory].data(Second);
                self.corrects = if word == 0 { self.x & 1 == 1 } else { self.corrects };
                rams[b.memory].read(Second, b.slot, word);
            }
            2 => {
                let data = rams[b.memory].data(Second);
                (self.x, self.carry) = match op {
                    Opcode::Add => x.carrying_add(data, self.carry),
                    Opcode::Subtract => x.borrowing_sub(data, self.carry),
                    _ => (x, false),
                };
                rams[home].read(Second, MODULUS, word);
            }
            3 => {
                let p = rams[home].data(Second);
                rams[home].write(PLAIN, word, x);
                (self.x, self.correction_carry) = match op {
                    Opcode::Add => x.borrowing_sub(p, self.correction_carry),
                    _ => x.carrying_add(p, self.correction_carry),
                };
            }
            _ => {
                rams[home].write(CORRECTED, word, x);
                self.beat = 0;
                if word < rams[home].last_word() {
                    self.word += 1;
                    return;
                }
                self.corrects = match op {
                    Opcode::Add => self.carry || !self.correction_carry,
                    Opcode::Subtract => self.carry,
                    // An odd a plus p is even, and may be one bit longer than s words.
                    _ => op == Opcode::Halve && self.corrects,
                };
                (self.carry, self.state) = (self.corrects && self.correction_carry, State::Select);
            }
        }
    }

    #[inline(always)]
    fn select(&mut self, beat: usize, rams: &mut [Ram], home: usize) {
        match beat {
            0 => rams[home].read(Second, if self.corrects { CORRECTED } else { PLAIN }, self.word),
            1 => {
                let data = rams[home].data(Second);
                let half = u32::from(self.carry) << 31 | data >> 1;
                (self.x, self.carry) =
                    (if self.op == Opcode::Halve { half } else { data }, data & 1 == 1);
            }
            _ => {
                members(self.targets)
                    .for_each(|memory| rams[memory].write(self.to, self.word, self.x));
                (self.zero, self.beat) = (self.zero && self.x == 0, 0);
                match self.word.checked_sub(1) {
                    Some(below) => self.word = below,
                    None => self.state = State::Idle,
                }
            }
        }
    }
}
