//! Running one task under a waveform, a trace and a progress bar.

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, ValueEnum};
use cryptosim::{Design, Job, Mode, Outcome};
use cryptosim_catalog::{host, papers};
use cryptosim_kernel::{Model, Product};
use cryptosim_waves::{Format, Recorder, select};

use super::trace::Trace;
use crate::console::{Console, Progress, note};
use crate::input::count;
use crate::options::Op;
use crate::staging::StagedFile;

const NOMINAL_PERIOD_NS: f64 = 10.0;

#[derive(Args)]
#[command(next_help_heading = "Watching", group(ArgGroup::new("view").multiple(true)))]
pub(super) struct WatchArgs {
    /// Write the clock and every register to a .vcd or .fst file
    #[arg(long, value_name = "FILE", group = "view")]
    wave: Option<PathBuf>,
    /// Print a table of hexadecimal values for each product or each cycle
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
    #[value(alias = "products")]
    Product,
    #[value(alias = "cycles")]
    Cycle,
}

fn window(text: &str) -> Result<RangeInclusive<u64>> {
    let (from, to) = text.split_once("..").context("write the window as FROM..TO")?;
    let end = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { count(text) };
    let window = end(from, 0)?..=end(to.trim_start_matches('='), u64::MAX)?;
    ensure!(!window.is_empty(), "the window ends before it starts; put the smaller cycle first");
    Ok(window)
}

fn top_scope(design: &Design) -> String {
    design.name().replace('-', "_")
}

impl WatchArgs {
    /// Checks the flags and creates the waveform file, before any slow work.
    pub(super) fn open_wave(&self, mode: Mode) -> Result<Option<(StagedFile, Format)>> {
        let per_cycle = self.wave.is_some() || self.trace == Some(Per::Cycle);
        ensure!(
            mode == Mode::Step || !per_cycle,
            "fast mode skips the cycles that --wave and --trace cycle show; use --mode step"
        );
        ensure!(
            per_cycle || self.signals.is_empty(),
            "a trace per product always shows Z and P; use --signals with --wave or --trace cycle"
        );
        let Some(path) = &self.wave else { return Ok(None) };
        let format = Format::of(path).with_context(|| {
            format!(
                "cannot tell the waveform format of {}; end the name in .vcd or .fst",
                path.display()
            )
        })?;
        Ok(Some((StagedFile::create(path)?, format)))
    }

    /// Checks the window and the signals against a job's size.
    pub(super) fn check(&self, design: &Design, job: &Job) -> Result<()> {
        let last_cycle = host::last_cycle(design, job);
        ensure!(
            self.cycles.as_ref().is_none_or(|window| *window.start() <= last_cycle),
            "the run ends on cycle {last_cycle}, before the window starts; lower --cycles"
        );
        if !self.signals.is_empty() {
            select(&top_scope(design), design.load(job)?.signals(), &self.signals)
                .context("--signals")?;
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

/// The views of a run that both modes have.
struct ProductViews {
    trace: Option<Trace>,
    window: RangeInclusive<u64>,
    progress: Option<Progress>,
}

impl ProductViews {
    /// `product` is asked for only if it would be printed.
    fn show(
        &mut self,
        cycle: u64,
        product: impl FnOnce() -> Option<Product>,
        console: &mut Console,
    ) -> Result<()> {
        if let Some(progress) = &mut self.progress {
            progress.set(cycle);
        }
        let trace = self.trace.as_mut().filter(|_| self.window.contains(&cycle));
        trace.and_then(|trace| Some(trace.product(&product()?, console))).unwrap_or(Ok(()))
    }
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

    pub(super) fn run(
        self,
        design: &Design,
        (op, job): (Op, &Job),
        mode: Mode,
        console: &mut Console,
    ) -> Result<Outcome> {
        let last_cycle = host::last_cycle(design, job);
        let window = self.window.clone().unwrap_or(0..=u64::MAX);
        if self.is_active() && op == Op::Decrypt {
            note("a waveform or trace of a decryption reveals the private exponent");
        }

        let per_product = self.trace == Some(Per::Product);
        let shares_terminal = self.trace.is_some() && io::stdout().is_terminal();
        let mut views = ProductViews {
            trace: per_product
                .then(|| Trace::of_products(design, last_cycle, console))
                .transpose()?,
            window,
            progress: (!shares_terminal).then(|| Progress::new(op.name(), last_cycle)),
        };
        let outcome = if mode == Mode::Step {
            let mut simulation = design.load(job)?;
            self.step(design, (host::model(&mut simulation), last_cycle), &mut views, console)?;
            simulation.finish()?
        } else {
            let mut jumper = host::jumper(design, job)?;
            while let Some(product) = jumper.next_product() {
                views.show(product.cycle, || Some(product), console)?;
            }
            host::finish_jumping(design, job, jumper)?
        };
        if views.trace.as_ref().is_some_and(Trace::is_empty) {
            note("no product ends within --cycles; use --trace cycle to see those cycles");
        }
        if self.trace.is_some() && !console.is_json() {
            console.line("")?;
        }
        self.wave.map_or(Ok(()), |(file, _)| file.commit())?;
        Ok(outcome)
    }

    fn step(
        &self,
        design: &Design,
        (model, last_cycle): (&mut dyn Model, u64),
        views: &mut ProductViews,
        console: &mut Console,
    ) -> Result<()> {
        let top = top_scope(design);
        let chosen = |default: &[&str]| match self.signals {
            [] => select(&top, model.signals(), default),
            patterns => select(&top, model.signals(), patterns),
        };
        let mut wave = None;
        if let Some((file, format)) = &self.wave {
            let period_ns = self.period_ns.unwrap_or_else(|| {
                note(format_args!(
                    "the table gives no T_CK, so the waveform's period is {NOMINAL_PERIOD_NS} ns"
                ));
                NOMINAL_PERIOD_NS
            });
            let recorder =
                Recorder::new((file.file(), *format), (&top, model), &chosen(&["*"])?, period_ns);
            wave = Some((recorder.map_err(|cause| file.failure(&cause))?, file));
        }
        let mut trace = None;
        if self.trace == Some(Per::Cycle) {
            let selected = chosen(papers::describe(design).trace_signals)?;
            trace = Some((Trace::of_cycles((model, &selected), last_cycle, console)?, selected));
        }

        loop {
            let cycle = model.cycles().total();
            if views.window.contains(&cycle) {
                if let Some((recorder, file)) = &mut wave {
                    recorder.sample(model).map_err(|cause| file.failure(&cause))?;
                }
                if let Some((trace, selected)) = &mut trace {
                    trace.cycle((model, selected), console)?;
                }
            }
            views.show(cycle, || model.product(), console)?;
            if model.is_done() {
                break;
            }
            let watched = wave.is_some() || trace.is_some() && !console.is_closed();
            let to_next_sample = views.window.start().saturating_sub(cycle).max(1);
            model.advance(if watched && cycle < *views.window.end() {
                to_next_sample
            } else {
                u64::MAX
            });
        }
        wave.map_or(Ok(()), |(recorder, file)| {
            recorder.finish().map_err(|cause| file.failure(&cause))
        })
    }
}
