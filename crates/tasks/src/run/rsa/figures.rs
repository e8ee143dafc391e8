//! A finished calculation's figures: simulated, and from its paper.

use cryptosim_catalog::system::{COMPUTE, System};
use cryptosim_catalog::{Job, Outcome, crt, papers};

use super::report::{Crt, Run};
use crate::Result;
use crate::fields::{Phases, hex};
use crate::hardware::Hardware;
use crate::job::{Calculation, RsaOp};
use crate::run::Toggles;

pub(super) struct Finished<'a> {
    pub(super) calculation: &'a Calculation,
    /// Each exponentiation as the hardware got it: two with CRT.
    pub(super) done: Vec<(&'a Job, Outcome)>,
    pub(super) toggles: Option<Toggles>,
    pub(super) system: Option<System>,
}

impl Finished<'_> {
    /// `hardware` is that of one processor.
    pub(super) fn figures(&self, hardware: Hardware, show_private: bool) -> Result<Run> {
        let (Calculation { op, job, design, crt, .. }, outcomes) =
            (self.calculation, Vec::from_iter(self.done.iter().map(|(_, outcome)| outcome)));
        let recombine = |key| crt::recombine(key, job, [&outcomes[0].result, &outcomes[1].result]);
        let recombined = crt.as_ref().map(|crt| recombine(&crt.key)).transpose()?;
        let processors = crt.as_ref().map_or(1, |crt| crt.processors);
        // The exponentiations whose cycles add up: all of them in turn, or the longer of two at once.
        let at_once = self.done.chunks(processors);
        let series: Vec<_> =
            at_once.filter_map(|it| it.iter().max_by_key(|(_, outcome)| outcome.cycles)).collect();

        let cycles = series.iter().map(|(_, outcome)| outcome.cycles).sum();
        let phases = Phases::sum(series.iter().flat_map(|(_, outcome)| outcome.phases.clone()));
        let computing = phases.0.iter().find(|(phase, _)| *phase == COMPUTE);
        let exponent_bits =
            outcomes.iter().map(|outcome| outcome.exponent_bits).fold(0, usize::max);
        let formula_cycles: u64 =
            series.iter().map(|(job, _)| papers::formula(design, job).cycles).sum();
        let count = series.len() as u64;
        // No paper prints a count for two halves in turn.
        let published = papers::published(design, series[0].1.exponent_bits).filter(|_| count == 1);
        let published_time = published.and(self.system.as_ref()).and_then(|system| {
            let op = if exponent_bits < design.bits() { RsaOp::Encrypt } else { RsaOp::Decrypt };
            papers::find(&format!("accelerator.s{}.{op}", system.config.processor.word_bits))
        });
        Ok(Run {
            op: *op,
            base: hex(job.base()),
            // An exponent given as a number may well be a private one.
            exponent: (show_private || *op == RsaOp::Encrypt).then(|| hex(job.exponent())),
            exponent_bits,
            result: hex(recombined.as_ref().unwrap_or(&outcomes[0].result)),
            raw: hex(recombined.as_ref().unwrap_or(&outcomes[0].raw)),
            cycles,
            processor_cycles: computing.map_or(cycles, |&(_, cycles)| cycles),
            formula_cycles,
            published_cycles: published.map(|count| count.number() as u64),
            time_ns: hardware.time_ns(cycles),
            hardware: hardware.times(processors),
            crt: crt.as_ref().map(|_| Crt {
                bits: design.bits(),
                processors,
                half_cycles: outcomes.iter().map(|outcome| outcome.cycles).collect(),
                recombined_by: "host",
                sizes: papers::describe(design).sizes,
            }),
            phases,
            toggles: self.toggles.clone(),
            formula: papers::formula(design, self.done[0].0),
            published_source: published.map(|count| count.source.as_str()),
            formula_ns: self
                .system
                .as_ref()
                .map(|system| count as f64 * system.formula_ns(formula_cycles / count)),
            published_time,
        })
    }
}
