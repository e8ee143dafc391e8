//! Finding answers that depend on bits which nothing has set.
//!
//! Every vector runs from a few [`PowerUp`] states, which between them give each such bit both its
//! values. A state machine that lacks its reset may be trapped by just one code of many, so one short
//! vector runs from thousands more.

use cryptosim_bench::{Pace, PowerUp, Style, Timed};
use cryptosim_vectors::{OUT_OF_DOMAIN, Set, Vector};

use crate::{Result, Trial};

/// These miss one given code of 8 bits once in ten million cores, and one of 10 bits once in 55.
const MOST_LIVES: u64 = 4096;

/// Their clocks times K stay below this, unless the set takes over four times as long.
const LIVES_AREA: u64 = 1 << 27;

/// A core may open a file in each life, and never close it.
const LIVES_AT_ONCE: u32 = 256;

/// The clocks of a reset, roughly.
const WAKING_CLOCKS: u64 = 16;

/// The short vector is one of the first so many.
const CANDIDATES: u64 = 32;

/// No exponent or scalar is worth looking further than one of this length.
const SHORT_BITS: u64 = 17;

/// What a search of power-up states came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Search {
    pub(crate) lives: u64,
    /// The seed of the first that changed the answer.
    pub(crate) trap: Option<u32>,
}

impl Trial<'_> {
    /// The states that each vector of the batch `number` runs from.
    pub fn power_ups(&self, number: usize) -> Vec<PowerUp> {
        match &self.terms.power_ups[..] {
            [] => self.runner.power_ups(number),
            chosen => chosen.to_vec(),
        }
    }

    /// Whether the core has anything that a power-up state would set.
    pub(crate) fn has_states(&self) -> bool {
        self.runner.power_ups(0).len() > 1
    }

    /// A run of `vectors` from each of `states` in turn, and none further than the one before it.
    /// `proceed` is told which state's replies it is shown.
    pub(crate) fn run_from(
        &self,
        states: &[PowerUp],
        vectors: &[Vector],
        proceed: &mut dyn FnMut(usize, &[Timed]) -> bool,
    ) -> Result<Vec<Vec<Timed>>> {
        let mut runs: Vec<Vec<Timed>> = Vec::new();
        for (number, &power_up) in states.iter().enumerate() {
            // A time-out is long, and a second one tells nothing.
            if runs.first().is_some_and(|first| first.iter().all(|it| it.reply.is_hung())) {
                break;
            }
            let depth = runs.last().map(Vec::len).filter(|&it| it < vectors.len());
            let mut proceed = |so_far: &[Timed]| {
                proceed(number, so_far) && depth.is_none_or(|depth| so_far.len() < depth)
            };
            runs.push(self.simulate(vectors, &Pace { power_up, ..self.pace }, &mut proceed)?);
        }
        Ok(runs)
    }

    /// The index of the vector that is to run from many states: a quick one, but no trivial one.
    pub(crate) fn short_job(&self, set: &Set) -> Result<Option<u64>> {
        if !self.terms.power_ups.is_empty() || !self.has_states() {
            return Ok(None);
        }
        let mut best = None;
        for position in 0..set.parameters().count.min(CANDIDATES) {
            let Some(Vector { values, tags, .. }) = self.vector(set, position)? else { continue };
            let bits = |field| values.get(&field).map(|value| value.bits());
            let length = self.operation.cost_driver.and_then(bits).unwrap_or(SHORT_BITS);
            let result = self.operation.answers().next().and_then(bits).unwrap_or(0);
            let is_trivial = length < 2 || 2 * result < self.parameters.bits as u64;
            let demerit = (tags.contains(&OUT_OF_DOMAIN), is_trivial, length.max(SHORT_BITS));
            let candidate = (demerit, set.parameters().start + position);
            best = Some(best.map_or(candidate, |best| candidate.min(best)));
            if demerit == (false, false, SHORT_BITS) {
                break;
            }
        }
        Ok(best.map(|(_, index)| index))
    }

    /// Runs `vector` alone from random states, for as long as it keeps its answer. It takes `clocks`,
    /// and is one of `count`.
    pub(crate) fn search_power_ups(
        &self,
        vector: &Vector,
        clocks: u64,
        count: u64,
        proceed: &dyn Fn() -> bool,
    ) -> Result<Search> {
        let share = self.runner.slowness().life;
        let area = (clocks + self.pace.latency + WAKING_CLOCKS) * self.parameters.bits as u64;
        let lives = (LIVES_AREA / area / share).max(count / 4).clamp(1, MOST_LIVES / share) as u32;
        let session = self.session(std::slice::from_ref(vector), &self.pace);
        let (mut search, mut first) = (Search::default(), None);
        for start in (1..=lives).step_by(LIVES_AT_ONCE as usize) {
            let seeds = start..(start + LIVES_AT_ONCE).min(lives + 1);
            self.runner.run_lives(session, seeds, &mut |so_far| {
                for timed in so_far.iter().skip((search.lives + 1 - u64::from(start)) as usize) {
                    search.lives += 1;
                    let first: &Timed = first.get_or_insert_with(|| timed.clone());
                    if !self.is_right(vector, timed) || timed.seen != first.seen {
                        search.trap = Some(search.lives as u32);
                        break;
                    }
                }
                search.trap.is_none() && proceed()
            })?;
            if search.trap.is_some() || !proceed() {
                break;
            }
        }
        Ok(search)
    }

    /// The first of `runs`, in which all that differs in another is unknown. A hang in any is a hang.
    pub(crate) fn merged(&self, runs: &[Vec<Timed>]) -> Vec<Timed> {
        let mut merged = runs[0].clone();
        for run in &runs[1..] {
            // After a hang the core is reset, so that its handshake may rightly differ.
            let mut is_in_step = true;
            for ((own, first), other) in merged.iter_mut().zip(&runs[0]).zip(run) {
                is_in_step &= !first.reply.is_hung() && !other.reply.is_hung();
                let reply = &mut own.reply;
                if other.reply.is_hung() && !reply.is_hung() {
                    *reply = other.reply.clone();
                }
                let differing =
                    first.seen.iter().zip(&other.seen).position(|(a, b)| is_in_step && a != b);
                // A `done` that comes at another time shifts what the other pins show, and not its own hash.
                let is_handshake = matches!(self.bench.style, Style::Handshake { .. });
                let is_shifted = is_handshake && first.reply.cycles != other.reply.cycles;
                let differing = differing.map(|pin| if is_shifted { 0 } else { pin });
                let unknown =
                    other.reply.unknown_pin.clone().or(differing.map(|it| self.bench.watched(it)));
                reply.unknown_pin = reply.unknown_pin.take().or(unknown);
                reply.breach = reply.breach.take().or(other.reply.breach.clone());
                for (own, other) in reply.digits.values_mut().zip(other.reply.digits.values()) {
                    let digits = own.chars().zip(other.chars());
                    *own = digits.map(|(a, b)| if a == b { a } else { 'x' }).collect();
                }
            }
        }
        merged
    }
}
