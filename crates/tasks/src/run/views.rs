//! One job under way, with its waveform, its traces and its progress.

use std::iter::zip;
use std::ops::RangeInclusive;

use cryptosim_kernel::{Bits, Model, Signal};
use cryptosim_waves::Recorder;

use super::power::{self, Toggles};
use super::trace::{Column, Label, Layout, Row, RowKind, TraceSink};
use super::watch::{Per, Watch};
use crate::subject::Subject;
use crate::{Error, Result};

/// Progress is told at least once in this many cycles.
const LONGEST_STRIDE: u64 = 1 << 22;

const NOMINAL_PERIOD_NS: f64 = 10.0;

pub(super) struct Views<'a> {
    watch: Watch,
    subject: &'a Subject,
    sink: &'a mut dyn TraceSink,
    window: RangeInclusive<u64>,
    /// The trace, while somebody reads it.
    layout: Option<Layout>,
    has_rows: bool,
    toggles: Option<Toggles>,
}

impl<'a> Views<'a> {
    /// Begins the progress of the job, which is called `work`.
    pub(super) fn begin(
        watch: Watch,
        subject: &'a Subject,
        work: &str,
        sink: &'a mut dyn TraceSink,
    ) -> Self {
        sink.begin(work, subject.last_cycle);
        Self {
            window: watch.window(),
            watch,
            subject,
            sink,
            layout: None,
            has_rows: false,
            toggles: None,
        }
    }

    /// Opens a trace of results, which both modes have, if one was asked for. Each of the `names`
    /// is a value of `bits` bits.
    pub(super) fn open_results(
        &mut self,
        kind: RowKind,
        names: &[&str],
        bits: usize,
    ) -> Result<()> {
        let column = |name: &&str| Column { name: (*name).to_owned(), words: 1, word_bits: bits };
        if self.wants_results() {
            self.open(kind, names.iter().map(column).collect())
        } else {
            Ok(())
        }
    }

    pub(super) fn wants_results(&self) -> bool {
        self.watch.request.trace == Some(Per::Product)
    }

    fn open(&mut self, kind: RowKind, columns: Vec<Column>) -> Result<()> {
        let layout = Layout { kind, last_cycle: self.subject.last_cycle, columns };
        self.sink.open_trace(self.layout.insert(layout)).map_err(Error::Trace)
    }

    /// The `values` that are ready on `cycle`.
    pub(super) fn row(&mut self, cycle: u64, label: Label, values: &[Bits]) -> Result<()> {
        self.sink.advance(cycle);
        if let Some(layout) = self.layout.as_ref().filter(|_| self.window.contains(&cycle)) {
            self.has_rows = true;
            let row = Row { layout, cycle, label, values };
            if self.sink.row(&row).map_err(Error::Trace)?.is_break() {
                self.layout = None;
            }
        }
        Ok(())
    }

    /// Closes the trace and gives the files their names, once the result has been checked.
    pub(super) fn finish(self) -> Result<Option<Toggles>> {
        if self.wants_results() && !self.has_rows {
            self.sink
                .note("no product ends within ‹cycles›; use ‹trace› cycle to see those cycles");
        }
        if self.watch.request.trace.is_some() {
            self.sink.close_trace().map_err(Error::Trace)?;
        }
        self.sink.end();
        self.watch.wave.map_or(Ok(()), |(file, _)| file.commit(self.watch.privacy))?;
        self.watch.power.map_or(Ok(()), |power| power.commit(self.watch.privacy))?;
        Ok(self.toggles)
    }

    /// The power trace strides through the run on its own, so beside another view it has its own model.
    fn count_toggles(&mut self, model: &mut dyn Model) -> Result<()> {
        let Self { watch, subject, sink, window, .. } = self;
        let Some(power) = &watch.power else { return Ok(()) };
        let mut own = watch.shows_values().then(|| subject.run.model());
        let model = own.as_deref_mut().map_or(model, |own| own);
        let signals = subject.select(model.signals(), &watch.request.signals, &["*"])?;
        let edges = power::edges(window, subject.last_cycle);
        self.toggles = Some(power.record(model, &signals, edges, *sink)?);
        Ok(())
    }

    /// Steps `model` to its end. `visit` sees it after each product and on the cycle that it last
    /// asked for, if not more often.
    pub(super) fn step(
        &mut self,
        model: &mut dyn Model,
        period_ns: Option<f64>,
        mut visit: impl FnMut(&mut Self, &dyn Model) -> Result<u64>,
    ) -> Result<()> {
        self.count_toggles(model)?;
        let staged = self.watch.wave.take();
        let mut wave = None;
        if let Some((file, format)) = &staged {
            let period_ns = period_ns.unwrap_or_else(|| {
                self.sink.note(&format!(
                    "the table gives no T_CK, so the waveform's period is {NOMINAL_PERIOD_NS} ns"
                ));
                NOMINAL_PERIOD_NS
            });
            let (top, signals) = (self.subject.top_scope(), model.signals());
            let selected = self.subject.select(signals, &self.watch.request.signals, &["*"])?;
            let recorder = Recorder::new(file.file(), *format, &top, signals, &selected, period_ns);
            wave = Some((recorder.map_err(|cause| file.failure(cause))?, file));
        }
        let is_per_cycle = self.watch.request.trace == Some(Per::Cycle);
        let traced = if is_per_cycle { self.open_cycles(model.signals())? } else { Vec::new() };
        let mut values = vec![Bits::default(); traced.len()];

        let limit = self.subject.run.cycle_limit();
        loop {
            let (cycle, is_traced) =
                (model.cycles().total(), is_per_cycle && self.layout.is_some());
            if self.window.contains(&cycle) {
                if let Some((recorder, file)) = &mut wave {
                    recorder.sample(model).map_err(|cause| file.failure(cause))?;
                }
                if is_traced {
                    zip(&traced, &mut values).for_each(|(&index, value)| model.read(index, value));
                    self.row(cycle, model.position().into(), &values)?;
                }
            }
            let next_visit = visit(self, model)?;
            self.sink.advance(cycle);
            if model.is_done() || cycle >= limit {
                break;
            }
            let is_watched = (wave.is_some() || is_traced) && cycle < *self.window.end();
            let to_next_sample = self.window.start().saturating_sub(cycle).max(1);
            let stride = if is_watched { to_next_sample } else { u64::MAX };
            model.advance(stride.min(next_visit - cycle).min(LONGEST_STRIDE));
        }
        wave.map_or(Ok(()), |(recorder, file)| {
            recorder.finish().map_err(|cause| file.failure(cause))
        })?;
        self.watch.wave = staged;
        Ok(())
    }

    /// Opens a trace per cycle, and gives the indices of its signals.
    fn open_cycles(&mut self, signals: &[Signal]) -> Result<Vec<usize>> {
        let Self { subject, watch, .. } = self;
        let selected =
            subject.select(signals, &watch.request.signals, subject.run.trace_signals())?;
        let column = |&index: &usize| {
            let Signal { path, width, depth, .. } = &signals[index];
            Column { name: path.clone(), words: depth.unwrap_or(1), word_bits: *width }
        };
        self.open(RowKind::Cycle, selected.iter().map(column).collect())?;
        Ok(selected)
    }
}
