//! Whole operations. Valid cases are built backwards from their corners. A refused one is built so that a
//! core which skips its check accepts it, wherever such a case can be had.
//!
//! A whole operation is slow in RTL, so the first stage of each family has every kind of corner.

mod agreement;
mod edwards;
mod group;
mod rsa;
mod signing;
mod verifying;

use std::sync::Arc;

use cryptosim_ops::scheme::{DIGEST, EITHER, Flaw, REFUSED};
use cryptosim_ops::{Op, Target, Value, Values};
use cryptosim_reference::random::Random;
use cryptosim_reference::signature::{Verdict, bytes};

use super::family::Family;
use crate::generator::corner::{Bar, Corner};
use crate::{Error, Parameters};

/// What draws the cases of `parameters`, if they are those of a whole operation.
pub(super) fn family(
    parameters: &Parameters,
    target: &Arc<Target>,
) -> Result<Option<Box<dyn Family>>, Error> {
    let group = || group::Group::new(parameters, target);
    Ok(Some(match parameters.op {
        Op::EcdsaSign => Box::new(signing::Signing(group())),
        Op::EcdsaVerify => Box::new(verifying::Verifying(group())),
        Op::Ecdh => Box::new(agreement::Agreement(group())),
        Op::Ed25519Sign | Op::Ed25519Verify => Box::new(edwards::Ed25519::new(parameters)),
        Op::RsaVerify => Box::new(rsa::Rsa::new(parameters, target)?),
        _ => return Ok(None),
    }))
}

/// The tags of the corners of `op`. It has none if it is no whole operation.
pub(super) fn tags(op: Op) -> Vec<&'static str> {
    match op {
        Op::EcdsaSign => signing::TABLE.tags(op),
        Op::EcdsaVerify => verifying::TABLE.tags(op),
        Op::Ecdh => agreement::TABLE.tags(op),
        Op::Ed25519Sign | Op::Ed25519Verify => edwards::TABLE.tags(op),
        Op::RsaVerify => rsa::TABLE.tags(op),
        _ => Vec::new(),
    }
}

/// A corner of the family `F`, which works out the facts `T` of a vector once for all.
type Row<F, T> = Corner<Op, F, fn(&F, &Values, &T) -> bool>;

/// All that the vectors of a family may be tagged with.
struct Table<F: 'static, T: 'static> {
    /// The operation that can refuse, and why it may.
    flaws: (Op, &'static [Flaw]),
    flaw_bar: fn(&F, Flaw) -> Bar,
    /// If a verdict may be open, why the parameters rule that out.
    open_bar: Option<fn(&F) -> Bar>,
    corners: &'static [Row<F, T>],
}

impl<F, T> Table<F, T> {
    fn rows(&self, op: Op) -> impl Iterator<Item = &'static Row<F, T>> {
        self.corners.iter().filter(move |it| it.ops.contains(&op))
    }

    /// Each tag of `op`, with its bar if there is a `family` to tell that from.
    fn listed(&self, op: Op, family: Option<&F>) -> Vec<(&'static str, Bar)> {
        let flaws = self
            .flaws
            .1
            .iter()
            .map(|&it| (it.tag(), family.and_then(|own| (self.flaw_bar)(own, it))));
        let open = self.open_bar.map(|bar| (EITHER, family.and_then(bar)));
        let verdicts =
            [(REFUSED, None)].into_iter().chain(open).chain(flaws).filter(|_| op == self.flaws.0);
        verdicts.chain(self.rows(op).map(|it| (it.name, family.and_then(it.bar)))).collect()
    }

    fn tags(&self, op: Op) -> Vec<&'static str> {
        self.listed(op, None).into_iter().map(|it| it.0).collect()
    }

    fn reached(
        &self,
        op: Op,
        family: &F,
        values: &Values,
        facts: &T,
        verdict: Verdict,
    ) -> Vec<&'static str> {
        let Verdict { flaws, is_open } = verdict;
        let mark = if is_open { Some(EITHER) } else { flaws.first().map(|_| REFUSED) };
        let flaws = flaws.into_iter().filter(|_| !is_open).map(Flaw::tag);
        let corners = self.rows(op).filter(|it| (it.is_seen)(family, values, facts));
        mark.into_iter().chain(flaws).chain(corners.map(|it| it.name)).collect()
    }
}

fn refusal(flaws: Vec<Flaw>) -> Verdict {
    Verdict { flaws, is_open: false }
}

fn random_bytes(count: usize, random: &mut Random) -> Vec<u8> {
    bytes(&random.bits(8 * count), count)
}

fn with_digest(mut case: Values, digest: Vec<u8>) -> Values {
    case.set(DIGEST, Value::Bytes(digest));
    case
}
