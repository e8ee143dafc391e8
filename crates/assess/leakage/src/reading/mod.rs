//! Reading the secret from one trace.
//!
//! A reader has the same hardware, which it runs on the same input with secrets of its own. Of the run
//! that it reads, it gets an [`Observation`] and nothing else. Only this module holds its answer
//! against the secret.

mod algebra;
mod discriminant;
mod matching;
mod misfit;
mod observation;
mod template;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal};

use self::observation::{Observation, level};
use self::template::Templates;
use crate::assessment::{Hardware, Input};
use crate::trial::{Step, Trial};
use crate::{Assessment, Error};

/// The runs that the templates are learnt from.
const PROFILES: u64 = 8;

/// That of rounding to whole numbers. It keeps a sample that never varied from having infinite weight.
const LEAST_VARIANCE: f64 = 1.0 / 12.0;

/// The chance that the best of the readers passes [`Reading::by_luck`] by guessing.
const LUCK: f64 = 1e-3;

/// A way to read a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// Learns from runs of its own how a step looks for each value of its bits.
    Template,
    /// Runs the model on guesses at each step, and keeps those whose power matches.
    Matching,
}

impl Reader {
    /// As reports give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Template => "template",
            Self::Matching => "matching",
        }
    }
}

/// What one trace showed.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The bits of the exponent or scalar that the hardware ran through.
    pub bits: usize,
    /// Those of them that pad it to the hardware's length, and so are known to be zero.
    pub padding: usize,
    /// How many each reader read rightly.
    pub scores: Vec<(Reader, usize)>,
    /// The strongest reader; of equals, the first.
    pub reader: Reader,
    /// Its score.
    pub recovered: usize,
    /// Whether the steps' lengths depend on the secret. The readers are given those, so no noise hides them.
    pub used_lengths: bool,
    /// Each step's mean sample, and whether the strongest reader read all its bits rightly.
    pub steps: Vec<(f64, bool)>,
}

impl Reading {
    /// What guessing gets right on average.
    pub fn by_guessing(&self) -> f64 {
        (self.bits + self.padding) as f64 / 2.0
    }

    /// The most that the best of as many guessers as there are readers gets, but for one time in a thousand.
    pub fn by_luck(&self) -> usize {
        let deviations = Normal::standard().inverse_cdf(1.0 - LUCK / self.scores.len() as f64);
        (self.by_guessing() + deviations * ((self.bits - self.padding) as f64).sqrt() / 2.0)
            as usize
    }
}

/// Whether any step takes longer under one secret than under another.
fn lengths_differ(profiles: &[(Observation, BigUint)]) -> bool {
    let lengths = |index: usize| profiles[index].0.steps.iter().map(Step::length);
    (1..profiles.len()).any(|index| !lengths(index).eq(lengths(0)))
}

impl Assessment {
    /// Reads the seeded secret from one trace.
    pub fn read_secret(&self) -> Result<Reading, Error> {
        self.read_from(|trial, _| Observation::of(trial))
    }

    /// The same on what `observe` makes of each run. It is told whether that is the one to be read.
    fn read_from(
        &self,
        observe: impl Fn(&Trial, bool) -> Result<Observation, Error> + Sync,
    ) -> Result<Reading, Error> {
        let trial = |index: u64| {
            let mut random = self.random("reading", index);
            let secret =
                if index < PROFILES { random.below(&self.order) } else { self.secret.clone() };
            self.trial(&secret, Input::Fixed, random)
        };
        let profile = |index| {
            let own = trial(index)?;
            Ok((observe(&own, false)?, own.secret))
        };
        let learn = || {
            let profiles: Result<Vec<_>, Error> =
                (0..PROFILES).into_par_iter().map(profile).collect();
            profiles.map(|it| (Templates::learn(&it), lengths_differ(&it)))
        };
        let target = trial(PROFILES)?;
        let observe_and_match = || -> Result<_, Error> {
            let seen = observe(&target, true)?;
            Ok((matching::read(&trial(0)?, &seen), seen))
        };
        let (matched, templates) = rayon::join(observe_and_match, learn);
        let ((matched, seen), (templates, used_lengths)) = (matched?, templates?);

        let mut answers = vec![(Reader::Template, templates.read(&seen))];
        answers.extend(matched.map(|answer| (Reader::Matching, answer)));
        Ok(self.score(&answers, &target.secret, &seen, used_lengths))
    }

    fn score(
        &self,
        answers: &[(Reader, BigUint)],
        secret: &BigUint,
        seen: &Observation,
        used_lengths: bool,
    ) -> Reading {
        let wrong = |answer: &BigUint, step: &Step| {
            (step.digit(answer) ^ step.digit(secret)).count_ones() as usize
        };
        let bits: usize = seen.steps.iter().map(|step| step.bits.len()).sum();
        let right = |answer| bits - seen.steps.iter().map(|it| wrong(answer, it)).sum::<usize>();
        let (reader, best) =
            answers.iter().rev().max_by_key(|(_, answer)| right(answer)).expect("one always reads");
        let longest = self.setup.secret_bits() + self.setup.blinding.spare_bits();
        Reading {
            bits,
            padding: bits.saturating_sub(longest.max(secret.bits() as usize)),
            scores: answers.iter().map(|(reader, answer)| (*reader, right(answer))).collect(),
            reader: *reader,
            recovered: right(best),
            used_lengths,
            steps: seen
                .steps
                .iter()
                .map(|it| (level(seen.samples(it)), wrong(best, it) == 0))
                .collect(),
        }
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
