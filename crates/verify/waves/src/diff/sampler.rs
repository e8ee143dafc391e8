//! A waveform as its flip-flops see it: the values just before each clock edge.

use std::ops::ControlFlow;

use cryptosim_text::{refuse, require};

use super::Map;
use super::sample::{Nets, Place, Probe, Sample};
use super::scope::Controls;
use super::value::parse;
use crate::Error;
use crate::read::{Dump, Listener};

/// Where a sample lies in the job.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum When {
    /// Before its start.
    Before,
    Cycle(u64),
    /// After `start` has been raised once more. The cycle is the job's own, counted on.
    Restarted(u64),
}

struct Sampler<V> {
    places: Vec<(Place, usize)>,
    clock: Probe,
    start: Option<Probe>,
    reset: Option<Probe>,
    /// As of the time before this one.
    settled: Sample,
    /// With the changes at this time, and their slots.
    latest: Sample,
    changed: Vec<usize>,
    now: u64,
    edges: u64,
    was_starting: bool,
    starts_left: usize,
    when: When,
    /// Our own waveforms begin cycle n at n periods.
    is_timed_by_period: bool,
    /// The slots below this are compared.
    compared: usize,
    /// Whether one of those has changed in the second half of a cycle of the job.
    changes_late: bool,
    is_stopped: bool,
    visit: V,
}

/// Shows `visit` each cycle until it breaks. Fails if the job never starts.
pub(super) fn sample(
    dump: Dump,
    controls: &Controls,
    map: &Map,
    mut nets: Nets,
    visit: impl FnMut(When, &Sample) -> ControlFlow<()>,
) -> Result<(), Error> {
    let [start, reset] =
        [&controls.start, &controls.reset].map(|line| line.as_ref().map(|line| nets.probe(line)));
    let job = map.job.unwrap_or(1);
    require!(
        job == 1 || job > 1 && start.is_some(),
        OutOfRange,
        "job",
        "jobs count from 1, and a later one is found by a start signal; name it in a ‹map›"
    );
    let mut sampler = Sampler {
        clock: nets.probe(&controls.clock),
        when: if start.is_some() {
            When::Before
        } else {
            When::Cycle(map.first_cycle.unwrap_or(0))
        },
        is_timed_by_period: dump.header.is_ours && start.is_none() && map.first_cycle.is_none(),
        start,
        reset,
        places: nets.places,
        settled: nets.blank.clone(),
        latest: nets.blank,
        changed: Vec::new(),
        now: 0,
        edges: 0,
        was_starting: false,
        starts_left: job,
        compared: nets.compared,
        changes_late: false,
        is_stopped: false,
        visit,
    };
    dump.stream(&nets.nets, &mut sampler)?;
    let end = sampler.now;
    if !sampler.is_stopped && sampler.time(end).is_continue() && sampler.edges > 0 {
        // Our last cycle ends half way, with the clock's fall.
        _ = sampler.emit_last(end.saturating_add(end - sampler.settled.ticks));
    }
    let clock = &controls.clock.variable.name;
    require!(sampler.edges > 0, Unusable, "against", "the clock {clock} has no edge");
    let (Some(start), When::Before) = (&controls.start, sampler.when) else { return Ok(()) };
    let outside_reset = controls.reset.as_ref().map_or(String::new(), |reset| {
        format!(" while {} is {}", reset.variable.name, u8::from(!reset.is_active_high))
    });
    let (start, rises) = (&start.variable.name, job - sampler.starts_left);
    let cause =
        format!("job {job} never starts, as {start} is raised {rises} times{outside_reset}");
    Err(refuse!(OutOfRange, "job", "{cause}; check ‹job›, and the map's `start` and `reset`")
        .into())
}

