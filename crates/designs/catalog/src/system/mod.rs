//! The accelerator and the engine: their sizes, their clocks and the host that drives them.

pub mod batch;
mod crowd;
mod driver;
mod feed;
mod transaction;

pub use cryptosim_engine::{COMPUTE, Exponent, Request, Usage};
use cryptosim_engine::{Config, MOST_KEYS, Refusal};
use cryptosim_text::{refuse, require};
use cryptosim_timing::{ClockError, Clocks, Estimate, Resource, Size, Table};

pub use self::crowd::Crowd;
pub use self::driver::{Answer, Driver};
pub use self::feed::Feed;
pub use self::transaction::{Transaction, load};
use crate::{Arch, Design, timing};

/// The key store of both papers.
pub const USUAL_KEYS: usize = 4;

/// The largest engine.
pub const MOST_CORES: usize = 1024;

/// Why work on a design or a system was refused. A message names parameters as ‹parameter›.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A parameter is out of range, or cannot be worked out.
    #[error(transparent)]
    Parameter(#[from] cryptosim_text::Refusal),
    /// Every one of this many slots holds a key.
    #[error("the key store is full at V = {0}; make it larger with ‹keys›")]
    StoreFull(usize),
    /// The table's clocks have no solution.
    #[error(transparent)]
    Clock(#[from] ClockError),
    /// The hardware or its driver refused.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The job does not fit, or the result is wrong.
    #[error(transparent)]
    Design(#[from] crate::Error),
}

/// How many processors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cores {
    /// The accelerator's one.
    Accelerator,
    /// An engine with this many.
    Exactly(usize),
    /// An engine with as many as fit this area, or else the table's device.
    Within(Option<f64>),
}

/// A system with its sizes fixed and its clocks solved.
#[derive(Clone, Debug)]
pub struct System {
    /// The accelerator or the engine.
    pub arch: Arch,
    /// Each processor.
    pub design: Design,
    /// The hardware.
    pub config: Config,
    /// T_F and Q.
    pub clocks: Clocks,
    /// Each block's area.
    pub blocks: Estimate,
    /// The area that the number of processors was chosen for.
    pub budget: Option<f64>,
    /// The whole area of the table's device.
    pub capacity: Option<f64>,
}

impl System {
    /// Wraps the word-serial `design`, with the papers' timing unless there is a `table`.
    pub fn new(
        design: Design,
        cores: Cores,
        keys: usize,
        table: Option<&Table>,
    ) -> Result<Self, Error> {
        let arch = if cores == Cores::Accelerator { Arch::Accelerator } else { Arch::Engine };
        if design.choice.arch() != arch.processor() {
            return Err(crate::Error::Unsupported(design.name()).into());
        }
        let processor = cryptosim_serial::Config::new(design.bits(), design.choice.settings());
        let table = table.unwrap_or_else(|| timing::shipped(arch.description().table));
        let options = timing::options(design.choice);
        let own = design.hardware().blocks();
        let one = timing::size(&own, &options);
        let size = |units| Size { units, ..one };
        let blocks = |units| table.system(size(units), cores != Cores::Accelerator);
        let area = |units| Some(blocks(units).area()?.value);
        let is_flat = area(1).is_some() && area(1) == area(2);
        require!(
            !is_flat || cores == Cores::Accelerator || !table.has("engine"),
            Unusable,
            "timing",
            "the table's engine does not grow with its processors; give their rows each = true"
        );
        let (count, budget) = match cores {
            Cores::Accelerator => (1, None),
            Cores::Exactly(count) => (count, None),
            Cores::Within(budget) => {
                let budget = budget.or(table.capacity());
                (fitting(budget, area(1).zip(area(2)).filter(|_| !is_flat))?, budget)
            }
        };
        require!(
            (1..=MOST_CORES).contains(&count),
            OutOfRange,
            "cores",
            "{count} processors are out of range; choose ‹cores› from 1 to {MOST_CORES}"
        );
        require!(
            (1..=MOST_KEYS).contains(&keys),
            OutOfRange,
            "keys",
            "a store of {keys} keys is out of range; choose ‹keys› from 1 to {MOST_KEYS}"
        );
        let clocks = table.clocks(size(1))?;
        let slow_halves = (2.0 * clocks.divider) as u64;
        let config =
            Config { processor, cores: count, keys, exponent_bits: processor.bits, slow_halves };
        Ok(Self {
            arch,
            design,
            config,
            clocks,
            blocks: blocks(count),
            budget,
            capacity: table.capacity(),
        })
    }

    /// Makes room for exponents of `bits` bits, if that is more than K.
    pub fn holding_exponents(mut self, bits: usize) -> Self {
        self.config.exponent_bits = self.config.exponent_bits.max(bits);
        self
    }

    /// What it takes of its chip. The stores and buffers are in block memories of the papers' size,
    /// unless the table counts those itself.
    pub fn usage(&self) -> cryptosim_timing::Usage {
        let mut usage = cryptosim_timing::Usage::of(&self.blocks);
        if usage.resources.brams.is_none() && usage.omitted.is_empty() {
            let brams: usize = self.config.brams().iter().map(|(_, count)| count).sum();
            usage.hold(&self.blocks, Resource::Brams, brams as u64);
        }
        usage
    }

    /// The time of `cycles` of the fast clock, in nanoseconds.
    pub fn time_ns(&self, cycles: u64) -> f64 {
        (cycles as f64 * self.clocks.fast.value * 1e3).round() / 1e3
    }

    /// Equations (1) and (2) of Saggese et al. for a processor's `cycles`, in nanoseconds. No model
    /// uses them.
    pub fn formula_ns(&self, cycles: u64) -> f64 {
        let words = self.design.bits().div_ceil(32) as f64;
        let fast_ticks = 2.0 * words + 2.0 * words * (1.0 + self.clocks.divider) + cycles as f64;
        fast_ticks * self.clocks.fast.value
    }

    /// About the fast cycles that the controller spends on one request: four operands in, the
    /// result out, and the slow words of the data and of the whole request table. Only sweeps use it.
    pub fn formula_transfers(&self) -> u64 {
        let (bits, word_bits) =
            (self.design.bits().next_multiple_of(32), self.config.processor.word_bits);
        let slow = (2 * bits / 32 + self.config.cores) as f64 * self.clocks.divider;
        (5 * (bits.div_ceil(word_bits.min(32)) + 1)) as u64 + slow as u64
    }
}

/// The most processors whose system is within `budget`, given its `areas` with one and with two.
fn fitting(budget: Option<f64>, areas: Option<(f64, f64)>) -> Result<usize, Error> {
    let lacks = |what: &str| refuse!(Missing, "cores", "the timing table has no {what}");
    let (one, two) = areas.ok_or_else(|| lacks("area for a processor; give ‹cores›"))?;
    let budget = budget.ok_or_else(|| lacks("capacity; give ‹cores› or ‹area›"))?;
    require!(
        (one..).contains(&budget),
        OutOfRange,
        "area",
        "an engine with one processor takes an area of {one:.0}, and there is {budget}; raise ‹area› or give ‹cores›"
    );
    Ok((((budget - one) / (two - one)) as usize).saturating_add(1).min(MOST_CORES))
}
