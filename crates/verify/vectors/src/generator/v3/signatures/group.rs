//! What the families on a Weierstrass curve share: scalars, digests, and keys both good and bad.

use cryptosim_carries::Aim;
use cryptosim_catalog::host::length;
use cryptosim_ops::Field::{X, Y};
use cryptosim_ops::scheme::{DIGEST, Flaw};
use cryptosim_ops::{Op, Target, Values};
use cryptosim_reference::curve::{Curve, Point, Search};
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use cryptosim_reference::root::square_root;
use cryptosim_reference::signature::{bytes, ecdsa};
use num_bigint::BigUint;
use num_traits::Zero;

use super::super::borrowed::Borrowed;
use super::super::family;
use super::random_bytes;
use crate::generator::corner::Bar;
use crate::generator::sequence::Progress;
use crate::generator::v2::{Style, batches};
use crate::{Error, Hex, Parameters};

/// Half of all x have a point, so this many tries find one.
pub(super) const TRIES: u32 = 64;

/// The multiples of G that count as small, which fill a table of four bits.
const SMALL: u32 = 16;

pub(super) struct Group {
    pub(super) curve: Curve,
    pub(super) parameters: Parameters,
    /// The length of n.
    pub(super) bits: usize,
    pub(super) digest_bytes: usize,
    /// G, 2·G and so on.
    pub(super) small: Vec<Point>,
    aim: Aim,
}

/// Infinity is (0, 0).
pub(super) fn key_values(key: &Point) -> Values {
    let (x, y) = key.coordinates().unwrap_or((&BigUint::ZERO, &BigUint::ZERO));
    Values::from([(X, x.clone()), (Y, y.clone())])
}

pub(super) fn key_of(values: &Values) -> Point {
    Point::Affine(values[&X].clone(), values[&Y].clone())
}

impl Group {
    pub(super) fn new(parameters: &Parameters, target: &Target) -> Self {
        let curve = target.curve.clone().expect("the parameters have been checked");
        let next = |last: &Point| Some(curve.add(last, curve.generator()));
        Self {
            small: std::iter::successors(Some(curve.generator().clone()), next)
                .take(SMALL as usize)
                .collect(),
            parameters: Parameters { cases: None, ..parameters.clone() },
            bits: length(curve.order()),
            digest_bytes: target.digest_bytes,
            aim: family::products(parameters, None),
            curve,
        }
    }

    pub(super) fn n(&self) -> &BigUint {
        self.curve.order()
    }

    pub(super) fn random(&self, purpose: &str) -> Random {
        Random::new(self.parameters.seed, purpose, 0)
    }

    /// What `build` makes of each of `items`, on all threads.
    pub(super) fn each<T: Sync>(
        &self,
        label: &'static str,
        items: &[T],
        progress: &mut dyn FnMut(Progress),
        build: impl Fn(&T, &mut Random) -> Option<Values> + Sync,
    ) -> Vec<Values> {
        let build = |place, item: &T| {
            build(item, &mut Random::new(self.parameters.seed, label, place as u64))
        };
        batches::map(label, items, progress, build).into_iter().flatten().collect()
    }

