//! The corner table. The manual defines each tag in words.

use cryptosim_catalog::host::length;
use cryptosim_ops::{Field, Values};
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::rsa::Private;
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::{recognise, two_words};
use crate::generator::V1Op::{self, Modadd, Modexp, Modsub, Montmul, RsaCrt};
use crate::generator::corner::{Bar, open};
use crate::generator::v1::{Aim, Halves, Sketch, Trace};
use crate::words::Fill::{self, Ones, Zeros};

const ALL: &[V1Op] = &[Modexp, Montmul, Modadd, Modsub, RsaCrt];
const KEYLESS: &[V1Op] = &[Modexp, Montmul, Modadd, Modsub];
const BINARY: &[V1Op] = &[Montmul, Modadd, Modsub];
const REDUCING: &[V1Op] = &[Modexp, Montmul, Modadd];
const MULTIPLYING: &[V1Op] = &[Modexp, Montmul];
const POWER: &[V1Op] = &[Modexp];
const MINUS: &[V1Op] = &[Modsub];
const CRT: &[V1Op] = &[RsaCrt];

/// A worked-out case.
pub(super) struct Seen<'a> {
    aim: &'a Aim,
    sketch: &'a Sketch,
    events: Trace,
    halves: Option<Halves<'a>>,
    result: &'a BigUint,
}

impl Seen<'_> {
    fn n(&self) -> &BigUint {
        self.sketch.modulus.n()
    }

    /// The second operand of an exponentiation is its exponent, and does not count here.
    fn any_operand(&self, test: impl Fn(&BigUint) -> bool) -> bool {
        let count = if matches!(self.aim.op, V1Op::Modexp | V1Op::RsaCrt) { 1 } else { 2 };
        self.sketch.operands[..count].iter().any(test)
    }

    fn any_raw(&self, test: impl Fn(&BigUint) -> bool) -> bool {
        self.events.raws.iter().any(test)
    }

    fn exponent(&self) -> &BigUint {
        &self.sketch.operands[1]
    }

    fn crt(&self, test: impl Fn(&Private, &Halves<'_>) -> bool) -> bool {
        let both = self.sketch.modulus.private().zip(self.halves.as_ref());
        both.is_some_and(|(key, halves)| test(key, halves))
    }
}

