//! What to show of a run: a waveform, a trace or neither.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use cryptosim_catalog::Mode;
use cryptosim_text::require;
use cryptosim_waves::Format;

use crate::Result;
use crate::staging::StagedFile;
use crate::subject::Subject;

/// The views that the user asks for. Of several jobs, they follow the first.
#[derive(Clone, Debug, Default)]
pub struct WatchRequest {
    /// A `.vcd` or `.fst` file for the clock and the registers.
    pub wave: Option<PathBuf>,
    /// What a trace has a row for, if there is to be one.
    pub trace: Option<Per>,
    /// The cycles to show; by default all.
    pub cycles: Option<RangeInclusive<u64>>,
    /// The paths, scopes, names or patterns of the signals to show. By default a waveform has all,
    /// and a trace those that show best what the design does.
    pub signals: Vec<String>,
}

/// What a trace has a row for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Per {
    /// Each Montgomery product; on a curve, each command.
    Product,
    /// Each clock.
    Cycle,
}

impl WatchRequest {
    pub(super) fn given(&self) -> [(&'static str, bool); 2] {
        [("wave", self.wave.is_some()), ("trace", self.trace.is_some())]
    }
}

/// A request that suits the mode, with its file. The default shows nothing.
#[derive(Default)]
pub(super) struct Watch {
    pub(super) request: WatchRequest,
    pub(super) wave: Option<(StagedFile, Format)>,
}

impl Watch {
    /// Creates the waveform file at once, so that a bad path is refused before any slow work.
    pub(super) fn open(request: &WatchRequest, mode: Mode) -> Result<Self> {
        let per_cycle = request.wave.is_some() || request.trace == Some(Per::Cycle);
        require!(
            mode == Mode::Step || !per_cycle,
            Inapplicable,
            "mode",
            "fast mode skips the cycles that ‹wave› and ‹trace› cycle show; use ‹mode› step"
        );
        require!(
            per_cycle || request.signals.is_empty(),
            Inapplicable,
            "signals",
            "a trace per product shows results, not signals; use ‹signals› with ‹wave› or ‹trace› cycle"
        );
        let wave = request.wave.as_deref().map(StagedFile::waveform).transpose()?;
        Ok(Self { request: request.clone(), wave })
    }

    pub(super) fn is_active(&self) -> bool {
        self.wave.is_some() || self.request.trace.is_some()
    }

    pub(super) fn window(&self) -> RangeInclusive<u64> {
        self.request.cycles.clone().unwrap_or(0..=u64::MAX)
    }

    /// Checks the window and the signals against a job's size.
    pub(super) fn check(&self, subject: &Subject) -> Result<()> {
        let last_cycle = subject.last_cycle;
        require!(
            *self.window().start() <= last_cycle,
            OutOfRange,
            "cycles",
            "the run ends on cycle {last_cycle}, before the window starts; lower ‹cycles›"
        );
        if !self.request.signals.is_empty() {
            subject.select(subject.run.model().signals(), &self.request.signals, &[])?;
        }
        Ok(())
    }
}
