//! A set through several simulators at once.
//!
//! Each batch runs back to back in a process of its own. Where batches part depends only on the
//! count, so the verdict is the same on any number of cores.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use cryptosim_bench::{PowerUp, Timed};
use cryptosim_ops::Field;
use cryptosim_ops::scheme::Nonce;
use cryptosim_text::require;
use cryptosim_vectors::{Set, Vector};

use crate::ordeal::{Known, Ordeal};
use crate::outcome::{Cut, Ledger, MOST_FAILURES, Outcome};
use crate::unknowns::Search;
use crate::{Domain, Result, Runner, Trial, breakers};

const LEAST_BATCH: u64 = 4;
const LARGEST_BATCH: u64 = 512;

/// Enough to keep many cores busy, and few enough for a simulator that is slow to start.
const USUAL_BATCHES: u64 = 32;

/// The batches whose vectors run again, disturbed.
const RIGOROUS_BATCHES: usize = 64;

/// The clocks that a core which answered no probe is given, once it has failed.
const HOPELESS_CLOCKS: u64 = 1 << 25;

/// The cycles that drawn vectors may take after the directed ones.
pub const USUAL_BUDGET: u64 = 1 << 19;

/// Of drawn vectors.
const DRAWN_BATCH: u64 = 2048;

/// A signer's vectors share one power-up, within which its nonces are compared, if they take no more clocks than this.
const MOST_SHARED_CLOCKS: u64 = 1 << 26;

/// How much of the machine a run may take.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Simulators at once.
    pub jobs: usize,
    /// After this, the run ends with the vectors that it has.
    pub time: Option<Duration>,
    /// Whether it ends with the first batch that has a failure.
    pub fail_fast: bool,
    /// Whether all vectors must follow each other in one process.
    pub is_one_batch: bool,
    /// Whether the core answered none of the probes.
    pub is_silent: bool,
    /// If the set passes, so many of the vectors after it run too.
    pub drawn: u64,
}

/// Vectors that ran back to back.
pub(crate) struct Batch {
    /// Its first position in the set.
    pub(crate) start: u64,
    /// They may go on past the last reply.
    pub(crate) vectors: Vec<Vector>,
    pub(crate) replies: Vec<Timed>,
    /// Those that no input of the core could hold.
    pub(crate) unfit: u64,
    pub(crate) power_ups: Vec<PowerUp>,
    /// The place of the vector that ran from many more, if it is among these.
    pub(crate) search: Option<(usize, Search)>,
    /// The right ones in the usual domain, and what became of them when they were disturbed.
    pub(crate) known: Vec<Known>,
    pub(crate) ordeal: Ordeal,
}

impl Batch {
    /// Vectors that ran politely from one state, and stand in no set.
    pub(crate) fn plain(vectors: Vec<Vector>, replies: Vec<Timed>, state: PowerUp) -> Self {
        let (unfit, search, known, ordeal) = Default::default();
        Self {
            start: u64::MAX,
            vectors,
            replies,
            unfit,
            power_ups: vec![state],
            search,
            known,
            ordeal,
        }
    }
}

/// Small ones first, so that a run that is cut short has had the vectors that add most.
fn ranges(count: u64, is_one_batch: bool) -> impl Iterator<Item = Range<u64>> {
    let largest = (count / USUAL_BATCHES).clamp(LEAST_BATCH, LARGEST_BATCH);
    let from = move |start: u64| {
        let size = if is_one_batch { count } else { (start / 2).clamp(LEAST_BATCH, largest) };
        (start < count).then(|| start..count.min(start + size))
    };
    std::iter::successors(from(0), move |last| from(last.end))
}

/// What the threads share.
struct Signals<'a> {
    runner: &'a dyn Runner,
    deadline: Option<Instant>,
    is_over: AtomicBool,
    /// The replies from all power-up states.
    answered: AtomicU64,
    /// Whether a vector has run from all of its states.
    has_verdict: AtomicBool,
}

impl Signals<'_> {
    fn is_late(&self) -> bool {
        self.has_verdict.load(Relaxed) && self.deadline.is_some_and(|it| Instant::now() >= it)
    }

    fn may_go_on(&self) -> bool {
        !self.is_over.load(Relaxed) && !self.is_late() && !self.runner.is_interrupted()
    }
}

