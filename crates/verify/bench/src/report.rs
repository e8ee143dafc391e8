//! The lines that a bench prints.

use cryptosim_check::{Breach, Reply};

use crate::program::Rule;
use crate::{Bench, MARK, Pace};

/// What a bench says.
pub enum Report {
    /// Time still moves.
    Busy,
    /// A reset begins, and the core's checks mean nothing until it is awake.
    Reset,
    /// They count again.
    Awake,
    /// The oldest job is over.
    Reply(Timed),
    /// It has had all its vectors.
    End,
}

/// A reply, and the clocks that its vector took with all loading and unloading.
#[derive(Clone, Debug)]
pub struct Timed {
    /// What the core gave.
    pub reply: Reply,
    /// Since the reply before.
    pub clocks: u64,
    /// For each pin that the bench watches, a hash of what it showed during this vector.
    pub seen: Vec<String>,
}

impl Bench {
    /// The name of the watched pin whose hashes stand at this `place`.
    pub fn watched(&self, place: usize) -> String {
        self.program.watched[place].to_string()
    }
}

impl Report {
    /// A core may have left its own line unfinished, so a report may start anywhere in `line`.
    pub fn parse(line: &str, bench: &Bench, pace: &Pace) -> Option<Self> {
        let (_, report) = line.rsplit_once(MARK)?;
        let (report, seen) = report.split_once(" seen").unwrap_or((report, ""));
        let (report, broken) = report.split_once(" broke ").unwrap_or((report, "0 0"));
        let (number, cycle) = broken.split_once(' ')?;
        let rule =
            number.parse::<usize>().ok()?.checked_sub(1).and_then(|it| bench.program.rules.get(it));
        let breach = rule.cloned().zip(cycle.parse().ok());
        let breach = breach.map(|(Rule { name, pin, words }, cycle)| Breach {
            rule: name,
            pin,
            cycle,
            words,
        });
        let outputs = &bench.given;
        let (digits, cycles, clocks) = match report.split(' ').collect::<Vec<_>>()[..] {
            ["busy"] => return Some(Self::Busy),
            ["reset"] => return Some(Self::Reset),
            ["awake"] => return Some(Self::Awake),
            ["end"] => return Some(Self::End),
            ["hung"] => {
                let cycles = if bench.style.can_hang() { pace.timeout } else { pace.latency };
                ([].into(), cycles, cycles)
            }
            ["answer", ref values @ .., "cycles", cycles, "clocks", clocks]
                if values.len() == outputs.len() =>
            {
                let digits = outputs.keys().zip(values).map(|(&it, own)| (it, own.to_lowercase()));
                (
                    digits.collect(),
                    cycles.parse::<i64>().ok()?.max(0) as u64,
                    clocks.parse::<i64>().ok()?.max(1) as u64,
                )
            }
            _ => return None,
        };
        let seen: Vec<String> = seen.split_whitespace().map(str::to_lowercase).collect();
        let mut hashes = seen.iter().take(bench.program.watched.len());
        let unknown_pin = hashes.position(|hash| hash.contains('x')).map(|it| bench.watched(it));
        Some(Self::Reply(Timed {
            reply: Reply { digits, cycles, unknown_pin, breach },
            clocks,
            seen,
        }))
    }
}
