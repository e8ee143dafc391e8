//! Drawing values, points and whole cases, with uniform or with patterned words.

use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_ops::{Field, PointFields, Values};
use cryptosim_reference::curve::{Curve, Point, Search};
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use cryptosim_reference::x25519::{BASE_POINT, ENCODED_BITS};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::{ATTEMPTS, PATTERNED, Scope, UNIFORM};
use crate::generator::V2Op;
use crate::generator::sequence::Filter;
use crate::generator::v1::Modulus;
use crate::generator::v1::recipes::Recipe;
use crate::words::Fill;

/// The bits below a word that share its fill, so that a carry or a borrow all but surely comes in.
const LEAD_IN_BITS: usize = 6;

const UNIFORM_STRETCH_BITS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::generator) enum Style {
    Patterned,
    Uniform,
}

impl Style {
    /// That of the vector `place` places after the directed ones: each in turn, as far as `filter` allows.
    pub(in crate::generator) fn at(place: u64, filter: &Filter) -> Self {
        let is_barred = |own, other| filter.excludes(own) || filter.needs_one_of(&[other]);
        let is_turn = place.is_multiple_of(2) || is_barred(UNIFORM, PATTERNED);
        if is_turn && !is_barred(PATTERNED, UNIFORM) { Self::Patterned } else { Self::Uniform }
    }

    pub(in crate::generator) fn tag(self) -> &'static str {
        if self == Self::Patterned { PATTERNED } else { UNIFORM }
    }
}

pub(super) struct Drawing<'a> {
    pub(super) scope: &'a Scope,
    pub(super) random: Random,
}

impl<'a> Drawing<'a> {
    /// That of the recipe with this `name`.
    pub(super) fn new(scope: &'a Scope, name: &str) -> Self {
        Self { scope, random: Random::new(scope.seed, name, 0) }
    }

    pub(super) fn below(&mut self, bound: &BigUint, style: Style) -> BigUint {
        match style {
            Style::Patterned => self.scope.patterns.patterned_below(bound, &mut self.random),
            Style::Uniform => self.random.below(bound),
        }
    }

    /// From 1 up. A patterned one keeps a uniform stretch, as a fixed-base core has no other input
    /// by which its cases could differ.
    pub(super) fn scalar(&mut self, bound: &BigUint, style: Style) -> BigUint {
        let stretch = (length(bound) / 2).min(UNIFORM_STRETCH_BITS);
        let place = self.random.index(length(bound) - stretch);
        let noise = self.random.bits(stretch) << place;
        ((self.below(bound, style) ^ noise) % bound).max(BigUint::one())
    }

    /// A uniform value from `low` up to but not including `high`.
    pub(super) fn between(&mut self, low: &BigUint, high: &BigUint) -> Option<BigUint> {
        (low < high).then(|| low + self.random.below(&(high - low)))
    }

    /// A value below `bound` whose words at `positions` are `fill`, as far as the bound allows.
    pub(super) fn with_runs(
        &mut self,
        bound: &BigUint,
        positions: impl Iterator<Item = usize>,
        fill: Fill,
    ) -> BigUint {
        let (mut value, word_bits) = (self.random.below(bound), self.scope.word.0);
        for position in positions {
            let low = (position * word_bits).saturating_sub(LEAD_IN_BITS);
            for bit in low..((position + 1) * word_bits).min(length(bound)) {
                value.set_bit(bit as u64, fill == Fill::Ones);
            }
        }
        if value < *bound { value } else { value & ones(length(bound) - 1) }
    }

    /// One of the two points with this `x`, if it has any.
    pub(super) fn lift(&mut self, curve: &Curve, x: &BigUint) -> Option<Point> {
        curve.lift(x, self.random.index(2) == 1)
    }

    pub(super) fn point(&mut self, curve: &Curve, style: Style) -> Point {
        let found = (0..ATTEMPTS).find_map(|_| {
            let x = self.below(curve.p(), style);
            self.lift(curve, &x)
        });
        found.unwrap_or_else(|| curve.generator().clone())
    }

    /// The modulus that all vectors share, or else a new one of full length.
    pub(super) fn modulus(&mut self, style: Style) -> Arc<Modulus> {
        self.scope.modulus(match style {
            Style::Patterned => self.scope.patterns.patterned(&mut self.random).modulus,
            Style::Uniform => self.random.odd(self.scope.target.bits),
        })
    }

