//! Reading the secret from one trace, with templates (Chari, Rao and Rohatgi, "Template attacks").
//!
//! The reader has the same hardware with secrets of its own, and is told where each step begins. For
//! every digit, it learns the mean of a step's features: its length, its likeness to the steps beside it,
//! and each of its samples. It then gives each step of the one trace the digit whose template is nearest.
//!
//! The likeness sees through a dummy operation. If its result is dropped, the next step has the same
//! operand again, and so toggles alike.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rayon::prelude::*;
use statrs::statistics::Statistics;

use crate::bench::{Hardware, Input};
use crate::trial::{Step, Trial};
use crate::welch::Moments;
use crate::{Bench, Error};

/// The traces that the templates are learnt from.
const PROFILES: u64 = 8;

/// That of rounding to whole numbers. It keeps a sample that never varied from having infinite weight.
const LEAST_VARIANCE: f64 = 1.0 / 12.0;

/// The features before a step's samples.
const SUMMARIES: usize = 3;

/// Guessing is further than this many standard deviations above its mean once in a thousand times.
const LUCK: f64 = 3.09;

/// What one trace showed.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The bits of the exponent or scalar that the hardware ran through.
    pub bits: usize,
    /// Those that were read rightly.
    pub recovered: usize,
    /// Whether the steps' lengths told of the secret. The reader is given those, so no noise hides them.
    pub used_lengths: bool,
    /// Each step's mean sample, and whether all its bits were read rightly.
    pub steps: Vec<(f64, bool)>,
}

impl Reading {
    /// What guessing gets right on average.
    pub fn by_guessing(&self) -> f64 {
        self.bits as f64 / 2.0
    }

    /// The most that it gets right, but for one time in a thousand.
    pub fn by_luck(&self) -> usize {
        (self.by_guessing() + LUCK * (self.bits as f64).sqrt() / 2.0) as usize
    }
}

/// One step of a trace.
struct Observed {
    /// Its cycles, its likeness to the last step and to the next, and then its samples.
    features: Vec<f32>,
    width: usize,
    /// The secret's bits in it, which only profiling and scoring may look at.
    digit: usize,
}

fn observe(trial: &Trial) -> Result<Vec<Observed>, Error> {
    let steps = trial.steps();
    let (first, window) = (steps[0].cycles.start, trial.probe.window());
    let trace = trial.trace(first..steps[steps.len() - 1].cycles.end)?;
    let samples = |Step { cycles, .. }: &Step| {
        let [start, end] =
            [cycles.start, cycles.end].map(|cycle| ((cycle - first) / window) as usize);
        &trace[start..end.max(start + 1)]
    };
    let samples = Vec::from_iter(steps.iter().map(samples));
    let likeness = [vec![0.0], likenesses(&samples), vec![0.0]].concat();
    let observed = |(index, Step { cycles, bits }): (usize, &Step)| {
        let bit = |digit, &place: &usize| 2 * digit + usize::from(trial.secret.bit(place as u64));
        let summaries: [f32; SUMMARIES] =
            [(cycles.end - cycles.start) as f32, likeness[index], likeness[index + 1]];
        Observed {
            features: [&summaries, samples[index]].concat(),
            width: bits.len(),
            digit: bits.iter().fold(0, bit),
        }
    };
    Ok(steps.iter().enumerate().map(observed).collect())
}

/// For each two neighbouring `steps`, the correlation of what they add to the mean step. It is in
/// thousandths about the mean of all, as the data that stays for a whole run raises all alike.
fn likenesses(steps: &[&[f32]]) -> Vec<f32> {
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
    correlations.iter().map(|it| (1000.0 * (it - mean)) as f32).collect()
}

/// For each digit of one width, the moments of the features that all such steps have.
#[derive(Default)]
struct Templates(BTreeMap<usize, Moments>);

impl Templates {
    fn learn(&mut self, step: &Observed) {
        let known = self.0.values().map(Moments::len).min().unwrap_or(usize::MAX);
        let length = known.min(step.features.len());
        self.0.entry(step.digit).or_insert_with(|| Moments::new(length));
        self.0.values_mut().for_each(|moments| moments.truncate(length));
        self.0.entry(step.digit).and_modify(|moments| moments.add(&step.features));
    }

