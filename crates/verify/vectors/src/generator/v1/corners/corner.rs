//! A corner: how it is recognised, and when the parameters rule it out.

use crate::generator::V1Op;
use crate::generator::domain::{DOMAIN_BREAKERS, OUT_OF_DOMAIN};
use crate::generator::sequence::Origin;
use crate::generator::v1::aim::Aim;

/// Why no vector can reach a corner.
pub(super) type Bar = Option<&'static str>;

/// A row of a corner table, with the test that recognises it.
pub(crate) struct Corner<Test: ?Sized = dyn Sync> {
    pub(crate) name: &'static str,
    pub(super) kinds: &'static [V1Op],
    /// Gives only reasons that are certain. A corner that is merely not found stays unbarred.
    bar: fn(&Aim) -> Bar,
    is_seen: Test,
}

pub(super) fn open(_: &Aim) -> Bar {
    None
}

pub(super) fn two_words(aim: &Aim) -> Bar {
    (aim.words() < 2).then_some("an operand is a single word")
}

impl<Test> Corner<Test> {
    pub(super) const fn new(
        name: &'static str,
        kinds: &'static [V1Op],
        is_seen: Test,
        bar: fn(&Aim) -> Bar,
    ) -> Self {
        Self { name, kinds, bar, is_seen }
    }
}

impl Corner {
    /// Why `aim` rules this corner out, given that its directed cases did not reach it.
    pub(crate) fn impossible(&self, aim: &Aim) -> Bar {
        let is_of_modulus = self.name.starts_with("modulus-") || self.name.starts_with("primes-");
        (is_of_modulus && aim.pinned.is_some())
            .then_some("the modulus is pinned")
            .or_else(|| (self.bar)(aim))
    }
}

pub(super) fn recognise<Test>(
    table: &[Corner<Test>],
    kind: V1Op,
    origin: Origin,
    passes: impl Fn(&Test) -> bool,
) -> Vec<&'static str> {
    let reached =
        table.iter().filter(|corner| corner.kinds.contains(&kind) && passes(&corner.is_seen));
    let mut tags = vec![origin.tag()];
    tags.extend(reached.map(|corner| corner.name));
    if tags.iter().any(|tag| DOMAIN_BREAKERS.contains(tag)) {
        tags.push(OUT_OF_DOMAIN);
    }
    tags
}
