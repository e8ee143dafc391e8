//! The radix-2 systolic array of Groen, Hämäläinen, Juurlink and Hämäläinen, "Accelerating the
//! secure remote password protocol using reconfigurable hardware", section 4.
//!
//! The array is w = 8⌈(K+1)/8⌉ bits wide, so that it holds 2N, and R is 2^(w+2).
//!
//! ```text
//!  memories N, R² ──────────┬───────────┬────────────┐   loaded a unit at a time
//!                           ▼           ▼            ▼
//!  memories Z, P ─ a ─► ┌────────┐ ─► ┌────────┐ ─► ┌─────┐   a, q, two carries, unload
//!        ▲              │ unit 0 │    │ unit 1 │ …  │ top │
//!        └── result ─── └────────┘ ◄─ └────────┘ ◄─ └─────┘   bit 0 of S, result
//!
//!  memory E ─► Exp-Control ◄─► Mult-Control
//! ```

mod array;
mod control;
pub mod faster;
pub mod link;
mod memory;
mod probes;
mod processor;
mod stripes;
mod timetable;

use cryptosim_kernel::{Isa, Machine, Model, Operands};

use crate::processor::Processor;

/// Bits in a unit.
pub const UNIT_BITS: usize = 8;

/// The parameters of one array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// K, at least 2.
    pub bits: usize,
}

impl Config {
    /// The 8-bit units, without the top one that only holds S's overflow.
    pub fn units(&self) -> usize {
        (self.bits + 1).div_ceil(UNIT_BITS)
    }

    /// w.
    pub fn width(&self) -> usize {
        self.units() * UNIT_BITS
    }

    /// An array just after the edge that starts it on `operands`.
    pub fn start(self, operands: &Operands, isa: Isa) -> Box<dyn Model> {
        Machine::boxed(Processor::start(self, operands, isa))
    }

    /// w + 3 iterations, each with a slot for the square and one for the product.
    fn loop_slots(&self) -> usize {
        2 * (self.width() + 3)
    }
}
