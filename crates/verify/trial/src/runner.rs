//! What a trial needs of a simulator.

use std::ops::Range;
use std::path::Path;

use cryptosim_bench::{Bench, Manner, Pace, PowerUp, Timed};
use cryptosim_vectors::Vector;

use crate::Result;

/// It is shown the replies so far after each one, and now and then between. `false` ends the run.
pub type Proceed<'a> = &'a mut dyn FnMut(&[Timed]) -> bool;

/// What a bench is given, from one power-up to its end.
#[derive(Clone, Copy)]
pub struct Session<'a> {
    /// The inputs hold this until the first vector, as a core may check them on every clock.
    pub idle: &'a Vector,
    /// In the order that they run.
    pub vectors: &'a [Vector],
    /// That of each, or none if all are polite.
    pub manners: &'a [Manner],
    /// How they run.
    pub pace: &'a Pace,
}

/// How many times as long as the fastest simulator one takes, roughly. Budgets are divided by this.
#[derive(Clone, Copy)]
pub struct Slowness {
    /// For a clock.
    pub clock: u64,
    /// For a power-up and a short vector.
    pub life: u64,
}

/// A bench that has been built around its core.
pub trait Runner: Sync {
    /// That bench.
    fn bench(&self) -> &Bench;

    /// What its runs cost.
    fn slowness(&self) -> Slowness;

    /// The states that each vector of the batch `number`, from 0, is run from. It is just one if the
    /// core has nothing that a state would set.
    fn power_ups(&self, number: usize) -> Vec<PowerUp>;

    /// The replies to the vectors, as far as `proceed` lets the run go.
    fn run(&self, session: Session<'_>, proceed: Proceed<'_>) -> Result<Vec<Timed>>;

    /// Runs `count` polite `jobs`, which are lines of a stencil, in place of the session's vectors. Gives the answers
    /// that are plain. It may stop at anything unusual, and leave that for [`Self::run`] to explain.
    fn skim(&self, _session: Session<'_>, _jobs: &[u8], _count: usize) -> Result<Vec<Option<u64>>> {
        Ok(Vec::new())
    }

    /// The reply to a single vector after powering up from each of `seeds`, likewise.
    fn run_lives(
        &self,
        session: Session<'_>,
        seeds: Range<u32>,
        proceed: Proceed<'_>,
    ) -> Result<Vec<Timed>>;

    /// Refuses a core with a check that failed before reset ended, and still does.
    fn refuse_standing_complaints(&self, session: Session<'_>) -> Result<()>;

    /// Runs with all signals written to the VCD file at `path`. `has_failure` tells the replies that
    /// the waveform is to explain.
    fn dump(
        &self,
        session: Session<'_>,
        path: &Path,
        has_failure: &dyn Fn(&[Timed]) -> bool,
    ) -> Result<Vec<Timed>>;

    /// Whether the user has asked for the work to end.
    fn is_interrupted(&self) -> bool;
}
