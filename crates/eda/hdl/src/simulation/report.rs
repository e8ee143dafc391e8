//! The lines that a bench prints.

use cryptosim_check::Reply;

use super::Pace;
use crate::Wiring;
use crate::bench::MARK;

/// What a bench says.
pub(super) enum Report {
    /// Time still moves.
    Busy,
    /// A reset begins, and the core's checks mean nothing until it is awake.
    Reset,
    Awake,
    Reply(Timed),
    /// It has had all its vectors.
    End,
}

/// A reply, and the clocks that its vector took with all loading and unloading.
#[derive(Clone, Debug)]
pub(crate) struct Timed {
    pub(crate) reply: Reply,
    pub(crate) clocks: u64,
    /// For each pin that the bench watches, a hash of what it showed during this vector.
    pub(crate) seen: Vec<String>,
}

impl Report {
    /// A core may have left its own line unfinished, so a report may start anywhere in `line`.
    pub(super) fn parse(line: &str, wiring: &Wiring, pace: &Pace) -> Option<Self> {
        let (_, report) = line.rsplit_once(MARK)?;
        let (report, seen) = report.split_once(" seen").unwrap_or((report, ""));
        let (outputs, watched) = (&wiring.program.given, &wiring.program.watched);
        let (digits, cycles, clocks) = match report.split(' ').collect::<Vec<_>>()[..] {
            ["busy"] => return Some(Self::Busy),
            ["reset"] => return Some(Self::Reset),
            ["awake"] => return Some(Self::Awake),
            ["end"] => return Some(Self::End),
            ["hung"] => {
                let cycles = if wiring.can_hang() { pace.timeout } else { pace.latency };
                ([].into(), cycles, cycles)
            }
            ["answer", ref values @ .., "cycles", cycles, "clocks", clocks]
                if values.len() == outputs.len() =>
            {
                let digits = outputs.keys().zip(values).map(|(&it, own)| (it, own.to_lowercase()));
                (digits.collect(), cycles.parse().ok()?, clocks.parse().ok()?)
            }
            _ => return None,
        };
        let seen: Vec<String> = seen.split_whitespace().map(str::to_lowercase).collect();
        let unknown = watched.iter().zip(&seen).find(|(_, hash)| hash.contains('x'));
        let unknown_pin = unknown.map(|(pin, _)| pin.to_string());
        Some(Self::Reply(Timed { reply: Reply { digits, cycles, unknown_pin }, clocks, seen }))
    }
}
