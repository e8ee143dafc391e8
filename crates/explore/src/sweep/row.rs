//! A point's cycles, clock and area.

use cryptosim_catalog::ecc::{self, Curve};
use cryptosim_catalog::system::{Cores, System, USUAL_KEYS};
use cryptosim_catalog::{Arch, Exponentiation, Mode, Run, host};
use cryptosim_timing::{Estimate, Figure, Table};

use super::{Point, Study};
use crate::Error;
use crate::seeded::{seeded_job, seeded_multiplication, seeded_verification};

/// An area as it is ranked. Only those of one unit are compared.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Area {
    /// Such as slices.
    pub unit: String,
    /// How many of them.
    pub value: f64,
}

/// A point with its figures.
#[derive(Clone, Debug)]
pub struct Row {
    /// The point.
    pub point: Point,
    /// What it computes. Only rows of one task are compared.
    pub task: String,
    /// From request to result.
    pub cycles: u64,
    /// `formula`, or the mode of the run that counted them.
    pub method: &'static str,
    /// The clock period in nanoseconds.
    pub clock: Figure,
    /// In `area_unit`, if the table gives one.
    pub area: Option<Figure>,
    /// The table's unit.
    pub area_unit: String,
    /// The table's device.
    pub device: Option<String>,
    /// The area after the study's conversions.
    pub ranked: Option<Area>,
    /// From request to result.
    pub latency_ms: f64,
    /// Operations a second.
    pub throughput: f64,
    /// Whether it meets the study's limits.
    pub is_feasible: bool,
    /// Whether no row of its task and unit is as good in area, latency and throughput, and better in one.
    pub is_on_front: bool,
}

struct Cost {
    /// Of one operation.
    cycles: u64,
    /// The least cycles between two results.
    interval: f64,
    method: &'static str,
    clock: Option<Figure>,
    blocks: Estimate,
    /// How many times the point has those blocks.
    copies: usize,
}

impl Row {
    /// `None` if the table gives the design no clock.
    pub(super) fn new(
        point: Point,
        study: &Study,
        table: Option<&Table>,
    ) -> Result<Option<Self>, Error> {
        let (task, cost) = match &point.curve {
            Some(curve) => {
                (format!("{} multiplications", curve.name()), on_curve(&point, curve, table)?)
            }
            None => {
                let work = if study.verifies { "verifications" } else { "signatures" };
                (format!("RSA-{} {work}", point.bits), rsa(&point, study, table)?)
            }
        };
        let Cost { cycles, interval, method, clock: Some(clock), blocks, copies } = cost else {
            return Ok(None);
        };
        let mut area = blocks.area();
        area.iter_mut().for_each(|area| area.value *= copies as f64);
        let mut row = Self {
            point,
            task,
            cycles,
            method,
            latency_ms: cycles as f64 * clock.value / 1e6,
            throughput: 1e9 / (interval * clock.value),
            clock,
            ranked: area.as_ref().map(|area| study.ranked(area.value, &blocks.area_unit)),
            area,
            area_unit: blocks.area_unit,
            device: blocks.device,
            is_feasible: false,
            is_on_front: false,
        };
        row.is_feasible = row.fits(study)
            && study.max_latency_ms.is_none_or(|limit| row.latency_ms <= limit)
            && study.min_throughput.is_none_or(|limit| row.throughput >= limit);
        Ok(Some(row))
    }

    /// The unit that it is ranked in, if it has an area.
    pub fn unit(&self) -> Option<&str> {
        self.ranked.as_ref().map(|area| area.unit.as_str())
    }

    /// Its area, if that is ranked in `unit`.
    pub(super) fn area_in(&self, unit: &str) -> Option<f64> {
        self.ranked.as_ref().filter(|area| area.unit == unit).map(|area| area.value)
    }

    pub(super) fn fits(&self, study: &Study) -> bool {
        let area = self.area_in(study.area_unit);
        study.max_area.is_none_or(|limit| area.is_some_and(|area| area <= limit))
    }
}

