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

use cryptosim_text::require;
use cryptosim_vectors::check::Reply;
use cryptosim_vectors::{Set, Vector};

use super::Trial;
use super::outcome::{Cut, Ledger, MOST_FAILURES, Outcome};
use crate::error::Result;

const LEAST_BATCH: u64 = 4;
const LARGEST_BATCH: u64 = 512;

/// Enough to keep many cores busy, and few enough for a simulator that is slow to start.
const USUAL_BATCHES: u64 = 32;

/// The first vectors, which are run under every filling of unknown bits.
const UNKNOWN_DEPTH: usize = 2;

/// How long a core that answered no probe is run, once it has failed.
const HOPELESS: Duration = Duration::from_secs(10);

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
}

/// Vectors that ran back to back.
pub(super) struct Batch {
    /// They may go on past the last reply.
    pub(super) vectors: Vec<Vector>,
    pub(super) replies: Vec<Reply>,
    /// Those that no input of the core could hold.
    pub(super) unfit: u64,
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
#[derive(Default)]
struct Signals {
    is_over: AtomicBool,
    answered: AtomicU64,
}

impl Trial<'_> {
    /// Runs `set`, and tells `progress` how many vectors are done.
    pub fn run(&self, set: &Set, limits: Limits, progress: &mut dyn FnMut(u64)) -> Result<Outcome> {
        let count = set.parameters().count;
        let queue = Mutex::new(ranges(count, limits.is_one_batch).enumerate());
        let (signals, began, (sender, finished)) = (Signals::default(), Instant::now(), channel());
        let mut ledger = Ledger::new(&self.parameters, self.referee);
        let most_failures = if limits.fail_fast { 1 } else { MOST_FAILURES };
        let (mut waiting, mut next, mut cut) = (BTreeMap::new(), 0, None);
        std::thread::scope(|scope| {
            for _ in ranges(count, limits.is_one_batch).take(limits.jobs) {
                let (queue, signals, sender) = (&queue, &signals, sender.clone());
                let take = move || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
                scope.spawn(move || {
                    while let Some((number, range)) =
                        take().filter(|_| !signals.is_over.load(Relaxed))
                    {
                        let depth = if limits.is_one_batch { usize::MAX } else { UNKNOWN_DEPTH };
                        let batch = self.run_batch(
                            set,
                            range,
                            if number == 0 { depth } else { 0 },
                            signals,
                        );
                        // Nobody listens after an error.
                        let _ = sender.send((number, batch));
                    }
                });
            }
            drop(sender);
            let mut gather = || loop {
                match finished.recv_timeout(Duration::from_millis(100)) {
                    Ok((number, batch)) => drop(waiting.insert(number, batch?)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
                while let Some(batch) = waiting.remove(&next).filter(|_| cut != Some(Cut::Failures))
                {
                    next += 1;
                    ledger.add(batch)?;
                    cut = (ledger.failed() >= most_failures).then_some(Cut::Failures).or(cut);
                }
                let answered = signals.answered.load(Relaxed);
                let is_late =
                    limits.time.is_some_and(|time| began.elapsed() > time) && answered > 0;
                let is_hopeless =
                    limits.is_silent && ledger.failed() > 0 && began.elapsed() > HOPELESS;
                cut = cut.or(is_late.then_some(Cut::Time)).or(is_hopeless.then_some(Cut::Silence));
                signals.is_over.store(cut.is_some(), Relaxed);
                progress(answered);
            };
            let gathered: Result<()> = gather();
            signals.is_over.store(true, Relaxed);
            gathered
        })?;
        if cut != Some(Cut::Failures) {
            waiting.into_values().try_for_each(|batch| ledger.add(batch))?;
        }
        let outcome = ledger.finish(&self.parameters, count, cut);
        require!(
            outcome.all.vectors > 0,
            OutOfRange,
            "bits",
            "no vector fits the core's inputs; check ‹bits›"
        );
        Ok(outcome)
    }

    fn run_batch(
        &self,
        set: &Set,
        positions: Range<u64>,
        unknown_depth: usize,
        signals: &Signals,
    ) -> Result<Batch> {
        let (mut vectors, mut unfit, mut counted) = (Vec::new(), 0, 0);
        for position in positions.take_while(|_| !signals.is_over.load(Relaxed)) {
            let vector = self.vector(set, position)?;
            unfit += u64::from(vector.is_none());
            vectors.extend(vector);
        }
        let mut proceed = |so_far: &[_]| {
            signals.answered.fetch_add((so_far.len() - counted) as u64, Relaxed);
            counted = so_far.len();
            !signals.is_over.load(Relaxed)
        };
        let replies =
            self.simulation.run_for_unknowns(&vectors, unknown_depth, &self.pace, &mut proceed)?;
        Ok(Batch { vectors, replies: replies.into_iter().map(|it| it.reply).collect(), unfit })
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
