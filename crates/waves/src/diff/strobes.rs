//! The values that a core marks as valid, for a comparison that ignores its timing.

use std::ops::ControlFlow;

use super::sample::Nets;
use super::sampler::{When, sample};
use super::scope::Scope;
use super::{Map, Value};
use crate::read::{Dump, Error};

/// The result on a cycle on which the strobe has risen.
#[derive(Clone, Debug)]
pub struct Strobe {
    /// Counted in the waveform, from the job's start.
    pub cycle: u64,
    /// When that cycle begins.
    pub ticks: u64,
    /// A memory's words are joined, word 0 lowest.
    pub value: Value,
}

/// Shows `visit` each rise of `valid` in the job, with the value of `result`, until it breaks.
pub fn strobes(
    dump: Dump,
    map: &Map,
    [valid, result]: [&str; 2],
    mut visit: impl FnMut(Strobe) -> ControlFlow<()>,
) -> Result<(), Error> {
    let mut scope = Scope::new(&dump, map)?;
    let missing = |name| Error(format!("it has no signal {name}"));
    let found = scope.find(result, true)?.ok_or_else(|| missing(result))?;
    scope.root.get_or_insert(found.above.to_owned());
    let (mut nets, controls) = (Nets::default(), scope.controls(map)?);
    let valid = nets.probe(&scope.line(Some(valid), &[])?.ok_or_else(|| missing(valid))?);
    // A memory that counts from 1 has its lowest word there.
    let lowest = found.pieces.iter().map(|piece| piece.0).min().unwrap_or(0);
    let is_dense = found.pieces.iter().all(|piece| piece.0 - lowest < found.pieces.len());
    if !is_dense {
        return Err(Error(format!("it lacks some words of {result}")));
    }
    let words: Vec<_> =
        found.pieces.iter().map(|&(word, it)| ((word - lowest) * it.width, nets.add(it))).collect();
    let mut was_valid = false;
    sample(dump, (&controls, map), nets, |when, sample| {
        let has_risen = !std::mem::replace(&mut was_valid, sample.is_active(&valid)) && was_valid;
        let (When::Cycle(cycle), true) = (when, has_risen) else {
            return ControlFlow::Continue(());
        };
        let mut value = Value::default();
        for (offset, place) in &words {
            let (bits, unknown) = sample.limbs(place);
            value.bits.deposit(*offset, bits.iter().copied());
            value.unknown.deposit(*offset, unknown.iter().copied());
        }
        visit(Strobe { cycle, ticks: sample.ticks, value })
    })
}
