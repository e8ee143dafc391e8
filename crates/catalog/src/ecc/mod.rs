//! The elliptic-curve processor and its jobs.

pub mod host;
mod job;

use std::sync::LazyLock;

pub use cryptosim_ecc::program::{Algorithm, Comb};
use cryptosim_ecc::{Config, MOST_MULTIPLIERS, WORD_BITS};
pub use cryptosim_ecc::{Memory, Scheduler};
use cryptosim_kernel::Phase;
use cryptosim_reference::curve::LONGEST_FIELD;
pub use cryptosim_reference::curve::{Curve, CurveError, Point};
use cryptosim_timing::{Basis, Estimate, Size, Table};

use self::host::Loaded;
pub use self::job::Job;
use crate::{Error, Mode, Simulation};

/// The design's name on the command line.
pub const NAME: &str = "ecc";

/// The longest field that the authors' one prototype takes.
const PROTOTYPE_BITS: usize = 256;

static LAUE: LazyLock<Table> = LazyLock::new(|| Table::published(cryptosim_data::LAUE_TIMING));

/// The processor of Laue and Huss, with its sizes fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Design {
    config: Config,
    algorithm: Algorithm,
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
        if !(3..=LONGEST_FIELD).contains(&bits) {
            return Err(Error::FieldSize(bits));
        }
        if !(1..=MOST_MULTIPLIERS).contains(&multipliers) {
            return Err(Error::Multipliers(multipliers));
        }
        let config =
            Config { bits, multipliers, memory: Memory::default(), scheduler: Scheduler::NEWEST };
        Ok(Self { config, algorithm: Algorithm::default() })
    }

    /// Sets where the operands live.
    pub fn with_memory(self, memory: Memory) -> Self {
        Self { config: Config { memory, ..self.config }, ..self }
    }

    /// Sets how the controller multiplies a point.
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// The design's Montgomery radix R is 2 to this power.
    pub fn r_bits(&self) -> usize {
        self.config.r_bits()
    }

    /// Loads `job` and starts it. The simulation stands on cycle 0.
    ///
    /// The first job on a design of each size searches for its schedules, which may take a second.
    pub fn load(&self, job: &Job) -> Result<Simulation<Loaded>, Error> {
        Ok(Loaded::new(self, job)?.start())
    }

    /// Runs `job` to its end and checks the result against num-bigint.
    pub fn run(&self, job: &Job, mode: Mode) -> Result<Outcome, Error> {
        let loaded = Loaded::new(self, job)?;
        match mode {
            Mode::Step => loaded.start().finish(),
            Mode::Fast => loaded.check(mode, loaded.jump(|_| ())),
        }
    }

    /// Clock period and area from the design's paper.
    pub fn timing(&self) -> Estimate {
        let mut estimate = self.timing_from(&LAUE);
        // The authors built two multipliers with a memory each, and nothing else.
        if (self.config.multipliers, self.config.memory) != (2, Memory::Distributed) {
            let periods = estimate.blocks.iter_mut().filter_map(|block| block.t_ck_ns.as_mut());
            periods.for_each(|period| period.basis = Basis::Extrapolated);
        }
        if self.config.bits > PROTOTYPE_BITS {
            let areas = estimate.blocks.iter_mut().filter_map(|block| block.area.as_mut());
            areas.for_each(|area| area.basis = Basis::Extrapolated);
        }
        estimate
    }

    /// Clock period and area from another table.
    pub fn timing_from(&self, table: &Table) -> Estimate {
        let Config { bits, multipliers: units, memory, .. } = self.config;
        let parts = &[NAME, "ecc-central"][..1 + usize::from(memory == Memory::Central)];
        table.estimate(parts, Size { bits, word_bits: WORD_BITS, units })
    }
}

impl Simulation<Loaded> {
    /// Runs to the end and checks the result against num-bigint.
    pub fn finish(mut self) -> Result<Outcome, Error> {
        self.run_to(u64::MAX);
        self.job.check(Mode::Step, (self.model.result(), self.model.cycles().clone()))
    }
}
