//! ECDH: the keys that must be refused, and then the scalars and points of a multiplication.

use cryptosim_ops::Field::{ResultX, Scalar, X, Y};
use cryptosim_ops::Op::{self, Ecdh};
use cryptosim_ops::Values;
use cryptosim_ops::scheme::{Flaw, VALID};
use cryptosim_reference::curve::{Point, Search};
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use cryptosim_reference::signature::ecdsa;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::super::family::Family;
use super::group::{Group, key_of, key_values};
use super::{Row, Table, refusal};
use crate::Error;
use crate::generator::corner::{Bar, open};
use crate::generator::sequence::Progress;
use crate::generator::v2::{Style, is_near_power, window_breakers};

const OPS: &[Op] = &[Ecdh];

/// The facts are whether the keys are valid.
#[rustfmt::skip]
pub(super) static TABLE: Table<Agreement, bool> = Table {
    flaws: (Ecdh, &[
        Flaw::PrivateKeyZero, Flaw::PrivateKeyUnreduced, Flaw::KeyInfinity, Flaw::KeyUnreduced, Flaw::KeyOffCurve,
        Flaw::KeyOutsideGroup,
    ]),
    flaw_bar: |it, flaw| it.0.flaw_bar(flaw),
    open_bar: None,
    corners: &[
        Row::new("key-on-twist", OPS, |it, v, &ok| !ok && v[&X] < *it.0.curve.p() && it.0.curve.lift(&v[&X], false).is_none(), open),
        Row::new("key-generator", OPS, |it, v, &ok| ok && key_of(v) == it.0.small[0], open),
        Row::new("x-zero", OPS, |_, v, &ok| ok && v[&X].is_zero(), Agreement::zero_bar),
        Row::new("coordinate-near-power", OPS, |_, v, &ok| ok && [X, Y].iter().any(|it| is_near_power(&v[it])), open),
        Row::new("scalar-one", OPS, |_, v, &ok| ok && v[&Scalar].is_one(), open),
        Row::new("scalar-n-minus-one", OPS, |it, v, &ok| ok && &v[&Scalar] + 1u32 == *it.0.n(), open),
        Row::new("scalar-short", OPS, |it, v, &ok| ok && v[&Scalar].bits() > 8 && it.0.is_short(&v[&Scalar]), open),
        Row::new("scalar-breaks-window", OPS, |it, v, &ok| ok && !it.0.is_short(&v[&Scalar]) && window_breakers(it.0.n()).contains(&v[&Scalar]), open),
        Row::new("result-x-zero", OPS, |_, v, &ok| ok && v[&ResultX].is_zero(), Agreement::zero_bar),
        Row::new("result-x-short", OPS, |it, v, &ok| ok && !v[&ResultX].is_zero() && it.0.is_short(&v[&ResultX]), open),
    ],
};

pub(super) struct Agreement(pub(super) Group);

fn case(scalar: BigUint, key: &Point) -> Values {
    let mut case = key_values(key);
    case.insert(Scalar, scalar);
    case
}

impl Agreement {
    fn zero_bar(&self) -> Bar {
        let point = self.0.curve.lift(&BigUint::ZERO, false);
        point
            .is_none_or(|it| !self.0.is_member(&it))
            .then_some("no multiple of the base point has x = 0")
    }

    fn corners_first(&self, random: &mut Random) -> Vec<Values> {
        let (group, n) = (&self.0, self.0.n());
        let bad = group.bad_keys(random).into_iter().chain([Point::Infinity]);
        let mut all = Vec::from_iter(
            bad.chain([group.small[0].clone()]).map(|key| case(group.any(random), &key)),
        );
        let starts = [
            BigUint::ZERO,
            1u32.into(),
            random.bits(group.bits / 3),
            random.bits(group.bits.saturating_sub(8)),
            ones(group.curve.bits() - 1),
        ];
        for chosen in starts.iter().filter_map(|it| group.member_from(it)) {
            let scalar = group.any(random);
            all.push(case(
                scalar.clone(),
                &group.curve.multiply(&group.ratio(&BigUint::one(), &scalar), &chosen),
            ));
            all.push(case(scalar, &chosen));
        }
        let (key, short) = (group.of_base(&group.any(random)), random.bits(group.bits / 2));
        let edges =
            [BigUint::ZERO, 1u32.into(), short, n - 1u32, n + 1u32, n.clone(), ones(group.bits)];
        all.extend(
            edges
                .into_iter()
                .chain(window_breakers(n).filter(|it| it < n))
                .map(|it| case(it, &key)),
        );
        all
    }
}

impl Family for Agreement {
    fn stage(
        &self,
        number: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<Vec<Values>>, Error> {
        let mut cases = match number {
            0 => self.corners_first(&mut self.0.random("corners")),
            1 => self.0.deep(Op::ScalarMult, u64::MAX, progress)?,
            _ => return Ok(None),
        };
        cases.retain(|it| it[&Scalar].bits() <= self.0.n().bits());
        Ok(Some(cases))
    }

    fn draw(&self, style: Style, random: &mut Random) -> Result<Values, Error> {
        Ok(case(self.0.scalar(style, random), &self.0.of_base(&self.0.any(random))))
    }

    fn reached(&self, values: &Values) -> Vec<&'static str> {
        let is_valid = values[&VALID].is_one();
        let check = || {
            ecdsa::checked_pair(&self.0.curve, &values[&Scalar], [&values[&X], &values[&Y]]).err()
        };
        TABLE.reached(
            Ecdh,
            self,
            values,
            &is_valid,
            refusal((!is_valid).then(check).flatten().unwrap_or_default()),
        )
    }

    fn corners(&self) -> Vec<(&'static str, Bar)> {
        TABLE.listed(Ecdh, Some(self))
    }
}
