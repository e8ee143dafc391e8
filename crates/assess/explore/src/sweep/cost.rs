//! A point's cycles, clock and area.

use cryptosim_block::Routine;
use cryptosim_catalog::ecc::{self, Curve};
use cryptosim_catalog::system::{Cores, System, USUAL_KEYS};
use cryptosim_catalog::{Arch, Design, Exponentiation, Mode, Run, host, papers};
use cryptosim_kernel::Formula;
use cryptosim_timing::{Basis, Estimate, Figure, Table, Usage};

use super::{Point, Row, Secrecy, Study};
use crate::Error;
use crate::seeded::{PUBLIC_EXPONENT, seeded_job, seeded_multiplication, seeded_verification};

/// The cycles of one operation.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// From request to result, less any precomputation.
    pub cycles: u64,
    /// On a curve, the cycles before those that depend on the point alone.
    pub precompute_cycles: Option<u64>,
    /// `formula`; `program`, for a sequencer that has no branch; or the mode of the run that counted them.
    pub method: &'static str,
    /// Whether they depend on the secret.
    pub secrecy: Secrecy,
}

impl Work {
    /// Whether the cycles depend on the secret. A seeded one then stands for the average.
    pub fn is_average(&self) -> bool {
        self.secrecy != Secrecy::Kept
    }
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

    /// What a table says of one core is no measurement of several.
    fn copied(mut self, cores: usize) -> Self {
        for figure in self.area.iter_mut().chain([&mut self.clock]) {
            if cores > 1 && figure.basis <= Basis::Calibrated {
                figure.basis = Basis::Copied;
            }
        }
        self
    }

    /// Also gives the cycles in which the controller serves one request.
    fn of_system(mut work: Work, system: System) -> (Self, u64) {
        let (transfers, usage) = (system.formula_transfers(), system.usage());
        work.cycles += transfers;
        (Self::new(work, system.clocks.fast, system.blocks, usage), transfers)
    }
}

impl<'a> Core<'a> {
    /// `None` if the table gives the design no clock, or it is not `wanted`, given whether it has an
    /// area. The table goes first, as a curve's cycles take a search for its schedules.
    pub(super) fn new(
        point: &Point,
        study: &Study,
        table: Option<&'a Table>,
        secrecy: Secrecy,
        is_wanted: impl Fn(bool) -> bool,
    ) -> Result<Option<Self>, Error> {
        let work = Work { cycles: 0, precompute_cycles: None, method: "formula", secrecy };
        if let Some(block) = point.build_block()? {
            let private = seeded_job(block.core_bits(), block.core_bits())?;
            let cycles = block.cycles(Routine::Job, [private.exponent(), &PUBLIC_EXPONENT.into()]);
            let (work, timing) = (Work { cycles, method: "program", ..work }, block.timing(table)?);
            return Ok(Cost::bare(work, timing).map(|cost| Self {
                work,
                hardware: Hardware::Copied(cost),
                halves: 1,
            }));
        }
        if let Some(scheme) = &point.scheme {
            let design = point.choice.build_pka(scheme.clone(), Some(point.bits))?;
            let work = Work { cycles: design.program.cycles(), method: "program", ..work };
            let cost = Cost::bare(work, design.timing(table));
            return Ok(cost.map(|cost| Self { work, hardware: Hardware::Copied(cost), halves: 1 }));
        }
        let Some(curve) = &point.curve else {
            return Self::rsa(point, study.verifies(), table, work);
        };
        let design = point.choice.build_ecc(point.bits)?;
        let cost = Cost::bare(work, ecc::host::timing(&design, table));
        let cost = cost.filter(|cost| is_wanted(cost.area.is_some()));
        cost.map(|cost| Self::on_curve(&design, curve, cost)).transpose()
    }

    fn on_curve(design: &ecc::Design, curve: &Curve, cost: Cost) -> Result<Self, Error> {
        let ecc::Outcome { cycles, precompute_cycles, .. } =
            design.run(&seeded_multiplication(curve)?, Mode::Fast)?;
        let precompute_cycles = Some(precompute_cycles);
        let work = Work { cycles, precompute_cycles, method: "fast", ..cost.work };
        Ok(Self { work, hardware: Hardware::Copied(Cost { work, ..cost }), halves: 1 })
    }

    fn rsa(
        point: &Point,
        verifies: bool,
        table: Option<&'a Table>,
        work: Work,
    ) -> Result<Option<Self>, Error> {
        let halves = 1 + usize::from(point.crt);
        let design = point.choice.build(host::capacity(point.bits)?.div_ceil(halves))?;
        let work = Work { cycles: cycles(&design, verifies)?, ..work };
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

    /// The design of `point` with this many `cores`.
    pub(super) fn row(&self, point: &Point, cores: usize, study: &Study) -> Result<Row, Error> {
        Ok(Row::new(Point { cores, ..point.clone() }, self.times(cores)?, study))
    }

    /// With this many processors in an engine, or copies of any other design.
    fn times(&self, cores: usize) -> Result<Cost, Error> {
        match &self.hardware {
            Hardware::Copied(one) => {
                let (mut cost, copies) = (one.clone(), cores * self.halves);
                if let Some(area) = &mut cost.area {
                    area.value *= copies as f64;
                }
                Ok(Cost { overlap: cores as f64, usage: cost.usage.times(copies), ..cost }
                    .copied(copies))
            }
            &Hardware::Engine(design, table) => {
                let system = System::new(design, Cores::Exactly(cores), USUAL_KEYS, table)?;
                let (mut cost, transfers) = Cost::of_system(self.work, system);
                // The halves are two requests, and the controller serves one at a time.
                let requests = (cores as f64).min(cost.work.cycles as f64 / transfers as f64);
                let turns = self.halves.div_ceil(cores);
                cost.work.cycles *= turns as u64;
                Ok(Cost { overlap: requests * turns as f64 / self.halves as f64, ..cost }
                    .copied(cores))
            }
        }
    }
}

/// By the design's formula where that is exact, and else by its timetable, product by product.
fn cycles(design: &Design, verifies: bool) -> Result<u64, Error> {
    let bits = design.bits();
    let job = if verifies { seeded_verification(bits)? } else { seeded_job(bits, bits)? };
    match papers::formula(design, &job) {
        Formula { cycles, caveat: None, .. } => Ok(cycles),
        Formula { .. } => Ok(Exponentiation::new(design, &job)?.last_cycle()),
    }
}

#[cfg(test)]
mod tests {
    use cryptosim_catalog::Operation;

    use super::*;
    use crate::sweep::space::forms;

    #[test]
    fn every_forms_cycles_are_those_of_its_timetable() {
        let rsa = Arch::ALL.iter().copied().filter(|it| it.does(Operation::Exponentiation));
        for (form, bits) in rsa.flat_map(forms).flat_map(|it| [(it, 47), (it, 1024)]) {
            let design = form.build(bits).unwrap();
            for (verifies, job) in
                [(false, seeded_job(bits, bits)), (true, seeded_verification(bits))]
            {
                let due = Exponentiation::new(&design, &job.unwrap()).unwrap().last_cycle();
                assert_eq!(cycles(&design, verifies).unwrap(), due, "{form:?}");
            }
        }
    }
}
