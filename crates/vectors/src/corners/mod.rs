//! Corner cases: how each is recognised, and when the parameters rule it out.

mod curve;
mod table;

use cryptosim_reference::rsa::Private;
use num_bigint::BigUint;

pub(crate) use self::curve::tags as curve_tags;
use crate::Op;
use crate::case::{Case, Events, Halves};
use crate::target::Target;

/// The tag of every case that some cores do not take.
const OUT_OF_DOMAIN: &str = "out-of-domain";

const DOMAIN_BREAKERS: [&str; 8] = [
    "modulus-short",
    "operand-unreduced",
    "exponent-zero",
    "exponent-long",
    "scalar-zero",
    "scalar-unreduced",
    "point-infinity",
    "second-infinity",
];

/// How a case was made. Its name is the vector's first tag.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Directed,
    Random,
}

impl Origin {
    pub(crate) fn tag(self) -> &'static str {
        match self {
            Self::Directed => "directed",
            Self::Random => "random",
        }
    }
}

/// A worked-out case.
pub(crate) struct Seen<'a> {
    pub(crate) target: &'a Target,
    pub(crate) case: &'a Case,
    pub(crate) events: Events,
    pub(crate) halves: Option<&'a Halves>,
    pub(crate) result: &'a BigUint,
}

impl Seen<'_> {
    fn n(&self) -> &BigUint {
        self.case.modulus.n()
    }

    /// The second operand of an exponentiation is its exponent, and does not count here.
    fn any_operand(&self, test: impl Fn(&BigUint) -> bool) -> bool {
        let count = if matches!(self.target.op, Op::Modexp | Op::RsaCrt) { 1 } else { 2 };
        self.case.operands[..count].iter().any(test)
    }

    fn any_raw(&self, test: impl Fn(&BigUint) -> bool) -> bool {
        self.events.raws.iter().any(test)
    }

    fn exponent(&self) -> &BigUint {
        &self.case.operands[1]
    }

    fn crt(&self, test: impl Fn(&Private, &Halves) -> bool) -> bool {
        self.case.private().zip(self.halves).is_some_and(|(key, halves)| test(key, halves))
    }
}

/// Why no vector can reach a corner.
type Bar = Option<&'static str>;

/// A row of a corner table, with the test that recognises it.
pub(crate) struct Corner<Test: ?Sized = dyn Sync> {
    pub(crate) name: &'static str,
    ops: &'static [Op],
    /// Gives only reasons that are certain. A corner that is merely not found stays unbarred.
    bar: fn(&Target) -> Bar,
    is_seen: Test,
}

fn open(_: &Target) -> Bar {
    None
}

fn two_words(target: &Target) -> Bar {
    (target.words() < 2).then_some("an operand is a single word")
}

impl Corner {
    /// Why `target` rules this corner out, given that its directed cases did not reach it.
    pub(crate) fn impossible(&self, target: &Target) -> Bar {
        let is_of_modulus = self.name.starts_with("modulus-") || self.name.starts_with("primes-");
        (is_of_modulus && target.pinned.is_some())
            .then_some("the modulus is pinned")
            .or_else(|| (self.bar)(target))
    }
}

pub(crate) fn of(op: Op) -> impl Iterator<Item = &'static Corner> {
    let of_numbers = table::CORNERS.iter().map(|corner| corner as &Corner);
    let of_points = curve::CORNERS.iter().map(|corner| corner as &Corner);
    of_numbers.chain(of_points).filter(move |corner| corner.ops.contains(&op))
}

/// Every tag that a vector of `op` can have.
pub fn names(op: Op) -> Vec<&'static str> {
    let general = [Origin::Directed.tag(), Origin::Random.tag(), OUT_OF_DOMAIN];
    general.into_iter().chain(of(op).map(|corner| corner.name)).collect()
}

pub(crate) fn tags(seen: &Seen<'_>, origin: Origin) -> Vec<&'static str> {
    recognise(table::CORNERS, seen.target.op, origin, |is_seen| is_seen(seen))
}

fn recognise<Test>(
    table: &[Corner<Test>],
    op: Op,
    origin: Origin,
    passes: impl Fn(&Test) -> bool,
) -> Vec<&'static str> {
    let reached = table.iter().filter(|corner| corner.ops.contains(&op) && passes(&corner.is_seen));
    let mut tags = vec![origin.tag()];
    tags.extend(reached.map(|corner| corner.name));
    if tags.iter().any(|tag| DOMAIN_BREAKERS.contains(tag)) {
        tags.push(OUT_OF_DOMAIN);
    }
    tags
}