    /// For each feature, the inverse of its variance within the digits. Templates differ by chance too,
    /// so that is scaled by the share of their differences that chance does not explain.
    fn weights(&self) -> Vec<f64> {
        let (digits, count) = (self.0.len() as f64, self.sum(|it| it.count() as f64));
        let weight = |feature| {
            let within = self.sum(|it| it.squares(feature)) / (count - digits).max(1.0);
            let mean = self.sum(|it| it.count() as f64 * it.mean(feature)) / count;
            let between = self.sum(|it| it.count() as f64 * (it.mean(feature) - mean).powi(2));
            let within = within.max(LEAST_VARIANCE);
            (1.0 - within * (digits - 1.0) / between).max(0.0) / within
        };
        (0..self.0.values().map(Moments::len).min().unwrap_or(0)).map(weight).collect()
    }

    fn sum(&self, term: impl Fn(&Moments) -> f64) -> f64 {
        self.0.values().map(term).sum()
    }

    fn nearest(&self, features: &[f32], weights: &[f64]) -> usize {
        let distance = |moments: &Moments| -> f64 {
            let terms = features.iter().zip(moments.means()).zip(weights);
            terms.map(|((&value, mean), weight)| weight * (f64::from(value) - mean).powi(2)).sum()
        };
        let distances = self.0.iter().map(|(&digit, moments)| (digit, distance(moments)));
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(digit, _)| digit)
    }
}

impl Bench {
    /// Reads the seeded secret from one trace.
    pub fn read_secret(&self) -> Result<Reading, Error> {
        let run = |index: u64| {
            let mut random = self.random("reading", index);
            let secret: BigUint =
                if index < PROFILES { random.below(&self.order) } else { self.secret.clone() };
            observe(&self.trial(&secret, Input::Random, random)?)
        };
        let (mut templates, mut target) = (BTreeMap::<usize, Templates>::new(), Vec::new());
        self.in_order(PROFILES + 1, run, |index, steps| {
            match index < PROFILES {
                true => steps
                    .iter()
                    .for_each(|step| templates.entry(step.width).or_default().learn(step)),
                false => target = steps,
            }
            Ok::<_, Error>(())
        })?;
        let weights: BTreeMap<_, _> =
            templates.iter().map(|(&width, it)| (width, it.weights())).collect();
        let wrong_bits = |Observed { features, width, digit }: &Observed| {
            let read = templates.get(width).map_or(0, |it| it.nearest(features, &weights[width]));
            (read ^ digit).count_ones() as usize
        };
        let (wrong, bits): (Vec<_>, usize) = (
            target.par_iter().map(wrong_bits).collect(),
            target.iter().map(|step| step.width).sum(),
        );
        let level =
            |step: &Observed| step.features[SUMMARIES..].iter().map(|&it| f64::from(it)).mean();
        let steps = target.iter().zip(&wrong).map(|(step, &wrong)| (level(step), wrong == 0));
        Ok(Reading {
            bits,
            recovered: bits - wrong.iter().sum::<usize>(),
            used_lengths: weights.values().any(|weights| weights[0] > 0.0),
            steps: steps.collect(),
        })
    }

    /// The processors of the system, or 1.
    pub fn processors(&self) -> usize {
        match &self.setup.hardware {
            Hardware::System(system) => system.config.cores,
            Hardware::Bare(_) | Hardware::Curve(..) => 1,
        }
    }

    /// The same with 1, 2, 4 and so on processors at work, and last with all of them.
    pub fn read_among_processors(
        &self,
        mut progress: impl FnMut(usize),
    ) -> Result<Vec<(usize, Reading)>, Error> {
        let powers = (0..).map(|power| 1 << power).take_while(|&count| count < self.processors());
        let read = |count| {
            let reading = self.with_processors(count).read_secret()?;
            progress(count);
            Ok((count, reading))
        };
        powers.chain([self.processors()]).map(read).collect()
    }
}
