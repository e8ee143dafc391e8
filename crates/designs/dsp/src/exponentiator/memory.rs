//! The three block memories. Each has one port to read and one to write, of one word.

use cryptosim_kernel::{Bits, Operands, counter_width};

use self::slots::{MODULUS, R_SQUARED};
use super::control::{Control, State};
use crate::description::Config;
use crate::{Memories, SlotWork};

/// Memory Y has a number in each slot.
pub mod slots {
    /// N.
    pub const MODULUS: usize = 0;
    /// The second factor of a job's first product.
    pub const R_SQUARED: usize = 1;
    /// The running value.
    pub(crate) const X: usize = 2;
    /// Slot `TABLE` + k has the base to the power k.
    pub(crate) const TABLE: usize = 3;

    /// How many there are with this `window`.
    pub fn count(window: usize) -> usize {
        TABLE + (1 << window)
    }
}

#[derive(Clone, Default)]
pub(super) struct Memory {
    /// The base at first, and then the last product.
    pub(super) a: Vec<u64>,
    /// An address is a slot and a word, side by side.
    pub(super) y: Vec<u64>,
    pub(super) e: Vec<u64>,
    pub(super) a_data: u64,
    pub(super) y_data: u64,
    pub(super) e_data: u64,
    /// The slot of the product that is being written, and whether that is the result.
    pub(super) slot: usize,
    pub(super) is_result: bool,
    /// What the host has taken from the result port.
    pub(super) result: Vec<u64>,
    address_bits: usize,
}

impl Memory {
    /// As the host has written it.
    pub(super) fn new(&Config { shape, window, bits }: &Config, operands: &Operands) -> Self {
        let words = |value: &Bits, count| -> Vec<u64> {
            (0..count).map(|word| value.bits_at(word * shape.word_bits, shape.word_bits)).collect()
        };
        let address_bits = counter_width(shape.words - 1);
        let mut y = vec![0; slots::count(window) << address_bits];
        for (slot, value) in [(MODULUS, &operands.modulus), (R_SQUARED, &operands.r_squared)] {
            y[slot << address_bits..][..shape.words].copy_from_slice(&words(value, shape.words));
        }
        let e =
            words(&operands.exponent, bits.max(operands.exponent_bits).div_ceil(shape.word_bits));
        Self { a: words(&operands.base, shape.words), y, e, address_bits, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn read_y(&mut self, slot: usize, word: usize) -> u64 {
        self.y_data = self.y[slot << self.address_bits | word];
        self.y_data
    }
}

/// The memories as the controller connects them to the ring.
pub(super) struct Ports<'a> {
    pub(super) memory: &'a mut Memory,
    pub(super) control: Control,
    pub(super) n_prime: u64,
}

impl Memories for Ports<'_> {
    #[inline(always)]
    fn read_a(&mut self, word: usize) -> u64 {
        self.memory.a_data = self.memory.a[word];
        if self.control.state.takes_one() { (word == 0).into() } else { self.memory.a_data }
    }

    #[inline(always)]
    fn read_y(&mut self, op: SlotWork, word: usize) -> u64 {
        match op {
            SlotWork::Open | SlotWork::Multiply => self.memory.read_y(self.control.source, word),
            SlotWork::Clear | SlotWork::Reduce => self.memory.read_y(MODULUS, word),
            SlotWork::Quotient | SlotWork::Top | SlotWork::Idle => self.n_prime,
        }
    }

    fn claim(&mut self) {
        (self.memory.slot, self.memory.is_result) =
            (self.control.target, self.control.state == State::Leave);
    }

    #[inline(always)]
    fn write(&mut self, word: usize, value: u64) {
        let memory = &mut *self.memory;
        memory.a[word] = value;
        memory.y[memory.slot << memory.address_bits | word] = value;
        memory.result.extend(memory.is_result.then_some(value));
    }
}
