//! A run's power trace on its way into a file.

use std::fs::File;
use std::io::{self, Write};
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use cryptosim_kernel::{Meter, Model};
use cryptosim_leakage::charts::TracePlot;
use cryptosim_leakage::{Npy, Probe, Recorder, Samples};
use cryptosim_reference::random::Random;
use cryptosim_text::{refuse, require};
use serde::Serialize;

use super::watch::WatchRequest;
use crate::fields::Named;
use crate::flags::count;
use crate::staging::{Kind, StagedFile};
use crate::{Observer, Privacy, Result};

/// The numbers in a file: 1 GB as `.npy`.
const MOST_VALUES: u64 = 1 << 28;

/// The block of the signals that are in no scope.
const TOP_BLOCK: &str = "top";

/// How power is measured.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct ProbeRequest {
    /// Sum this many cycles into each sample of a power trace [default: 1]
    #[arg(long, value_name = "CYCLES", value_parser = count::<u64>)]
    pub power_window: Option<u64>,
    /// Add seeded Gaussian noise of this standard deviation, in toggles, to each sample [default: 0]
    #[arg(long, value_name = "SIGMA", allow_negative_numbers = true)]
    pub noise: Option<f64>,
}

/// The bits that toggled in one operation, without noise.
#[derive(Clone, Debug, Serialize)]
pub struct Toggles {
    /// In all.
    pub toggles: u64,
    /// In each block, if that was asked for.
    #[serde(rename = "toggles_by_block", skip_serializing_if = "Option::is_none")]
    pub blocks: Option<Named<u64>>,
    /// The edges that were counted.
    #[serde(rename = "toggle_cycles")]
    pub edges: u64,
}

impl Toggles {
    /// Those of two jobs on one design.
    pub(super) fn plus(mut self, other: Self) -> Self {
        let others = other.blocks.iter().flat_map(|blocks| &blocks.0);
        let own = self.blocks.iter_mut().flat_map(|blocks| &mut blocks.0);
        own.zip(others).for_each(|(own, other)| own.1 += other.1);
        Self { toggles: self.toggles + other.toggles, edges: self.edges + other.edges, ..self }
    }
}

#[derive(Clone, Copy)]
enum Format {
    Csv,
    Npy,
    Plot(cryptosim_plots::Format),
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "npy" => Some(Self::Npy),
            _ => cryptosim_plots::Format::of(path).map(Self::Plot),
        }
    }
}

/// How toggles are counted, and for a run's first job the file that they go to.
pub(super) struct Power {
    file: Option<(StagedFile, Format)>,
    by_block: bool,
    probe: Probe,
    seed: u64,
}

/// The edges that lead to the cycles of a `window`, in a run that ends on `last_cycle`.
pub(super) fn edges(window: &RangeInclusive<u64>, last_cycle: u64) -> Range<u64> {
    let first = (*window.start()).clamp(1, last_cycle + 1);
    first..((*window.end()).min(last_cycle) + 1).max(first)
}

impl Power {
    /// Creates the file at once, so that a bad path is refused before any slow work.
    pub(super) fn open(
        path: &Path,
        request: &WatchRequest,
        seed: u64,
        force: bool,
    ) -> Result<Self> {
        let format = Format::of(path).ok_or_else(|| {
            let cure = "end the name in .csv, .npy, .svg or .png";
            refuse!(Unusable, "power", "cannot tell the format of {}; {cure}", path.display())
        })?;
        let probe = Probe::new(request.probe.power_window, request.probe.noise)?;
        let kind = if matches!(format, Format::Plot(_)) { Kind::Chart } else { Kind::Power };
        let file = Some((StagedFile::create(path, kind, force)?, format));
        Ok(Self { file, by_block: request.by_block, probe, seed })
    }

    /// The same counts for a later job, without a file.
    pub(super) fn counting_only(&self) -> Self {
        Self { file: None, ..*self }
    }

    pub(super) fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// The names of the columns, and the meter that fills them from these `signals`.
    fn columns(&self, model: &dyn Model, signals: &[usize]) -> (Vec<String>, Meter) {
        let mut names = vec!["toggles".to_owned()];
        let column = |&signal: &usize| {
            let path = &model.signals()[signal].path;
            let block = path.split_once('.').map_or(TOP_BLOCK, |(scope, _)| scope);
            if self.by_block && !names.iter().any(|name| name == block) {
                names.push(block.to_owned());
            }
            (signal, names.iter().position(|name| name == block).unwrap_or(0))
        };
        let meter = Meter::new(model, signals.iter().map(column));
        (names, meter)
    }

