//! The elliptic-curve processor of Laue and Huss, "Parallel memory architecture for elliptic curve
//! cryptography over GF(p) aimed at efficient FPGA implementation", section 3.2.
//!
//! A value is s words of 32 bits, and with the paper's multiplier R = 2^(32s).
//!
//! ```text
//!   ┌──────────────┐        ┌──────────────┐
//!   │ multiplier 0 │  ...   │ multiplier n │◄───┐
//!   └──────▲───────┘        └──────▲───────┘    │ commands,
//!          ▼ first port            ▼            │ status
//!   ┌──────────────┐        ┌──────────────┐    ▼
//!   │   memory 0   │  ...   │   memory n   │  control ◄── program
//!   └──────▲───────┘        └──────▲───────┘    ▲
//!          └── second ports ─┬─────┘            │
//!                  host ◄──► MUX ◄──► adder ◄───┘
//! ```

mod adder;
mod control;
mod description;
mod dsp_multiplier;
mod jump;
mod memory;
mod mover;
mod multiplier;
mod probes;
mod processor;
pub mod program;
mod rules;

use cryptosim_kernel::Bits;
pub use cryptosim_schedule::Scheduler;
use cryptosim_schedule::Units;
use serde::{Deserialize, Serialize};

pub use crate::description::{ALGORITHM, DESCRIPTION, MEMORY, MULTIPLIERS, method};
pub use crate::jump::{Completion, jump};
pub use crate::processor::Processor;
use crate::program::Unit;
pub use crate::rules::BrokenRule;

/// The widest port of the block RAM that the paper uses.
pub const WORD_BITS: usize = 32;

/// A command names a memory in four bits.
pub const MOST_MULTIPLIERS: usize = 16;

/// Where the operands live.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Memory {
    /// Each multiplier works in a dual-port memory of its own.
    #[default]
    Distributed,
    /// One memory, and operand registers in each multiplier that are copied to and from it.
    Central,
}

/// The parameters of one processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// The longest p.
    pub bits: usize,
    /// From 1 to [`MOST_MULTIPLIERS`].
    pub multipliers: usize,
    /// Where the operands live.
    pub memory: Memory,
    /// The elements of each multiplier's ring of DSP blocks; 0 for the paper's multiplier.
    pub dsps: usize,
    /// The search that plans its programs. Their cycles depend on it.
    pub scheduler: Scheduler,
}

/// What the host writes before it starts a program.
#[derive(Clone, Debug)]
pub struct Operands {
    /// p: odd, and of at most [`Config::bits`] bits.
    pub modulus: Bits,
    /// A value below p for each of the program's inputs.
    pub inputs: Vec<Bits>,
    /// The bits that the program branches on.
    pub scalar: Bits,
}

impl Config {
    /// s.
    pub fn words(&self) -> usize {
        self.bits.div_ceil(WORD_BITS)
    }

    /// The width of a slot.
    pub fn value_bits(&self) -> usize {
        self.words() * WORD_BITS
    }

    /// Each multiplier's ring, unless they are the paper's.
    pub fn ring(&self) -> Option<cryptosim_dsp::Shape> {
        (self.dsps > 0).then(|| dsp_multiplier::shape(self.words(), self.dsps))
    }

    /// R is 2 to this power.
    pub fn r_bits(&self) -> usize {
        self.ring().map_or(self.value_bits(), |ring| ring.r_bits())
    }

    /// The word that a multiplier works in.
    pub fn word_bits(&self) -> usize {
        self.ring().map_or(WORD_BITS, |ring| ring.word_bits)
    }

    /// What the scheduler plans for. With a central memory, a multiplication includes its moves.
    pub fn units(&self) -> Units {
        let (multiply, add) = (self.latency(Unit::Multiplier(0)), self.latency(Unit::Adder));
        let (moves, copy) = match self.memory {
            Memory::Distributed => (0, add),
            Memory::Central => (3 * self.latency(Unit::Mover), 0),
        };
        Units { multipliers: self.multipliers, multiply: multiply + moves, add, copy }
    }

    /// A command's cycles, for planning and for `fast` mode. Tests hold them to the stepped units.
    pub fn latency(&self, unit: Unit) -> u64 {
        let s = self.words() as u64;
        match unit {
            Unit::Multiplier(_) => {
                self.ring().map_or(20 * s * s + 19 * s + 3, |ring| ring.latency() + 4 * s + 2)
            }
            Unit::Adder => 8 * s + 1,
            Unit::Mover => s + 1,
        }
    }

    /// The memory that the host reads and that holds the adder's scratch. A central memory comes
    /// after the multipliers' registers, which count as small memories.
    fn home(&self) -> usize {
        if self.memory == Memory::Central { self.multipliers } else { 0 }
    }

    /// The memories that hold a program's values, a bit for each.
    fn shared_memories(&self) -> u32 {
        match self.memory {
            Memory::Distributed => (1 << self.multipliers) - 1,
            Memory::Central => 1 << self.multipliers,
        }
    }

    fn memories(&self) -> usize {
        self.multipliers.max(self.home() + 1)
    }
}
