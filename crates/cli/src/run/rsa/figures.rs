//! A finished task's figures: simulated, and from its paper.

use anyhow::Result;
use cryptosim_catalog::Outcome;
use cryptosim_catalog::crt;
use cryptosim_catalog::papers::{self, Formula, Printed};
use cryptosim_catalog::system::COMPUTE;
use cryptosim_kernel::Phase;
use num_bigint::BigUint;

use crate::hardware::Hardware;
use crate::options::Task;

pub(super) struct Run<'a> {
    pub(super) task: &'a Task,
    /// One for each exponentiation: two with CRT.
    pub(super) outcomes: Vec<Outcome>,
    pub(super) result: BigUint,
    pub(super) hardware: Hardware,
}

impl<'a> Run<'a> {
    pub(super) fn new(task: &'a Task, outcomes: Vec<Outcome>, hardware: Hardware) -> Result<Self> {
        let result = match (&task.crt, &outcomes[..]) {
            (Some(crt), [p, q]) => crt::recombine(&crt.key, &task.job, [&p.result, &q.result])?,
            _ => outcomes[0].result.clone(),
        };
        let copies = task.crt.as_ref().map_or(1, |crt| crt.processors);
        Ok(Self { task, outcomes, result, hardware: Hardware { copies, ..hardware } })
    }

    /// The exponentiations whose cycles add up: all of them in turn, or the longer of two at once.
    fn in_series(&self) -> impl Iterator<Item = &Outcome> {
        let at_once = self.outcomes.chunks(self.hardware.copies.into());
        at_once.filter_map(|outcomes| outcomes.iter().max_by_key(|outcome| outcome.cycles))
    }

    /// What the hardware gave; with CRT, what the host made of it.
    pub(super) fn raw(&self) -> &BigUint {
        if self.task.crt.is_some() { &self.result } else { &self.outcomes[0].raw }
    }

    pub(super) fn exponent_bits(&self) -> usize {
        self.outcomes.iter().map(|outcome| outcome.exponent_bits).max().unwrap_or(0)
    }

    pub(super) fn cycles(&self) -> u64 {
        self.in_series().map(|outcome| outcome.cycles).sum()
    }

    /// Without a system's transfers.
    pub(super) fn processor_cycles(&self) -> u64 {
        self.phases().iter().find(|phase| phase.0 == COMPUTE).map_or(self.cycles(), |phase| phase.1)
    }

    /// The accelerator's time by its paper's equations.
    pub(super) fn formula_ns(&self) -> Option<f64> {
        let (system, count) = (self.hardware.system.as_ref()?, self.in_series().count() as u64);
        Some(count as f64 * system.formula_ns(self.formula().cycles / count))
    }

    /// The accelerator's printed time, if this is one of its paper's runs.
    pub(super) fn published_time(&self) -> Option<&'static Printed> {
        let word_bits =
            self.published().and(self.hardware.system.as_ref())?.config.processor.word_bits;
        let op = if self.exponent_bits() < self.task.design.bits() { "encrypt" } else { "decrypt" };
        papers::find(&format!("accelerator.s{word_bits}.{op}"))
    }

    pub(super) fn phases(&self) -> Vec<(Phase, u64)> {
        let total = |index: usize| self.in_series().map(|outcome| outcome.phases[index].1).sum();
        self.outcomes[0]
            .phases
            .iter()
            .enumerate()
            .map(|(index, &(phase, _))| (phase, total(index)))
            .collect()
    }

    pub(super) fn formula(&self) -> Formula {
        let each = |outcome: &Outcome| papers::formula(&self.task.design, outcome.exponent_bits);
        Formula {
            cycles: self.in_series().map(|outcome| each(outcome).cycles).sum(),
            ..each(&self.outcomes[0])
        }
    }

    /// The printed count and its source. No paper prints one for two halves in turn.
    pub(super) fn published(&self) -> Option<(u64, &'static str)> {
        let [only] = self.in_series().collect::<Vec<_>>()[..] else { return None };
        papers::published(&self.task.design, only.exponent_bits)
            .map(|count| (count.number() as u64, count.source.as_str()))
    }

    pub(super) fn time_ns(&self) -> Option<f64> {
        self.hardware.time_ns(self.cycles())
    }
}
