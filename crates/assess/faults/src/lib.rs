//! Faults in a core's gates, hundreds at a time.
//!
//! A *mutant* is the core with one net stuck. A [`Mutation`] runs mutants against a test, to see what the test
//! leaves out. A [`Flip`] inverts one bit of state on one cycle. An [`Injection`] runs flips against a job, to
//! see what the core withstands.

mod injection;
mod mutation;
mod outcome;
mod tally;

use cryptosim_gates::LANES;
use rayon::prelude::*;

pub use self::injection::{Flip, Injection, Target};
pub use self::mutation::{Mutant, Mutation};
pub use self::outcome::{Half, Outcome};
pub use self::tally::{Tally, chart, interval};

/// What `run` makes of each of the `cases`, a crowd at a time on all threads.
///
/// A lane that hangs would keep its whole crowd until the time-out. So `run` is first told the clocks after which
/// to give up, a little more than the `usual` ones, and the cases that it leaves open then run together.
fn in_crowds<C: Copy + Sync, R: Send>(
    cases: &[C],
    usual: impl Fn(&C) -> u64 + Sync,
    run: impl Fn(&[C], u64) -> Vec<Option<R>> + Sync,
) -> Vec<R> {
    let brief = |crowd: &[C]| crowd.iter().map(&usual).max().map_or(0, |it| it + it / 16 + 8);
    let first: Vec<_> =
        cases.par_chunks(LANES).with_max_len(1).flat_map_iter(|it| run(it, brief(it))).collect();
    let late = Vec::from_iter(cases.iter().zip(&first).filter(|it| it.1.is_none()).map(|it| *it.0));
    let second: Vec<_> =
        late.par_chunks(LANES).with_max_len(1).flat_map_iter(|it| run(it, u64::MAX)).collect();
    let mut second = second.into_iter().flatten();
    first.into_iter().filter_map(|it| it.or_else(|| second.next())).collect()
}
