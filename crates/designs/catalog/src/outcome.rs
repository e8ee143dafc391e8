//! What a finished run gives.

use std::fmt;

use cryptosim_kernel::Phase;
use num_bigint::BigUint;

/// How a design is run. Both modes give the same values and cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Every clock.
    Step,
    /// A whole Montgomery product at a time.
    Fast,
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Step => "step",
            Self::Fast => "fast",
        })
    }
}

/// A result that agrees with num-bigint, and the cycles that it took.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The result, below the modulus.
    pub result: BigUint,
    /// What the hardware gave. A design without a final subtraction may give N for 0.
    pub raw: BigUint,
    /// Rising edges after the one that samples `start`, up to the one that raises `done`.
    pub cycles: u64,
    /// Those cycles by phase.
    pub phases: Vec<(Phase, u64)>,
    /// H.
    pub exponent_bits: usize,
    /// The mode that produced it.
    pub mode: Mode,
}
