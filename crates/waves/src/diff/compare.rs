//! Stepping a model beside a waveform.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range, RangeInclusive};

use cryptosim_kernel::{Bits, Model, Position};

use super::relay::relay;
use super::sample::{Nets, Place, Sample};
use super::sampler::When;
use super::{Map, Pair, Pairing, Value};
use crate::read::{Dump, Error};

/// The cycles that are kept before and after a mismatch.
const BEFORE: u64 = 16;
const AFTER: u64 = 8;

/// What a comparison came to.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The cycles that were compared, the last one too if it differs.
    pub cycles: RangeInclusive<u64>,
    /// The first difference.
    pub mismatch: Option<Mismatch>,
}

/// The first cycle that differs.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// Its number in the model.
    pub cycle: u64,
    /// What the edge that began it worked on; `None` for cycle 0.
    pub position: Option<Position>,
    /// The pairs that differ on it, in the model's order.
    pub pairs: Vec<usize>,
    /// The cycles around it.
    pub frames: Vec<Frame>,
}

/// Both sides of one cycle.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Its number in the model.
    pub cycle: u64,
    /// For each pair.
    pub values: Vec<Difference>,
}

/// Both sides of one pair.
#[derive(Clone, Debug)]
pub struct Difference {
    /// When the waveform's cycle begins.
    pub ticks: u64,
    /// The model's value.
    pub model: Value,
    /// The waveform's.
    pub rtl: Value,
}

/// The pairs of one signal.
struct Group {
    signal: usize,
    latency: i64,
    pairs: Range<usize>,
    /// If each is within one limb: that limb in a sample, and its offset and width in the signal.
    narrow: Option<Vec<(usize, usize, usize)>>,
}

fn groups(pairs: &[Pair], places: &[Place]) -> Vec<Group> {
    let indices: Vec<usize> = (0..pairs.len()).collect();
    let word = |&pair: &usize| {
        let Pair { offset, width, .. } = pairs[pair];
        Some((places[pair].only_limb().filter(|_| width <= 64)?, offset, width))
    };
    let group = |members: &[usize]| Group {
        signal: pairs[members[0]].signal,
        latency: pairs[members[0]].latency,
        pairs: members[0]..members[0] + members.len(),
        narrow: members.iter().map(word).collect(),
    };
    indices.chunk_by(|&a, &b| pairs[a].signal == pairs[b].signal).map(group).collect()
}

fn agrees(pair: &Pair, model: &Bits, (bits, unknown): (&[u64], &[u64])) -> bool {
    let due = |limb: usize| {
        model.bits_at(pair.offset + 64 * limb, pair.width.saturating_sub(64 * limb).min(64))
    };
    let limbs = bits.len().max(pair.width.div_ceil(64));
    unknown.iter().all(|&limb| limb == 0)
        && (0..limbs).all(|limb| bits.get(limb).copied().unwrap_or(0) == due(limb))
}

struct Walk<'a> {
    groups: Vec<Group>,
    pairs: &'a [Pair],
    places: Vec<Place>,
    model: Box<dyn Model>,
    window: RangeInclusive<u64>,
    /// The least and the greatest latency.
    latencies: (i64, i64),
    /// The last few samples, and the waveform's cycle of the newest.
    recent: VecDeque<Sample>,
    newest: Option<u64>,
    /// The next cycle to compare.
    next: u64,
    is_complete: bool,
    wrong: Vec<usize>,
    /// After an earlier job, what that left in each pair; empty until the first cycle is seen.
    leftovers: Option<Vec<Option<Value>>>,
    value: Bits,
}

/// Compares the cycles of `window`, all of which the waveform must have. `start` gives a fresh model.
pub fn compare(
    dump: Dump,
    (pairing, map): (&Pairing, &Map),
    start: &dyn Fn() -> Box<dyn Model>,
    window: RangeInclusive<u64>,
) -> Result<Comparison, Error> {
    let (mut nets, pairs, first) = (Nets::default(), &pairing.pairs[..], *window.start());
    let latencies = pairs.iter().map(|pair| pair.latency);
    let places: Vec<Place> = pairs.iter().map(|pair| nets.add(&pair.variable)).collect();
    let mut walk = Walk {
        groups: groups(pairs, &places),
        pairs,
        places,
        model: start(),
        latencies: (latencies.clone().min().unwrap_or(0), latencies.max().unwrap_or(0)),
        recent: VecDeque::new(),
        newest: None,
        next: first,
        is_complete: false,
        wrong: Vec::new(),
        leftovers: (map.job > Some(1)).then(Vec::new),
        value: Bits::default(),
        window,
    };
    relay(dump, (&pairing.controls, map), nets, |when, sample| walk.visit(when, sample))?;
    let Walk { next, newest, .. } = walk;
    if !walk.wrong.is_empty() {
        return Ok(Comparison { cycles: first..=next, mismatch: Some(walk.mismatch(start())) });
    }
    if walk.is_complete {
        return Ok(Comparison { cycles: first..=next - 1, mismatch: None });
    }
    Err(Error(if next > first {
        format!(
            "it ends or pauses before the job does, and agrees up to cycle {0}; dump more, or give --cycles {first}..{0}",
            next - 1
        )
    } else if let Some(last) = newest.filter(|&last| last > first) {
        format!(
            "it does not hold cycle {first}, and starts near cycle {}; give --cycles",
            last + 1 - (walk.recent.len() as u64).min(last + 1)
        )
    } else {
        format!("it does not hold cycle {first}; check --cycles and the map's latencies")
    }))
}

impl Walk<'_> {
    fn visit(&mut self, when: When, sample: &Sample) -> ControlFlow<()> {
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
            self.check();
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

    fn check(&mut self) {
        self.model.run_to(self.next);
        let (mut value, mut wrong) = (std::mem::take(&mut self.value), Vec::new());
        for Group { signal, latency, pairs, narrow } in &self.groups {
            self.model.read(*signal, &mut value);
            let sample = self.sample(self.next, *latency);
            let is_right = |&(limb, offset, width): &(usize, usize, usize), sample: &Sample| {
                sample.known_limb(limb) == Some(value.bits_at(offset, width))
            };
            if sample
                .zip(narrow.as_ref())
                .is_some_and(|(sample, words)| words.iter().all(|word| is_right(word, sample)))
            {
                continue;
            }
            wrong.extend(pairs.clone().filter(|&pair| {
                !sample.is_some_and(|it| {
                    agrees(&self.pairs[pair], &value, it.limbs(&self.places[pair]))
                })
            }));
        }
        self.excuse_leftovers(&mut wrong, &mut value);
        (self.value, self.wrong) = (value, wrong);
        if self.wrong.is_empty() {
            self.is_complete = self.model.is_done() || self.next == *self.window.end();
            self.next += 1;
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
            Some(sample?.value(&self.places[pair]))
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
    fn mismatch(self, mut model: Box<dyn Model>) -> Mismatch {
        let (cycle, mut frames, mut position) = (self.next, Vec::new(), None);
        for near in cycle.saturating_sub(BEFORE)..=cycle + AFTER {
            model.run_to(near);
            if near + 1 == cycle {
                position = model.position();
            }
            let side_by_side = |(pair, place): (&Pair, &Place)| {
                let (sample, mut whole) = (self.sample(near, pair.latency)?, Bits::default());
                model.read(pair.signal, &mut whole);
                let due = Bits::from_limbs(whole.field(pair.offset, pair.width).collect());
                Some(Difference {
                    ticks: sample.ticks,
                    model: due.into(),
                    rtl: sample.value(place),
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