type Row = super::Row<fn(&Seen<'_>) -> bool>;

#[rustfmt::skip]
pub(super) static CORNERS: &[Row] = &[
    Row::new("modulus-full", ALL, |s| length(s.n()) == s.aim.bits, open),
    Row::new("modulus-short", ALL, |s| length(s.n()) < s.aim.bits, open),
    Row::new("modulus-short-word", KEYLESS, |s| has_leading_zero_word(s, s.n()), two_words),
    Row::new("modulus-near-top", KEYLESS, |s| is_just_below(s.n(), s.aim.bits), open),
    Row::new("modulus-near-half", KEYLESS, is_near_half, open),
    Row::new("modulus-zero-word", KEYLESS, |s| has_inner(s, s.n(), Zeros), three_words),
    Row::new("modulus-ones-word", KEYLESS, |s| has_inner(s, s.n(), Ones), three_words),
    Row::new("modulus-low-one", KEYLESS, |s| s.aim.word.get(s.n(), 0).is_one(), two_words),
    Row::new("modulus-low-ones", KEYLESS, |s| s.aim.word.any(s.n(), 0..1, Ones), a_whole_word),
    Row::new("modulus-prime", KEYLESS, |s| s.sketch.modulus.is_prime, open),
    Row::new("modulus-composite", KEYLESS, |s| s.sketch.modulus.is_composite, open),
    Row::new("modulus-square-factor", KEYLESS, |s| s.sketch.modulus.square_factor.is_some(), open),

    Row::new("operand-zero", ALL, |s| s.any_operand(Zero::is_zero), open),
    Row::new("operand-one", ALL, |s| s.any_operand(One::is_one), open),
    Row::new("operand-two", ALL, |s| s.any_operand(|x| is(x, 2)), open),
    Row::new("operand-n-minus-one", ALL, |s| s.any_operand(|x| x + 1u32 == *s.n()), open),
    Row::new("operand-r-mod-n", ALL, |s| s.any_operand(|x| *x == s.sketch.modulus.constants.r_mod_n), open),
    Row::new("operands-equal", BINARY, |s| s.sketch.operands[0] == s.sketch.operands[1], open),
    Row::new("operand-single-bit", ALL, |s| s.any_operand(is_single_bit), open),
    Row::new("operand-zero-word", ALL, |s| s.any_operand(|x| has_zero_word(s, x)), two_words),
    Row::new("operand-ones-word", ALL, |s| s.any_operand(|x| has_ones_word(s, x, 0)), a_word_of_ones),
    Row::new("operand-unreduced", MULTIPLYING, |s| s.any_operand(|x| x >= s.n()), four_n),

    Row::new("raw-n-minus-one", REDUCING, |s| s.any_raw(|raw| raw + 1u32 == *s.n()), open),
    Row::new("raw-equals-n", REDUCING, |s| s.any_raw(|raw| raw == s.n()), zero_divisors),
    Row::new("raw-n-plus-one", REDUCING, |s| s.any_raw(|raw| *raw == s.n() + 1u32), above_n),
    Row::new("raw-above-n-no-carry", REDUCING, |s| s.any_raw(|raw| raw > s.n() && !overflows(s, raw)), room_above_n),
    Row::new("raw-all-ones", REDUCING, |s| s.any_raw(|raw| *raw == ones(s.aim.bits)), |t| reaches(t, ones(t.bits))),
    Row::new("raw-two-to-k", REDUCING, |s| s.any_raw(|raw| *raw == power_of_two(s.aim.bits)), carries_out),
    Row::new("raw-carries-out", REDUCING, |s| s.any_raw(|raw| overflows(s, raw)), carries_out),
    Row::new("raw-agrees-below", REDUCING, |s| s.any_raw(|raw| raw < s.n() && agrees(s, raw)), long_modulus),
    Row::new("raw-agrees-above", REDUCING, |s| s.any_raw(|raw| raw > s.n() && agrees(s, raw)), room_in_lower_words),
    Row::new("carry-ripple", KEYLESS, |s| s.events.carries.iter().any(|x| has_ones_word(s, x, 1)), two_whole_words),
    Row::new("borrow-ripple", KEYLESS, has_borrow_ripple, borrow_can_ripple),
    Row::new("quotient-zero-word", MULTIPLYING, |s| has_quotient_digit(s, Zeros), a_digit),
    Row::new("quotient-ones-word", MULTIPLYING, |s| has_quotient_digit(s, Ones), a_digit),

    Row::new("difference-zero", MINUS, |s| s.result.is_zero(), open),
    Row::new("difference-minus-one", MINUS, |s| &s.sketch.operands[0] + 1u32 == s.sketch.operands[1], open),
    Row::new("difference-largest-borrow", MINUS, |s| s.sketch.operands == [BigUint::ZERO, s.n() - 1u32], open),

    Row::new("result-zero", KEYLESS, |s| s.result.is_zero() && !s.any_operand(Zero::is_zero), zero_divisors),
    Row::new("result-one", ALL, |s| s.result.is_one(), open),
    Row::new("result-n-minus-one", ALL, |s| s.result + 1u32 == *s.n(), open),
    Row::new("result-short", ALL, |s| !s.result.is_zero() && has_leading_zero_word(s, s.result), two_words),

    Row::new("exponent-zero", POWER, |s| s.exponent().is_zero(), open),
    Row::new("exponent-one", POWER, |s| s.exponent().is_one(), open),
    Row::new("exponent-two", POWER, |s| is(s.exponent(), 2), |t| exponent_of(t, 2)),
    Row::new("exponent-three", POWER, |s| is(s.exponent(), 3), |t| exponent_of(t, 2)),
    Row::new("exponent-65537", POWER, |s| is(s.exponent(), 65_537), |t| exponent_of(t, 17)),
    Row::new("exponent-single-bit", POWER, |s| is_single_bit(s.exponent()), |t| exponent_of(t, 3)),
    Row::new("exponent-all-ones", POWER, |s| length(s.exponent()) > 2 && is_single_bit(&(s.exponent() + 1u32)), |t| exponent_of(t, 3)),
    Row::new("exponent-zero-word", POWER, |s| has_inner(s, s.exponent(), Zeros), |t| exponent_of(t, 2 * t.word.0 + 1)),
    Row::new("exponent-ones-word", POWER, |s| has_inner(s, s.exponent(), Ones), |t| exponent_of(t, 2 * t.word.0 + 1)),
    Row::new("exponent-below-word", POWER, |s| length(s.exponent()) + 1 == s.aim.word.0, |t| exponent_of(t, t.word.0 - 1)),
    Row::new("exponent-fills-word", POWER, |s| length(s.exponent()) == s.aim.word.0, |t| exponent_of(t, t.word.0)),
    Row::new("exponent-above-word", POWER, |s| length(s.exponent()) == s.aim.word.0 + 1, |t| exponent_of(t, t.word.0 + 1)),
    Row::new("exponent-long", POWER, |s| length(s.exponent()) > s.aim.bits, |t| exponent_of(t, t.bits + 1)),
    Row::new("zero-to-the-zero", POWER, |s| s.sketch.operands.iter().all(Zero::is_zero), open),

    Row::new("primes-p-greater", CRT, |s| s.crt(|key, _| key.p > key.q), open),
    Row::new("primes-q-greater", CRT, |s| s.crt(|key, _| key.p < key.q), open),
    Row::new("primes-unequal-length", CRT, |s| s.crt(|key, _| length(&key.p) != length(&key.q)), open),
    Row::new("primes-near-top", CRT, |s| s.crt(|key, _| is_just_below(&key.p, s.aim.half_bits)), open),
    Row::new("half-zero", CRT, |s| s.crt(|_, m| m.mp.is_zero() != m.mq.is_zero()), open),
    Row::new("halves-equal", CRT, |s| s.crt(|_, m| m.mp == m.mq), open),
    Row::new("halves-borrow", CRT, |s| s.crt(|_, m| m.mp < m.mq), open),
    Row::new("halves-borrow-twice", CRT, |s| s.crt(|key, m| m.mp + &key.p < *m.mq), q_greater),
    Row::new("halves-largest-h", CRT, |s| s.crt(|key, m| &m.h + 1u32 == key.p), open),
];

pub(super) fn reached(aim: &Aim, sketch: &Sketch, values: &Values) -> Vec<&'static str> {
    let (events, halves) = (sketch.events(aim), sketch.halves(values));
    let seen = Seen { aim, sketch, events, halves, result: &values[&Field::Result] };
    recognise(CORNERS, aim.op, |is_seen| is_seen(&seen))
}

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
    length(value) <= bits && is_small(&(power_of_two(bits) - value), bits)
}