/// Copies side by side, with no logic between them. With CRT, each is two processors.
fn side_by_side(point: &Point, cycles: u64, method: &'static str, blocks: Estimate) -> Cost {
    Cost {
        cycles,
        interval: cycles as f64 / point.cores as f64,
        method,
        clock: blocks.clock().map(|(_, period)| period.clone()),
        blocks,
        copies: point.cores * (1 + usize::from(point.crt)),
    }
}

fn on_curve(point: &Point, curve: &Curve, table: Option<&Table>) -> Result<Cost, Error> {
    let design = point.choice.build_ecc(point.bits)?;
    let cycles = design.run(&seeded_multiplication(curve)?, Mode::Fast)?.cycles;
    Ok(side_by_side(point, cycles, "fast", ecc::host::timing(&design, table)))
}

fn rsa(point: &Point, study: &Study, table: Option<&Table>) -> Result<Cost, Error> {
    let halves = 1 + usize::from(point.crt);
    let design = point.choice.build(host::capacity(point.bits)?.div_ceil(halves))?;
    let job = if study.verifies {
        seeded_verification(design.bits())?
    } else {
        seeded_job(design.bits(), design.bits())?
    };
    let computing = Exponentiation::new(&design, &job)?.last_cycle();
    let blocks = host::timing(&design, table);
    if !point.choice.arch().is_system() || blocks.clock().is_none() {
        return Ok(side_by_side(point, computing, "formula", blocks));
    }

    let is_engine = point.choice.arch() == Arch::Engine;
    let cores = if is_engine { Cores::Exactly(point.cores) } else { Cores::Accelerator };
    let system = System::new(design, cores, USUAL_KEYS, table)?;
    let transfers = system.formula_transfers();
    let mut cost = side_by_side(point, computing + transfers, "formula", system.blocks);
    cost.clock = Some(system.clocks.fast);
    if is_engine {
        // The halves are two requests, and the controller serves one at a time.
        cost.interval = cost.interval.max(transfers as f64) * halves as f64;
        cost.cycles *= halves.div_ceil(point.cores) as u64;
        cost.copies = 1;
    }
    Ok(cost)
}

#[cfg(test)]
mod tests {
    use cryptosim_catalog::system::batch;

    use super::*;
    use crate::sweep::Sweep;

    fn rows(study: &str) -> Vec<Row> {
        Sweep::run(&Study::parse(study).unwrap(), None).unwrap().rows
    }

    #[test]
    fn the_closed_forms_give_the_stepped_cycles() {
        let study = "bits = [47, 128]\ns = [8, 32, 64]\ncrt = false\ncores = 1\nvariant = 'saggese,cilardo'";
        for Row { point, cycles, .. } in rows(study) {
            let design = point.choice.build(point.bits).unwrap();
            let job = seeded_job(point.bits, point.bits).unwrap();
            if point.choice.arch().is_system() {
                // Each of three slow transfers may wait for an edge of the slow clock.
                let system = System::new(design, Cores::Accelerator, 4, None).unwrap();
                let stepped = system.run(&job, Mode::Step).unwrap();
                assert!(stepped.cycles.abs_diff(cycles) <= 24, "{point:?}");
            } else {
                assert_eq!(design.run(&job, Mode::Step).unwrap().cycles, cycles);
            }
        }
    }

    #[test]
    fn the_engines_closed_form_follows_it_into_saturation() {
        let study = "arch = 'engine'\nbits = 256\ns = 64\nop = 'verify'\ncores = [1, 16, 128]";
        for Row { point, throughput, .. } in rows(study) {
            let design = point.choice.build(256).unwrap();
            let system = System::new(design, Cores::Exactly(point.cores), 4, None).unwrap();
            let (keys, requests) = ([seeded_job(256, 17).unwrap()], 30 * point.cores as u64);
            let batch =
                batch::run(&system, &keys, batch::Load { requests, seed: 1 }, Mode::Step, drop)
                    .unwrap();
            let ratio = batch.throughput(&system) / throughput;
            assert!((ratio - 1.0).abs() < 0.05, "{} cores: {ratio}", point.cores);
        }
    }
}
