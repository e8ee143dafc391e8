//! A point with its figures.

use cryptosim_catalog::pka::Purpose;
use cryptosim_timing::{Figure, Usage};

use super::cost::{Cost, Work};
use super::limits::MOST_FILL;
use super::{Obstacle, Point, Study};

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
    /// Its cycles.
    pub work: Work,
    /// The clock period in nanoseconds.
    pub clock: Figure,
    /// In `area_unit`, if the table gives one for all of its hardware.
    pub area: Option<Figure>,
    /// The table's unit.
    pub area_unit: String,
    /// The table's device.
    pub device: Option<String>,
    /// The area after the study's conversions.
    pub ranked: Option<Area>,
    /// What it takes of its chip.
    pub usage: Usage,
    /// From request to result, with any precomputation unless the point is fixed.
    pub latency_ms: f64,
    /// Operations a second.
    pub throughput: f64,
    /// The limits that it does not meet: the study's, and its chip's.
    pub obstacles: Vec<Obstacle>,
    /// Whether no row of its task and unit is as good in area, latency and throughput, and better in one.
    pub is_on_front: bool,
}

impl Row {
    pub(super) fn new(point: Point, cost: Cost, study: &Study) -> Self {
        let operations = match study.purpose {
            Purpose::Sign => "signatures",
            Purpose::Verify => "verifications",
            Purpose::Agree => "key agreements",
        };
        let task = match (&point.curve, &point.scheme) {
            (Some(curve), _) => format!("{} multiplications", curve.name()),
            (None, Some(scheme)) => format!("{} {operations}", scheme.curve_name()),
            (None, None) => format!("RSA-{} {operations}", point.bits),
        };
        let Cost { work, overlap, clock, area, area_unit, device, usage } = cost;
        let before = work.precompute_cycles.filter(|_| !study.is_point_fixed);
        let cycles = (work.cycles + before.unwrap_or(0)) as f64;
        let mut row = Self {
            point,
            task,
            work,
            latency_ms: cycles * clock.value / 1e6,
            throughput: 1e9 / (cycles / overlap * clock.value),
            clock,
            ranked: area.as_ref().map(|area| study.ranked(area.value, &area_unit)),
            area,
            area_unit,
            device,
            usage,
            obstacles: Vec::new(),
            is_on_front: false,
        };
        row.obstacles = Obstacle::all(&row, study);
        row
    }

    /// Whether it meets the study's limits and fits its chip.
    pub fn is_feasible(&self) -> bool {
        self.obstacles.is_empty()
    }

    /// Whether nothing that its table says keeps it off the chip.
    pub fn fits_chip(&self) -> bool {
        !self.obstacles.iter().any(Obstacle::is_of_chip)
    }

    /// Whether it fits its chip, and is not left out for a time that depends on the secret.
    pub(super) fn is_on_offer(&self) -> bool {
        self.fits_chip() && !self.obstacles.contains(&Obstacle::Secrecy)
    }

    /// The largest of its shares of the chip's LUTs, flip-flops and DSPs, if its cores leave a placer too little room.
    pub fn crowding(&self) -> Option<f64> {
        let shares = self
            .usage
            .shares
            .iter()
            .filter(|it| it.is_crowding())
            .map(|it| it.needed / it.capacity);
        shares.reduce(f64::max).filter(|&fill| self.point.has_several_cores() && fill > MOST_FILL)
    }

    /// How many chips, each with this point on it, meet the study's limits. `None` if no number does.
    pub fn chips(&self) -> Option<u64> {
        match self.obstacles[..] {
            [] => Some(1),
            [Obstacle::Throughput(own, least)] => Some((least / own).ceil() as u64),
            _ => None,
        }
    }

    /// The unit that it is ranked in, if it has an area.
    pub fn unit(&self) -> Option<&str> {
        self.ranked.as_ref().map(|area| area.unit.as_str())
    }

    /// Its area, if that is ranked in `unit`.
    pub(super) fn area_in(&self, unit: &str) -> Option<f64> {
        self.ranked.as_ref().filter(|area| area.unit == unit).map(|area| area.value)
    }
}

#[cfg(test)]
mod tests {
    use cryptosim_catalog::Mode;
    use cryptosim_catalog::system::{Cores, System, batch};

    use super::*;
    use crate::seeded::seeded_job;
    use crate::sweep::Sweep;

    fn rows(study: &str) -> Vec<Row> {
        Sweep::run(&Study::parse(study).unwrap(), None).unwrap().rows
    }

    #[test]
    fn the_closed_forms_give_the_stepped_cycles() {
        let study = "bits = [47, 128]\ns = [8, 32, 64]\ncrt = false\ncores = 1\nvariant = 'saggese,cilardo'";
        for Row { point, work: Work { cycles, .. }, .. } in rows(study) {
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
                batch::run(&system, &keys, batch::Load::of(requests), Mode::Step, drop).unwrap();
            let ratio = batch.throughput(&system) / throughput;
            assert!((ratio - 1.0).abs() < 0.05, "{} cores: {ratio}", point.cores);
        }
    }
}
