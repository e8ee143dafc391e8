//! The verdict on a waveform, cycle by cycle.

use std::ops::RangeInclusive;

use cryptosim_kernel::Model;
use cryptosim_text::{refuse, require};

use super::pairing::Evidence;
use super::relay::relay;
use super::sample::Nets;
use super::walk::Walk;
use super::{Map, Mismatch, Pairing};
use crate::Error;
use crate::read::Dump;

/// What a comparison came to.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The cycles that were compared, the last one too if it differs.
    pub cycles: RangeInclusive<u64>,
    /// The first difference.
    pub mismatch: Option<Mismatch>,
}

/// Compares the cycles of `window`, all of which the waveform must have. `start` gives a fresh model.
pub fn compare(
    dump: Dump,
    pairing: &Pairing,
    map: &Map,
    start: &dyn Fn() -> Box<dyn Model>,
    window: RangeInclusive<u64>,
) -> Result<Comparison, Error> {
    let (mut nets, first, advice) = (Nets::default(), *window.start(), dump.advice());
    let mut walk = Walk::new(pairing, map, &mut nets, start(), window);
    relay(dump, &pairing.controls, map, nets, |when, sample| walk.visit(when, sample))?;
    let next = walk.next;
    if !walk.wrong.is_empty() {
        return Ok(Comparison { cycles: first..=next, mismatch: Some(walk.mismatch(start())) });
    }
    let is_early_window = walk.is_complete && !walk.model.is_done();
    let is_earned = match pairing.evidence {
        Evidence::Enough => true,
        Evidence::Exponent => is_early_window,
        Evidence::Control => false,
    };
    require!(
        is_earned,
        Missing,
        "map",
        "only control signals pair up, and they are the same for any data; name the datapath in a ‹map› (‹write_map› starts one), or ask for just those with ‹signals›{advice}"
    );
    let doubt = if let Some((gap, cycle)) = walk.used_gap {
        refuse!(
            Unusable,
            "signals",
            "it has only part of a register: it lacks {}, which the model uses on cycle {cycle}; widen or dump the register, or leave it out with ‹signals› or the map's `ignore`",
            gap.label
        )
    } else if walk.is_complete {
        return Ok(Comparison { cycles: first..=next - 1, mismatch: None });
    } else if next > first {
        refuse!(
            OutOfRange,
            "cycles",
            "it ends or pauses before the job does, and agrees up to cycle {0}; dump more, or give ‹cycles› {first}..{0}",
            next - 1
        )
    } else if let Some(oldest) = walk.oldest().filter(|&oldest| oldest > first) {
        refuse!(
            OutOfRange,
            "cycles",
            "it does not hold cycle {first}, and starts near cycle {oldest}; give ‹cycles›"
        )
    } else {
        refuse!(
            OutOfRange,
            "cycles",
            "it does not hold cycle {first} to its end; check ‹cycles› and the map's latencies"
        )
    };
    Err(doubt.into())
}
