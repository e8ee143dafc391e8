//! ECDSA's verification. It accepts if the x of u₁·G + u₂·Q is r mod n, for u₁ = z/s and u₂ = r/s.

use cryptosim_catalog::host::length;
use cryptosim_ops::Field::{self, A, X, Y};
use cryptosim_ops::Op::{self, EcdsaVerify};
use cryptosim_ops::Values;
use cryptosim_ops::scheme::{DIGEST, Flaw, R, S};
use cryptosim_reference::curve::{Joint, Point, Search};
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use cryptosim_reference::signature::ecdsa::{self, Recomputed, r_of};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::super::family::Family;
use super::group::{Group, TRIES, key_of, key_values};
use super::{Row, Table, refusal, with_digest};
use crate::Error;
use crate::generator::corner::{Bar, open};
use crate::generator::sequence::Progress;
use crate::generator::v2::Style;

const OPS: &[Op] = &[EcdsaVerify];

/// The deep vectors that lend their points as keys, and their operands as s.
const DEEP_KEYS: u64 = 512;
const DEEP_INVERSES: u64 = 192;

/// `None` if the signature is refused.
type Valid = Option<Recomputed>;

#[rustfmt::skip]
pub(super) static TABLE: Table<Verifying, Valid> = Table {
    flaws: (EcdsaVerify, &[
        Flaw::KeyInfinity, Flaw::KeyUnreduced, Flaw::KeyOffCurve, Flaw::KeyOutsideGroup, Flaw::RZero,
        Flaw::RUnreduced, Flaw::SZero, Flaw::SUnreduced, Flaw::SumInfinity, Flaw::Mismatch,
    ]),
    flaw_bar: |it, flaw| it.0.flaw_bar(flaw),
    open_bar: None,
    corners: &[
        Row::new("r-and-s-zero", OPS, |_, v, _| v[&R].is_zero() && v[&S].is_zero(), open),
        Row::new("r-above-n", OPS, |it, v, _| v[&R] > *it.0.n(), open),
        Row::new("s-above-n", OPS, |it, v, _| v[&S] > *it.0.n(), open),
        Row::new("one-word-off", OPS, |it, v, _| it.is_one_word_off(v), open),
        Row::new("x-above-n", OPS, |_, v, ok| ok.as_ref().is_some_and(|it| key_values(&it.joint.sum)[&X] != v[&R]), |it| it.x_bar()),
        Row::new("u1-zero", OPS, |_, _, ok| ok.as_ref().is_some_and(|it| it.factors[0].is_zero()), open),
        Row::new("terms-equal", OPS, |it, v, ok| ok.as_ref().is_some_and(|ok| it.has_equal_terms(v, ok)), open),
        Row::new("joint-infinity", OPS, |_, _, ok| ok.as_ref().is_some_and(|it| it.joint.meets_infinity), open),
        Row::new("joint-adds-equal", OPS, |_, _, ok| ok.as_ref().is_some_and(|it| it.joint.meets_equal), open),
        Row::new("key-generator", OPS, |it, v, ok| ok.is_some() && key_of(v) == it.0.small[0], open),
        Row::new("key-minus-generator", OPS, |it, v, ok| ok.is_some() && it.0.curve.negate(&key_of(v)) == it.0.small[0], open),
        Row::new("key-small-multiple", OPS, |it, v, ok| ok.is_some() && it.0.small[1..].iter().any(|p| key_values(p)[&X] == v[&X]), open),
        Row::new("r-one", OPS, |_, v, ok| ok.is_some() && v[&R].is_one(), |it| it.r_bar(BigUint::one())),
        Row::new("r-n-minus-one", OPS, |it, v, ok| ok.is_some() && &v[&R] + 1u32 == *it.0.n(), |it| it.r_bar(it.0.n() - 1u32)),
        Row::new("r-short", OPS, |it, v, ok| ok.is_some() && it.0.is_short(&v[&R]), open),
        Row::new("s-one", OPS, |_, v, ok| ok.is_some() && v[&S].is_one(), open),
        Row::new("s-n-minus-one", OPS, |it, v, ok| ok.is_some() && &v[&S] + 1u32 == *it.0.n(), open),
        Row::new("s-short", OPS, |it, v, ok| ok.is_some() && it.0.is_short(&v[&S]), open),
        Row::new("digest-zero", OPS, |_, v, ok| ok.is_some() && v[&DIGEST].is_zero(), open),
        Row::new("digest-n", OPS, |it, v, ok| ok.is_some() && it.0.has_z(v, |z| z == it.0.n()), |it| it.0.short_digests()),
        Row::new("digest-all-ones", OPS, |_, v, ok| ok.is_some() && v.bytes(DIGEST).iter().all(|&it| it == 0xff), open),
        Row::new("digest-zero-byte", OPS, |_, v, ok| ok.is_some() && v.bytes(DIGEST)[0] == 0 && !v[&DIGEST].is_zero(), open),
    ],
};