fn is_near_half(seen: &Seen<'_>) -> bool {
    let bits = seen.aim.bits;
    length(seen.n()) == bits && is_small(&(seen.n() - power_of_two(bits - 1)), bits)
}

fn overflows(seen: &Seen<'_>, raw: &BigUint) -> bool {
    length(raw) > seen.aim.bits
}

fn has_leading_zero_word(seen: &Seen<'_>, value: &BigUint) -> bool {
    length(value) <= (seen.aim.words() - 1) * seen.aim.word.0
}

fn has_inner(seen: &Seen<'_>, value: &BigUint, fill: Fill) -> bool {
    seen.aim.word.any(value, seen.aim.word.inside(value), fill)
}

fn has_zero_word(seen: &Seen<'_>, value: &BigUint) -> bool {
    let Aim { word, bits, .. } = seen.aim;
    !(value & ones(*bits)).is_zero() && word.any(value, 0..seen.aim.words(), Zeros)
}

fn has_ones_word(seen: &Seen<'_>, value: &BigUint, lowest: usize) -> bool {
    seen.aim.word.any(value, lowest..seen.aim.whole_words(), Ones)
}

/// The top word of a product's subtraction has nowhere to pass a borrow.
fn has_borrow_ripple(seen: &Seen<'_>) -> bool {
    let aim = seen.aim;
    let end = if MULTIPLYING.contains(&aim.op) { aim.words() - 1 } else { aim.whole_words() };
    seen.events.borrows.iter().any(|borrows| aim.word.any(borrows, 1..end, Ones))
}

