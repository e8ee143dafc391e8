//! Running one task under a waveform, a trace and a progress bar.

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, ValueEnum};
use cryptosim_catalog::Mode;
use cryptosim_kernel::Signal;
use cryptosim_kernel::{Bits, Model};
use cryptosim_waves::{Format, Recorder, select};
use serde_json::Value;

use super::trace::{Columns, Trace};
use crate::console::{Console, Progress, note};
use crate::values::window;
use cryptosim_tasks::staging::StagedFile;

/// The progress bar moves at least this often.
const LONGEST_STRIDE: u64 = 1 << 22;

const NOMINAL_PERIOD_NS: f64 = 10.0;

#[derive(Args)]
#[command(next_help_heading = "Watching", group(ArgGroup::new("view").multiple(true)))]
pub(super) struct WatchArgs {
    /// Write the clock and every register to a .vcd or .fst file
    #[arg(long, value_name = "FILE", group = "view")]
    wave: Option<PathBuf>,
    /// Print a table of hexadecimal values for each product (each command on a curve) or each cycle
    #[arg(long, value_name = "PER", num_args = 0..=1, default_missing_value = "product", group = "view", ignore_case = true)]
    trace: Option<Per>,
    /// Show only these cycles, both ends included: 100..200, ..200 or 100..
    #[arg(long, value_name = "FROM..TO", requires = "view", value_parser = window)]
    cycles: Option<RangeInclusive<u64>>,
    /// Show only these signals: paths (z.sum), scopes (z), names (carry) or patterns (*_word)
    #[arg(long, value_name = "LIST", requires = "view", value_delimiter = ',')]
    signals: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Per {
    #[value(aliases = ["products", "command", "commands"])]
    Product,
    #[value(alias = "cycles")]
    Cycle,
}

/// The run that is watched.
pub(super) struct Subject {
    /// The design's.
    pub(super) name: &'static str,
    /// What the progress bar calls the run.
    pub(super) work: &'static str,
    pub(super) last_cycle: u64,
    /// What a trace per cycle shows unless told otherwise.
    pub(super) trace_signals: &'static [&'static str],
}

impl Subject {
    fn top_scope(&self) -> String {
        self.name.replace('-', "_")
    }
}

impl WatchArgs {
    pub(super) fn given(&self) -> [(&'static str, bool); 2] {
        [("--wave", self.wave.is_some()), ("--trace", self.trace.is_some())]
    }

    /// Checks the flags and creates the waveform file, before any slow work.
    pub(super) fn open_wave(&self, mode: Mode) -> Result<Option<(StagedFile, Format)>> {
        let per_cycle = self.wave.is_some() || self.trace == Some(Per::Cycle);
        ensure!(
            mode == Mode::Step || !per_cycle,
            "fast mode skips the cycles that --wave and --trace cycle show; use --mode step"
        );
        ensure!(
            per_cycle || self.signals.is_empty(),
            "a trace per product shows results, not signals; use --signals with --wave or --trace cycle"
        );
        Ok(self.wave.as_deref().map(StagedFile::waveform).transpose()?)
    }

    /// Checks the window and the signals against a job's size.
    pub(super) fn check(
        &self,
        subject: &Subject,
        signals: impl FnOnce() -> Result<Vec<Signal>>,
    ) -> Result<()> {
        let last_cycle = subject.last_cycle;
        ensure!(
            self.cycles.as_ref().is_none_or(|window| *window.start() <= last_cycle),
            "the run ends on cycle {last_cycle}, before the window starts; lower --cycles"
        );
        if !self.signals.is_empty() {
            select(&subject.top_scope(), &signals()?, &self.signals).context("--signals")?;
        }
        Ok(())
    }
}

/// What to show of one task. The default shows only progress.
#[derive(Default)]
pub(super) struct Watcher<'a> {
    wave: Option<(StagedFile, Format)>,
    trace: Option<Per>,
    window: Option<RangeInclusive<u64>>,
    signals: &'a [String],
    period_ns: Option<f64>,
}

