//! A point's cycles, clock and area.

use cryptosim_catalog::ecc::{self, Curve};
use cryptosim_catalog::system::{Cores, System, USUAL_KEYS};
use cryptosim_catalog::{Arch, Design, Exponentiation, Job, Mode, Run, host};
use cryptosim_reference::montgomery::ones;
use cryptosim_timing::{Estimate, Figure, Table, Usage};

use super::Point;
use crate::Error;
use crate::seeded::{seeded_job, seeded_multiplication, seeded_verification};

/// The cycles of one operation.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// From request to result, less any precomputation.
    pub cycles: u64,
    /// On a curve, the cycles before those that depend on the point alone.
    pub precompute_cycles: Option<u64>,
    /// `formula`, or the mode of the run that counted them.
    pub method: &'static str,
    /// Whether they depend on the exponent's digits. A seeded exponent then stands for the average.
    pub is_average: bool,
}

/// What a design does and takes, whatever the number of its cores.
pub(super) struct Core<'a> {
    work: Work,
    hardware: Hardware<'a>,
    /// The exponentiations in an operation.
    halves: usize,
}

enum Hardware<'a> {
    /// It is copied, with no logic between the copies. With CRT, a copy is two of these.
    Copied(Cost),
    /// It has this design as its processors.
    Engine(Design, Option<&'a Table>),
}

/// What a point takes in all.
#[derive(Clone)]
pub(super) struct Cost {
    pub(super) work: Work,
    /// How many operations it has in hand at once, if it is kept busy.
    pub(super) overlap: f64,
    pub(super) clock: Figure,
    /// Unknown if the table omits a part.
    pub(super) area: Option<Figure>,
    pub(super) area_unit: String,
    pub(super) device: Option<String>,
    pub(super) usage: Usage,
}

impl Cost {
    fn new(work: Work, clock: Figure, blocks: Estimate, usage: Usage) -> Self {
        let area = blocks.area().filter(|_| usage.omitted.is_empty());
        Self {
            work,
            overlap: 1.0,
            clock,
            area,
            area_unit: blocks.area_unit,
            device: blocks.device,
            usage,
        }
    }

    fn bare(work: Work, blocks: Estimate) -> Option<Self> {
        let (clock, usage) = (blocks.clock()?.1.clone(), Usage::of(&blocks));
        Some(Self::new(work, clock, blocks, usage))
    }

    /// Also gives the cycles in which the controller serves one request.
    fn of_system(mut work: Work, system: System) -> (Self, u64) {
        let (transfers, usage) = (system.formula_transfers(), system.usage());
        work.cycles += transfers;
        (Self::new(work, system.clocks.fast, system.blocks, usage), transfers)
    }
}

impl<'a> Core<'a> {
    /// `None` if the table gives the design no clock.
    pub(super) fn new(
        point: &Point,
        verifies: bool,
        table: Option<&'a Table>,
    ) -> Result<Option<Self>, Error> {
        match &point.curve {
            Some(curve) => Self::on_curve(point, curve, table),
            None => Self::rsa(point, verifies, table),
        }
    }

    fn on_curve(
        point: &Point,
        curve: &Curve,
        table: Option<&Table>,
    ) -> Result<Option<Self>, Error> {
        let design = point.choice.build_ecc(point.bits)?;
        let ecc::Outcome { cycles, precompute_cycles, .. } =
            design.run(&seeded_multiplication(curve)?, Mode::Fast)?;
        let precompute_cycles = Some(precompute_cycles);
        let work = Work { cycles, precompute_cycles, method: "fast", is_average: false };
        let cost = Cost::bare(work, ecc::host::timing(&design, table));
        Ok(cost.map(|cost| Self { work, hardware: Hardware::Copied(cost), halves: 1 }))
    }

    fn rsa(point: &Point, verifies: bool, table: Option<&'a Table>) -> Result<Option<Self>, Error> {
        let halves = 1 + usize::from(point.crt);
        let design = point.choice.build(host::capacity(point.bits)?.div_ceil(halves))?;
        let bits = design.bits();
        let job = if verifies { seeded_verification(bits)? } else { seeded_job(bits, bits)? };
        let count = |job: &Job| Exponentiation::new(&design, job).map(|run| run.last_cycle());
        let cycles = count(&job)?;
        let dense = Job::new(job.modulus().clone(), ones(bits), job.base().clone())?;
        let is_average = !verifies && count(&dense)? != cycles;
        let work = Work { cycles, precompute_cycles: None, method: "formula", is_average };

        let Some(bare) = Cost::bare(work, host::timing(&design, table)) else { return Ok(None) };
        let hardware = if point.choice.arch() == Arch::Engine {
            Hardware::Engine(design, table)
        } else if point.choice.arch().is_system() {
            let system = System::new(design, Cores::Accelerator, USUAL_KEYS, table)?;
            Hardware::Copied(Cost::of_system(work, system).0)
        } else {
            Hardware::Copied(bare)
        };
        Ok(Some(Self { work, hardware, halves }))
    }

    /// With this many processors in an engine, or copies of any other design.
    pub(super) fn times(&self, cores: usize) -> Result<Cost, Error> {
        match &self.hardware {
            Hardware::Copied(one) => {
                let (mut cost, copies) = (one.clone(), cores * self.halves);
                cost.area.iter_mut().for_each(|area| area.value *= copies as f64);
                Ok(Cost { overlap: cores as f64, usage: cost.usage.times(copies), ..cost })
            }
            &Hardware::Engine(design, table) => {
                let system = System::new(design, Cores::Exactly(cores), USUAL_KEYS, table)?;
                let (mut cost, transfers) = Cost::of_system(self.work, system);
                // The halves are two requests, and the controller serves one at a time.
                let requests = (cores as f64).min(cost.work.cycles as f64 / transfers as f64);
                let turns = self.halves.div_ceil(cores);
                cost.work.cycles *= turns as u64;
                Ok(Cost { overlap: requests * turns as f64 / self.halves as f64, ..cost })
            }
        }
    }
}
