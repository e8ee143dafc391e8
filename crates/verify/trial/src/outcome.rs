//! Adding batches up, with the vectors of the usual domain kept apart.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use cryptosim_bench::{PowerUp, Timed};
use cryptosim_check::{
    self as check, Cause, Diagnosis, Failure, MOST_WEIGHED, Referee, Score, Scoreboard, Symptom,
    Verdict,
};
use cryptosim_ops::Field;
use cryptosim_vectors::{Census, DOMAIN_BREAKERS, OUT_OF_DOMAIN, Parameters, Vector};
use serde::Serialize;

use crate::batches::Batch;
use crate::unknowns::Search;
use crate::{Result, Rigour};

/// A run ends with the batch that passes this, as every failure is kept.
pub const MOST_FAILURES: usize = 10_000;

pub(crate) const SHORT_MODULUS: &str = "modulus-short";

/// Why a run ended before its set did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cut {
    /// Its time was up.
    Time,
    /// It had [`MOST_FAILURES`], or was to stop at the first.
    Failures,
    /// The core seems never to answer.
    Silence,
    /// The user stopped it.
    Interrupt,
}

/// What a run found.
pub struct Outcome {
    /// On every vector that ran. Its diagnosis and suspects are those of `usual`.
    pub all: Verdict,
    /// On those in the usual domain.
    pub usual: Verdict,
    /// In the order of the vectors.
    pub failures: Vec<Failure>,
    /// The tags that explain the failures outside the usual domain.
    pub excludes: Vec<&'static str>,
    /// The indices of the vectors that ran.
    pub ran: Vec<Range<u64>>,
    /// What they reach.
    pub census: Census,
    /// Those that were to run, with any drawn ones after the set.
    pub planned: u64,
    /// If a whole domain was begun, the cases of it that are done.
    pub exhausted: Option<u64>,
    /// The vectors that no input of the core could hold.
    pub unfit: u64,
    /// Why the others did not run.
    pub cut: Option<Cut>,
    /// How far into the set the run came with no gap.
    pub frontier: u64,
    /// The further power-up states that one vector ran from.
    pub lives: u64,
    /// What became of the vectors when they were disturbed. The verdicts count a failure there as one more.
    pub rigour: Rigour,
    /// The ways to leave the usual domain that were tried, and in which no vector failed.
    pub(crate) sound: BTreeSet<&'static str>,
    pub(crate) first: Option<Scene>,
    /// Whether the core is right on most vectors that are unusual only in a short modulus.
    pub(crate) takes_short_moduli: bool,
}

impl Outcome {
    /// Adds the failure of an ordeal. They count for nothing if a polite vector of the usual domain has failed: that may
    /// be its cause, and is easier to follow.
    pub(crate) fn count_upset(&mut self) {
        if self.usual.failed > 0 {
            self.rigour = Rigour::default();
        }
        let Some((_, failure)) = self.rigour.upset.as_ref().and_then(|it| it.failure.as_ref())
        else {
            return;
        };
        for verdict in [&mut self.all, &mut self.usual] {
            (verdict.passed, verdict.failed) = (false, verdict.failed + 1);
            (verdict.simplest, verdict.congruent) = (Some(failure.clone()), None);
        }
        self.failures
            .insert(self.failures.partition_point(|it| it.index < failure.index), failure.clone());
    }

    /// Whether every vector hung, or every one was given the same known value.
    pub fn has_no_answer(&self) -> bool {
        let is_constant = matches!(self.usual.diagnosis, Some(Diagnosis::Constant { .. }))
            && !self.all.causes.contains_key(&Some(Cause::UnknownDigits));
        self.all.vectors > 0 && self.all.hung == self.all.vectors || is_constant
    }
}

/// A failure among the vectors that ran with it.
pub(crate) struct Scene {
    pub(crate) vectors: Vec<Vector>,
    pub(crate) position: usize,
    pub(crate) failure: Failure,
    pub(crate) power_ups: Vec<PowerUp>,
}

pub(crate) struct Ledger {
    all: Scoreboard,
    usual: Scoreboard,
    failures: Vec<Failure>,
    trials: Vec<check::Witness>,
    ran: Vec<Range<u64>>,
    census: Census,
    unfit: u64,
    frontier: u64,
    lives: u64,
    first: Option<Scene>,
    /// The passes less the failures, of the vectors that are unusual only in a short modulus.
    short_lead: i64,
    rigour: Rigour,
    /// The ways in which vectors have left the usual domain.
    breakers: BTreeSet<&'static str>,
    /// Those of all replies.
    pub(crate) clocks: u64,
}

/// The tags that put a vector outside the usual domain.
pub fn breakers(tags: &[impl AsRef<str>]) -> Vec<&'static str> {
    let has = |tag: &str| tags.iter().any(|it| it.as_ref() == tag);
    DOMAIN_BREAKERS.into_iter().filter(|tag| has(OUT_OF_DOMAIN) && has(tag)).collect()
}

impl Ledger {
    pub(crate) fn new(parameters: &Parameters, referee: &Referee) -> Self {
        Self {
            all: Scoreboard::new(parameters, referee),
            usual: Scoreboard::new(parameters, referee),
            failures: Vec::new(),
            trials: Vec::new(),
            ran: Vec::new(),
            census: Census::default(),
            unfit: 0,
            frontier: 0,
            lives: 0,
            first: None,
            short_lead: 0,
            rigour: Rigour::default(),
            breakers: BTreeSet::new(),
            clocks: 0,
        }
    }