/// A run under way.
pub(super) struct Views<'a> {
    watcher: Watcher<'a>,
    subject: Subject,
    /// The table of results, which both modes have.
    results: Option<Trace>,
    window: RangeInclusive<u64>,
    progress: Option<Progress>,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(
        args: &'a WatchArgs,
        wave: Option<(StagedFile, Format)>,
        period_ns: Option<f64>,
    ) -> Self {
        Self {
            wave,
            trace: args.trace,
            window: args.cycles.clone(),
            signals: &args.signals,
            period_ns,
        }
    }

    pub(super) fn is_active(&self) -> bool {
        self.wave.is_some() || self.trace.is_some()
    }

    /// Prints the head of a table of results with these `columns`, if one was asked for.
    pub(super) fn begin(
        self,
        subject: Subject,
        columns: Columns<'_>,
        console: &mut Console,
    ) -> Result<Views<'a>> {
        let shares_terminal = self.trace.is_some() && io::stdout().is_terminal();
        let results = (self.trace == Some(Per::Product))
            .then(|| Trace::of_results(columns, subject.last_cycle, console));
        Ok(Views {
            results: results.transpose()?,
            window: self.window.clone().unwrap_or(0..=u64::MAX),
            progress: (!shares_terminal).then(|| Progress::new(subject.work, subject.last_cycle)),
            subject,
            watcher: self,
        })
    }
}

impl Views<'_> {
    pub(super) fn is_tracing(&self) -> bool {
        self.results.is_some()
    }

    /// A result that is ready on `cycle`.
    pub(super) fn row(
        &mut self,
        cycle: u64,
        label: Value,
        values: impl IntoIterator<Item = Bits>,
        console: &mut Console,
    ) -> Result<()> {
        self.progress.iter_mut().for_each(|progress| progress.set(cycle));
        let trace = self.results.as_mut().filter(|_| self.window.contains(&cycle));
        trace.map_or(Ok(()), |trace| trace.row(cycle, label, values, console))
    }

    /// Closes the table and gives the waveform its name, once the result has been checked.
    pub(super) fn finish(self, console: &mut Console) -> Result<()> {
        if self.results.as_ref().is_some_and(Trace::is_empty) {
            note("no product ends within --cycles; use --trace cycle to see those cycles");
        }
        if self.watcher.trace.is_some() && !console.is_json() {
            console.line("")?;
        }
        Ok(self.watcher.wave.map_or(Ok(()), |(file, _)| file.commit())?)
    }

    /// Steps `model` to its end. `visit` sees it after each product and on the cycle that it last
    /// asked for, if not more often.
    pub(super) fn step(
        &mut self,
        model: &mut dyn Model,
        console: &mut Console,
        mut visit: impl FnMut(&mut Self, &dyn Model, &mut Console) -> Result<u64>,
    ) -> Result<()> {
        let (top, staged) = (self.subject.top_scope(), self.watcher.wave.take());
        let chosen = |default: &[&str]| match self.watcher.signals {
            [] => select(&top, model.signals(), default),
            patterns => select(&top, model.signals(), patterns),
        };
        let mut wave = None;
        if let Some((file, format)) = &staged {
            let period_ns = self.watcher.period_ns.unwrap_or_else(|| {
                note(format_args!(
                    "the table gives no T_CK, so the waveform's period is {NOMINAL_PERIOD_NS} ns"
                ));
                NOMINAL_PERIOD_NS
            });
            let recorder =
                Recorder::new((file.file(), *format), (&top, model), &chosen(&["*"])?, period_ns);
            wave = Some((recorder.map_err(|cause| file.failure(cause))?, file));
        }
        let mut trace = None;
        if self.watcher.trace == Some(Per::Cycle) {
            let selected = chosen(self.subject.trace_signals)?;
            trace = Some((
                Trace::of_cycles((model, &selected), self.subject.last_cycle, console)?,
                selected,
            ));
        }

        loop {
            let cycle = model.cycles().total();
            if self.window.contains(&cycle) {
                if let Some((recorder, file)) = &mut wave {
                    recorder.sample(model).map_err(|cause| file.failure(cause))?;
                }
                if let Some((trace, selected)) = &mut trace {
                    trace.cycle((model, selected), console)?;
                }
            }
            let next_visit = visit(self, model, console)?;
            self.progress.iter_mut().for_each(|progress| progress.set(cycle));
            if model.is_done() {
                break;
            }
            let watched = wave.is_some() || trace.is_some() && !console.is_closed();
            let to_next_sample = self.window.start().saturating_sub(cycle).max(1);
            let stride =
                if watched && cycle < *self.window.end() { to_next_sample } else { u64::MAX };
            model.advance(stride.min(next_visit - cycle).min(LONGEST_STRIDE));
        }
        wave.map_or(Ok(()), |(recorder, file)| {
            recorder.finish().map_err(|cause| file.failure(cause))
        })?;
        self.watcher.wave = staged;
        Ok(())
    }
}
