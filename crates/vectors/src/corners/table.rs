//! The corner table. The manual defines each tag in words.

use cryptosim_catalog::host::length;
use cryptosim_reference::montgomery::{ones, power_of_two};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::{Bar, Corner, Seen, open, two_words};
use crate::Op::{self, Modadd, Modexp, Modsub, Montmul, RsaCrt};
use crate::target::Target;
use crate::words::Fill::{self, Ones, Zeros};

const ALL: &[Op] = &[Modexp, Montmul, Modadd, Modsub, RsaCrt];
const KEYLESS: &[Op] = &[Modexp, Montmul, Modadd, Modsub];
const BINARY: &[Op] = &[Montmul, Modadd, Modsub];
const REDUCING: &[Op] = &[Modexp, Montmul, Modadd];
const MULTIPLYING: &[Op] = &[Modexp, Montmul];
const POWER: &[Op] = &[Modexp];
const MINUS: &[Op] = &[Modsub];
const CRT: &[Op] = &[RsaCrt];

type Test = fn(&Seen<'_>) -> bool;

const fn corner(
    name: &'static str,
    ops: &'static [Op],
    is_seen: Test,
    bar: fn(&Target) -> Bar,
) -> Corner<Test> {
    Corner { name, ops, is_seen, bar }
}

#[rustfmt::skip]
pub(super) static CORNERS: &[Corner<Test>] = &[
    corner("modulus-full", ALL, |s| length(s.n()) == s.target.bits, open),
    corner("modulus-short", ALL, |s| length(s.n()) < s.target.bits, open),
    corner("modulus-short-word", KEYLESS, |s| has_leading_zero_word(s, s.n()), two_words),
    corner("modulus-near-top", KEYLESS, |s| is_just_below(s.n(), s.target.bits), open),
    corner("modulus-near-half", KEYLESS, is_near_half, open),
    corner("modulus-zero-word", KEYLESS, |s| has_inner(s, s.n(), Zeros), three_words),
    corner("modulus-ones-word", KEYLESS, |s| has_inner(s, s.n(), Ones), three_words),
    corner("modulus-low-one", KEYLESS, |s| s.target.word.get(s.n(), 0).is_one(), two_words),
    corner("modulus-low-ones", KEYLESS, |s| s.target.word.any(s.n(), 0..1, Ones), a_whole_word),
    corner("modulus-prime", KEYLESS, |s| s.case.modulus.is_prime, open),
    corner("modulus-composite", KEYLESS, |s| !s.case.modulus.is_prime, open),
    corner("modulus-square-factor", KEYLESS, |s| s.case.modulus.square_factor.is_some(), open),

    corner("operand-zero", ALL, |s| s.any_operand(Zero::is_zero), open),
    corner("operand-one", ALL, |s| s.any_operand(One::is_one), open),
    corner("operand-two", ALL, |s| s.any_operand(|x| is(x, 2)), open),
    corner("operand-n-minus-one", ALL, |s| s.any_operand(|x| x + 1u32 == *s.n()), open),
    corner("operand-r-mod-n", ALL, |s| s.any_operand(|x| *x == s.case.modulus.constants.r_mod_n), open),
    corner("operands-equal", BINARY, |s| s.case.operands[0] == s.case.operands[1], open),
    corner("operand-single-bit", ALL, |s| s.any_operand(is_single_bit), open),
    corner("operand-zero-word", ALL, |s| s.any_operand(|x| has_zero_word(s, x)), two_words),
    corner("operand-ones-word", ALL, |s| s.any_operand(|x| has_ones_word(s, x, 0)), a_word_of_ones),
    corner("operand-unreduced", MULTIPLYING, |s| s.any_operand(|x| x >= s.n()), four_n),

    corner("raw-n-minus-one", REDUCING, |s| s.any_raw(|raw| raw + 1u32 == *s.n()), open),
    corner("raw-equals-n", REDUCING, |s| s.any_raw(|raw| raw == s.n()), zero_divisors),
    corner("raw-n-plus-one", REDUCING, |s| s.any_raw(|raw| *raw == s.n() + 1u32), above_n),
    corner("raw-above-n-no-carry", REDUCING, |s| s.any_raw(|raw| raw > s.n() && !overflows(s, raw)), room_above_n),
    corner("raw-all-ones", REDUCING, |s| s.any_raw(|raw| *raw == ones(s.target.bits)), |t| reaches(t, ones(t.bits))),
    corner("raw-two-to-k", REDUCING, |s| s.any_raw(|raw| *raw == power_of_two(s.target.bits)), carries_out),
    corner("raw-carries-out", REDUCING, |s| s.any_raw(|raw| overflows(s, raw)), carries_out),
    corner("raw-agrees-below", REDUCING, |s| s.any_raw(|raw| raw < s.n() && agrees(s, raw)), long_modulus),
    corner("raw-agrees-above", REDUCING, |s| s.any_raw(|raw| raw > s.n() && agrees(s, raw)), room_in_lower_words),
    corner("carry-ripple", KEYLESS, |s| s.events.carries.iter().any(|x| has_ones_word(s, x, 1)), two_whole_words),
    corner("borrow-ripple", KEYLESS, has_borrow_ripple, borrow_can_ripple),
    corner("quotient-zero-word", MULTIPLYING, |s| has_quotient_digit(s, Zeros), a_digit),
    corner("quotient-ones-word", MULTIPLYING, |s| has_quotient_digit(s, Ones), a_digit),

    corner("difference-zero", MINUS, |s| s.result.is_zero(), open),
    corner("difference-minus-one", MINUS, |s| &s.case.operands[0] + 1u32 == s.case.operands[1], open),
    corner("difference-largest-borrow", MINUS, |s| s.case.operands == [BigUint::ZERO, s.n() - 1u32], open),

    corner("result-zero", KEYLESS, |s| s.result.is_zero() && !s.any_operand(Zero::is_zero), zero_divisors),
    corner("result-one", ALL, |s| s.result.is_one(), open),
    corner("result-n-minus-one", ALL, |s| s.result + 1u32 == *s.n(), open),
    corner("result-short", ALL, |s| !s.result.is_zero() && has_leading_zero_word(s, s.result), two_words),

    corner("exponent-zero", POWER, |s| s.exponent().is_zero(), open),
    corner("exponent-one", POWER, |s| s.exponent().is_one(), open),
    corner("exponent-two", POWER, |s| is(s.exponent(), 2), |t| exponent_of(t, 2)),
    corner("exponent-three", POWER, |s| is(s.exponent(), 3), |t| exponent_of(t, 2)),
    corner("exponent-65537", POWER, |s| is(s.exponent(), 65_537), |t| exponent_of(t, 17)),
    corner("exponent-single-bit", POWER, |s| is_single_bit(s.exponent()), |t| exponent_of(t, 3)),
    corner("exponent-all-ones", POWER, |s| length(s.exponent()) > 2 && is_single_bit(&(s.exponent() + 1u32)), |t| exponent_of(t, 3)),
    corner("exponent-zero-word", POWER, |s| has_inner(s, s.exponent(), Zeros), |t| exponent_of(t, 2 * t.word.0 + 1)),
    corner("exponent-ones-word", POWER, |s| has_inner(s, s.exponent(), Ones), |t| exponent_of(t, 2 * t.word.0 + 1)),
    corner("exponent-below-word", POWER, |s| length(s.exponent()) + 1 == s.target.word.0, |t| exponent_of(t, t.word.0 - 1)),
    corner("exponent-fills-word", POWER, |s| length(s.exponent()) == s.target.word.0, |t| exponent_of(t, t.word.0)),
    corner("exponent-above-word", POWER, |s| length(s.exponent()) == s.target.word.0 + 1, |t| exponent_of(t, t.word.0 + 1)),
    corner("exponent-long", POWER, |s| length(s.exponent()) > s.target.bits, |t| exponent_of(t, t.bits + 1)),
    corner("zero-to-the-zero", POWER, |s| s.case.operands.iter().all(Zero::is_zero), open),

    corner("primes-p-greater", CRT, |s| s.crt(|key, _| key.p > key.q), open),
    corner("primes-q-greater", CRT, |s| s.crt(|key, _| key.p < key.q), open),
    corner("primes-unequal-length", CRT, |s| s.crt(|key, _| length(&key.p) != length(&key.q)), open),
    corner("primes-near-top", CRT, |s| s.crt(|key, _| is_just_below(&key.p, s.target.half_bits)), open),
    corner("half-zero", CRT, |s| s.crt(|_, m| m.mp.is_zero() != m.mq.is_zero()), open),
    corner("halves-equal", CRT, |s| s.crt(|_, m| m.mp == m.mq), open),
    corner("halves-borrow", CRT, |s| s.crt(|_, m| m.mp < m.mq), open),
    corner("halves-borrow-twice", CRT, |s| s.crt(|key, m| &m.mp + &key.p < m.mq), q_greater),
    corner("halves-largest-h", CRT, |s| s.crt(|key, m| &m.h + 1u32 == key.p), open),
];

pub(super) fn is(value: &BigUint, small: u32) -> bool {
    *value == BigUint::from(small)
}

/// 1 and 2 have tags of their own.
pub(super) fn is_single_bit(value: &BigUint) -> bool {
    value.count_ones() == 1 && length(value) > 2
}

fn is_small(value: &BigUint, bits: usize) -> bool {
    length(value) <= bits.div_ceil(2).min(16)
}

fn is_just_below(value: &BigUint, bits: usize) -> bool {
    is_small(&(power_of_two(bits) - value), bits)
}

fn is_near_half(seen: &Seen<'_>) -> bool {
    let bits = seen.target.bits;
    length(seen.n()) == bits && is_small(&(seen.n() - power_of_two(bits - 1)), bits)
}

fn overflows(seen: &Seen<'_>, raw: &BigUint) -> bool {
    length(raw) > seen.target.bits
}

fn has_leading_zero_word(seen: &Seen<'_>, value: &BigUint) -> bool {
    length(value) <= (seen.target.words() - 1) * seen.target.word.0
}

fn has_inner(seen: &Seen<'_>, value: &BigUint, fill: Fill) -> bool {
    seen.target.word.any(value, seen.target.word.inside(value), fill)
}

fn has_zero_word(seen: &Seen<'_>, value: &BigUint) -> bool {
    let Target { word, bits, .. } = seen.target;
    !(value & ones(*bits)).is_zero() && word.any(value, 0..seen.target.words(), Zeros)
}

fn has_ones_word(seen: &Seen<'_>, value: &BigUint, lowest: usize) -> bool {
    seen.target.word.any(value, lowest..seen.target.whole_words(), Ones)
}

/// The top word of a product's subtraction has nowhere to pass a borrow.
fn has_borrow_ripple(seen: &Seen<'_>) -> bool {
    let target = seen.target;
    let end =
        if MULTIPLYING.contains(&target.op) { target.words() - 1 } else { target.whole_words() };
    seen.events.borrows.iter().any(|borrows| target.word.any(borrows, 1..end, Ones))
}

fn has_quotient_digit(seen: &Seen<'_>, fill: Fill) -> bool {
    let Target { word, r_bits, .. } = seen.target;
    seen.events.quotients.iter().any(|quotient| word.any(quotient, 0..r_bits / word.0, fill))
}

/// Whether a comparison with N must look below N's top word.
fn agrees(seen: &Seen<'_>, raw: &BigUint) -> bool {
    let word_bits = seen.target.word.0;
    let below_top = (length(seen.n()) - 1) / word_bits * word_bits;
    below_top > 0 && raw >> below_top == seen.n() >> below_top
}

fn three_words(target: &Target) -> Bar {
    (target.words() < 3).then_some("an operand has no inner word")
}

fn a_whole_word(target: &Target) -> Bar {
    (target.whole_words() < 1).then_some("an operand is shorter than a word")
}

fn a_word_of_ones(target: &Target) -> Bar {
    let is_one_word = length(&target.largest_modulus()) <= target.word.0;
    let unreachable = is_one_word && !target.allows_unreduced();
    a_whole_word(target).or(unreachable.then_some("a word of ones is not below the modulus"))
}

fn two_whole_words(target: &Target) -> Bar {
    (target.whole_words() < 2).then_some("an operand has no whole word above its lowest")
}

fn long_modulus(target: &Target) -> Bar {
    (length(&target.largest_modulus()) <= target.word.0).then_some("the modulus is a single word")
}

fn a_digit(target: &Target) -> Bar {
    (target.r_bits < target.word.0).then_some("R is shorter than a word")
}

fn four_n(target: &Target) -> Bar {
    (!target.allows_unreduced()).then_some("operands above N need R of at least 2^(K+2)")
}

fn zero_divisors(target: &Target) -> Bar {
    let is_prime = target.pinned.as_ref().is_some_and(|pinned| pinned.is_prime);
    let multiplies = MULTIPLYING.contains(&target.op) && !target.allows_unreduced();
    (is_prime && multiplies).then_some("a prime modulus has no zero divisors")
}

fn reaches(target: &Target, raw: BigUint) -> Bar {
    (target.largest_raw() < raw)
        .then_some("no operands give so large a value with this R and modulus")
}

fn above_n(target: &Target) -> Bar {
    reaches(target, target.largest_modulus() + 1u32)
}

fn room_above_n(target: &Target) -> Bar {
    let is_top = target.pinned.is_some() && target.largest_modulus() == ones(target.bits);
    above_n(target).or(is_top.then_some("the modulus is all ones"))
}

fn room_in_lower_words(target: &Target) -> Bar {
    let lower = |n: &BigUint| (length(n) - 1) / target.word.0 * target.word.0;
    let is_full =
        target.pinned.as_ref().is_some_and(|it| it.n().trailing_ones() as usize >= lower(it.n()));
    long_modulus(target)
        .or(above_n(target))
        .or(is_full.then_some("the modulus's lower words are all ones"))
}

fn carries_out(target: &Target) -> Bar {
    reaches(target, power_of_two(target.bits))
}

/// A borrow ripples through word 1 or above only if the difference has ones up to there.
fn borrow_can_ripple(target: &Target) -> Bar {
    let least = || target.largest_modulus() + (ones(target.word.0) << target.word.0);
    match target.op {
        Modsub => two_whole_words(target),
        Modadd => two_whole_words(target).or_else(|| reaches(target, least())),
        _ => three_words(target).or_else(|| reaches(target, least())),
    }
}

fn exponent_of(target: &Target, bits: usize) -> Bar {
    target
        .exponent_bits
        .is_some_and(|longest| longest < bits)
        .then_some("the exponent's length is capped")
}

fn q_greater(target: &Target) -> Bar {
    let key = target.pinned.as_ref().and_then(|pinned| pinned.key.as_ref()?.private.as_ref());
    key.is_some_and(|key| key.p > key.q).then_some("the key's p is above its q")
}