pub(super) struct Verifying(pub(super) Group);

fn case(key: &Point, digest: Vec<u8>, [r, s]: [BigUint; 2]) -> Values {
    let mut case = with_digest(key_values(key), digest);
    case.extend([(R, r), (S, s)]);
    case
}

impl Verifying {
    fn x_bar(&self) -> Bar {
        (self.0.curve.p() <= self.0.n()).then_some("p is below n")
    }

    fn r_bar(&self, r: BigUint) -> Bar {
        let is_missing = !self.0.has_cofactor()
            && [&r + self.0.n(), r].iter().all(|x| self.0.curve.lift(x, false).is_none());
        is_missing.then_some("no point has such an x")
    }

    fn is_one_word_off(&self, values: &Values) -> bool {
        let (recomputed, word_bits) = (&values[&Field::Result], self.0.parameters.word_bits);
        let difference = recomputed ^ &values[&R];
        let lowest = difference.trailing_zeros().filter(|_| recomputed.bits() > 1);
        lowest.is_some_and(|it| it as usize / word_bits == (length(&difference) - 1) / word_bits)
    }

    fn has_equal_terms(
        &self,
        values: &Values,
        Recomputed { factors: [u1, _], joint }: &Recomputed,
    ) -> bool {
        !values[&DIGEST].is_zero() && self.0.of_base(&(u1 * 2u32)) == joint.sum
    }

    /// The case with this signature whose sum is `sum`. The key is solved for.
    fn with_sum(&self, sum: &Point, [r, s]: [BigUint; 2], digest: Vec<u8>) -> Values {
        let group = &self.0;
        let factors = [&group.negated(&group.z(&digest)), &s].map(|it| group.ratio(it, &r));
        case(&Joint::new(&group.curve, factors.each_ref(), sum).sum, digest, [r, s])
    }

    /// The signature of `digest` with this private key and this nonce.
    fn signed(&self, scalar: &BigUint, nonce: &BigUint, digest: Vec<u8>) -> Option<Values> {
        let signature = ecdsa::sign(&self.0.curve, [scalar, nonce], &digest).ok()?;
        Some(case(&self.0.of_base(scalar), digest, signature))
    }

    /// The case with this `key` and these factors. The digest is solved for, and so must be long enough unless u₁ is 0.
    fn with_factors(
        &self,
        key: &Point,
        [u1, u2]: [&BigUint; 2],
        random: &mut Random,
    ) -> Option<Values> {
        let group = &self.0;
        let r = r_of(&group.curve, &Joint::new(&group.curve, [u1, u2], &group.reduced(key)).sum);
        let s = group.ratio(&r, u2);
        Some(case(key, group.digest_of(&(u1 * &s % group.n()), random)?, [r, s]))
    }

    /// A signature under a `key` whose private half nobody knows. A point off the curve must not meet G, as their
    /// sum would depend on the core's order of additions.
    fn forged(&self, key: &Point, random: &mut Random) -> Option<Values> {
        let may_meet =
            self.0.short_digests().is_none() && self.0.curve.contains(&self.0.reduced(key));
        let u1 = if may_meet { self.0.any(random) } else { BigUint::ZERO };
        self.with_factors(key, [&u1, &self.0.any(random)], random)
    }

    fn ordinary_sum(&self, random: &mut Random) -> (Point, BigUint) {
        let sum = self.0.of_base(&self.0.any(random));
        let r = r_of(&self.0.curve, &sum);
        (sum, r)
    }

    fn with_s(&self, s: BigUint, digest: Vec<u8>, random: &mut Random) -> Values {
        let (sum, r) = self.ordinary_sum(random);
        self.with_sum(&sum, [r, s], digest)
    }

    fn any_digest(&self, random: &mut Random) -> Vec<u8> {
        self.0.digest(Style::Uniform, random)
    }