impl<V: FnMut(When, &Sample) -> ControlFlow<()>> Sampler<V> {
    /// Shows a cycle that no edge ends. The file may have been cut anywhere in it, so it has only
    /// settled if the clock has returned, and no value has ever changed that late.
    fn emit_last(&mut self, end: u64) -> ControlFlow<()> {
        self.settled.is_open |= self.changes_late || self.settled.is_active(&self.clock);
        self.emit(end)
    }

    /// Shows the cycle that ends at `end`.
    fn emit(&mut self, end: u64) -> ControlFlow<()> {
        if std::mem::take(&mut self.is_timed_by_period) {
            let (begin, period) =
                (self.settled.ticks as f64, (end - self.settled.ticks).max(1) as f64);
            self.when = When::Cycle((begin / period).round() as u64);
        }
        let is_in_reset = self.reset.as_ref().is_some_and(|reset| self.settled.is_active(reset));
        // Without a start signal, cycle 0 begins on the last edge of the reset.
        let may_be_in_reset = is_in_reset
            || self.reset.as_ref().is_some_and(|it| self.settled.limbs(&it.place).1 != [0]);
        if self.start.is_none() && may_be_in_reset && self.when == When::Cycle(0) {
            return (self.visit)(When::Before, &self.settled);
        }
        (self.visit)(self.when, &self.settled)?;
        let is_starting =
            !is_in_reset && self.start.as_ref().is_some_and(|it| self.settled.is_active(it));
        let starts = is_starting && !std::mem::replace(&mut self.was_starting, true);
        self.was_starting = is_starting;
        self.starts_left = self.starts_left.saturating_sub(usize::from(starts));
        self.when = match self.when {
            When::Before if self.starts_left == 0 => When::Cycle(0),
            When::Before => When::Before,
            When::Cycle(cycle) if !starts => When::Cycle(cycle.saturating_add(1)),
            When::Cycle(cycle) | When::Restarted(cycle) => When::Restarted(cycle.saturating_add(1)),
        };
        ControlFlow::Continue(())
    }
}

impl<V: FnMut(When, &Sample) -> ControlFlow<()>> Listener for Sampler<V> {
    fn time(&mut self, ticks: u64) -> ControlFlow<()> {
        // `$dumpoff` makes everything unknown, and no cycle can be counted across it.
        let is_unknown = |sample: &Sample| sample.limbs(&self.clock.place).1 != [0];
        if self.when != When::Before && self.edges > 0 && is_unknown(&self.latest) {
            _ = self.emit_last(self.now);
            self.is_stopped = true;
            return ControlFlow::Break(());
        }
        if self.latest.is_active(&self.clock) && !self.settled.is_active(&self.clock) {
            // The first edge ends no cycle, but it may sample `start`.
            if (self.edges > 0 || self.start.is_some()) && self.emit(self.now).is_break() {
                self.is_stopped = true;
                return ControlFlow::Break(());
            }
            (self.edges, self.settled.ticks) = (self.edges + 1, self.now);
        }
        if !self.latest.is_active(&self.clock) && self.edges > 0 && self.when != When::Before {
            self.changes_late |= self.changed.iter().any(|&slot| slot < self.compared);
        }
        for slot in self.changed.drain(..) {
            let range = &self.places[slot].0.0;
            match (&mut self.settled.limbs[range.clone()], &self.latest.limbs[range.clone()]) {
                ([bits, unknown], &[new_bits, new_unknown]) => {
                    (*bits, *unknown) = (new_bits, new_unknown)
                }
                (old, new) => old.copy_from_slice(new),
            }
        }
        self.now = ticks;
        ControlFlow::Continue(())
    }

    fn cut(&mut self) {
        self.settled.is_open = true;
    }

    #[inline]
    fn change(&mut self, slot: usize, digits: &[u8]) -> bool {
        let (Place(range), width) = &self.places[slot];
        let limbs = &mut self.latest.limbs[range.clone()];
        limbs.fill(0);
        self.changed.push(slot);
        let (bits, unknown) = limbs.split_at_mut(range.len() / 2);
        parse(digits, *width, bits, unknown)
    }
}
