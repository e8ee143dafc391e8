//! A multiplier that is a ring of DSP blocks, on the first port of its memory.
//!
//! The ring's words are half words of the memory, so it reads b, p and p′ where they lie, one on each
//! clock. Only a needs a second port, and is copied into a small memory, which then takes the product.
//!
//! ```text
//! Idle ─► Load ─► Multiply ─► Compare ─► Store
//!         s + 1   the ring       s       2s − 1
//!         t ← a   t ← t·b/R    t ≥ p?    t or t − p
//! ```

use cryptosim_dsp::{Memories, Shape, SlotWork};

use crate::WORD_BITS;
use crate::memory::Port::First;
use crate::memory::Ram;
use crate::program::Command;
use crate::program::slots::{MODULUS, P_PRIME};

/// Of the ring's words.
pub(crate) const HALF_BITS: usize = WORD_BITS / 2;

/// The ring for values of `words` words. Its extra half word holds a product below 2p.
pub(crate) fn shape(words: usize, elements: usize) -> Shape {
    Shape { word_bits: HALF_BITS, words: 2 * words + 1, elements, depth: 3 }
}

/// The values are the codes in waveforms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Idle = 0,
    Load = 1,
    Multiply = 2,
    Compare = 3,
    Write = 4,
    Read = 5,
}

#[derive(Clone)]
pub(crate) struct DspMultiplier {
    pub(crate) state: State,
    pub(crate) inner: usize,
    pub(crate) to: usize,
    pub(crate) a: usize,
    pub(crate) b: usize,
    /// a, and then the product, in s words and a half.
    pub(crate) t: Vec<u32>,
    pub(crate) borrow: bool,
    pub(crate) subtracts: bool,
    /// It is clocked only in `Multiply`.
    pub(crate) ring: cryptosim_dsp::Multiplier<u32>,
}

struct Ports<'a> {
    ram: &'a mut Ram,
    t: &'a mut [u32],
    b: usize,
}

fn half(word: u32, index: usize) -> u64 {
    u64::from((word >> (HALF_BITS * (index % 2))) as u16)
}

impl Memories for Ports<'_> {
    fn read_a(&mut self, word: usize) -> u64 {
        half(self.t[word / 2], word)
    }

    fn read_y(&mut self, op: SlotWork, word: usize) -> u64 {
        let slot = match op {
            SlotWork::Open | SlotWork::Multiply => self.b,
            SlotWork::Clear | SlotWork::Reduce => MODULUS,
            SlotWork::Quotient | SlotWork::Top | SlotWork::Idle => P_PRIME,
        };
        if word / 2 > self.ram.last_word() {
            return 0;
        }
        self.ram.read(First, slot, word / 2);
        half(self.ram.data(First), word)
    }

    fn write(&mut self, word: usize, value: u64) {
        let (whole, low) = (&mut self.t[word / 2], HALF_BITS * (word % 2));
        *whole = *whole & !(u32::from(u16::MAX) << low) | (value as u32) << low;
    }
}

impl DspMultiplier {
    pub(crate) fn new(shape: Shape) -> Self {
        let (t, ring) = (vec![0; shape.words.div_ceil(2)], cryptosim_dsp::Multiplier::new(shape));
        Self {
            state: State::Idle,
            inner: 0,
            to: 0,
            a: 0,
            b: 0,
            t,
            borrow: false,
            subtracts: false,
            ring,
        }
    }

    /// The edge that takes a command.
    pub(crate) fn start(&mut self, command: &Command) {
        (self.to, self.a, self.b) = (command.to.slot, command.a.slot, command.b.slot);
        (self.state, self.inner) = (State::Load, 0);
    }

    /// Takes up to `limit` edges, and gives how many it took to fall idle.
    pub(crate) fn run(&mut self, ram: &mut Ram, limit: u64) -> u64 {
        let mut edges = 0;
        while edges < limit && self.state != State::Idle {
            edges += match self.state {
                State::Multiply => self.multiply(ram, limit - edges),
                _ => {
                    self.edge(ram);
                    1
                }
            };
        }
        edges
    }

    fn multiply(&mut self, ram: &mut Ram, limit: u64) -> u64 {
        let is_done = self.ring.product_valid();
        let mut ports = Ports { ram, t: &mut self.t, b: self.b };
        let stop = self.ring.run(&mut ports, if is_done { 1 } else { limit });
        if is_done {
            ram.read(First, MODULUS, 0);
            (self.state, self.inner, self.borrow) = (State::Compare, 0, false);
        }
        stop.edges
    }

    fn edge(&mut self, ram: &mut Ram) {
        let (word, data, last) = (self.inner, ram.data(First), ram.last_word());
        self.inner += 1;
        match self.state {
            State::Load => {
                if let Some(before) = word.checked_sub(1) {
                    self.t[before] = data;
                }
                if word <= last {
                    return ram.read(First, self.a, word);
                }
                (self.t[word], self.state, self.inner) = (0, State::Multiply, 0);
                self.ring.begin();
            }
            State::Compare => {
                self.borrow = self.t[word].borrowing_sub(data, self.borrow).1;
                if word == last {
                    self.subtracts = !self.borrow || self.t[last + 1] != 0;
                    (self.state, self.inner, self.borrow) = (State::Write, 0, false);
                }
                ram.read(First, MODULUS, self.inner);
            }
            State::Write => {
                let result;
                (result, self.borrow) =
                    self.t[word].borrowing_sub(if self.subtracts { data } else { 0 }, self.borrow);
                ram.write(self.to, word, result);
                self.state = if word == last { State::Idle } else { State::Read };
            }
            State::Read => {
                ram.read(First, MODULUS, word);
                (self.state, self.inner) = (State::Write, word);
            }
            State::Idle | State::Multiply => {}
        }
    }
}