    /// The first `count` deep vectors of `op`: on the curve, or else modulo n.
    pub(super) fn deep(
        &self,
        op: Op,
        count: u64,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Values>, Error> {
        let mut parameters =
            Parameters { op, design: None, stepped: false, ..self.parameters.clone() };
        if !parameters.has_points() {
            (parameters.curve, parameters.modulus) = (None, Some(Hex(self.n().clone())));
            parameters.bits = parameters.bits.max(self.bits);
            parameters.r_bits =
                parameters.r_bits.max(self.bits.next_multiple_of(parameters.word_bits));
        }
        Borrowed::new(parameters)?.best(count, progress)
    }

    /// From 1 up to n − 1.
    pub(super) fn scalar(&self, style: Style, random: &mut Random) -> BigUint {
        family::below(&self.aim, self.n(), style, random).max(1u32.into())
    }

    pub(super) fn any(&self, random: &mut Random) -> BigUint {
        self.scalar(Style::Uniform, random)
    }

    /// `top` / `bottom` mod n. As in Fermat's method, 0 has the inverse 0.
    pub(super) fn ratio(&self, top: &BigUint, bottom: &BigUint) -> BigUint {
        top * bottom.modinv(self.n()).unwrap_or_default() % self.n()
    }

    pub(super) fn negated(&self, value: &BigUint) -> BigUint {
        (self.n() - value % self.n()) % self.n()
    }

    pub(super) fn of_base(&self, scalar: &BigUint) -> Point {
        self.curve.multiply(scalar, self.curve.generator())
    }

    /// Whether `value` has a leading zero word, or at toy sizes a leading zero half.
    pub(super) fn is_short(&self, value: &BigUint) -> bool {
        length(value) + self.parameters.word_bits.min(self.bits / 2) <= self.bits
    }

    pub(super) fn digest(&self, style: Style, random: &mut Random) -> Vec<u8> {
        let end = power_of_two(8 * self.digest_bytes);
        bytes(&family::below(&self.aim, &end, style, random), self.digest_bytes)
    }

    /// The number that a digest stands for.
    pub(super) fn z(&self, digest: &[u8]) -> BigUint {
        ecdsa::truncated(digest, self.n())
    }

    /// One that stands for `z`, if a digest is long enough for it.
    pub(super) fn digest_of(&self, z: &BigUint, random: &mut Random) -> Option<Vec<u8>> {
        let spare = (8 * self.digest_bytes).saturating_sub(self.bits);
        let digest = z << spare | random.bits(spare);
        (length(&digest) <= 8 * self.digest_bytes).then(|| bytes(&digest, self.digest_bytes))
    }

    /// Digests of 0, of n and its neighbours, of all ones, and with a leading zero byte.
    pub(super) fn edge_digests(&self, random: &mut Random) -> Vec<Vec<u8>> {
        let (n, count) = (self.n(), self.digest_bytes);
        let mut all = vec![
            vec![0; count],
            vec![0xff; count],
            [vec![0], random_bytes(count - 1, random)].concat(),
        ];
        let numbers =
            [n.clone(), n + 1u32, n - 1u32, 1u32.into(), BigUint::ZERO, ones(self.bits - 1)];
        all.extend(numbers.iter().filter_map(|z| self.digest_of(z, random)));
        all
    }

    pub(super) fn has_z(&self, values: &Values, test: impl Fn(&BigUint) -> bool) -> bool {
        test(&self.z(&values.bytes(DIGEST)))
    }

    pub(super) fn short_digests(&self) -> Bar {
        (8 * self.digest_bytes < self.bits).then_some("a digest is shorter than n")
    }

    pub(super) fn has_cofactor(&self) -> bool {
        self.curve.cofactor().bits() > 1
    }

    pub(super) fn is_member(&self, point: &Point) -> bool {
        !self.has_cofactor() || self.curve.multiply(self.n(), point) == Point::Infinity
    }

    /// The first multiple of G whose x is at least `start`.
    pub(super) fn member_from(&self, start: &BigUint) -> Option<Point> {
        let mut points = (0..TRIES).filter_map(|step| self.curve.lift(&(start + step), false));
        points.find(|it| self.is_member(it))
    }

    pub(super) fn flaw_bar(&self, flaw: Flaw) -> Bar {
        match flaw {
            Flaw::KeyOutsideGroup if !self.has_cofactor() => Some("the cofactor is 1"),
            _ => None,
        }
    }

    /// x³ + a·x + b.
    fn cubic(&self, x: &BigUint) -> BigUint {
        ((x * x + self.curve.a()) * x + self.curve.b()) % self.curve.p()
    }

    /// Keys that must be refused. Formulas that have no b work on them as on any other.
    pub(super) fn bad_keys(&self, random: &mut Random) -> Vec<Point> {
        let (curve, p, Parameters { bits, word_bits, .. }) =
            (&self.curve, self.curve.p(), &self.parameters);
        let off_by = |excess: &BigUint, random: &mut Random| {
            let point = |x: BigUint| {
                Some(Point::Affine(x.clone(), square_root(&((self.cubic(&x) + excess) % p), p)?))
            };
            (0..TRIES).find_map(|_| point(random.below(p)))
        };
        // The two sides of the equation differ in one word alone.
        let excesses =
            (0..curve.bits() - 1).step_by((*word_bits).max(curve.bits() / 32)).map(power_of_two);
        let mut all = Vec::from_iter(excesses.filter_map(|it| off_by(&it, random)));
        let twisted =
            (0..TRIES).map(|_| random.below(p)).filter(|x| curve.lift(x, false).is_none());
        let twisted = twisted
            .map(|x| Point::Affine(x.clone(), square_root(&(p - self.cubic(&x)), p).unwrap_or(x)));
        all.extend(twisted.take(2));
        let good = key_values(&self.of_base(&self.any(random)));
        let (x, y) = (&good[&X], &good[&Y]);
        let near = [
            (x.clone(), (y + 1u32) % p),
            (y.clone(), x.clone()),
            (x.clone(), BigUint::ZERO),
            (BigUint::ZERO, y.clone()),
        ];
        all.extend(near.map(|(x, y)| Point::Affine(x, y)));

        let low_y =
            (0..TRIES).find_map(|y| curve.with_y(&y.into()).filter(|it| self.is_member(it)));
        let lows = [self.member_from(&BigUint::ZERO), self.member_from(&1u32.into()), low_y];
        for low in
            lows.into_iter().flatten().chain(self.small.iter().cloned()).map(|it| key_values(&it))
        {
            let (x, y) = (&low[&X], &low[&Y]);
            let unreduced = [(x + p, y.clone()), (x.clone(), y + p)].into_iter();
            all.extend(
                unreduced
                    .filter(|(x, y)| length(x.max(y)) <= *bits)
                    .map(|(x, y)| Point::Affine(x, y)),
            );
        }
        let any = (0..TRIES)
            .filter(|_| self.has_cofactor())
            .filter_map(|_| curve.lift(&random.below(p), false));
        for outside in any.filter(|it| !self.is_member(it)).take(2) {
            all.extend([curve.multiply(self.n(), &outside), outside]);
        }
        all.retain(|it| it.coordinates().is_some_and(|(x, y)| !x.is_zero() || !y.is_zero()));
        all
    }

    /// `key` as a core that checks nothing holds it.
    pub(super) fn reduced(&self, key: &Point) -> Point {
        let p = self.curve.p();
        key.coordinates().map_or(Point::Infinity, |(x, y)| Point::Affine(x % p, y % p))
    }
}
