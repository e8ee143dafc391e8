//! One design point and its figures.

use cryptosim_catalog::ecc::{self, Curve};
use cryptosim_catalog::spec::{Controller, Spec};
use cryptosim_catalog::system::{Cores, System, USUAL_KEYS};
use cryptosim_catalog::{Design, Mode, host};
use cryptosim_reference::random::Random;
use cryptosim_timing::{Estimate, Figure, Table};

use crate::{Error, Study, seeded_job};

/// The length of 65537.
const PUBLIC_EXPONENT_BITS: usize = 17;

/// A point of the sweep.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// The value of `--arch`.
    pub arch: &'static str,
    /// The processor.
    pub spec: Spec,
    /// The key's or the field's length.
    pub bits: usize,
    /// The curve, for `ecc`.
    pub curve: Option<Curve>,
    /// Whether an operation is two halves.
    pub crt: bool,
    /// The engine's processors, or copies of any other design side by side.
    pub cores: usize,
}

/// A point with its figures.
#[derive(Clone, Debug)]
pub struct Row {
    /// The point.
    pub choice: Choice,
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
    /// The unit that it is ranked in, and its area in that.
    pub ranked: Option<(String, f64)>,
    /// From request to result.
    pub latency_ms: f64,
    /// Operations a second.
    pub throughput: f64,
    /// Whether it meets the study's limits.
    pub is_feasible: bool,
    /// Whether no other row of its task and unit is as good in area, latency and throughput, and better in one.
    pub is_on_front: bool,
}

/// One operation's cycles, and the least between two results.
struct Cost {
    cycles: u64,
    interval: f64,
    method: &'static str,
    clock: Option<Figure>,
    blocks: Estimate,
    copies: usize,
}

impl Choice {
    /// In words, with the word size and the count only if they are wanted.
    pub fn describe(&self, with_s: bool, with_cores: bool) -> String {
        let mut parts = vec![self.arch.to_owned()];
        match self.spec {
            Spec::Serial { variant, s } => {
                parts.extend((variant == Controller::Cilardo).then(|| "cilardo".to_owned()));
                parts.extend(with_s.then(|| format!("S={s}")));
            }
            Spec::Systolic { radix, window, arrays } => {
                let options = [("radix", radix, 2), ("window", window, 1), ("arrays", arrays, 1)];
                parts.extend(
                    options
                        .into_iter()
                        .filter(|it| it.1 != it.2)
                        .map(|it| format!("{}={}", it.0, it.1)),
                );
            }
            Spec::Ecc { multipliers, algorithm, .. } => {
                parts.push(format!("multipliers={multipliers}"));
                parts.extend((algorithm == ecc::Algorithm::Ladder).then(|| "ladder".to_owned()));
            }
            Spec::CarrySave => {}
        }
        parts.extend(self.crt.then(|| "CRT".to_owned()));
        parts.extend(
            (with_cores && (self.cores > 1 || self.arch == "engine"))
                .then(|| format!("x{}", self.cores)),
        );
        parts.join(" ")
    }

    /// `None` if the table gives the design no clock.
    pub(crate) fn evaluate(
        self,
        study: &Study,
        table: Option<&Table>,
    ) -> Result<Option<Row>, Error> {
        let (task, cost) = match &self.curve {
            Some(curve) => {
                (format!("{} multiplications", curve.name()), self.on_curve(curve, table)?)
            }
            None => (
                format!(
                    "RSA-{} {}",
                    self.bits,
                    if study.verifies { "verifications" } else { "signatures" }
                ),
                self.rsa(study, table)?,
            ),
        };
        let Cost { cycles, interval, method, clock: Some(clock), blocks, copies } = cost else {
            return Ok(None);
        };
        let mut area = blocks.area();
        area.iter_mut().for_each(|area| area.value *= copies as f64);
        let (unit, factor) = study.ranked_in(&blocks.area_unit);
        Ok(Some(Row {
            choice: self,
            task,
            cycles,
            method,
            latency_ms: cycles as f64 * clock.value / 1e6,
            throughput: 1e9 / (interval * clock.value),
            clock,
            ranked: area.as_ref().map(|area| (unit, area.value * factor)),
            area,
            area_unit: blocks.area_unit,
            device: blocks.device,
            is_feasible: false,
            is_on_front: false,
        }))
    }

    fn bare(&self, (cycles, method): (u64, &'static str), blocks: Estimate) -> Cost {
        let (clock, copies) =
            (blocks.clock().map(|it| it.1.clone()), self.cores * (1 + usize::from(self.crt)));
        Cost { cycles, interval: cycles as f64 / self.cores as f64, method, clock, blocks, copies }
    }

    fn on_curve(&self, curve: &Curve, table: Option<&Table>) -> Result<Cost, Error> {
        let design = self.spec.build_ecc(self.bits)?;
        let job = ecc::Job::multiply(
            curve,
            Random::new(1, "scalar", 0).below(curve.order()),
            curve.generator().clone(),
        )?;
        let blocks = table.map_or_else(|| design.timing(), |table| design.timing_from(table));
        Ok(self.bare((design.run(&job, Mode::Fast)?.cycles, "fast"), blocks))
    }

    fn rsa(&self, study: &Study, table: Option<&Table>) -> Result<Cost, Error> {
        let design: Design = self.spec.build(if self.crt {
            host::capacity(self.bits)?.div_ceil(2)
        } else {
            self.bits
        })?;
        let job = match study.verifies {
            true => seeded_job(design.bits(), PUBLIC_EXPONENT_BITS)?
                .with_exponent_bits(PUBLIC_EXPONENT_BITS)?,
            false => seeded_job(design.bits(), design.bits())?,
        };
        let blocks = table.map_or_else(|| design.timing(), |table| design.timing_from(table));
        let own = host::last_cycle(&design, &job);
        if !["accelerator", "engine"].contains(&self.arch) || blocks.clock().is_none() {
            return Ok(self.bare((own, "formula"), blocks));
        }
        let cores =
            if self.arch == "engine" { Cores::Exactly(self.cores) } else { Cores::Accelerator };
        let system = System::new(design, cores, USUAL_KEYS, table)?;
        let transfers = system.formula_transfers();
        let cycles = own + transfers;
        let mut cost = Cost {
            clock: Some(system.clocks.fast),
            ..self.bare((cycles, "formula"), system.blocks)
        };
        if self.arch == "engine" {
            // The halves are two requests, and the controller serves one at a time.
            let halves = 1 + usize::from(self.crt);
            cost.interval = cost.interval.max(transfers as f64) * halves as f64;
            (cost.cycles, cost.copies) = (cycles * halves.div_ceil(self.cores) as u64, 1);
        }
        Ok(cost)
    }
}