    /// Signatures at the ends of their range, and the same plus n.
    fn ranges(&self, random: &mut Random) -> Vec<Values> {
        let (group, n) = (&self.0, self.0.n());
        let starts = [
            1u32.into(),
            n + 1u32,
            n - 1u32,
            n - TRIES.min(group.bits as u32),
            random.bits(group.bits / 3),
            group.curve.p() - 3u32,
        ];
        let ends = [
            1u32.into(),
            n - 1u32,
            2u32.into(),
            random.bits(group.bits / 3) + 1u32,
            n >> 1u32,
            (n >> 1u32) + 1u32,
        ];
        let mut all = Vec::new();
        for sum in starts.iter().filter_map(|it| group.member_from(it)) {
            all.push(self.with_sum(
                &sum,
                [r_of(&group.curve, &sum), group.any(random)],
                self.any_digest(random),
            ));
            // A core that compares x with r + n modulo p takes this one, unless r is out of range.
            let wrapped = (&key_values(&sum)[&X] + group.curve.p() * n - n) % group.curve.p();
            if wrapped < *n {
                all.push(self.with_sum(
                    &sum,
                    [wrapped, group.any(random)],
                    self.any_digest(random),
                ));
            }
        }
        all.extend(ends.map(|s| self.with_s(s, self.any_digest(random), random)));
        // With a cofactor no x can be chosen, but a short n leaves room above an ordinary r.
        all.extend((0..8).map(|_| self.with_s(group.any(random), self.any_digest(random), random)));
        let raised = all.iter().flat_map(|case| {
            [R, S].map(|field| {
                let mut case = case.clone();
                *case.entry(field).or_default() += n;
                Some(case).filter(|it| length(&it[&field]) <= group.bits)
            })
        });
        let raised = Vec::from_iter(raised.flatten());
        [all, raised].concat()
    }

    /// With s ≡ 0, or with r and z both so, the sum is infinity. A core may take its x for 0.
    fn zeros(&self, random: &mut Random) -> Vec<Values> {
        let (group, zero) = (&self.0, BigUint::ZERO);
        let (key, any) = (group.of_base(&group.any(random)), group.any(random));
        let ends = [&zero, group.n()];
        let both = ends.into_iter().flat_map(|r| ends.map(|s| [r, s]));
        let pairs = ends.into_iter().flat_map(|end| [[end, &any], [&any, end]]).chain(both);
        let digests = [vec![0; group.digest_bytes], self.any_digest(random)];
        pairs
            .flat_map(|pair| digests.clone().map(|it| case(&key, it, pair.map(Clone::clone))))
            .collect()
    }

    /// u₂·Q is ±u₁·G, or Q is infinity. A core may then double u₁·G, or leave it as it is.
    fn related_terms(&self, random: &mut Random) -> Vec<Values> {
        let group = &self.0;
        let build = |(sign, multiple): (i8, u32)| {
            let (u1, digest) = (group.any(random), self.any_digest(random));
            let (r, z) = (r_of(&group.curve, &group.of_base(&(&u1 * multiple))), group.z(&digest));
            let scalar = group
                .ratio(&[group.negated(&z), BigUint::ZERO, z.clone()][(sign + 1) as usize], &r);
            case(&group.of_base(&scalar), digest, [r, group.ratio(&z, &u1)])
        };
        [(1, 2), (-1, 2), (0, 1), (-1, 1)].map(build).into()
    }

    /// Keys that are small multiples of G. Their joint runs meet special cases in their first bits.
    fn small_keys(&self, random: &mut Random) -> Vec<Values> {
        let group = &self.0;
        let small = (1..=group.small.len() as u32)
            .map(BigUint::from)
            .chain([group.ratio(&BigUint::one(), &2u32.into())]);
        let scalars = Vec::from_iter(small.flat_map(|it| [group.negated(&it), it]));
        let again = scalars.iter().take(4).cycle().take(48);
        scalars
            .iter()
            .chain(again)
            .filter_map(|it| self.signed(it, &group.any(random), self.any_digest(random)))
            .collect()
    }

    /// The joint run meets infinity, or P + P, at a bit far from its ends.
    fn midway(&self, random: &mut Random) -> Vec<Values> {
        let (group, mut all) = (&self.0, Vec::new());
        let places = [group.bits / 2, 1, group.bits - 3]
            .into_iter()
            .flat_map(|bit| (1..4u32).map(move |it| (bit, it)));
        for (bit, digit) in places {
            let [mut u1, mut u2] = [(); 2].map(|()| group.any(random));
            u1.set_bit(bit as u64, digit & 1 == 1);
            u2.set_bit(bit as u64, digit & 2 == 2);
            // With Q = d·G, the addition at that bit has (h₁ + h₂·d)·G, where h is each factor less its digit.
            let [h1, h2] = [&u1, &u2].map(|it| it >> (bit + 1) << 1u32);
            let (low, high) = (BigUint::from(digit & 1), BigUint::from(digit >> 1));
            for [top, bottom] in
                [[&h1 + &low, &h2 + &high], [h1 + group.negated(&low), h2 + group.negated(&high)]]
            {
                let key = group.of_base(&group.negated(&group.ratio(&top, &bottom)));
                all.extend(self.with_factors(&key, [&u1, &u2], random));
            }
        }
        all
    }

