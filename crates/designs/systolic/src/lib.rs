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
mod description;
mod faster;
mod link;
mod memory;
mod probes;
mod processor;
mod stripes;
mod timetable;

pub use crate::description::{
    ARRAYS, DESCRIPTION, HIGHEST_SINGLE_CYCLE_RADIX, RADIX, WINDOW, build,
};

/// Bits in a unit.
const UNIT_BITS: usize = 8;

const BYTE: u16 = 0xff;
const BYTE_SHIFT: u32 = UNIT_BITS as u32;

/// The parameters of one array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Config {
    /// K, at least 2.
    bits: usize,
}

impl Config {
    /// The 8-bit units, without the top one that only holds S's overflow.
    fn units(&self) -> usize {
        (self.bits + 1).div_ceil(UNIT_BITS)
    }

    /// w.
    fn width(&self) -> usize {
        self.units() * UNIT_BITS
    }

    /// w + 3 iterations, each with a slot for the square and one for the product.
    fn loop_slots(&self) -> usize {
        2 * (self.width() + 3)
    }
}
