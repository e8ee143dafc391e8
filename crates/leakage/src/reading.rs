//! Reading the secret from one trace, with templates (Chari, Rao and Rohatgi, "Template attacks").
//!
//! The reader has the same hardware with secrets of its own, and is told where each step begins. It
//! learns the mean of a step's length and of each of its samples, for every digit. It then gives each
//! step of the one trace the digit whose template is nearest.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rayon::prelude::*;

use crate::bench::{Hardware, Input};
use crate::trial::{Step, Trial};
use crate::welch::Moments;
use crate::{Bench, Error};

/// The traces that the templates are learnt from.
const PROFILES: u64 = 8;

/// That of rounding to whole numbers. It keeps a sample that never varied from having infinite weight.
const LEAST_VARIANCE: f64 = 1.0 / 12.0;

/// Guessing is further than this many standard deviations above its mean once in a thousand times.
const LUCK: f64 = 3.09;

/// What one trace showed.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The bits of the exponent or scalar that the hardware ran through.
    pub bits: usize,
    /// Those that were read rightly.
    pub recovered: usize,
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
    /// Its cycles, and then its samples.
    features: Vec<f32>,
    width: usize,
    /// The secret's bits in it, which only profiling and scoring may look at.
    digit: usize,
}

fn observe(trial: &Trial) -> Result<Vec<Observed>, Error> {
    let steps = trial.steps();
    let (first, window) = (steps[0].cycles.start, trial.probe.window());
    let trace = trial.trace(first..steps[steps.len() - 1].cycles.end)?;
    let observed = |Step { cycles, bits }: &Step| {
        let [start, end] =
            [cycles.start, cycles.end].map(|cycle| ((cycle - first) / window) as usize);
        let samples = &trace[start..end.max(start + 1)];
        let bit = |digit, &place: &usize| 2 * digit + usize::from(trial.secret.bit(place as u64));
        Observed {
            features: [&[(cycles.end - cycles.start) as f32], samples].concat(),
            width: bits.len(),
            digit: bits.iter().fold(0, bit),
        }
    };
    Ok(steps.iter().map(observed).collect())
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

    /// For each feature, the inverse of its variance within the digits.
    fn weights(&self) -> Vec<f64> {
        let freedom: u64 = self.0.values().map(|moments| moments.count() - 1).sum();
        let weight = |feature| {
            let squares: f64 = self.0.values().map(|moments| moments.squares(feature)).sum();
            1.0 / (squares / freedom.max(1) as f64).max(LEAST_VARIANCE)
        };
        (0..self.0.values().map(Moments::len).min().unwrap_or(0)).map(weight).collect()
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
        let level = |step: &Observed| {
            step.features[1..].iter().map(|&it| f64::from(it)).sum::<f64>()
                / (step.features.len() - 1) as f64
        };
        let steps = target.iter().zip(&wrong).map(|(step, &wrong)| (level(step), wrong == 0));
        Ok(Reading { bits, recovered: bits - wrong.iter().sum::<usize>(), steps: steps.collect() })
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
