//! The fully parallel RSA processor of Cilardo, Mazzeo, Romano and Saggese, "Exploring the
//! design-space for FPGA-based implementation of RSA", section 4.
//!
//! K is the modulus capacity, H the exponent's length, and R is 2^(K+2). There are K + 4 slices,
//! each of twelve flip-flops:
//!
//! ```text
//!              N      4B     4B+N                       E
//!              └──────┼───────┘                         │
//!           ┌─────────┴──────────┐                      ▼
//!  {A₀, q} ─► V (Z)         V (P) ◄─ {A₀, q}        controller
//!           ▼                    ▼
//!     dual-mode adder      dual-mode adder    ◄─ S of the slice above
//!        ▼     ▼              ▼     ▼         ◄─ C of the slice below, when a carry ripples
//!        S     C    A         S     C    A
//! ```

mod control;
mod description;
mod port;
mod probes;
mod processor;
mod redundant;
mod ripple;
mod section;
mod slices;
mod timetable;

pub use crate::description::{DESCRIPTION, build};

/// The parameters of one processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Config {
    /// K, at least 2.
    bits: usize,
    /// Whether numbers stay carry-save pairs from one product to the next.
    is_redundant: bool,
}

impl Config {
    /// 4B + N stays below 9N, so it needs K + 4 bits.
    fn slices(&self) -> usize {
        self.bits + 4
    }

    /// The loop adds 4B, so it halves K + 4 times, a clock after V is first chosen. The conversion
    /// ripples through K + 4 slices, with 4B + N a clock behind.
    fn pass_cycles(&self) -> usize {
        self.slices() + 1
    }

    /// The redundant loop adds 2B, and chooses V in the clock that adds it.
    fn loop_cycles(&self) -> usize {
        if self.is_redundant { self.bits + 3 } else { self.pass_cycles() }
    }
}
