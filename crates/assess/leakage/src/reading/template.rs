//! The reader that learns templates (Chari, Rao and Rohatgi, "Template attacks").
//!
//! All steps of one width are pooled, so a few runs give hundreds of examples. A step's features are
//! the samples that tell its digits apart best, its length, its level and its neighbours', and its
//! likeness to them.
//!
//! The likeness sees through a dummy operation. If its result is dropped, the next step has the same
//! operand again, and so toggles alike.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use statrs::statistics::Statistics;

use super::LEAST_VARIANCE;
use super::discriminant::Discriminant;
use super::observation::{Observation, level};
use crate::welch::Moments;

/// The numbers of best samples to try. A leak in one register needs few, and more only add noise.
const SIZES: [usize; 5] = [0, 4, 16, 64, 256];

/// One example in this many is held back to choose among those sizes.
const HELD_BACK: usize = 4;

/// An edge of a step is one part in this many. Other processors seldom pause just there.
const EDGE: usize = 16;

/// What a template may look at in one step.
struct View<'a> {
    cycles: f64,
    /// Its level, its neighbours', those on both sides of its two edges, and its likeness to them.
    summaries: [f64; 9],
    samples: &'a [f32],
}

/// A step of the reader's own, with its digit.
type Example<'a> = (usize, View<'a>);

impl View<'_> {
    /// A step that ends before one of the `places` has its level there.
    fn features(&self, places: &[usize]) -> Vec<f64> {
        let sample = |&at: &usize| self.samples.get(at).map_or(self.summaries[0], |&it| it.into());
        let whole = [self.cycles].into_iter().chain(self.summaries);
        whole.chain(places.iter().map(sample)).collect()
    }
}

fn views(seen: &Observation) -> Vec<View<'_>> {
    let samples = Vec::from_iter(seen.steps.iter().map(|step| seen.samples(step)));
    let levels = |step: &&[f32]| {
        let edge = step.len().div_ceil(EDGE);
        [step, &step[..edge], &step[step.len() - edge..]].map(level)
    };
    let levels = Vec::from_iter(samples.iter().map(levels));
    let likeness = [vec![0.0], likenesses(&samples), vec![0.0]].concat();
    let view = |at: usize| {
        let [[last, _, before], [own, head, tail], [next, after, _]] =
            [at.saturating_sub(1), at, (at + 1).min(levels.len() - 1)].map(|it| levels[it]);
        View {
            cycles: seen.steps[at].length() as f64,
            summaries: [own, last, next, before, head, tail, after, likeness[at], likeness[at + 1]],
            samples: samples[at],
        }
    };
    (0..samples.len()).map(view).collect()
}

/// For each two neighbouring `steps`, the correlation of what they add to the mean step. It is in
/// thousandths about the mean of all, as the data that stays for a whole run raises all alike.
fn likenesses(steps: &[&[f32]]) -> Vec<f64> {
    let mut usual = Moments::new(steps.iter().map(|step| step.len()).min().unwrap_or(0));
    steps.iter().for_each(|step| usual.add(step));
    let own = |step: &[f32]| {
        Vec::from_iter(step.iter().zip(usual.means()).map(|(&it, mean)| f64::from(it) - mean))
    };
    let correlation = |pair: &[&[f32]]| {
        let (one, next) = (own(pair[0]), own(pair[1]));
        let correlation = (&one).covariance(&next) / (&one).std_dev() / (&next).std_dev();
        if correlation.is_finite() { correlation } else { 0.0 }
    };
    let correlations = Vec::from_iter(steps.windows(2).map(correlation));
    let mean = (&correlations).mean();
    correlations.iter().map(|it| 1000.0 * (it - mean)).collect()
}

/// For each place that all `examples` have, the variance between the digits over that within them.
fn contrasts(examples: &[&Example]) -> Vec<f64> {
    let length = examples.iter().map(|(_, view)| view.samples.len()).min().unwrap_or(0);
    let mut classes = BTreeMap::new();
    for (digit, view) in examples {
        classes.entry(digit).or_insert_with(|| Moments::new(length)).add(view.samples);
    }
    let (digits, count) = (classes.len() as f64, examples.len() as f64);
    let sum = |term: &dyn Fn(&Moments) -> f64| classes.values().map(term).sum::<f64>();
    let contrast = |at| {
        let within = sum(&|it| it.squares(at)) / (count - digits).max(1.0);
        let mean = sum(&|it| it.count as f64 * it.mean(at)) / count;
        let between = sum(&|it| it.count as f64 * (it.mean(at) - mean).powi(2));
        between / (digits - 1.0).max(1.0) / within.max(LEAST_VARIANCE)
    };
    (0..length).map(contrast).collect()
}

/// The places in a step, from the one that tells the digits apart best.
fn ranking(examples: &[&Example]) -> Vec<usize> {
    let contrasts = contrasts(examples);
    let mut places = Vec::from_iter(0..contrasts.len());
    places.sort_by(|&a, &b| contrasts[b].total_cmp(&contrasts[a]));
    places
}

/// For the steps of one width.
struct Template {
    places: Vec<usize>,
    discriminant: Discriminant,
}

impl Template {
    /// On the first `size` places of a `ranking`.
    fn on(examples: &[&Example], ranking: &[usize], size: usize) -> Self {
        let places = Vec::from_iter(ranking.iter().copied().take(size));
        let examples = examples.iter().map(|(digit, view)| (*digit, view.features(&places)));
        Self { discriminant: Discriminant::learn(&Vec::from_iter(examples)), places }
    }

    /// On as many places as read the held-back examples best.
    fn learn(examples: &[&Example]) -> Self {
        let (held, rest) = examples.split_at(examples.len() / HELD_BACK);
        let first_ranking = ranking(rest);
        let wrong_bits = |&size: &usize| -> u32 {
            let template = Self::on(rest, &first_ranking, size);
            held.iter().map(|(digit, view)| (template.digit(view) ^ digit).count_ones()).sum()
        };
        let size = SIZES.into_iter().min_by_key(wrong_bits).expect("there are sizes");
        Self::on(examples, &ranking(examples), size)
    }

    fn digit(&self, view: &View) -> usize {
        self.discriminant.digit(&view.features(&self.places))
    }
}

/// What the reader has learnt, for each width of a step.
pub(super) struct Templates(BTreeMap<usize, Template>);

impl Templates {
    /// From the reader's own runs, each with its secret.
    pub(super) fn learn(profiles: &[(Observation, BigUint)]) -> Self {
        let mut all: Vec<(usize, Example)> = Vec::new();
        for (seen, secret) in profiles {
            let steps = seen.steps.iter().zip(views(seen));
            all.extend(steps.map(|(step, view)| (step.bits.len(), (step.digit(secret), view))));
        }
        let template = |width| {
            let examples = all.iter().filter(|it| it.0 == width).map(|it| &it.1);
            (width, Template::learn(&Vec::from_iter(examples)))
        };
        Self(BTreeSet::from_iter(all.iter().map(|it| it.0)).into_iter().map(template).collect())
    }

    /// The secret that fits `seen` best, step by step.
    pub(super) fn read(&self, seen: &Observation) -> BigUint {
        let mut answer = BigUint::ZERO;
        for (step, view) in seen.steps.iter().zip(views(seen)) {
            let digit = self.0.get(&step.bits.len()).map_or(0, |it| it.digit(&view));
            step.ones(digit).for_each(|place| answer.set_bit(place as u64, true));
        }
        answer
    }
}
