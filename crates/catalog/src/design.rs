//! The one enum of designs.

use std::sync::LazyLock;

use cryptosim_carry_save as carry_save;
use cryptosim_kernel::{Isa, Jump, Jumper, Model, Operands, Timetable};
use cryptosim_serial as serial;
use cryptosim_systolic::{self as systolic, faster};
use cryptosim_timing::{Basis, Estimate, Size, Table};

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
    Faster(faster::Config),
}

/// What a design's cycles depend on: the exponent's length alone, or its digits too.
enum Pace {
    Fixed(Timetable),
    ByDigits(faster::Config),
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

    /// The systolic array with the improvements that its authors estimated: a `radix` of 2, 4 or 16,
    /// a `window` of 1 to 6 exponent bits, and 1 or 2 `arrays`. With 2, 1 and 1 it is the plain one.
    pub fn faster_systolic(
        bits: usize,
        radix: usize,
        window: usize,
        arrays: usize,
    ) -> Result<Self, Error> {
        let nearest_radix =
            [2, 4, 16].into_iter().min_by_key(|it: &usize| it.abs_diff(radix)).unwrap_or(2);
        let nearest = [nearest_radix, window.clamp(1, 6), arrays.clamp(1, 2)];
        if nearest != [radix, window, arrays] {
            return Err(Error::ArrayOptions { nearest });
        }
        let plain = systolic::Config { bits: capacity(bits)? };
        Ok(Self(match nearest {
            [2, 1, 1] => Architecture::Systolic(plain),
            _ => Architecture::Faster(faster::Config {
                plain,
                digit_bits: radix.ilog2() as usize,
                window,
                arrays,
            }),
        }))
    }

    /// The design's name on the command line.
    pub fn name(&self) -> &'static str {
        match self.0 {
            Architecture::Serial(_) => "serial",
            Architecture::CarrySave(_) => "carry-save",
            Architecture::Systolic(_) | Architecture::Faster(_) => "systolic",
        }
    }

    /// K.
    pub fn bits(&self) -> usize {
        match self.0 {
            Architecture::Serial(config) => config.bits,
            Architecture::CarrySave(config) => config.bits,
            Architecture::Systolic(plain) | Architecture::Faster(faster::Config { plain, .. }) => {
                plain.bits
            }
        }
    }

    /// The design's Montgomery radix R is 2 to this power.
    pub fn r_bits(&self) -> usize {
        match self.pace() {
            Pace::Fixed(timetable) => timetable.r_bits,
            Pace::ByDigits(array) => array.r_bits(),
        }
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
        let mut estimate = self.timing_from(match self.0 {
            Architecture::Serial(serial::Config { variant: Variant::Cilardo, .. })
            | Architecture::CarrySave(_) => &CILARDO,
            Architecture::Systolic(_) | Architecture::Faster(_) => &GROEN,
            Architecture::Serial(_) => &SAGGESE,
        });
        if let Architecture::Faster(_) = self.0 {
            let figures =
                estimate.blocks.iter_mut().flat_map(|block| [&mut block.t_ck_ns, &mut block.area]);
            figures.flatten().for_each(|figure| figure.basis = Basis::Estimated);
        }
        estimate
    }

    /// Clock period and area from another table.
    pub fn timing_from(&self, table: &Table) -> Estimate {
        let (word_bits, units) = match self.0 {
            Architecture::Serial(config) => (config.word_bits, 1),
            Architecture::CarrySave(_) => (1, 1),
            Architecture::Systolic(_) => (systolic::UNIT_BITS, 1),
            Architecture::Faster(config) => (systolic::UNIT_BITS, config.arrays),
        };
        let size = |units| Size { bits: self.built_bits(), word_bits, units };
        let mut estimate = table.estimate(&[self.name()], size(units));
        if let Architecture::Faster(config) = self.0 {
            let parts = [
                ("systolic-faster", true, units),
                ("systolic-radix", config.digit_bits > 1, units),
                ("systolic-window", config.window > 1, config.buckets()),
            ];
            estimate.blocks.extend(
                parts
                    .into_iter()
                    .filter(|part| part.1)
                    .flat_map(|(part, _, units)| table.addition(part, size(units))),
            );
        }
        estimate
    }

    /// The line of units, if the design is systolic.
    pub(crate) fn array(&self) -> Option<systolic::Config> {
        match self.0 {
            Architecture::Systolic(plain) | Architecture::Faster(faster::Config { plain, .. }) => {
                Some(plain)
            }
            _ => None,
        }
    }

    /// The longest modulus of the hardware that K stands for: arrays come in whole units.
    pub(crate) fn built_bits(&self) -> usize {
        self.array().map_or(self.bits(), |array| array.width() - 1)
    }

    /// The H of a full-length exponent.
    pub(crate) fn full_exponent_bits(&self) -> usize {
        self.array().map_or(self.bits(), |array| array.width())
    }

    /// The array, as its authors built it, never stops early.
    pub(crate) fn exponent_bits(&self, job: &Job) -> usize {
        let least = self.array().map_or(0, |array| array.width());
        job.exponent_bits.unwrap_or(length(job.exponent()).max(least))
    }

    fn pace(&self) -> Pace {
        match self.0 {
            Architecture::Serial(config) => Pace::Fixed(config.timetable()),
            Architecture::CarrySave(config) => Pace::Fixed(config.timetable()),
            Architecture::Systolic(config) => Pace::Fixed(config.timetable()),
            Architecture::Faster(config) => Pace::ByDigits(config),
        }
    }

    pub(crate) fn last_cycle(&self, operands: &Operands) -> u64 {
        match self.pace() {
            Pace::Fixed(timetable) => timetable.last_cycle(operands.exponent_bits),
            Pace::ByDigits(array) => array.last_cycle(operands),
        }
    }

    pub(crate) fn jump(&self, operands: Operands) -> Box<dyn Jump> {
        match self.pace() {
            Pace::Fixed(timetable) => Box::new(Jumper::new(timetable, operands)),
            Pace::ByDigits(array) => array.jump(&operands),
        }
    }

    pub(crate) fn start(&self, operands: &Operands, isa: Isa) -> Box<dyn Model> {
        match self.0 {
            Architecture::Serial(config) => config.start(operands),
            Architecture::CarrySave(config) => config.start(operands, isa),
            Architecture::Systolic(config) => config.start(operands, isa),
            Architecture::Faster(config) => config.start(operands),
        }
    }
}

/// `bits`, if it is in range as a K.
pub fn capacity(bits: usize) -> Result<usize, Error> {
    if CAPACITIES.contains(&bits) { Ok(bits) } else { Err(Error::Capacity(bits)) }
}