fn has_quotient_digit(seen: &Seen<'_>, fill: Fill) -> bool {
    let Aim { word, r_bits, .. } = seen.aim;
    seen.events.quotients.iter().any(|quotient| word.any(quotient, 0..r_bits / word.0, fill))
}

/// Whether a comparison with N must look below N's top word.
fn agrees(seen: &Seen<'_>, raw: &BigUint) -> bool {
    let word_bits = seen.aim.word.0;
    let below_top = (length(seen.n()) - 1) / word_bits * word_bits;
    below_top > 0 && raw >> below_top == seen.n() >> below_top
}

fn three_words(aim: &Aim) -> Bar {
    (aim.words() < 3).then_some("an operand has no inner word")
}

fn a_whole_word(aim: &Aim) -> Bar {
    (aim.whole_words() < 1).then_some("an operand is shorter than a word")
}

fn a_word_of_ones(aim: &Aim) -> Bar {
    let is_one_word = length(&aim.largest_modulus()) <= aim.word.0;
    let unreachable = is_one_word && !aim.allows_unreduced();
    a_whole_word(aim).or(unreachable.then_some("a word of ones is not below the modulus"))
}

fn two_whole_words(aim: &Aim) -> Bar {
    (aim.whole_words() < 2).then_some("an operand has no whole word above its lowest")
}

fn long_modulus(aim: &Aim) -> Bar {
    (length(&aim.largest_modulus()) <= aim.word.0).then_some("the modulus is a single word")
}

fn a_digit(aim: &Aim) -> Bar {
    (aim.r_bits < aim.word.0).then_some("R is shorter than a word")
}

fn four_n(aim: &Aim) -> Bar {
    (!aim.allows_unreduced()).then_some("operands above N need R of at least 2^(K+2)")
}

fn zero_divisors(aim: &Aim) -> Bar {
    let is_prime = aim.pinned.as_ref().is_some_and(|pinned| pinned.is_prime);
    let multiplies = MULTIPLYING.contains(&aim.op) && !aim.allows_unreduced();
    (is_prime && multiplies).then_some("a prime modulus has no zero divisors")
}

fn reaches(aim: &Aim, raw: BigUint) -> Bar {
    (aim.largest_raw() < raw).then_some("no operands give so large a value with this R and modulus")
}

fn above_n(aim: &Aim) -> Bar {
    reaches(aim, aim.largest_modulus() + 1u32)
}

fn room_above_n(aim: &Aim) -> Bar {
    let is_top = aim.pinned.is_some() && aim.largest_modulus() == ones(aim.bits);
    above_n(aim).or(is_top.then_some("the modulus is all ones"))
}

fn room_in_lower_words(aim: &Aim) -> Bar {
    let lower = |n: &BigUint| (length(n) - 1) / aim.word.0 * aim.word.0;
    let is_full =
        aim.pinned.as_ref().is_some_and(|it| it.n().trailing_ones() as usize >= lower(it.n()));
    long_modulus(aim)
        .or(above_n(aim))
        .or(is_full.then_some("the modulus's lower words are all ones"))
}

fn carries_out(aim: &Aim) -> Bar {
    reaches(aim, power_of_two(aim.bits))
}

/// A borrow ripples through word 1 or above only if the difference has ones up to there.
fn borrow_can_ripple(aim: &Aim) -> Bar {
    let least = || aim.largest_modulus() + (ones(aim.word.0) << aim.word.0);
    let too_short = if MULTIPLYING.contains(&aim.op) { three_words } else { two_whole_words };
    too_short(aim).or_else(|| reaches(aim, least()).filter(|_| aim.op != Modsub))
}

fn exponent_of(aim: &Aim, bits: usize) -> Bar {
    aim.exponent_bits
        .is_some_and(|longest| longest < bits)
        .then_some("the exponent's length is capped")
}

fn q_greater(aim: &Aim) -> Bar {
    let key = aim.pinned.as_ref().and_then(|pinned| pinned.private());
    key.is_some_and(|key| key.p > key.q).then_some("the key's p is above its q")
}
