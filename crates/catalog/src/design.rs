//! The one enum of designs.

use std::sync::LazyLock;

use cryptosim_carry_save as carry_save;
use cryptosim_kernel::{Isa, Model, Operands, Timetable};
use cryptosim_serial as serial;
use cryptosim_systolic as systolic;
use cryptosim_timing::{Estimate, Size, Table};

use crate::error::{CAPACITIES, WORD_SIZES};
use crate::job::length;
use crate::{Error, Job, Mode, Outcome, Simulation, Variant, host};

pub(crate) static SAGGESE: LazyLock<Table> =
    LazyLock::new(|| Table::published(cryptosim_data::SAGGESE_TIMING));
static CILARDO: LazyLock<Table> =
    LazyLock::new(|| Table::published(cryptosim_data::CILARDO_TIMING));
static GROEN: LazyLock<Table> = LazyLock::new(|| Table::published(cryptosim_data::GROEN_TIMING));

/// A piece of hardware with its sizes fixed.
///
/// K is its modulus capacity, S its word size, and H the exponent length of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Design(pub(crate) Architecture);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Architecture {
    Serial(serial::Config),
    CarrySave(carry_save::Config),
    Systolic(systolic::Config),
}

impl Design {
    /// The word-serial processor with K = `bits` (2 to 16,384) and S = `word_bits` (4 to 1,024).
    pub fn serial(bits: usize, word_bits: usize, variant: Variant) -> Result<Self, Error> {
        if !WORD_SIZES.contains(&word_bits) {
            return Err(Error::WordSize(word_bits));
        }
        Ok(Self(Architecture::Serial(serial::Config { bits: capacity(bits)?, word_bits, variant })))
    }

    /// The carry-save bit-slice processor with K = `bits` (2 to 16,384).
    pub fn carry_save(bits: usize) -> Result<Self, Error> {
        Ok(Self(Architecture::CarrySave(carry_save::Config { bits: capacity(bits)? })))
    }

    /// The systolic array for K = `bits` (2 to 16,384). Its width is the next multiple of 8 above K.
    ///
    /// It runs through that many exponent bits unless the job sets H.
    pub fn systolic(bits: usize) -> Result<Self, Error> {
        Ok(Self(Architecture::Systolic(systolic::Config { bits: capacity(bits)? })))
    }

    /// The design's name on the command line.
    pub fn name(&self) -> &'static str {
        match self.0 {
            Architecture::Serial(_) => "serial",
            Architecture::CarrySave(_) => "carry-save",
            Architecture::Systolic(_) => "systolic",
        }
    }

    /// K.
    pub fn bits(&self) -> usize {
        match self.0 {
            Architecture::Serial(config) => config.bits,
            Architecture::CarrySave(config) => config.bits,
            Architecture::Systolic(config) => config.bits,
        }
    }

    /// The design's Montgomery radix R is 2 to this power.
    pub fn r_bits(&self) -> usize {
        self.timetable().r_bits
    }

    /// Loads `job` and starts it. The simulation stands on cycle 0.
    pub fn load(&self, job: &Job) -> Result<Simulation, Error> {
        host::load(self, job, Isa::detect())
    }

    /// Runs `job` to its end and checks the result against num-bigint.
    pub fn run(&self, job: &Job, mode: Mode) -> Result<Outcome, Error> {
        host::run_unreduced(self, job, job.base(), mode)
    }

    /// Clock period and area from the design's paper.
    pub fn timing(&self) -> Estimate {
        self.timing_from(match self.0 {
            Architecture::Serial(serial::Config { variant: Variant::Cilardo, .. })
            | Architecture::CarrySave(_) => &CILARDO,
            Architecture::Systolic(_) => &GROEN,
            Architecture::Serial(_) => &SAGGESE,
        })
    }

    /// Clock period and area from another table.
    pub fn timing_from(&self, table: &Table) -> Estimate {
        let word_bits = match self.0 {
            Architecture::Serial(config) => config.word_bits,
            Architecture::CarrySave(_) => 1,
            Architecture::Systolic(_) => systolic::UNIT_BITS,
        };
        table.estimate(&[self.name()], Size { bits: self.built_bits(), word_bits, units: 1 })
    }

    /// The longest modulus of the hardware that K stands for: arrays come in whole units.
    pub(crate) fn built_bits(&self) -> usize {
        match self.0 {
            Architecture::Systolic(config) => config.width() - 1,
            _ => self.bits(),
        }
    }

    /// The H of a full-length exponent.
    pub(crate) fn full_exponent_bits(&self) -> usize {
        match self.0 {
            Architecture::Systolic(config) => config.width(),
            _ => self.bits(),
        }
    }

    /// The array, as its authors built it, never stops early.
    pub(crate) fn exponent_bits(&self, job: &Job) -> usize {
        let least =
            if matches!(self.0, Architecture::Systolic(_)) { self.full_exponent_bits() } else { 0 };
        job.exponent_bits.unwrap_or(length(job.exponent()).max(least))
    }

    pub(crate) fn timetable(&self) -> Timetable {
        match self.0 {
            Architecture::Serial(config) => config.timetable(),
            Architecture::CarrySave(config) => config.timetable(),
            Architecture::Systolic(config) => config.timetable(),
        }
    }

    pub(crate) fn start(&self, operands: &Operands, isa: Isa) -> Box<dyn Model> {
        match self.0 {
            Architecture::Serial(config) => config.start(operands),
            Architecture::CarrySave(config) => config.start(operands, isa),
            Architecture::Systolic(config) => config.start(operands, isa),
        }
    }
}

/// `bits`, if it is in range as a K.
pub fn capacity(bits: usize) -> Result<usize, Error> {
    if CAPACITIES.contains(&bits) { Ok(bits) } else { Err(Error::Capacity(bits)) }
}
