//! A job on its design, as waveforms, traces and comparisons see it.

use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::system::System;
use cryptosim_catalog::{Design, Job, Mode, host, papers};
use cryptosim_kernel::{Model, Signal};
use cryptosim_text::{Refusal, refuse};

use crate::Result;

const LOADED: &str = "the job has been checked against the design";

pub(crate) struct Subject {
    pub(crate) name: &'static str,
    pub(crate) last_cycle: u64,
    pub(crate) trace_signals: &'static [&'static str],
    pub(crate) start: Box<dyn Fn() -> Box<dyn Model>>,
}

impl Subject {
    pub(crate) fn exponentiation(design: Design, system: Option<System>, job: Job) -> Result<Self> {
        Ok(match system {
            Some(system) => Self {
                name: "accelerator",
                last_cycle: system.last_cycle(&job)?,
                trace_signals: &["controller.state", "controller.sent", "ser2par", "par2ser"],
                start: Box::new(move || {
                    host::into_model(system.load(&job, Mode::Step).expect(LOADED))
                }),
            },
            None => Self {
                name: design.name(),
                last_cycle: host::last_cycle(&design, &job),
                trace_signals: papers::describe(&design).trace_signals,
                start: Box::new(move || host::into_model(design.load(&job).expect(LOADED))),
            },
        })
    }

    pub(crate) fn on_curve(loaded: Loaded) -> Self {
        Self {
            name: "ecc",
            last_cycle: loaded.jump(|_| ()).1.total(),
            trace_signals: &["adder.state", "adder.x", "*.multiplier.state", "*.multiplier.sum"],
            start: Box::new(move || host::into_model(loaded.clone().start())),
        }
    }

    /// The scope that holds all the design's signals in a waveform.
    pub(crate) fn top_scope(&self) -> String {
        self.name.replace('-', "_")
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
