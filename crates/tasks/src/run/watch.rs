//! What to show of a run: a waveform, a table of values, a power trace, or none.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::ArgGroup;
use clap::builder::PossibleValue;
use cryptosim_catalog::Mode;
use cryptosim_text::require;
use cryptosim_waves::Format;

use super::power::{self, Power, ProbeRequest};
use crate::flags::{choice, window};
use crate::staging::StagedFile;
use crate::subject::Subject;
use crate::{Observer, Privacy, Result};

/// The views that the user asks for. Of several jobs, they follow the first.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Watching", group(ArgGroup::new("view").multiple(true)))]
pub struct WatchRequest {
    /// Write the clock and every register to a .vcd or .fst file
    #[arg(long, value_name = "FILE", group = "view")]
    pub wave: Option<PathBuf>,
    /// Print a table of hexadecimal values for each product (each command on a curve) or each cycle
    #[arg(long, value_name = "PER", num_args = 0..=1, default_missing_value = "product", group = "view", ignore_case = true, value_parser = choice([
        (Per::Product, PossibleValue::new("product").aliases(["products", "command", "commands"])),
        (Per::Cycle, PossibleValue::new("cycle").alias("cycles")),
    ]))]
    pub trace: Option<Per>,
    /// Write the register bits that toggle on each edge to a .csv or .npy file, or plot them as .svg or .png
    #[arg(long, value_name = "FILE", group = "view")]
    pub power: Option<PathBuf>,
    /// Give each block a column of its own in that file
    #[arg(long, requires = "power")]
    pub by_block: bool,
    /// How that file is sampled.
    #[command(flatten)]
    pub probe: ProbeRequest,
    /// Show only these cycles, both ends included: 100..200, ..200 or 100..
    #[arg(long, value_name = "FROM..TO", requires = "view", value_parser = window)]
    pub cycles: Option<RangeInclusive<u64>>,
    /// Show only these signals: paths (z.sum), scopes (z), names (carry) or patterns (*_word)
    #[arg(long, value_name = "LIST", requires = "view", value_delimiter = ',')]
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
    /// Whether it shows every clock, which only `step` mode has.
    pub(super) fn is_per_cycle(&self) -> bool {
        self.wave.is_some() || self.power.is_some() || self.trace == Some(Per::Cycle)
    }
}

/// A request that suits the mode, with its file. The default shows nothing.
#[derive(Default)]
pub(super) struct Watch {
    pub(super) request: WatchRequest,
    pub(super) wave: Option<(StagedFile, Format)>,
    pub(super) power: Option<Power>,
    /// That of the job which the views follow.
    pub(super) privacy: Privacy,
}

impl Watch {
    /// Creates the files at once, so that a bad path is refused before any slow work.
    pub(super) fn open(request: &WatchRequest, mode: Mode, seed: u64, force: bool) -> Result<Self> {
        let per_cycle = request.is_per_cycle();
        require!(
            mode == Mode::Step || !per_cycle,
            Inapplicable,
            "mode",
            "fast mode skips the cycles that ‹wave›, ‹power› and ‹trace› cycle show; use ‹mode› step"
        );
        require!(
            per_cycle || request.signals.is_empty(),
            Inapplicable,
            "signals",
            "a trace per product shows results, not signals; use ‹signals› with ‹wave›, ‹power› or ‹trace› cycle"
        );
        let wave =
            request.wave.as_deref().map(|path| StagedFile::waveform(path, force)).transpose()?;
        let power = request
            .power
            .as_ref()
            .map(|path| Power::open(path, request, seed, force))
            .transpose()?;
        Ok(Self { request: request.clone(), wave, power, privacy: Privacy::Public })
    }

    /// Says whose job the views follow. Each of them reveals its exponent or scalar.
    pub(super) fn follow(&mut self, privacy: Privacy, observer: &mut dyn Observer) -> Result<()> {
        require!(
            !privacy.hides() || self.request.trace.is_none(),
            Missing,
            "show_private",
            "‹trace› prints values that reveal your secret exponent or scalar; add ‹show_private›, or write them to a file with ‹wave›"
        );
        if privacy != Privacy::Public && self.has_file() {
            observer.note("a waveform or power trace reveals your secret, so only you may read it");
        }
        self.privacy = privacy;
        Ok(())
    }

    pub(super) fn has_file(&self) -> bool {
        self.wave.is_some() || self.power.as_ref().is_some_and(Power::has_file)
    }

    /// Gives the views to a job. The jobs after it only count their toggles.
    pub(super) fn take(&mut self) -> Self {
        let request = WatchRequest { wave: None, trace: None, ..self.request.clone() };
        let power = self.power.as_ref().map(Power::counting_only);
        std::mem::replace(self, Self { request, wave: None, power, privacy: self.privacy })
    }

    pub(super) fn is_active(&self) -> bool {
        self.has_file() || self.request.trace.is_some()
    }

    pub(super) fn shows_values(&self) -> bool {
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
        if self.request.signals.is_empty() && self.power.is_none() {
            return Ok(());
        }
        let model = subject.run.model();
        let signals = subject.select(model.signals(), &self.request.signals, &["*"])?;
        let edges = power::edges(&self.window(), last_cycle);
        self.power.as_ref().map_or(Ok(()), |power| power.check(model.as_ref(), &signals, edges))
    }
}
