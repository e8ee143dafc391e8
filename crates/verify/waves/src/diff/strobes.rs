//! The values that a core marks as valid, for a comparison that ignores its timing.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use cryptosim_text::{Refusal, refuse, require};

use super::sample::{Nets, Sample};
use super::sampler::{When, sample};
use super::scope::{Controls, Line, Scope};
use super::vector::{Vector, number};
use super::{Map, Value};
use crate::Error;
use crate::filter::globs_match;
use crate::read::Dump;

/// The result that belongs to a rise of the strobe.
#[derive(Clone, Debug)]
pub struct Strobe {
    /// The cycle of the result, counted in the waveform from the job's start.
    pub cycle: u64,
    /// When that cycle begins.
    pub ticks: u64,
    /// A memory's words are joined, word 0 lowest.
    pub value: Value,
    /// Whether the waveform ends within that cycle, so that a wrong value proves nothing.
    pub is_open: bool,
}

/// The strobe and the result that a map names, as found in a waveform.
pub struct Strobes {
    controls: Controls,
    valid: Line,
    result: Vector,
    /// The cycles from a rise to its result.
    delay: i64,
    /// What the user should know, whatever the verdict.
    pub warnings: Vec<String>,
}

impl Strobes {
    /// Finds the map's `valid` and `result`.
    pub fn new(dump: &Dump, map: &Map) -> Result<Self, Refusal> {
        let names = map.valid.as_deref().zip(map.result.as_deref());
        let (valid, result) = names
            .ok_or_else(|| refuse!(Missing, "result", "the map needs both `valid` and `result`"))?;
        let level = &valid[..valid.len() - valid.trim_start_matches([' ', '!', '~']).len()];
        let paths = [&valid[level.len()..], result].map(|name| name.trim().to_lowercase());

        // A name is the waveform's own if it has one such, and else the model's.
        let mut scope = Scope::new(dump, map)?;
        let name = |scope: &Scope<'_>, path: &str| match map.rename(path) {
            Some((_, name)) if scope.all(path).is_empty() => name,
            _ => path.to_owned(),
        };
        let missing =
            |name: &str| refuse!(Unusable, "against", "it has no signal {name}{}", dump.advice());
        let found = scope.find(&name(&scope, &paths[1]), true)?.ok_or_else(|| missing(result))?;
        scope.root.get_or_insert(found.above.to_owned());
        let strobe = format!("{level}{}", name(&scope, &paths[0]));
        let lacking = || refuse!(Unusable, "result", "it lacks some words or bits of {result}");

        let mut warnings = map.warnings();
        let unused = map.entries.iter().filter(|it| !paths.iter().any(|path| it.covers(path)));
        let unused: Vec<&str> = unused.map(|entry| entry.path.as_str()).collect();
        if !unused.is_empty() {
            warnings.push(format!(
                "a comparison of products reads only {valid} and {result}, so the map's [signals] {} had no effect",
                unused.join(", ")
            ));
        }
        if map.ignore.iter().any(|glob| globs_match(&glob.trim().to_lowercase(), &paths[1])) {
            warnings.push(format!("{result} was compared, although the map's `ignore` names it"));
        } else if !map.ignore.is_empty() {
            warnings.push("the map's `ignore` has no effect on a comparison of products".into());
        }
        Ok(Self {
            controls: scope.controls(map)?,
            valid: scope.line(Some(&strobe), &[])?.ok_or_else(|| missing(valid))?,
            result: number(&found)?.ok_or_else(lacking)?,
            delay: map.latency(&paths[1]) - map.own_latency(&paths[0]),
            warnings,
        })
    }

    /// Shows `visit` the result for each rise of the strobe in the job, until it breaks.
    pub fn follow(
        &self,
        dump: Dump,
        map: &Map,
        mut visit: impl FnMut(Strobe) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut nets = Nets::default();
        let (places, valid) = (nets.add_all(&self.result), nets.probe(&self.valid));
        let (lag, lead) = (self.delay.max(0) as u64, self.delay.min(0).unsigned_abs());
        // The cycles on which a result is due, and the samples that a rise may reach back to.
        let (mut due, mut recent) = (VecDeque::new(), VecDeque::<Sample>::new());
        let (mut was_valid, mut is_too_early) = (false, false);
        sample(dump, &self.controls, map, nets, |when, newest| {
            if lead > 0 {
                recent.push_front(newest.clone());
                recent.truncate(lead as usize + 1);
            }
            let has_risen =
                !std::mem::replace(&mut was_valid, newest.is_active(&valid)) && was_valid;
            let (When::Cycle(cycle) | When::Restarted(cycle)) = when else {
                return ControlFlow::Continue(());
            };
            due.extend(
                (has_risen && when == When::Cycle(cycle)).then(|| cycle.saturating_add(lag)),
            );
            if due.pop_front_if(|due| *due == cycle).is_none() {
                return ControlFlow::Continue(());
            }
            let Some(sample) = (lead == 0).then_some(newest).or(recent.get(lead as usize)) else {
                is_too_early = true;
                return ControlFlow::Break(());
            };
            visit(Strobe {
                cycle: cycle.saturating_sub(lead),
                ticks: sample.ticks,
                value: sample.joined(&self.result, &places),
                is_open: newest.is_open,
            })
        })?;
        require!(
            !is_too_early,
            OutOfRange,
            "map",
            "it begins after the first result; check the map's latencies"
        );
        Ok(())
    }
}
