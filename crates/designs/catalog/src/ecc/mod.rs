//! The elliptic-curve processor and its jobs.

pub mod host;
mod job;

pub use cryptosim_ecc::program::{Algorithm, Comb};
use cryptosim_ecc::{ALGORITHM, Config, MEMORY, MULTIPLIERS};
pub use cryptosim_ecc::{Memory, Scheduler};
use cryptosim_kernel::{Blocks, Phase};
pub use cryptosim_reference::curve::{Curve, CurveError, Point};
use cryptosim_timing::Estimate;

use self::host::Loaded;
pub use self::job::Job;
use crate::error::field_size;
use crate::timing::{self, UserTable};
use crate::{Arch, Choice, Error, Mode, Operation, Run, Simulation};

/// The processor of Laue and Huss, with its sizes fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Design {
    choice: Choice,
    bits: usize,
    scheduler: Scheduler,
}

/// A point that agrees with num-bigint, and the cycles that it took.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The result.
    pub result: Point,
    /// Rising edges from `start` to `done`, less those of the precomputation.
    pub cycles: u64,
    /// The edges that build Lim and Lee's tables, which depend on the point alone. They come first.
    pub precompute_cycles: u64,
    /// [`Self::cycles`] by phase.
    pub phases: Vec<(Phase, u64)>,
    /// The mode that produced it.
    pub mode: Mode,
}

impl Design {
    /// A processor for fields of up to `bits` bits (3 to 1,024), with 1 to 16 multipliers, a memory
    /// for each, and Lim and Lee's algorithm.
    pub fn new(bits: usize, multipliers: usize) -> Result<Self, Error> {
        let bits = field_size(bits)?;
        let choice = Choice::numbered(Arch::Ecc, [(&MULTIPLIERS, multipliers)]);
        choice.map_err(|_| Error::Multipliers(multipliers))?.build_ecc(bits)
    }

    /// Sets where the operands live.
    pub fn with_memory(self, memory: Memory) -> Self {
        Self { choice: self.choice.set(&MEMORY, memory as usize), ..self }
    }

    /// Sets how the controller multiplies a point.
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        Self { choice: self.choice.set(&ALGORITHM, algorithm as usize), ..self }
    }

    /// The design's Montgomery radix R is 2 to this power.
    pub fn r_bits(&self) -> usize {
        self.config().r_bits()
    }

    /// Loads `job` and starts it. The simulation stands on cycle 0.
    ///
    /// The first job on a design of each size searches for its schedules, which may take a second.
    pub fn load(&self, job: &Job) -> Result<Simulation<Loaded>, Error> {
        let job = Loaded::new(self, job)?;
        Ok(Simulation::new(job.model(), job.cycle_limit(), job))
    }

    /// Runs `job` to its end and checks the result against num-bigint.
    pub fn run(&self, job: &Job, mode: Mode) -> Result<Outcome, Error> {
        let loaded = Loaded::new(self, job)?;
        loaded.check(loaded.output(mode)?)
    }

    /// Clock period and area from the design's paper.
    pub fn timing(&self) -> Estimate {
        timing::estimate(self.choice, &self.blocks(), None)
    }

    /// Clock period and area from another table.
    pub fn timing_from(&self, table: &UserTable) -> Estimate {
        timing::estimate(self.choice, &self.blocks(), Some(&table.0))
    }

    fn blocks(&self) -> Blocks {
        self.config().blocks(cryptosim_ecc::method(self.choice.settings()))
    }

    fn config(&self) -> Config {
        Config { scheduler: self.scheduler, ..Config::new(self.bits, self.choice.settings()) }
    }
}

impl Choice {
    /// The elliptic-curve design for a field of `bits` bits.
    pub fn build_ecc(self, bits: usize) -> Result<Design, Error> {
        if !self.arch().does(Operation::Points) {
            return Err(Error::Unsupported(self.arch().name()));
        }
        Ok(Design { choice: self, bits: field_size(bits)?, scheduler: Scheduler::NEWEST })
    }

    /// What `design` was built from.
    pub fn of_ecc(design: &Design) -> Self {
        design.choice
    }
}

impl Simulation<Loaded> {
    /// Runs to the end and checks the result against num-bigint.
    pub fn finish(mut self) -> Result<Outcome, Error> {
        let output = self.output()?;
        self.job.check(output)
    }
}
