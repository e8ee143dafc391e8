//! What a run did to a core beyond polite vectors, and what it did not, as a pass is worth only that.

use std::collections::BTreeSet;

use cryptosim_bench::{Bench, Knob, Licence, Pace, Promise, Style};
use cryptosim_trial::Rigour;
use serde::Serialize;

/// A shorter history is not worth the name.
const LONG_HISTORY: u64 = 1000;

/// The disturbances of a run.
#[derive(Serialize)]
pub struct Exercised {
    /// The disturbed jobs that were answered.
    pub jobs: u64,
    /// The most that ran with no reset.
    pub history: u64,
    /// Those that differ from the one before in a single bit.
    pub neighbours: u64,
    /// The kinds of disturbance that those jobs had, in words.
    pub tried: Vec<&'static str>,
    /// The kinds that they did not have. Those of a promise are in neither list unless it is required.
    pub untried: Vec<&'static str>,
    /// The promises that the user requires.
    pub required: BTreeSet<Promise>,
    /// Whether the run failed only when it was disturbed.
    #[serde(rename = "failed")]
    pub is_upset: bool,
}

pub(super) fn exercised(
    rigour: &Rigour,
    bench: &Bench,
    pace: &Pace,
    required: &BTreeSet<Promise>,
) -> Exercised {
    let is_bus = bench.style == Style::Recipe { is_stream: false };
    let (mut tried, mut untried) = (Vec::new(), Vec::new());
    // Each knob, its words, and whether it is missed in a core that has no pins for it.
    for (knob, words, is_missed) in [
        (Knob::Wait, "idle spells", true),
        (Knob::Reset, "resets in mid-job", true),
        (Knob::Pause, "gaps", false),
        (Knob::LateData, "address and data apart", false),
        (Knob::Stall, "back-pressure", true),
        (Knob::Eager, if is_bus { "back-to-back transfers" } else { "overlapping jobs" }, true),
        (Knob::Swap, "changed inputs", true),
        (Knob::Poke, "early starts", false),
        (Knob::Freeze, "a low enable", false),
    ] {
        match bench.licence(knob, pace) {
            _ if rigour.knobs.contains(&knob) => tried.push(words),
            Licence::Moot if knob != Knob::Poke => tried.push(words),
            Licence::Free => untried.push(words),
            Licence::None if is_missed => untried.push(words),
            Licence::None | Licence::Moot | Licence::Promised => {}
        }
    }
    let &Rigour { jobs, history, neighbours, .. } = rigour;
    for (words, is_tried) in
        [("a long history", history >= LONG_HISTORY), ("near-equal neighbours", neighbours > 0)]
    {
        if is_tried { tried.push(words) } else { untried.push(words) }
    }
    Exercised {
        jobs,
        history,
        neighbours,
        tried,
        untried,
        required: required.clone(),
        is_upset: rigour.is_upset(),
    }
}
