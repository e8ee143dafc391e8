//! ECDSA's signing: r is the x of k·G, and s = (z + r·d)/k.

use cryptosim_ops::Field::{A, Scalar};
use cryptosim_ops::Op::{self, EcdsaSign};
use cryptosim_ops::Values;
use cryptosim_ops::scheme::{DIGEST, Flaw, NONCE, Nonce, R, S, VALID};
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use cryptosim_reference::signature::ecdsa::{self, r_of};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::super::family::Family;
use super::group::Group;
use super::{Row, Table, refusal, with_digest};
use crate::Error;
use crate::generator::corner::{Bar, open};
use crate::generator::sequence::Progress;
use crate::generator::v2::{Style, window_breakers};

const OPS: &[Op] = &[EcdsaSign];

/// The deep vectors of an inversion that lend their operands as nonces.
const DEEP_INVERSES: u64 = 256;

/// One r in 256 has a leading zero byte.
const SHORT_R_TRIES: usize = 2048;

#[rustfmt::skip]
pub(super) static TABLE: Table<Signing, ()> = Table {
    flaws: (EcdsaSign, &[
        Flaw::PrivateKeyZero, Flaw::PrivateKeyUnreduced, Flaw::NonceZero, Flaw::NonceUnreduced, Flaw::RZero, Flaw::SZero,
    ]),
    flaw_bar: |it, flaw| it.nonce_bar().filter(|_| flaw > Flaw::PrivateKeyUnreduced),
    open_bar: None,
    corners: &[
        Row::new("scalar-one", OPS, |_, v, ()| v[&Scalar].is_one(), open),
        Row::new("scalar-n-minus-one", OPS, |it, v, ()| &v[&Scalar] + 1u32 == *it.0.n(), open),
        Row::new("nonce-one", OPS, |it, v, ()| it.nonce(v).is_some_and(One::is_one), Signing::nonce_bar),
        Row::new("nonce-n-minus-one", OPS, |it, v, ()| it.nonce(v).is_some_and(|k| k + 1u32 == *it.0.n()), Signing::nonce_bar),
        Row::new("nonce-short", OPS, |it, v, ()| it.nonce(v).is_some_and(|k| k.bits() > 8 && it.0.is_short(k)), Signing::nonce_bar),
        Row::new("nonce-breaks-window", OPS, |it, v, ()| it.nonce(v).is_some_and(|k| !it.0.is_short(k) && window_breakers(it.0.n()).contains(k)), Signing::nonce_bar),
        Row::new("r-zero-byte", OPS, |it, v, ()| it.nonce(v).is_some() && it.has_zero_byte(&v[&R]), Signing::nonce_bar),
        Row::new("s-one", OPS, |it, v, ()| it.nonce(v).is_some() && v[&S].is_one(), Signing::nonce_bar),
        Row::new("s-n-minus-one", OPS, |it, v, ()| it.nonce(v).is_some() && &v[&S] + 1u32 == *it.0.n(), Signing::nonce_bar),
        Row::new("digest-zero", OPS, |_, v, ()| v[&DIGEST].is_zero(), open),
        Row::new("digest-n", OPS, |it, v, ()| it.0.has_z(v, |z| z == it.0.n()), |it| it.0.short_digests()),
        Row::new("digest-all-ones", OPS, |_, v, ()| v.bytes(DIGEST).iter().all(|&it| it == 0xff), open),
        Row::new("digest-zero-byte", OPS, |_, v, ()| v.bytes(DIGEST)[0] == 0 && !v[&DIGEST].is_zero(), open),
    ],
};

pub(super) struct Signing(pub(super) Group);

fn case(scalar: BigUint, nonce: BigUint, digest: Vec<u8>) -> Values {
    with_digest([(Scalar, scalar), (NONCE, nonce)].into(), digest)
}

impl Signing {
    fn nonce_bar(&self) -> Bar {
        (self.0.parameters.nonce.unwrap_or_default() != Nonce::Given)
            .then_some("the nonce is not given")
    }