    /// r differs from the recomputed one in a single bit, of each word in turn.
    fn near_misses(&self, random: &mut Random) -> Vec<Values> {
        let group = &self.0;
        let lows =
            (0..group.bits).step_by(group.parameters.word_bits.clamp(8, 32).min(group.bits / 2));
        let build = |bit: usize| {
            let wrong = |(sum, r): (Point, BigUint)| {
                Some((sum, r ^ power_of_two(bit))).filter(|it| it.1 < *group.n())
            };
            let (sum, r) = (0..4).find_map(|_| wrong(self.ordinary_sum(random)))?;
            Some(self.with_sum(&sum, [r, group.any(random)], self.any_digest(random)))
        };
        lows.chain([group.bits - 1]).filter_map(build).collect()
    }

    fn bad_keys(&self, random: &mut Random) -> Vec<Values> {
        let (keys, mut all) = (self.0.bad_keys(random), Vec::new());
        for key in &keys {
            all.extend(self.forged(key, random));
            // The sum is the key itself, whatever formulas a core has.
            all.extend(self.with_factors(key, [&BigUint::ZERO, &BigUint::one()], random));
        }
        all
    }

    fn digests(&self, random: &mut Random) -> Vec<Values> {
        let digests = self.0.edge_digests(random).into_iter();
        digests.filter_map(|it| self.signed(&self.0.any(random), &self.0.any(random), it)).collect()
    }

    /// Factors with few bits or many, and those that break windows.
    fn edge_factors(&self) -> Vec<BigUint> {
        let (n, bits) = (self.0.n(), self.0.bits);
        let edges =
            [1u32.into(), 2u32.into(), n - 1u32, n - 2u32, power_of_two(bits - 1), ones(bits - 1)];
        edges.into_iter().chain(crate::generator::v2::window_breakers(n).map(|it| it % n)).collect()
    }
}

impl Family for Verifying {
    fn stage(
        &self,
        number: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<Vec<Values>>, Error> {
        let group = &self.0;
        Ok(Some(match number {
            0 => {
                let recipes = [
                    Self::zeros,
                    Self::ranges,
                    Self::related_terms,
                    Self::bad_keys,
                    Self::near_misses,
                    Self::midway,
                    Self::digests,
                    Self::small_keys,
                ];
                let follow = |place: usize, recipe: &fn(&Self, &mut Random) -> _| {
                    recipe(self, &mut Random::new(group.parameters.seed, "corners", place as u64))
                };
                crate::generator::v2::batches::map("corners", &recipes, progress, follow).concat()
            }
            1 => {
                let factors = Vec::from_iter(
                    self.edge_factors().into_iter().flat_map(|it| [(it.clone(), 0), (it, 1)]),
                );
                group.each("factors", &factors, progress, |(factor, place), random| {
                    let ((sum, r), digest) = (self.ordinary_sum(random), self.any_digest(random));
                    let s = group.ratio([&group.z(&digest), &r][*place], factor);
                    Some(self.with_sum(&sum, [r, s], digest))
                })
            }
            2 => {
                let points = group.deep(Op::PointDouble, DEEP_KEYS, progress)?;
                group.each("keys", &points, progress, |it, random| self.forged(&key_of(it), random))
            }
            3 => {
                let inverses = group.deep(Op::Modinv, DEEP_INVERSES, progress)?;
                group.each("inverses", &inverses, progress, |it, random| {
                    Some(self.with_s(&it[&A] % group.n(), self.any_digest(random), random))
                })
            }
            _ => return Ok(None),
        }))
    }

    /// Half have one wrong bit.
    fn draw(&self, style: Style, random: &mut Random) -> Result<Values, Error> {
        let mut case =
            self.with_s(self.0.scalar(style, random), self.0.digest(style, random), random);
        if random.index(2) == 0 {
            let field = [R, S][random.index(2)];
            *case.entry(field).or_default() ^= power_of_two(random.index(self.0.bits));
        }
        Ok(case)
    }

    fn ordinary(&self, random: &mut Random) -> Result<Values, Error> {
        Ok(self.with_s(self.0.any(random), self.any_digest(random), random))
    }

    fn reached(&self, values: &Values) -> Vec<&'static str> {
        let (curve, [x, y, r, s]) = (&self.0.curve, [X, Y, R, S].map(|it| &values[&it]));
        let recomputed = ecdsa::recompute(curve, [x, y], &values.bytes(DIGEST), [r, s]);
        let valid =
            recomputed.and_then(|it| it.flaw(curve, r).map_or(Ok(it), |flaw| Err(vec![flaw])));
        let flaws = valid.as_ref().err().cloned().unwrap_or_default();
        TABLE.reached(EcdsaVerify, self, values, &valid.ok(), refusal(flaws))
    }

    fn corners(&self) -> Vec<(&'static str, Bar)> {
        TABLE.listed(EcdsaVerify, Some(self))
    }
}
