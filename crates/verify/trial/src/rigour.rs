//! Which ordeals a core is put through, and what they came to.
//!
//! Each of the first batches runs its right vectors once more, disturbed. If the whole set is right in
//! the usual domain, a long history and the promises follow.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use cryptosim_bench::{Knob, Promise};
use cryptosim_ops::Field;
use cryptosim_ops::shrink::complexity;
use cryptosim_text::refuse;
use cryptosim_vectors::{Set, Vector};

use crate::ordeal::{Job, Known, Ordeal};
use crate::{Outcome, Result, Trial, breakers};

/// A batch has the jobs that fit into these clocks, but at least the first count. A small batch is
/// repeated up to the second.
const BATCH_CLOCKS: u64 = 1 << 18;
const BATCH_JOBS: [usize; 2] = [2, 24];

/// The right vectors that the history and the promises draw on.
const POOL: usize = 256;

/// A promise that is only found out waits for this many times a job's clocks, and some more.
const BRIEF_MARGIN: u64 = 4;
const BRIEF_SLACK: u64 = 100;

/// What the ordeals of a run have covered.
#[derive(Default)]
pub struct Rigour {
    /// Their jobs that were answered, less those that only found out a promise.
    pub jobs: u64,
    /// The knobs of those.
    pub knobs: BTreeSet<Knob>,
    /// The jobs of the history, which has no reset.
    pub history: u64,
    /// Those that differ from the one before in a single bit.
    pub neighbours: u64,
    /// Whether the core keeps each promise that was tried.
    pub promises: BTreeMap<Promise, bool>,
    /// The first that failed.
    pub(crate) upset: Option<Ordeal>,
    pub(crate) pool: Vec<Known>,
}

impl Rigour {
    /// Whether one has failed.
    pub fn is_upset(&self) -> bool {
        self.upset.is_some()
    }

    pub(crate) fn add(&mut self, ordeal: Ordeal) {
        self.jobs += ordeal.ran as u64;
        self.knobs.extend(ordeal.jobs[..ordeal.ran].iter().flat_map(|it| it.manner.knobs()));
        if self.upset.is_none() && ordeal.failure.is_some() {
            self.upset = Some(ordeal);
        }
    }

    pub(crate) fn learn(&mut self, known: impl IntoIterator<Item = Known>) {
        self.pool.extend(known.into_iter().take(POOL - self.pool.len()));
    }
}

