//! The word-serial RSA processor of Saggese, Romano, Mazzocca and Mazzeo, "A tamper resistant
//! hardware accelerator for RSA cryptographic applications", section 4.1.
//!
//! K is the modulus capacity, H the exponent's length, S the word size and M = ⌈(K+3)/S⌉ the words
//! in an operand. R is 2^(K+2).
//!
//! ```text
//!                  ┌─────────────────────────┐
//!        ┌─────────┤ memory: N, 2B, 2B+N     ├─────────┐
//!        ▼ V       └────────────▲────────────┘       V ▼
//!   ┌─────────┐         2B      │     2B+N        ┌─────────┐
//!   │ Z unit  ├─────────────────┴─────────────────┤ P unit  ├──► result
//!   │ Z·Z     ├──► left shifter ──► 2B to both    │ P·Z     │
//!   └────▲────┘                                   └────▲────┘
//!        └──────────── control, register E ────────────┘
//! ```
//!
//! With one unit, the Z unit is only its memory U, and the P unit takes the two products in turn.

mod banks;
mod control;
mod description;
mod memory;
mod probes;
mod processor;
mod steady;
mod timetable;
mod toggles;
mod unit;

use cryptosim_kernel::{Machine, Model, Operands};

pub use crate::description::{DESCRIPTION, VARIANT, WORD_SIZE, build};
use crate::processor::Processor;

/// Whose controller sequences the datapath.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Variant {
    /// Saggese et al.: 2M + 2 cycles between products, and a final subtraction.
    #[default]
    Saggese,
    /// Cilardo et al.: 3M cycles between products, and no final subtraction.
    Cilardo,
}

/// The parameters of one processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// K, at least 2.
    pub bits: usize,
    /// S, from 4 to 1,024.
    pub word_bits: usize,
    /// The controller.
    pub variant: Variant,
    /// Whether the P unit is the only one.
    pub is_single: bool,
    /// Whether the P unit multiplies on a zero bit too, and throws that product away.
    pub always_multiplies: bool,
}

/// A processor that stays in its system from one job to the next.
pub trait Resident: Model {
    /// The edge that starts another job. Only the operands and the controller are written.
    fn restart(&mut self, operands: &Operands);
}

impl<const L: usize> Resident for Machine<Processor<L>> {
    fn restart(&mut self, operands: &Operands) {
        self.circuit().load(operands);
    }
}

impl Config {
    /// M: U and 2B + N stay below 5N, so they need K + 3 bits.
    pub fn words(&self) -> usize {
        self.iterations().div_ceil(self.word_bits)
    }

    /// A processor just after the edge that starts it on `operands`.
    pub fn model(self, operands: &Operands) -> Box<dyn Resident> {
        match self.word_bits.div_ceil(64) {
            1 => Box::new(Machine::new(Processor::<1>::start(self, operands))),
            2 => Box::new(Machine::new(Processor::<2>::start(self, operands))),
            3..=4 => Box::new(Machine::new(Processor::<4>::start(self, operands))),
            5..=8 => Box::new(Machine::new(Processor::<8>::start(self, operands))),
            _ => Box::new(Machine::new(Processor::<16>::start(self, operands))),
        }
    }

    /// The loop divides by R = 2^(K+2), and runs once more because it adds 2B in place of B.
    fn iterations(&self) -> usize {
        self.bits + 3
    }

    fn drain_cycles(&self) -> usize {
        match self.variant {
            Variant::Saggese => 2,
            Variant::Cilardo => self.words(),
        }
    }

    /// Cilardo et al. close in 4M cycles, of which the output takes M + 1.
    fn wait_cycles(&self) -> usize {
        3 * self.words() - 1
    }
}
