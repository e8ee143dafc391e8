//! The corners that generator 1 lacks. The manual defines each tag in words.

use cryptosim_catalog::host::length;
use cryptosim_ops::Values;
use cryptosim_reference::montgomery::{Constants, ones, power_of_two};
use cryptosim_reference::x25519;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::{Scope, garner};
use crate::generator::V2Op::{self, *};
use crate::generator::corner::{Bar, Corner, PINNED, open};
use crate::generator::tag::EVEN_MODULUS;
use crate::generator::v1::{Modulus, rippling_borrows, rippling_carries};
use crate::words::Fill;
use cryptosim_ops::Field::{self, A, B, Base, Mp, Mq, Scalar, U, X, X2, Y, Y2};

/// The windows and Booth digits that cores use, in bits.
pub(super) const WINDOWS: std::ops::RangeInclusive<usize> = 2..=8;

/// How far a coordinate that is near a power of two may lie from it.
pub(super) const NEAR: u32 = 4;

const RADIX_FREE: &[V2Op] = &[Modexp, Modadd, Modsub, Modmul, Reduce, Modinv];
const ON_RESIDUES: &[V2Op] = &[Modexp, Montmul, Modadd, Modsub, RsaCrt, Modmul, Modinv];
const ON_NUMBERS: &[V2Op] = &[Modexp, Montmul, Modadd, Modsub, RsaCrt, Modmul, Modinv, Reduce];
const ON_POINTS: &[V2Op] = &[ScalarMult, PointAdd, PointDouble];

pub(super) type Row = Corner<V2Op, Scope, fn(&Worked<'_>) -> bool>;

#[rustfmt::skip]
pub(super) static CORNERS: &[Row] = &[
    Row::new(EVEN_MODULUS, RADIX_FREE, |s| s.n().is_even(), even_moduli),
    Row::new("operand-unreduced", ON_RESIDUES, |s| s.any(&[A, B, Base], |x| x >= s.n()), unreduced),
    Row::new("operand-multiple-of-n", ON_NUMBERS, |s| s.any(&[A, B, Base], |x| !x.is_zero() && x.is_multiple_of(s.n())), unreduced),
    Row::new("operand-reduced", &[Reduce], |s| s.any(&[A], |a| a < s.n()), open),
    Row::new("operand-wide", &[Reduce], |s| s.any(&[A], |a| *a >= s.n() * s.n()), open),
    Row::new("no-inverse", &[Modinv], |s| s.any(&[A], |a| a.is_multiple_of(s.n())), open),

    Row::new("primes-long", &[RsaCrt], |s| s.scope.has_long_prime(s.modulus), lopsided_keys),
    Row::new("halves-borrow-ripple", &[RsaCrt], has_borrow_ripple_in_difference, two_half_words),
    Row::new("halves-carry-ripple", &[RsaCrt], has_carry_ripple_adding_p, two_half_words),
    Row::new("h-borrow-ripple", &[RsaCrt], has_borrow_ripple_in_h, three_half_words),
    Row::new("h-carries-out", &[RsaCrt], |s| s.raws_of_h.iter().any(|raw| length(raw) > s.scope.target.half_bits), open),

    Row::new("window-adds-equal", &[ScalarMult], has_equal_last_addition, open),
    Row::new("coordinate-near-power", ON_POINTS, |s| s.any(&[X, Y, X2, Y2], is_near_power), open),
    Row::new("coordinate-unreduced", ON_POINTS, |s| s.any(&[X, Y, X2, Y2], |x| x >= s.n()), unreduced),

    Row::new("scalar-clamped", &[X25519], |s| s.any(&[Scalar], |k| *k == x25519::clamped(k)), open),
    Row::new("scalar-low-bits", &[X25519], |s| s.any(&[Scalar], |k| (0..3).any(|bit| k.bit(bit))), open),
    Row::new("scalar-bit-254-clear", &[X25519], |s| s.any(&[Scalar], |k| !k.bit(254)), open),
    Row::new("scalar-top-bit", &[X25519], |s| s.any(&[Scalar], |k| k.bit(255)), open),
    Row::new("scalar-least", &[X25519], |s| s.any(&[Scalar], |k| x25519::clamped(k).count_ones() == 1), open),
    Row::new("scalar-greatest", &[X25519], |s| s.any(&[Scalar], |k| x25519::clamped(k).count_ones() == 252), open),
    Row::new("point-generator", &[X25519], |s| s.any(&[U], |u| *u == x25519::BASE_POINT.into()), open),
    Row::new("u-top-bit", &[X25519], |s| s.any(&[U], |u| u.bit(255)), open),
    Row::new("u-unreduced", &[X25519], |s| s.any(&[U], |u| u & ones(255) >= *s.n()), open),
    Row::new("u-low-order", &[X25519], |s| s.any(&[Field::Result], Zero::is_zero), open),
    Row::new("u-twist", &[X25519], |s| s.any(&[U], |u| is_on_twist(&(u & ones(255)), s.n())), open),
    Row::new("result-short", &[X25519], |s| s.any(&[Field::Result], |x| (1..=224).contains(&x.bits())), open),
];

/// A worked-out case.
pub(super) struct Worked<'a> {
    scope: &'a Scope,
    modulus: &'a Modulus,
    values: &'a Values,
    /// With a private key, the products on the way to h, before p is subtracted.
    raws_of_h: Vec<BigUint>,
}

