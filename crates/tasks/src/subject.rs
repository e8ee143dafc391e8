//! A job on its design, as waveforms, traces and comparisons see it.

use cryptosim_catalog::system::{System, Transaction};
use cryptosim_catalog::{Design, Exponentiation, Job, Run};
use cryptosim_kernel::Signal;
use cryptosim_text::{Refusal, refuse};

use crate::Result;

pub(crate) struct Subject {
    pub(crate) run: Box<dyn Run>,
    /// On a curve and in a system, working it out takes a run in `fast` mode.
    pub(crate) last_cycle: u64,
}

impl Subject {
    pub(crate) fn new(run: impl Run + 'static) -> Self {
        Self { last_cycle: run.last_cycle(), run: Box::new(run) }
    }

    pub(crate) fn exponentiation(
        design: &Design,
        system: Option<&System>,
        job: &Job,
    ) -> Result<Self> {
        Ok(match system {
            Some(system) => Self::new(Transaction::new(system, job)?),
            None => Self::new(Exponentiation::new(design, job)?),
        })
    }

    /// The scope that holds all the design's signals in a waveform.
    pub(crate) fn top_scope(&self) -> String {
        self.run.description().name.replace('-', "_")
    }

    /// The indices of the `signals` that the user's `patterns` select, or else the `usual` ones.
    pub(crate) fn select(
        &self,
        signals: &[Signal],
        patterns: &[String],
        usual: &[&str],
    ) -> Result<Vec<usize>, Refusal> {
        let selected = match patterns {
            [] => cryptosim_waves::select(&self.top_scope(), signals, usual),
            _ => cryptosim_waves::select(&self.top_scope(), signals, patterns),
        };
        selected.map_err(|cause| refuse!(OutOfRange, "signals", "‹signals›: {cause}"))
    }
}
