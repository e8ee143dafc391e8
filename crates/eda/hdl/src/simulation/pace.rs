//! How one process is run.

use serde::Serialize;

use crate::PowerUp;
use crate::wiring::Style;

/// The names of a bench's own plusargs.
pub(super) const SETTINGS: [&str; 8] =
    ["timeout", "live", "alone", "hold", "latency", "interval", "wave", "bench_vectors"];

/// What a bench is told when it starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    /// The clocks after which a vector counts as hung.
    pub timeout: u64,
    pub(crate) hold: bool,
    pub(crate) latency: u64,
    pub(crate) interval: u64,
    /// Whether each vector is kept apart from the others.
    pub(crate) alone: bool,
    pub(crate) power_up: PowerUp,
    /// Whether the core may be driven wrongly, so that its checks have reason to fail.
    pub(crate) is_guess: bool,
    /// Whether GHDL names each process that it runs.
    pub(crate) is_traced: bool,
}

#[derive(Serialize)]
pub(crate) struct Setting {
    pub(super) name: &'static str,
    pub(super) value: u64,
    meaning: &'static str,
}

impl Pace {
    /// If cryptosim feeds the bench, `fed` is the number of vectors after which it ends.
    pub(crate) fn settings(&self, style: Style, fed: Option<usize>) -> Vec<Setting> {
        let setting = |name, value, meaning| Setting { name, value, meaning };
        let mut settings = vec![
            setting("timeout", self.timeout, "the clocks after which a vector counts as hung"),
            setting("live", fed.is_some().into(), "1: cryptosim feeds and judges the vectors"),
            setting("bench_vectors", fed.unwrap_or(0) as u64, "how many it feeds"),
        ];
        if let Style::Pipeline { .. } = style {
            let interval =
                if self.alone { self.interval.max(self.latency + 1) } else { self.interval };
            settings.extend([
                setting("latency", self.latency, "the clocks from the inputs to the outputs"),
                setting("interval", interval, "the clocks from one vector to the next"),
            ]);
        } else {
            settings.push(setting("alone", self.alone.into(), "1: reset after each vector"));
        }
        if style == Style::PulseOrHold {
            settings.push(setting("hold", self.hold.into(), "1: keep start up until done"));
        }
        settings
    }
}