impl<'a> Worked<'a> {
    pub(super) fn new(scope: &'a Scope, modulus: &'a Modulus, values: &'a Values) -> Self {
        let key = modulus.private().filter(|_| !scope.has_long_prime(modulus));
        let raws_of_h = key.map_or(Vec::new(), |key| {
            let p = Constants::new(key.p.clone(), scope.target.half_r_bits);
            let d = (&values[&Mp] + &key.p - &values[&Mq] % &key.p) % &key.p;
            garner::steps(key, &p).iter().map(|step| step.raw(&p, &d)).collect()
        });
        Self { scope, modulus, values, raws_of_h }
    }

    fn n(&self) -> &BigUint {
        self.modulus.n()
    }

    fn any(&self, fields: &[Field], test: impl Fn(&BigUint) -> bool) -> bool {
        fields.iter().filter_map(|field| self.values.get(field)).any(test)
    }

    /// Whether `passing` bits fill a word of a half, above its lowest and within `bits`.
    fn ripples(&self, passing: &BigUint, bits: usize) -> bool {
        let word = self.scope.word;
        word.any(passing, 1..bits / word.0, Fill::Ones)
    }
}

fn has_borrow_ripple_in_difference(seen: &Worked<'_>) -> bool {
    let bits = seen.scope.target.half_bits;
    seen.ripples(&rippling_borrows(&seen.values[&Mp], &seen.values[&Mq], bits), bits)
}

fn has_carry_ripple_adding_p(seen: &Worked<'_>) -> bool {
    let [mp, mq, p] = [Mp, Mq, Field::P].map(|field| &seen.values[&field]);
    let wrapped = mp + power_of_two(seen.scope.target.bits) - mq;
    let passing = rippling_carries(&wrapped, p, &(&wrapped + p));
    mp < mq && seen.ripples(&passing, seen.scope.target.half_bits)
}

/// A borrow through the top word would leave a result that is all but R.
fn has_borrow_ripple_in_h(seen: &Worked<'_>) -> bool {
    let (p, bits) = (&seen.values[&Field::P], seen.scope.target.half_bits);
    let ripples = |raw| seen.ripples(&rippling_borrows(raw, p, bits), bits - 1);
    seen.raws_of_h.iter().any(|raw| raw >= p && ripples(raw))
}

/// Before its last digit d is added, the sum is (k − d)·P. That is d·P if k ≡ 2d.
fn has_equal_last_addition(seen: &Worked<'_>) -> bool {
    let (k, n) = (&seen.values[&Scalar], &seen.values[&Field::Order]);
    WINDOWS.into_iter().any(|window| {
        let digit = k & ones(window);
        let negated = power_of_two(window) - &digit;
        let is_plus = k % n == &digit * 2u32 % n;
        let is_minus = (k + negated * 2u32).is_multiple_of(n);
        !digit.is_zero() && (is_plus || is_minus)
    })
}

pub(in crate::generator) fn is_near_power(value: &BigUint) -> bool {
    let above = value + NEAR;
    length(value) > 8 && &above - power_of_two(length(&above) - 1) <= (2 * NEAR).into()
}

/// Euler's criterion on u³ + A·u² + u.
pub(super) fn is_on_twist(u: &BigUint, p: &BigUint) -> bool {
    (((u + x25519::A) * u + 1u32) * u).modpow(&(p >> 1u32), p).bits() > 1
}

fn even_moduli(scope: &Scope) -> Bar {
    let reason = scope.shared.as_ref().map_or("Montgomery form needs an odd modulus", |_| PINNED);
    (!scope.draws_even_moduli()).then_some(reason)
}

fn unreduced(scope: &Scope) -> Bar {
    let is_barred = scope.target.hardware.is_present() && !scope.classic.allows_unreduced();
    is_barred.then_some("the design takes only operands below the modulus")
}

fn lopsided_keys(scope: &Scope) -> Bar {
    let halves = "the design takes primes of half the modulus";
    let reason = if scope.target.key.is_some() { PINNED } else { halves };
    scope.lopsided.is_none().then_some(reason)
}

fn two_half_words(scope: &Scope) -> Bar {
    (scope.target.half_bits < 2 * scope.word.0)
        .then_some("a half has no whole word above its lowest")
}

fn three_half_words(scope: &Scope) -> Bar {
    (scope.target.half_bits <= 2 * scope.word.0).then_some("a half has no inner word")
}
