//! A signature engine for chips with DSP blocks. It signs, verifies and agrees on keys.
//!
//! As in the processor of Laue and Huss, each multiplier has its own memories, and a schedule that was
//! searched beforehand feeds it. Here a multiplier is a square of DSP blocks, which takes two words on
//! every clock. All products go to one accumulator, which writes every memory, so nothing is copied.
//!
//! ```text
//!   program ──► sequencer ──► microcode ──► addresses        (one lane, or two)
//!                   ▲                          │
//!                   │ index      ┌──────────┐  ▼   ┌────────────┐    ┌─────────────┐
//!                   │    host ◄─►│ x memory ├─────►│            │    │             │
//!                   │            ├──────────┤  ┌──►│ multiplier ├───►│ accumulator ├─┐
//!                   │            │ y memory ├──┼──►│            │    │             │ │
//!                   │            └────▲─────┘  │   └─────┬──────┘    └─────────────┘ │
//!                   │                 │        ├─────────┘ quotient                  │
//!                   └─────────────────┴────────┴─────────────────────────────────────┘
//! ```
//!
//! An instruction is a sum of products, with at most one Montgomery reduction. Numbers are signed and
//! unreduced, so there is no modular adder. The sequencer has counted loops and no branch: a check
//! leaves a word that is 0 or 1, which later multiplies the result. So all jobs take the same cycles.

mod arithmetic;
mod assembler;
mod description;
mod engine;
mod jump;
mod microcode;
mod probes;
pub mod program;
mod sequencer;

pub use cryptosim_schedule::Scheduler;

pub use crate::description::{DESCRIPTION, DSPS};
pub use crate::engine::Engine;
pub use crate::jump::{Completion, jump};

/// A word is made of digits of this many bits. With a sign, one fills a factor of a DSP block.
pub const DIGIT_BITS: usize = 17;

/// R is at least 2 to this power times the modulus N.
///
/// With s words, a reduced sum lies between −N and (s − 1)·N, plus its products over R. The formulas
/// scale such numbers by at most 13 before they multiply them, and their products then come to less
/// than 128·s²·N². Over R that is at most s·N/8 for the 62 words of the longest field.
pub const SPARE_BITS: usize = 16;

/// The sizes of one engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// The longest p.
    pub bits: usize,
    /// One of the values of [`DSPS`]: a square, or twice one.
    pub dsps: usize,
    /// The search that orders its programs. Their cycles depend on it.
    pub scheduler: Scheduler,
}

impl Config {
    /// The multipliers, each with its two memories.
    pub fn lanes(&self) -> usize {
        if self.dsps.isqrt().pow(2) == self.dsps { 1 } else { 2 }
    }

    /// The digits in a word.
    pub fn digits(&self) -> usize {
        (self.dsps / self.lanes()).isqrt()
    }

    /// W. The memories keep one more bit, as the top word of a number has a sign.
    pub fn word_bits(&self) -> usize {
        DIGIT_BITS * self.digits()
    }

    /// s, the words in a number. A lone word is a factor of another kind, so there are at least two.
    pub fn words(&self) -> usize {
        (self.bits + SPARE_BITS).div_ceil(self.word_bits()).max(2)
    }

    /// R is 2 to this power.
    pub fn r_bits(&self) -> usize {
        self.words() * self.word_bits()
    }
}