impl Trial<'_> {
    /// The drawn vectors that fit into a `budget` of cycles. Each counts those that it takes, and more for the work
    /// of making it.
    pub fn drawn_within(&self, budget: u64) -> u64 {
        let making =
            self.parameters.bits + (self.operation.products)(&self.parameters.dimensions());
        budget / self.runner.slowness().clock.isqrt() / (self.pace.usual + making as u64)
    }

    /// Runs `set`, and after it any `domain`. It tells `progress` how many vectors are done.
    pub fn run(
        &self,
        set: &Set,
        domain: Option<&Domain>,
        limits: Limits,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Outcome> {
        let (count, mut drawn) = (set.parameters().count, limits.drawn);
        let is_brief = count.saturating_mul(self.pace.usual * self.runner.slowness().clock)
            <= MOST_SHARED_CLOCKS;
        let is_one_batch =
            limits.is_one_batch || self.parameters.nonce == Some(Nonce::Own) && is_brief;
        let (own_batches, end) = (ranges(count, is_one_batch).count(), count + drawn);
        let all = || {
            let later = (count..end)
                .step_by(DRAWN_BATCH as usize)
                .map(|start| start..end.min(start + DRAWN_BATCH));
            ranges(count, is_one_batch).chain(later)
        };
        let (short_job, states) = (self.short_job(set)?, self.power_ups(0).len() as u64);
        let queue = Mutex::new(all().enumerate());
        let (sender, finished) = channel();
        let signals = Signals {
            runner: self.runner,
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time)),
            is_over: false.into(),
            answered: 0.into(),
            has_verdict: false.into(),
        };
        let mut ledger = Ledger::new(&self.parameters, &self.referee);
        let most_failures = if limits.fail_fast { 1 } else { MOST_FAILURES };
        let (mut waiting, mut next, mut cut, mut own_clocks) = (BTreeMap::new(), 0, None, 0);
        std::thread::scope(|scope| {
            for _ in all().take(limits.jobs) {
                let (queue, signals, sender) = (&queue, &signals, sender.clone());
                let take = move || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
                scope.spawn(move || {
                    while let Some((number, range)) = take().filter(|_| signals.may_go_on()) {
                        let batch = self.run_batch(set, number, range, short_job, signals);
                        // Nobody listens after an error.
                        let _ = sender.send((number, batch));
                    }
                });
            }
            drop(sender);
            let mut gather = || loop {
                match finished.recv_timeout(Duration::from_millis(100)) {
                    Ok((number, batch)) => drop(waiting.insert(number, batch)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
                while let Some(batch) = cut.is_none().then(|| waiting.remove(&next)).flatten() {
                    next += 1;
                    // An error waits for its turn too, so that the same one is always reported.
                    ledger.add(batch?)?;
                    own_clocks = if next <= own_batches { ledger.clocks } else { own_clocks };
                    let is_spent = ledger.clocks > HOPELESS_CLOCKS / self.runner.slowness().clock;
                    cut = match ledger.failed() {
                        failed if failed >= most_failures => Some(Cut::Failures),
                        1.. if next == own_batches && drawn > 0 => Some(Cut::Failures),
                        1.. if limits.is_silent && is_spent => Some(Cut::Silence),
                        _ => None,
                    };
                    drawn *= u64::from(cut.is_none() || next > own_batches);
                }
                signals.is_over.store(cut.is_some(), Relaxed);
                progress(signals.answered.load(Relaxed) / states);
            };
            let gathered: Result<()> = gather();
            signals.is_over.store(true, Relaxed);
            gathered
        })?;
        if cut.is_none() {
            waiting.into_values().try_for_each(|batch| ledger.add(batch?))?;
        }
        // A set that fails forgoes the drawn vectors, and is whole without them.
        let is_whole = next == own_batches && ledger.failed() < most_failures;
        let cut = cut.filter(|&it| it != Cut::Failures || !is_whole);
        let mut exhausted = None;
        if let Some(domain) = domain.filter(|_| ledger.failed() == 0) {
            let may_go_on = || !signals.is_late() && !self.runner.is_interrupted();
            let (done, failing) =
                self.exhaust(domain, limits.jobs, &may_go_on, &mut |done| progress(count + done))?;
            exhausted = Some(done);
            if let Some(mut batch) = failing {
                (set.parameters().start + end..)
                    .zip(&mut batch.vectors)
                    .for_each(|(index, it)| drop(it.values.insert(Field::Index, index.into())));
                drawn += batch.replies.len() as u64;
                ledger.add(batch)?;
            }
        }
        let cut = self
            .runner
            .is_interrupted()
            .then_some(Cut::Interrupt)
            .or(cut)
            .or(signals.is_late().then_some(Cut::Time));
        let clocks = if next < own_batches { ledger.clocks } else { own_clocks };
        let mut outcome =
            Outcome { exhausted, ..ledger.finish(&self.parameters, count + drawn, cut) };
        if outcome.all.passed && domain.is_some_and(|it| Some(it.count()) != exhausted) {
            outcome.cut = cut;
        }
        if outcome.usual.failed == 0 && matches!(cut, None | Some(Cut::Time)) {
            self.conclude(&mut outcome, clocks, &|| !signals.is_late())?;
            outcome.cut = self.runner.is_interrupted().then_some(Cut::Interrupt).or(outcome.cut);
        }
        outcome.count_upset();
        require!(
            outcome.all.vectors > 0 || outcome.cut == Some(Cut::Interrupt),
            OutOfRange,
            "bits",
            "no vector fits the core's inputs; check ‹bits›"
        );
        Ok(outcome)
    }

    /// The vector of the index `short_job` is also run from many more power-up states.
    fn run_batch(
        &self,
        set: &Set,
        number: usize,
        positions: Range<u64>,
        short_job: Option<u64>,
        signals: &Signals<'_>,
    ) -> Result<Batch> {
        let (start, mut vectors, mut unfit) = (positions.start, Vec::new(), 0);
        for position in positions.take_while(|_| signals.may_go_on()) {
            let vector = self.vector(set, position)?;
            unfit += u64::from(vector.is_none());
            vectors.extend(vector);
        }
        // The set itself has shown what other states and disturbances do.
        let (is_own, mut power_ups) = (start < set.parameters().count, self.power_ups(number));
        power_ups.truncate(if is_own { usize::MAX } else { 1 });
        let (mut counted, weight) =
            (vec![0; power_ups.len()], self.power_ups(0).len() / power_ups.len());
        let runs = self.run_from(&power_ups, &vectors, &mut |state, so_far| {
            let before = std::mem::replace(&mut counted[state], so_far.len());
            signals
                .answered
                .fetch_add((so_far.len().saturating_sub(before) * weight) as u64, Relaxed);
            let is_settled = |last: &Timed| state + 1 == power_ups.len() || last.reply.is_hung();
            signals.has_verdict.fetch_or(so_far.last().is_some_and(is_settled), Relaxed);
            signals.may_go_on()
        })?;
        let mut replies = self.merged(&runs);

        // A failure stands even if the run was cut before the other states, but a pass does not.
        let checked = runs.iter().map(Vec::len).min().unwrap_or(0);
        let last_failure = (checked..replies.len())
            .rfind(|&place| !self.is_right(&vectors[place], &replies[place]));
        replies.truncate(last_failure.map_or(checked, |place| place + 1));

        let is_short_job = |vector: &Vector| {
            short_job.map(Into::into).as_ref() == Some(&vector.values[&Field::Index])
        };
        let place = vectors[..replies.len()].iter().position(is_short_job);
        let mut search = None;
        if let Some(place) = place.filter(|&place| self.is_right(&vectors[place], &replies[place]))
        {
            let (vector, count) = (&vectors[place..=place], set.parameters().count);
            let found = self.search_power_ups(&vector[0], replies[place].clocks, count, &|| {
                signals.may_go_on()
            })?;
            if let Some(seed) = found.trap {
                let runs =
                    self.run_from(&PowerUp::against(seed), vector, &mut |_, it| it.is_empty())?;
                replies[place] = self.merged(&runs).remove(0);
            }
            search = Some((place, found));
        }
        let answered = || vectors.iter().zip(&replies);
        let is_usual = |vector: &Vector| breakers(&vector.tags).is_empty();
        let usual = || answered().filter(|it| is_usual(it.0));
        let mut known = Vec::new();
        if is_own
            && number < RIGOROUS_BATCHES
            && usual().all(|(vector, reply)| self.is_right(vector, reply))
        {
            known.extend(
                usual()
                    .map(|(vector, it)| Known { vector: vector.clone(), cycles: it.reply.cycles }),
            );
        }
        let jobs = match self.terms.manners.is_empty() {
            _ if !is_own => Vec::new(),
            true => self.batch_jobs(number, &known),
            false if answered().all(|(vector, reply)| self.is_right(vector, reply)) => {
                self.given_jobs(start as usize, &vectors[..replies.len()])
            }
            false => Vec::new(),
        };
        let ordeal = self.endure(
            if signals.may_go_on() { jobs } else { Vec::new() },
            self.pace.timeout,
            &|| signals.may_go_on(),
        )?;
        Ok(Batch { start, vectors, replies, unfit, power_ups, search, known, ordeal })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_batches_hold_each_vector_once() {
        for count in [1, 4, 5, 100, 4097, 100_000] {
            assert!(ranges(count, false).flatten().eq(0..count));
            assert!(ranges(count, false).all(|it| it.end - it.start <= LARGEST_BATCH));
            assert_eq!(ranges(count, true).count(), 1);
        }
    }
}
