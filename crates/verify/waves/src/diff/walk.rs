//! Stepping a model beside a waveform.

use std::collections::VecDeque;
use std::ops::{ControlFlow, RangeInclusive};

use cryptosim_kernel::{Bits, Model};

use super::group::{Group, agrees, due};
use super::pair::Gap;
use super::sample::{Nets, Place, Sample};
use super::sampler::When;
use super::{Frame, Map, Mismatch, Pair, Pairing, Sides, Value};

/// The cycles that are kept before and after a mismatch.
const BEFORE: u64 = 16;
const AFTER: u64 = 8;

pub(super) struct Walk<'a> {
    groups: Vec<Group>,
    pairs: &'a [Pair],
    gaps: &'a [Gap],
    /// For each pair, those of its parts.
    places: Vec<Vec<Place>>,
    pub(super) model: Box<dyn Model>,
    window: RangeInclusive<u64>,
    /// The least and the greatest latency.
    latencies: (i64, i64),
    /// The last few samples, and the waveform's cycle of the newest.
    recent: VecDeque<Sample>,
    newest: Option<u64>,
    /// The next cycle to compare.
    pub(super) next: u64,
    pub(super) is_complete: bool,
    pub(super) wrong: Vec<usize>,
    /// The first gap in which the model has set a bit, and the cycle.
    pub(super) used_gap: Option<(&'a Gap, u64)>,
    /// After an earlier job, what that left in each pair; empty until the first cycle is seen.
    leftovers: Option<Vec<Option<Value>>>,
    value: Bits,
}

impl<'a> Walk<'a> {
    /// Adds what it needs to `nets`.
    pub(super) fn new(
        Pairing { pairs, gaps, .. }: &'a Pairing,
        map: &Map,
        nets: &mut Nets,
        model: Box<dyn Model>,
        window: RangeInclusive<u64>,
    ) -> Self {
        let latencies = pairs.iter().map(|pair| pair.latency);
        let places: Vec<_> = pairs.iter().map(|pair| nets.add_all(&pair.vector)).collect();
        Self {
            groups: Group::all(pairs, &places),
            pairs,
            gaps,
            places,
            model,
            latencies: (latencies.clone().min().unwrap_or(0), latencies.max().unwrap_or(0)),
            recent: VecDeque::new(),
            newest: None,
            next: *window.start(),
            is_complete: false,
            wrong: Vec::new(),
            used_gap: None,
            leftovers: (map.job > Some(1)).then(Vec::new),
            value: Bits::default(),
            window,
        }
    }

    /// The waveform's cycle of the oldest sample at hand.
    pub(super) fn oldest(&self) -> Option<u64> {
        Some(self.newest?.saturating_sub(self.recent.len() as u64 - 1))
    }