    pub(crate) fn failed(&self) -> usize {
        self.failures.len() + usize::from(self.rigour.is_upset())
    }

    pub(crate) fn add(&mut self, batch: Batch) -> Result<()> {
        let Batch { start, vectors, replies, unfit, power_ups, search, known, ordeal } = batch;
        self.all.power_up();
        self.usual.power_up();
        self.rigour.learn(known);
        self.rigour.add(ordeal);
        self.unfit += unfit;
        self.lives += search.map_or(0, |(_, search)| search.lives);
        if start == self.frontier {
            self.frontier +=
                replies.len() as u64 + if replies.len() == vectors.len() { unfit } else { 0 };
        }
        for (position, (vector, Timed { reply, clocks, .. })) in
            vectors.iter().zip(&replies).enumerate()
        {
            self.clocks += clocks;
            let (failure, breakers) = (self.all.add(vector, reply)?, breakers(&vector.tags));
            self.census.add(vector);
            self.breakers.extend(&breakers);
            let index = u64::try_from(&vector.values[&Field::Index]).unwrap_or_default();
            match self.ran.last_mut().filter(|range| range.end == index) {
                Some(range) => range.end += 1,
                None => self.ran.push(index..index + 1),
            }
            if breakers.is_empty() {
                self.usual.add(vector, reply)?;
                let has_failed = failure
                    .as_ref()
                    .is_some_and(|it| !matches!(it.symptom, Symptom::Cycles { .. }));
                let has_room = self.trials.len() < MOST_WEIGHED;
                self.trials.extend(
                    has_room.then(|| check::Witness { values: vector.values.clone(), has_failed }),
                );
            } else if breakers == [SHORT_MODULUS] {
                self.short_lead += if failure.is_some() { -1 } else { 1 };
            }
            let Some(failure) = failure else { continue };
            // A failure in the usual domain matters more than an earlier one outside it.
            let is_unusual = |it: &Scene| it.failure.tags.iter().any(|tag| tag == OUT_OF_DOMAIN);
            if self.first.as_ref().is_none_or(|it| breakers.is_empty() && is_unusual(it)) {
                let power_ups = match search {
                    Some((searched, Search { trap: Some(seed), .. })) if searched == position => {
                        PowerUp::against(seed)
                    }
                    _ => power_ups.clone(),
                };
                let (vectors, failure) = (vectors.clone(), failure.clone());
                self.first = Some(Scene { vectors, position, failure, power_ups });
            }
            self.failures.push(failure);
        }
        Ok(())
    }

    pub(crate) fn finish(self, parameters: &Parameters, count: u64, cut: Option<Cut>) -> Outcome {
        let (mut all, mut usual) = (self.all.finish(parameters), self.usual.finish(parameters));
        // Vectors outside the domain lie between these, and a shift is told from neighbours.
        usual.diagnosis = usual.diagnosis.or(all.diagnosis.take().filter(|_| usual.failed > 0));
        if usual.needs_suspects() {
            usual.suspects = check::suspects(parameters, &self.trials);
        }
        (all.diagnosis, all.suspects) = (usual.diagnosis.clone(), usual.suspects.clone());
        all.range = usual.range.or(all.range);
        all.congruent = if usual.failed > 0 { usual.congruent } else { all.congruent };
        Outcome {
            sound: self.breakers.into_iter().filter(|tag| !all.tags.contains_key(*tag)).collect(),
            planned: count,
            exhausted: None,
            rigour: self.rigour,
            excludes: excludes(&self.failures, &all, &usual),
            cut: cut.filter(|_| all.vectors + self.unfit < count),
            all,
            usual,
            failures: self.failures,
            ran: self.ran,
            census: self.census,
            unfit: self.unfit,
            frontier: self.frontier,
            lives: self.lives,
            first: self.first,
            takes_short_moduli: self.short_lead > 0,
        }
    }
}

/// Few tags that between them cover the failures outside the domain. The one that covers most is
/// taken first. Of equals, a short modulus is blamed last: leaving those out hides faults of
/// whole moduli, and most unreduced operands merely come with one.
fn excludes(failures: &[Failure], verdict: &Verdict, usual: &Verdict) -> Vec<&'static str> {
    // A tag explains nothing unless its vectors fail twice as often as those of the usual domain.
    let explains = |tag: &&str| {
        let Score { failed, compared } = verdict.tags[*tag];
        failed * usual.vectors.max(1) > 2 * usual.failed * compared
    };
    let mut open: Vec<_> =
        failures.iter().map(|it| breakers(&it.tags)).filter(|it| !it.is_empty()).collect();
    let mut chosen = Vec::new();
    loop {
        let mut counts = BTreeMap::<&str, u64>::new();
        open.iter()
            .flatten()
            .copied()
            .filter(explains)
            .for_each(|tag| *counts.entry(tag).or_default() += 1);
        let merit = |&(tag, count): &(&str, u64)| {
            (count, tag != SHORT_MODULUS, Reverse(verdict.tags[tag].compared))
        };
        let Some((tag, _)) = counts.into_iter().max_by_key(merit) else { return chosen };
        open.retain(|tags| !tags.contains(&tag));
        chosen.push(tag);
    }
}