    /// A case within every core's domain.
    pub(super) fn case(&mut self, modulus: &Arc<Modulus>, style: Style) -> Draft {
        let (n, target) = (modulus.n(), &self.scope.target);
        if let Some(curve) = self.scope.curve() {
            let scalar = self.scalar(curve.order(), style);
            let has_fixed_base = self.scope.op == V2Op::ScalarMult && self.random.index(4) == 0;
            let p =
                if has_fixed_base { curve.generator().clone() } else { self.point(curve, style) };
            let is_sum = self.scope.op == V2Op::PointAdd;
            let q = if is_sum { self.point(curve, style) } else { Point::Infinity };
            return Draft::of_points(modulus, scalar, [&p, &q]);
        }
        let (a, b) = (self.below(n, style), self.below(n, style));
        let draft = Draft::of_numbers(modulus, a.clone(), b.clone());
        match self.scope.op {
            V2Op::Modexp => {
                let bound = power_of_two(target.exponent_bits.unwrap_or(target.bits));
                draft.with(Field::Exponent, self.below(&bound, style).max(BigUint::one()))
            }
            V2Op::RsaCrt => match modulus.private() {
                Some(key) => {
                    let halves = [&key.p, &key.q].map(|prime| self.below(prime, style));
                    draft.with(Field::Base, key.recombine(&halves[0], &halves[1]).1)
                }
                None => draft,
            },
            V2Op::Reduce if style == Style::Patterned => {
                draft.with(Field::A, self.below(&(n * n), style))
            }
            V2Op::Reduce => draft.with(Field::A, a * b),
            V2Op::Modinv => {
                let unit = (0..ATTEMPTS).map(|_| self.below(n, style)).find(|a| a.gcd(n).is_one());
                draft.with(Field::A, unit.unwrap_or_else(BigUint::one))
            }
            V2Op::X25519 => {
                let scalar = self.scalar(&power_of_two(ENCODED_BITS), style);
                let u = if self.random.index(4) == 0 { BASE_POINT.into() } else { a };
                Draft::new(modulus, [(Field::Scalar, scalar), (Field::U, u)])
            }
            V2Op::Montmul | V2Op::Modmul
                if style == Style::Patterned && self.random.index(4) == 0 =>
            {
                draft.with(Field::B, a)
            }
            V2Op::Montmul | V2Op::Modmul | V2Op::Modadd | V2Op::Modsub => draft,
            V2Op::ScalarMult | V2Op::PointAdd | V2Op::PointDouble => draft,
        }
    }
}

/// The inputs of one vector.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) modulus: Arc<Modulus>,
    /// It may have more than the operation takes, until the scope settles it.
    pub(super) operands: Values,
    /// What can draw more of its shape.
    pub(super) recipe: Option<Arc<Recipe>>,
}

impl Draft {
    pub(super) fn new(
        modulus: &Arc<Modulus>,
        operands: impl IntoIterator<Item = (Field, BigUint)>,
    ) -> Self {
        Self { modulus: modulus.clone(), operands: operands.into_iter().collect(), recipe: None }
    }

    /// For any operation on numbers. An exponentiation takes `a` as its base, and is short.
    pub(super) fn of_numbers(modulus: &Arc<Modulus>, a: BigUint, b: BigUint) -> Self {
        let exponent = BigUint::from(2 + u32::from(b.bit(0)));
        Self::new(
            modulus,
            [(Field::Base, a.clone()), (Field::Exponent, exponent), (Field::A, a), (Field::B, b)],
        )
    }

    /// For any operation on points.
    pub(super) fn of_points(modulus: &Arc<Modulus>, scalar: BigUint, [p, q]: [&Point; 2]) -> Self {
        let points = PointFields::FIRST.write(p).into_iter().chain(PointFields::SECOND.write(q));
        Self::new(modulus, points.chain([(Field::Scalar, scalar)]))
    }

    /// What tells it from every other case. Two keys may share a modulus.
    pub(super) fn identity(&self) -> Values {
        let of_key = self.modulus.private().map(|key| [(Field::P, &key.p), (Field::Dp, &key.dp)]);
        let shared = of_key.into_iter().flatten().chain([(Field::Modulus, self.modulus.n())]);
        let own = self.operands.iter().map(|(&field, value)| (field, value));
        shared.chain(own).map(|(field, value)| (field, value.clone())).collect()
    }

    pub(super) fn with(mut self, field: Field, value: BigUint) -> Self {
        self.operands.insert(field, value);
        self
    }
}
