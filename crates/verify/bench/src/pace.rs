//! How one run of a bench goes.

use serde::Serialize;

use crate::machines::variables::*;
use crate::program::Variable;
use crate::{Bench, PowerUp, Style};

/// What holds for all the vectors of a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    /// The clocks after which a vector counts as hung.
    pub timeout: u64,
    /// Whether `start` stays up until `done`.
    pub hold: bool,
    /// Whether each clock on which `done` is up is a result.
    pub pulses: bool,
    /// If `done` is up while the core is idle, the clocks that a job waits for that. Else 0.
    pub rests: u64,
    /// Whether a job may be offered while others are in flight.
    pub overlaps: bool,
    /// The clocks of an ordinary job.
    pub usual: u64,
    /// A pipeline's clocks from its inputs to its outputs.
    pub latency: u64,
    /// Its clocks from one vector to the next.
    pub interval: u64,
    /// Whether each vector is kept apart from the others.
    pub alone: bool,
    /// What the core holds before its reset.
    pub power_up: PowerUp,
    /// Whether the core may be driven wrongly, so that its checks have reason to fail.
    pub is_guess: bool,
}

/// A number that a bench takes from a plusarg or a generic.
#[derive(Serialize)]
pub struct Setting {
    /// Its name there.
    pub name: &'static str,
    /// What a run gives it.
    pub value: u64,
    meaning: &'static str,
}

impl Bench {
    /// What it is told of `pace`. If cryptosim feeds it, `fed` is the number of vectors after which it ends.
    pub fn settings(&self, pace: &Pace, fed: Option<usize>) -> Vec<Setting> {
        let &Pace {
            timeout, hold, pulses, rests, overlaps, usual, latency, interval, alone, ..
        } = pace;
        let setting = |Variable(name), value, meaning| Setting { name, value, meaning };
        let mut settings = vec![
            setting(TIMEOUT, timeout, "the clocks after which a vector counts as hung"),
            setting(LIVE, fed.is_some().into(), "1: cryptosim feeds and judges the vectors"),
            setting(FED, fed.unwrap_or(0) as u64, "how many it feeds"),
            setting(PULSES, pulses.into(), "1: each clock on which done is up is a result"),
            setting(USUAL, usual, "the clocks for which a low ready waits for valid"),
        ];
        if self.style.can_hang() {
            settings.push(setting(ALONE, alone.into(), "1: reset after each vector"));
        } else {
            let interval = if alone { interval.max(latency + 1) } else { interval };
            settings.extend([
                setting(LATENCY, latency, "the clocks from the inputs to the outputs"),
                setting(INTERVAL, interval, "the clocks from one vector to the next"),
            ]);
        }
        if let Style::Handshake { .. } = self.style {
            settings.extend([
                setting(HOLD, hold.into(), "1: keep start up until done"),
                setting(
                    RESTS,
                    rests,
                    "if done is up at rest, the clocks that a job waits for that",
                ),
                setting(
                    OVERLAPS,
                    overlaps.into(),
                    "1: an eager job need not wait for the core to be free",
                ),
            ]);
        }
        settings
    }
}
