//! The one enum of designs.

use std::sync::LazyLock;

use cryptosim_kernel::{Model, Operands, Timetable};
use cryptosim_serial as serial;
use cryptosim_timing::{Estimate, Size, Table};

use crate::error::{CAPACITIES, WORD_SIZES};
use crate::job::length;
use crate::{Error, Job, Mode, Outcome, Simulation, Variant, host};

static SAGGESE: LazyLock<Table> =
    LazyLock::new(|| Table::published(cryptosim_data::SAGGESE_TIMING));
static CILARDO: LazyLock<Table> =
    LazyLock::new(|| Table::published(cryptosim_data::CILARDO_TIMING));

/// A piece of hardware with its sizes fixed.
///
/// K is its modulus capacity, S its word size, and H the exponent length of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Design(pub(crate) Architecture);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Architecture {
    Serial(serial::Config),
}

impl Design {
    /// The word-serial processor with K = `bits` (2 to 16,384) and S = `word_bits` (4 to 1,024).
    pub fn serial(bits: usize, word_bits: usize, variant: Variant) -> Result<Self, Error> {
        if !WORD_SIZES.contains(&word_bits) {
            return Err(Error::WordSize(word_bits));
        }
        Ok(Self(Architecture::Serial(serial::Config { bits: capacity(bits)?, word_bits, variant })))
    }

    /// The design's name on the command line.
    pub fn name(&self) -> &'static str {
        match self.0 {
            Architecture::Serial(_) => "serial",
        }
    }

    /// K.
    pub fn bits(&self) -> usize {
        match self.0 {
            Architecture::Serial(config) => config.bits,
        }
    }

    /// The design's Montgomery radix R is 2 to this power.
    pub fn r_bits(&self) -> usize {
        self.timetable().r_bits
    }

    /// Loads `job` and starts it. The simulation stands on cycle 0.
    pub fn load(&self, job: &Job) -> Result<Simulation, Error> {
        let operands = host::operands(self, job)?;
        Ok(Simulation::new(self.start(&operands), job.clone(), operands.exponent_bits))
    }

    /// Runs `job` to its end and checks the result against num-bigint.
    pub fn run(&self, job: &Job, mode: Mode) -> Result<Outcome, Error> {
        host::run_unreduced(self, job, job.base(), mode)
    }

    /// Clock period and area from the design's paper.
    pub fn timing(&self) -> Estimate {
        self.timing_from(match self.0 {
            Architecture::Serial(serial::Config { variant: Variant::Cilardo, .. }) => &CILARDO,
            Architecture::Serial(_) => &SAGGESE,
        })
    }

    /// Clock period and area from another table.
    pub fn timing_from(&self, table: &Table) -> Estimate {
        table.estimate(&[self.name()], Size { bits: self.bits(), word_bits: self.word_bits() })
    }

    pub(crate) fn word_bits(&self) -> usize {
        match self.0 {
            Architecture::Serial(config) => config.word_bits,
        }
    }

    pub(crate) fn exponent_bits(&self, job: &Job) -> usize {
        job.exponent_bits.unwrap_or(length(job.exponent()))
    }

    pub(crate) fn timetable(&self) -> Timetable {
        match self.0 {
            Architecture::Serial(config) => config.timetable(),
        }
    }

    pub(crate) fn start(&self, operands: &Operands) -> Box<dyn Model> {
        match self.0 {
            Architecture::Serial(config) => config.start(operands),
        }
    }
}

fn capacity(bits: usize) -> Result<usize, Error> {
    if CAPACITIES.contains(&bits) { Ok(bits) } else { Err(Error::Capacity(bits)) }
}
