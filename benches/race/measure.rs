//! Timing two contenders on a noisy machine, and what the heats share.

use std::process::Command;
use std::time::Instant;

use cryptosim::{BigUint, Job};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::Value;

pub(crate) const CRYPTOSIM: &str = env!("CARGO_BIN_EXE_cryptosim");

/// A heat's figures, and whether they meet its targets.
pub(crate) type Verdict = (String, bool);

/// The program with the arguments in `line`.
pub(crate) fn cryptosim(line: &str) -> Command {
    let mut command = Command::new(CRYPTOSIM);
    command.args(line.split_whitespace());
    command
}

/// The seconds that `work` takes on the clock.
pub(crate) fn wall_time(work: &dyn Fn()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The user and system seconds of the processes that `work` runs, on all their threads.
///
/// A shared machine's speed swings for a second at a time. A long run averages over that, so short
/// work is repeated for half a second and gives its mean.
pub(crate) fn cpu_time(work: &dyn Fn()) -> f64 {
    let spent = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
        (usage.user_time() + usage.system_time()).num_microseconds()
    };
    let (before, mut runs) = (spent(), 0.0);
    while spent() - before < 500_000 {
        work();
        runs += 1.0;
    }
    (spent() - before) as f64 / 1e6 / runs
}

/// The contenders take turns, and each keeps its best seconds by `clock`.
pub(crate) fn best_of<const COUNT: usize>(
    rounds: usize,
    clock: fn(&dyn Fn()) -> f64,
    contenders: [&dyn Fn(); COUNT],
) -> [f64; COUNT] {
    let mut best = [f64::INFINITY; COUNT];
    for (side, contender) in (0..rounds).flat_map(|_| contenders.iter().enumerate()) {
        best[side] = best[side].min(clock(contender));
    }
    best
}

/// Five races of whole processes by CPU time, each of two rounds.
pub(crate) struct Races<const COUNT: usize>([[f64; COUNT]; 5]);

impl<const COUNT: usize> Races<COUNT> {
    pub(crate) fn run(contenders: [&dyn Fn(); COUNT]) -> Self {
        Self([(); 5].map(|()| best_of(2, cpu_time, contenders)))
    }

    /// The median of a `figure` of each race's seconds.
    pub(crate) fn median(&self, figure: impl Fn([f64; COUNT]) -> f64) -> f64 {
        let mut figures = self.0.map(figure);
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    }
}

pub(crate) fn hex(digits: &Value) -> BigUint {
    BigUint::parse_bytes(digits.as_str().unwrap().as_bytes(), 16).unwrap()
}

pub(crate) fn operands(job: &Job) -> String {
    format!("--modulus {} --exponent {} --base {}", job.modulus(), job.exponent(), job.base())
}