impl Trial<'_> {
    /// The jobs of the batch `number`, of which the vectors in `pool` are right and usual.
    pub(crate) fn batch_jobs(&self, number: usize, pool: &[Known]) -> Vec<Job> {
        let fitting = (BATCH_CLOCKS / self.pace.usual.max(1)) as usize;
        let count = fitting.clamp(BATCH_JOBS[0], pool.len().max(BATCH_JOBS[1]));
        let mut moods = self.moods(self.knobs(), number, (count as u32 / 3).clamp(1, 16));
        let mut jobs =
            Vec::from_iter(pool.iter().cycle().take(count).map(|known| moods.next(known)));
        // What a reset fails to clear shows best if the job before it comes again.
        for place in 1..jobs.len() {
            let before = match jobs[place].manner[Knob::Reset] {
                1 => jobs[place - 1].vector.clone(),
                2.. if self.has_drawn_vectors => self.idle().clone(),
                _ => continue,
            };
            if moods.up_to(1) == 0 {
                let index = jobs[place].vector.values[&Field::Index].clone();
                jobs[place].vector = before;
                jobs[place].vector.values.insert(Field::Index, index);
            }
        }
        jobs
    }

    /// Those of a batch from the place `start`, with the user's manners in place of seeded ones.
    pub(crate) fn given_jobs(&self, start: usize, vectors: &[Vector]) -> Vec<Job> {
        let (manners, rounds) = (&self.terms.manners, self.terms.rounds.unwrap_or(1));
        let is_polite = rounds == 1 && manners.iter().all(|it| it.is_polite());
        let round = vectors.iter().zip(manners.iter().cycle().skip(start % manners.len()));
        let round = round.map(|(vector, &manner)| Job { vector: vector.clone(), manner });
        std::iter::repeat_n(round, if is_polite { 0 } else { rounds }).flatten().collect()
    }

    /// The ordeals that follow the set, which took `clocks`. Once the time is up, or if the user gives
    /// the manners, only those of the user's promises run.
    pub(crate) fn conclude(
        &self,
        outcome: &mut Outcome,
        clocks: u64,
        has_time: &dyn Fn() -> bool,
    ) -> Result<()> {
        let Outcome { rigour, all, sound, .. } = outcome;
        let mut pool = std::mem::take(&mut rigour.pool);
        let untried = self
            .terms
            .promises
            .iter()
            .find(|&&it| self.applies(it) && pool.is_empty() && all.passed);
        if let Some(promise) = untried {
            let cause = "no vector of the usual domain ran";
            return Err(refuse!(
                Inapplicable,
                "promise",
                "the promise {promise} was not tried, as {cause}"
            )
            .into());
        } else if pool.is_empty() {
            return Ok(());
        }
        // Operands such as 0 and 1 hide most faults, and a slow core has time for only a few.
        pool.sort_by_cached_key(|it| {
            Reverse(complexity(&self.operands(&it.vector)).1.min(self.parameters.bits as u64))
        });
        let is_alive = || !self.runner.is_interrupted();
        let may_go_on = || self.terms.manners.is_empty() && has_time() && is_alive();

        if !rigour.is_upset() && may_go_on() {
            let history = self.history(&pool, clocks, &|tag| sound.contains(tag));
            let ordeal = self.endure(history.jobs, self.pace.timeout, &may_go_on)?;
            rigour.history = ordeal.ran as u64;
            rigour.neighbours =
                history.neighbours.iter().filter(|&&it| it < ordeal.ran).count() as u64;
            rigour.add(ordeal);
        }
        for promise in Promise::ALL.into_iter().filter(|&it| self.applies(it)) {
            let is_named = self.terms.promises.contains(&promise);
            if !is_named && !may_go_on() {
                continue;
            }
            let latches = rigour.promises.get(&Promise::LatchedInputs) == Some(&true);
            let jobs = self.promise_jobs(promise, &pool, latches);
            if jobs.iter().all(|it| it.manner[promise.knob()] == 0) {
                continue;
            }
            let ordeal = if is_named {
                self.endure(jobs, self.pace.timeout, &is_alive)?
            } else {
                let slowest = pool.iter().map(|it| it.cycles).fold(self.pace.usual, u64::max);
                let timeout = self.pace.timeout.min(BRIEF_MARGIN * slowest + BRIEF_SLACK);
                // A core may well assert what it does not promise.
                let Ok(ordeal) = self.endure(jobs, timeout, &may_go_on) else {
                    rigour.promises.extend(is_alive().then_some((promise, false)));
                    continue;
                };
                ordeal
            };
            let is_settled = ordeal.failure.is_some() || ordeal.ran == ordeal.jobs.len();
            // A core that has failed already may do so here for the same reason.
            let is_clear = !rigour.is_upset() || is_named || ordeal.failure.is_none();
            rigour
                .promises
                .extend((is_settled && is_clear).then_some((promise, ordeal.failure.is_none())));
            if is_named {
                rigour.add(ordeal);
            }
        }
        Ok(())
    }

    /// The disturbed jobs of a kept bench, made of the usual ones among `vectors`. It has no earlier
    /// run to learn from, so only the probes are given an early `start`.
    pub fn kept_jobs(&self, set: &Set, vectors: &[Vector]) -> Vec<Job> {
        if !self.terms.manners.is_empty() {
            return self.given_jobs(0, vectors);
        }
        let usual = vectors.iter().filter(|it| breakers(&it.tags).is_empty()).take(POOL);
        let pool = Vec::from_iter(usual.map(|it| Known { vector: it.clone(), cycles: 0 }));
        if pool.is_empty() {
            return Vec::new();
        }
        let batches = pool
            .chunks(BATCH_JOBS[1])
            .enumerate()
            .flat_map(|(number, it)| self.batch_jobs(number, it));

        let history = self.history(
            &pool,
            set.parameters().count.saturating_mul(self.pace.usual).min(1 << 32),
            &|_| false,
        );
        let probes = Vec::from_iter(
            self.probes().map(|(vector, cycles)| Known { vector: vector.clone(), cycles }),
        );
        let latches = self.terms.promises.contains(&Promise::LatchedInputs);
        let promises = self.terms.promises.iter().filter(|&&it| self.applies(it));
        batches
            .chain(history.jobs)
            .chain(promises.flat_map(|&it| self.promise_jobs(it, &probes, latches)))
            .collect()
    }
}