    pub(super) fn visit(&mut self, when: When, sample: &Sample) -> ControlFlow<()> {
        if self.is_complete {
            // Without a window, the rest is still read, so that a damaged file never passes.
            return if *self.window.end() == u64::MAX {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            };
        }
        let (least, most) = self.latencies;
        let is_full = self.recent.len() as u64 > BEFORE + AFTER + (most.max(0) - least) as u64;
        let mut kept = is_full.then(|| self.recent.pop_front()).flatten().unwrap_or_default();
        kept.copy(sample);
        self.recent.push_back(kept);
        let (When::Cycle(newest) | When::Restarted(newest)) = when else {
            return ControlFlow::Continue(());
        };
        self.newest = Some(newest);
        while self.wrong.is_empty() && !self.is_complete && self.sample(self.next, most).is_some() {
            if self.sample(self.next, least).is_none() {
                return ControlFlow::Break(());
            }
            self.check()?;
        }
        let lead = i128::from(newest) - i128::from(self.next) - i128::from(most);
        if lead >= AFTER.into() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// The sample that shows the model's `cycle` with this `latency`, if it is at hand.
    #[inline]
    fn sample(&self, cycle: u64, latency: i64) -> Option<&Sample> {
        let age = i128::from(self.newest?) - i128::from(cycle) - i128::from(latency);
        self.recent.get((self.recent.len() - 1).checked_sub(age.try_into().ok()?)?)
    }

    /// Breaks if the waveform ends too early in this cycle to tell.
    fn check(&mut self) -> ControlFlow<()> {
        self.model.run_to(self.next);
        let (mut value, mut wrong) = (std::mem::take(&mut self.value), Vec::new());
        for group in &self.groups {
            self.model.read(group.signal, &mut value);
            let sample = self.sample(self.next, group.latency);
            if sample.is_some_and(|sample| group.surely_agrees(&value, sample)) {
                continue;
            }
            wrong.extend(group.pairs.clone().filter(|&pair| {
                !sample.is_some_and(|it| agrees(&self.pairs[pair], &self.places[pair], &value, it))
            }));
        }
        self.watch_gaps(&mut value);
        self.excuse_leftovers(&mut wrong, &mut value);
        let agrees = wrong.is_empty();
        wrong.retain(|&pair| {
            !self.sample(self.next, self.pairs[pair].latency).is_some_and(|it| it.is_open)
        });
        (self.value, self.wrong) = (value, wrong);
        if agrees {
            self.is_complete = self.model.is_done() || self.next == *self.window.end();
            self.next += 1;
        } else if self.wrong.is_empty() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    fn watch_gaps(&mut self, value: &mut Bits) {
        if self.used_gap.is_none() {
            let used = self.gaps.iter().find(|Gap { signal, bits, .. }| {
                self.model.read(*signal, value);
                value.field(bits.start, bits.len()).any(|limb| limb != 0)
            });
            self.used_gap = used.map(|gap| (gap, self.next));
        }
    }

    /// The model starts each job from zeros. A register may keep an earlier job's value until
    /// either side changes it.
    fn excuse_leftovers(&mut self, wrong: &mut Vec<usize>, value: &mut Bits) {
        let Some(mut leftovers) = self.leftovers.take() else { return };
        let mut stale = |pair: usize| {
            let Pair { signal, offset, width, latency, .. } = self.pairs[pair];
            self.model.read(signal, value);
            let sample = self
                .sample(self.next, latency)
                .filter(|_| value.field(offset, width).all(|limb| limb == 0));
            Some(sample?.joined(&self.pairs[pair].vector, &self.places[pair]))
        };
        if leftovers.is_empty() {
            leftovers = (0..self.pairs.len()).map(&mut stale).collect();
        }
        for (pair, leftover) in leftovers.iter_mut().enumerate() {
            leftover.take_if(|old| !wrong.contains(&pair) || stale(pair).as_ref() != Some(old));
        }
        wrong.retain(|&pair| leftovers[pair].is_none());
        self.leftovers = Some(leftovers);
    }

    /// The model keeps no history, so a fresh one runs up to the mismatch again.
    pub(super) fn mismatch(self, mut model: Box<dyn Model>) -> Mismatch {
        let (cycle, mut frames, mut position) = (self.next, Vec::new(), None);
        for near in cycle.saturating_sub(BEFORE)..=cycle + AFTER {
            model.run_to(near);
            if near + 1 == cycle {
                position = model.position();
            }
            let side_by_side = |(pair, places): (&Pair, &Vec<Place>)| {
                let (sample, mut whole) = (self.sample(near, pair.latency)?, Bits::default());
                model.read(pair.signal, &mut whole);
                Some(Sides {
                    ticks: sample.ticks,
                    model: due(pair, &whole).into(),
                    rtl: sample.joined(&pair.vector, places),
                })
            };
            let values =
                self.pairs.iter().zip(&self.places).map(side_by_side).collect::<Option<_>>();
            frames.extend(
                values
                    .filter(|_| model.cycles().total() == near)
                    .map(|values| Frame { cycle: near, values }),
            );
        }
        Mismatch { cycle, position, pairs: self.wrong, frames }
    }
}
