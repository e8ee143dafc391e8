//! One job on processor 0 of a system whose other processors are busy with other keys.

use cryptosim_kernel::{Circuit, Description, Machine, Model};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use super::feed::{Feed, Until};
use super::{Driver, Error, System, USUAL_KEYS};
use crate::run::{self, with_margin};
use crate::{Exponentiation, Job, Mode, Output, Run};

/// Cycle 0 is when the host has written the job's request. Each other processor began at a seeded
/// time within one job's length before, and is refilled as it answers.
pub struct Crowd {
    system: System,
    job: Job,
    /// Processor 0's part.
    pub computation: Exponentiation,
    random: Random,
}

impl Crowd {
    /// The others' keys, bases and times come from `random`.
    pub fn new(system: &System, job: &Job, random: Random) -> Result<Self, crate::Error> {
        let computation = Exponentiation::new(&system.design, job)?;
        let mut system = system.clone().holding_exponents(computation.operands.exponent_bits);
        system.config.keys = USUAL_KEYS;
        Ok(Self { system, job: job.clone(), computation, random })
    }

    fn try_start(&self, mode: Mode) -> Result<Feed, Error> {
        let (mut driver, mut random) = (Driver::new(&self.system, mode), self.random.clone());
        let (bits, length) = (self.system.design.bits(), self.computation.operands.exponent_bits);
        let mut own = Some((driver.load_key(&self.job)?, self.job.base().clone()));
        let mut others = Vec::new();
        for _ in 1..USUAL_KEYS {
            let key = Job::new(random.odd(bits), random.bits(length), BigUint::ZERO)?;
            others.push(driver.load_key(&key.with_exponent_bits(length)?)?);
        }
        let (now, span) = (driver.now(), self.computation.last_cycle());
        let mut starts: Vec<u64> =
            (1..self.system.config.cores).map(|_| now + random.word() % span).collect();
        starts.sort_unstable();

        let source = Box::new(move |core| match core {
            0 => own.take(),
            _ => Some((others[random.index(others.len())], random.bits(bits))),
        });
        let mut feed = Feed::new(driver, source, Until::First);
        for (core, start) in (1..).zip(starts).chain([(0, now + span)]) {
            while feed.driver.now() < start {
                feed.serve(start - feed.driver.now())?;
            }
            feed.fill(core)?;
        }
        Ok(feed)
    }

    fn start(&self, mode: Mode) -> Feed {
        self.try_start(mode).expect("a system with an empty store takes jobs that fit it")
    }

    /// The cycle that is processor 0's own cycle 0.
    pub fn start_cycle(&self) -> u64 {
        let mut feed = self.start(Mode::Fast);
        let first = feed.driver.now();
        while feed.phase().is_some() && feed.driver.hardware.working().next() == Some(0) {
            feed.step();
        }
        feed.driver.now() - first - 1
    }
}

impl Run for Crowd {
    fn description(&self) -> &'static Description {
        self.system.arch.description()
    }

    fn model(&self) -> Box<dyn Model> {
        Machine::boxed(self.start(Mode::Step))
    }

    fn fast_output(&self) -> Result<Output, crate::Error> {
        let output = run::finish(&mut Machine::new(self.start(Mode::Fast)), self.cycle_limit())?;
        Ok(Output { mode: Mode::Fast, ..output })
    }

    fn last_cycle(&self) -> u64 {
        self.fast_output().map_or(self.cycle_limit(), |output| output.cycles.total())
    }

    /// Its transfers may wait for those of every other processor.
    fn cycle_limit(&self) -> u64 {
        let others = self.system.config.cores as u64 * self.system.formula_transfers();
        with_margin(self.computation.last_cycle() + 4 * others)
    }
}