    /// That of a valid vector, if it is given.
    fn nonce<'a>(&self, values: &'a Values) -> Option<&'a BigUint> {
        (self.nonce_bar().is_none() && values[&VALID].is_one()).then(|| &values[&NONCE])
    }

    fn has_zero_byte(&self, r: &BigUint) -> bool {
        r.bits() + 8 <= self.0.bits as u64
    }

    fn with_nonce(&self, nonce: BigUint, random: &mut Random) -> Values {
        case(self.0.any(random), nonce, self.0.digest(Style::Uniform, random))
    }

    /// The key is solved for.
    fn with_s(&self, s: &BigUint, random: &mut Random) -> Values {
        let (group, nonce, digest) =
            (&self.0, self.0.any(random), self.0.digest(Style::Uniform, random));
        let r = r_of(&group.curve, &group.of_base(&nonce));
        case(group.ratio(&(s * &nonce + group.negated(&group.z(&digest))), &r), nonce, digest)
    }

    /// The first nonce from a random one whose r passes `test`.
    fn seek(&self, test: impl Fn(&BigUint) -> bool, random: &mut Random) -> Option<Values> {
        let (group, start) = (&self.0, self.0.any(random));
        let next = |last: &_| Some(group.curve.add(last, group.curve.generator()));
        let points = std::iter::successors(Some(group.of_base(&start)), next).take(SHORT_R_TRIES);
        let steps = points.map(|it| r_of(&group.curve, &it)).position(|r| test(&r))?;
        Some(self.with_nonce((start + steps) % group.n(), random))
    }

    fn corners_first(&self, random: &mut Random) -> Vec<Values> {
        let (group, n) = (&self.0, self.0.n());
        let edges = [0u32, 1, 2].map(BigUint::from).into_iter().chain([
            n - 1u32,
            n.clone(),
            n + 1u32,
            ones(group.bits),
        ]);
        let edges = Vec::from_iter(edges.filter(|it| it.bits() <= n.bits()));
        let mut all =
            Vec::from_iter(edges.iter().map(|it| {
                case(it.clone(), group.any(random), group.digest(Style::Uniform, random))
            }));
        all.extend(
            group
                .edge_digests(random)
                .into_iter()
                .map(|it| case(group.any(random), group.any(random), it)),
        );
        if self.nonce_bar().is_none() {
            all.extend([BigUint::ZERO, 1u32.into(), n - 1u32].map(|s| self.with_s(&s, random)));
            all.extend(self.seek(|r| !r.is_zero() && self.has_zero_byte(r), random));
            all.extend((group.bits < 16).then(|| self.seek(Zero::is_zero, random)).flatten());
            let short =
                Vec::from_iter((8..group.bits).rev().step_by(8).map(|bits| random.odd(bits)));
            let nonces =
                edges.into_iter().chain(window_breakers(n).filter(|it| it < n)).chain(short);
            all.extend(nonces.map(|it| self.with_nonce(it, random)));
        }
        all
    }
}

impl Family for Signing {
    fn stage(
        &self,
        number: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<Vec<Values>>, Error> {
        let group = &self.0;
        Ok(Some(match number {
            0 => self.corners_first(&mut group.random("corners")),
            1 => group.each(
                "inverses",
                &group.deep(Op::Modinv, DEEP_INVERSES, progress)?,
                progress,
                |it, random| {
                    let (deep, digest) =
                        (&it[&A] % group.n(), group.digest(Style::Patterned, random));
                    Some(match self.nonce_bar() {
                        None => case(group.scalar(Style::Patterned, random), deep, digest),
                        Some(_) => case(deep, BigUint::ZERO, digest),
                    })
                },
            ),
            _ => return Ok(None),
        }))
    }

    fn draw(&self, style: Style, random: &mut Random) -> Result<Values, Error> {
        Ok(case(
            self.0.scalar(style, random),
            self.0.scalar(style, random),
            self.0.digest(style, random),
        ))
    }

    fn reached(&self, values: &Values) -> Vec<&'static str> {
        let sign = || {
            ecdsa::sign(&self.0.curve, [&values[&Scalar], &values[&NONCE]], &values.bytes(DIGEST))
                .err()
        };
        let flaws = values[&VALID].is_zero().then(sign).flatten().unwrap_or_default();
        TABLE.reached(EcdsaSign, self, values, &(), refusal(flaws))
    }

    fn corners(&self) -> Vec<(&'static str, Bar)> {
        TABLE.listed(EcdsaSign, Some(self))
    }
}
