//! Exp-Control: what each round multiplies.
//!
//! Round 0 enters Montgomery form. Rounds 1 to H square Z, and at the start of each window multiply
//! the P of its digit by Z. With D memories for P, D closing rounds then form ∏ P_d^d: Z runs through
//! the products P_D ··· P_d, and P_D collects them. The last round leaves Montgomery form.
//!
//! A multiplier of lower radix has a whole window's rounds for its product. That is a *span*: the
//! multiplier keeps the B of its first round, and unloads with the squarer in its last.

use std::ops::RangeInclusive;

use cryptosim_kernel::Operands;

use super::{Config, Sharing};
use crate::UNIT_BITS;
use crate::control::State;
use crate::memory::Memory;

/// Where a product's multiplier is read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    One,
    Z,
    /// Memory d − 1 is digit d's.
    P(usize),
}

/// What one pass through the array computes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pass {
    /// Z ← this · B.
    pub(super) z: Option<Source>,
    /// P ← this · B. The product with one goes to every P.
    pub(super) p: Option<Source>,
}

#[derive(Clone, Debug)]
pub(super) struct Rounds {
    config: Config,
    pub(super) e: Memory,
    pub(super) exponent_bits: usize,
    pub(super) round: usize,
}

impl Rounds {
    pub(super) fn start(
        config: Config,
        &Operands { ref exponent, exponent_bits, .. }: &Operands,
    ) -> Self {
        let bytes = config.plain.units().max(exponent_bits.div_ceil(UNIT_BITS));
        Self { config, e: Memory::new(exponent, bytes), exponent_bits, round: 0 }
    }

    /// The round that leaves Montgomery form.
    pub(super) fn last(&self) -> usize {
        self.exponent_bits + 1 + if self.config.window > 1 { self.config.buckets() } else { 0 }
    }

    /// Goes on to the next round, if there is one.
    pub(super) fn advance(&mut self) -> bool {
        let has_next = self.round < self.last();
        self.round += usize::from(has_next);
        has_next
    }

    /// Whether this is the first closing round, whose B is P_D and comes from memory.
    pub(super) fn reloads(&self) -> bool {
        self.config.window > 1 && self.round == self.exponent_bits + 1
    }

    /// Whether the next round's B is the number one, and not this round's Z.
    pub(super) fn next_is_leaving(&self) -> bool {
        self.round + 1 == self.last()
    }

    /// The rounds of this one's span. With one radix, a span is a round.
    pub(super) fn span(&self) -> RangeInclusive<usize> {
        let Self { config, round, exponent_bits, .. } = *self;
        if config.lower_digit_bits.is_none() || !(1..=exponent_bits).contains(&round) {
            return round..=round;
        }
        let first = round - (round - 1) % config.window;
        first..=exponent_bits.min(first + config.window - 1)
    }

    /// The edges of this span before its last unload, had the squarer no need to wait.
    fn squarer_edges(&self) -> usize {
        let [build, iterate, unload] =
            [State::Build, State::Iterate, State::Unload].map(|state| self.config.length(state));
        self.span().count() * (build + iterate + unload) - unload
    }

    /// The same with that wait.
    pub(super) fn span_edges(&self) -> usize {
        let config = &self.config;
        let multiplier = |bits| config.entries(bits).len() - 1 + config.iterations(bits);
        config.lower_digit_bits.map_or(0, multiplier).max(self.squarer_edges())
    }

    /// The edges of `state` in this round. The squarer waits in its span's first `Build`.
    pub(super) fn length(&self, state: State) -> usize {
        let waits = state == State::Build && self.round == *self.span().start();
        self.config.length(state) + if waits { self.span_edges() - self.squarer_edges() } else { 0 }
    }

    /// What this span's first round would multiply.
    pub(super) fn span_work(&self) -> Pass {
        let (window, top) = (self.config.window, self.config.buckets() - 1);
        let round = *self.span().start();
        match (round.checked_sub(1), round.checked_sub(self.exponent_bits + 1)) {
            (None, _) => Pass { z: Some(Source::Z), p: Some(Source::One) },
            (Some(bit), None) => {
                let digit = if bit % window == 0 { self.e.digit(bit, window) } else { 0 };
                Pass { z: Some(Source::Z), p: digit.checked_sub(1).map(Source::P) }
            }
            _ if self.round == self.last() => {
                Pass { z: (window == 1).then_some(Source::Z), p: Some(Source::P(top)) }
            }
            (_, Some(closing)) => Pass {
                z: top.checked_sub(closing + 1).map(Source::P),
                p: (closing > 0).then_some(Source::P(top)),
            },
        }
    }

    /// The round's first or second pass, and whether that is its last. P goes first, as Z replaces B.
    pub(super) fn pass(&self, is_second: bool) -> (Pass, bool) {
        let Pass { z, p } = self.span_work();
        match (Pass { z, p: p.filter(|_| self.round == *self.span().end()) }) {
            Pass { z: z @ Some(_), p: p @ Some(_) } if self.config.sharing() == Sharing::InTurn => {
                (if is_second { Pass { z, p: None } } else { Pass { z: None, p } }, is_second)
            }
            whole => (whole, true),
        }
    }

    /// The states of this round with their edges, for `fast` mode. Tests hold it to the stepped array.
    pub(super) fn timetable(&self) -> impl Iterator<Item = (State, usize)> {
        let passes = 2 - usize::from(self.pass(false).1);
        let loads = usize::from(self.round == 0 || self.reloads());
        [
            (State::Drain, self.reloads().into()),
            (State::LoadB, loads),
            (State::Build, 1),
            (State::Iterate, passes),
            (State::Unload, passes),
        ]
        .into_iter()
        .map(|(state, times)| (state, times * self.length(state)))
        .filter(|&(_, edges)| edges > 0)
    }
}