    /// Refuses a trace of no register, or of more numbers than a file takes.
    pub(super) fn check(
        &self,
        model: &dyn Model,
        signals: &[usize],
        edges: Range<u64>,
    ) -> Result<()> {
        require!(
            !signals.is_empty(),
            Unusable,
            "signals",
            "‹power› counts the toggles of registers, and the clock is none; name one in ‹signals›"
        );
        let most = MOST_VALUES / self.columns(model, signals).0.len() as u64;
        Ok(self.probe.check_fit(edges.end - edges.start, most, "a file takes")?)
    }

    /// Clocks `model` through these `edges`, and writes the toggles of its `signals`.
    pub(super) fn record(
        &self,
        model: &mut dyn Model,
        signals: &[usize],
        edges: Range<u64>,
        observer: &mut dyn Observer,
    ) -> Result<Toggles> {
        let ((names, meter), count) = (self.columns(model, signals), edges.end - edges.start);
        let probe = if self.has_file() { self.probe } else { Probe::default() };
        let mut recorder = Recorder::new(meter, probe, edges, Random::new(self.seed, "noise", 0));
        let mut each = |take: Take<'_>| -> io::Result<()> {
            while let Some(samples) = recorder.next(model) {
                observer.advance(samples.cycle);
                take(&samples)?;
            }
            Ok(())
        };
        match &self.file {
            Some((file, format)) => {
                let trace = Trace { names: &names, probe, edges: count };
                trace.write(file.file(), *format, &mut each).map_err(|cause| file.failure(cause))?
            }
            None => drop(each(&mut |_| Ok(()))),
        }
        let (totals, blocks) =
            (recorder.totals(), names.into_iter().zip(recorder.totals().to_vec()));
        Ok(Toggles {
            toggles: totals[0],
            blocks: self.by_block.then(|| blocks.skip(1).collect()),
            edges: count,
        })
    }

    /// Gives the file its name.
    pub(super) fn commit(self, privacy: Privacy) -> Result<()> {
        self.file.map_or(Ok(()), |(file, _)| file.commit(privacy))
    }
}

type Take<'a> = &'a mut dyn FnMut(&Samples<'_>) -> io::Result<()>;

/// Runs the job, and hands over all its samples.
type Source<'a> = &'a mut dyn FnMut(Take<'_>) -> io::Result<()>;

/// What is known of a trace before its first sample.
struct Trace<'a> {
    names: &'a [String],
    probe: Probe,
    edges: u64,
}

impl Trace<'_> {
    fn write(&self, mut file: &File, format: Format, source: Source<'_>) -> io::Result<()> {
        let (columns, samples) = (self.names.len(), self.probe.samples(self.edges));
        let shape = [samples, columns as u64];
        let shape = &shape[..columns.min(2)];
        match format {
            Format::Csv => self.write_csv(file, source),
            // Nothing but a sum or noise takes a count beyond 32 bits or off the whole numbers.
            Format::Npy if self.probe == Probe::default() => {
                let mut array = Npy::new(file, shape)?;
                source(&mut |it| array.extend(it.values.iter().map(|&value| value as u32)))?;
                array.finish()
            }
            Format::Npy => {
                let mut array = Npy::new(file, shape)?;
                source(&mut |it| array.extend(it.values.iter().copied()))?;
                array.finish()
            }
            Format::Plot(format) => {
                let mut plot = TracePlot::new(self.names, self.probe, self.edges);
                source(&mut |it| {
                    plot.add(it);
                    Ok(())
                })?;
                file.write_all(&format.render(&plot.finish())?)
            }
        }
    }

    fn write_csv(&self, file: &File, source: Source<'_>) -> io::Result<()> {
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder.has_headers(false).buffer_capacity(1 << 18).from_writer(file);
        writer.serialize(("cycle", self.names))?;
        let mut counts = Vec::new();
        source(&mut |&Samples { cycle, values }| {
            let cycles = (cycle..).step_by(self.probe.window() as usize);
            for (sample, cycle) in values.chunks(self.names.len()).zip(cycles) {
                if self.probe.noise() > 0.0 {
                    writer.serialize((cycle, sample))?;
                } else {
                    counts.clear();
                    counts.extend(sample.iter().map(|&value| value as u64));
                    writer.serialize((cycle, &counts))?;
                }
            }
            Ok(())
        })?;
        writer.flush()
    }
}
