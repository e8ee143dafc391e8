//! All that a reader gets of a run.

use crate::Error;
use crate::trial::{Step, Trial};

/// A trace, and where each step lies in it.
pub(super) struct Observation {
    pub(super) steps: Vec<Step>,
    /// From the first step to the last.
    pub(super) trace: Vec<f32>,
    /// The cycles that a sample sums.
    pub(super) window: u64,
}

impl Observation {
    pub(super) fn of(trial: &Trial) -> Result<Self, Error> {
        let steps = trial.steps();
        let trace = trial.trace(steps[0].cycles.start..steps[steps.len() - 1].cycles.end)?;
        Ok(Self { steps, trace, window: trial.probe.window() })
    }

    /// The cycle before the trace's first edge.
    pub(super) fn start(&self) -> u64 {
        self.steps[0].cycles.start
    }

    /// The cycle after its last.
    pub(super) fn end(&self) -> u64 {
        self.steps[self.steps.len() - 1].cycles.end
    }

    /// At least one, even if the window is longer than the step.
    pub(super) fn samples(&self, Step { cycles, .. }: &Step) -> &[f32] {
        let [start, end] =
            [cycles.start, cycles.end].map(|cycle| ((cycle - self.start()) / self.window) as usize);
        &self.trace[start..end.max(start + 1)]
    }
}

/// The mean of some `samples`.
pub(super) fn level(samples: &[f32]) -> f64 {
    samples.iter().map(|&it| f64::from(it)).sum::<f64>() / samples.len() as f64
}
