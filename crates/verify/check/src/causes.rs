//! The usual reasons for a wrong value.

use std::fmt;

use cryptosim_catalog::host::length;
use cryptosim_ops::Field;
use cryptosim_ops::scheme::Flaw;
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_vectors::{Sizes, Words};
use num_bigint::BigUint;
use num_traits::Zero;
use serde::{Serialize, Serializer};

use crate::results::Number;

/// A mistake that turns the expected value into the one found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Some digits are x or z.
    UnknownDigits,
    /// Words of this width are in the opposite order.
    WordsReversed(usize),
    /// All bytes are in the opposite order.
    BytesReversed,
    /// The words are in order, and the bytes within each are not.
    BytesSwappedInWords,
    /// All bits are in the opposite order.
    BitsReversed,
    /// The value is N too high, perhaps cut to the output's width.
    PlusN,
    /// The value is N too low, perhaps wrapped round.
    MinusN,
    /// The value is still in Montgomery form.
    TimesR,
    /// The value has left Montgomery form once too often.
    OverR,
    /// The value is the previous vector's.
    Stale,
    /// Decimal digits were read as hexadecimal.
    Decimal,
    /// The output is zero, and should not be.
    Zero,
    /// A point's y is p − y.
    Negated,
    /// A power of two at a word boundary is missing or extra; the number of that word.
    Carry(usize),
    /// The value is congruent to the right one, and not below the bound.
    BeyondBound,
    /// The core accepts a case that has this flaw.
    MissingCheck(Flaw),
    /// It refuses a valid one.
    NeedlessRefusal,
    /// No nonce gives its signature.
    BadSignature,
    /// It has used this nonce before.
    RepeatedNonce,
}

impl Cause {
    /// The name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnknownDigits => "unknown-digits",
            Self::WordsReversed(_) => "words-reversed",
            Self::BytesReversed => "bytes-reversed",
            Self::BytesSwappedInWords => "bytes-swapped-in-words",
            Self::BitsReversed => "bits-reversed",
            Self::PlusN => "plus-n",
            Self::MinusN => "minus-n",
            Self::TimesR => "times-r",
            Self::OverR => "over-r",
            Self::Stale => "stale",
            Self::Decimal => "decimal",
            Self::Zero => "zero",
            Self::Negated => "negated",
            Self::Carry(_) => "carry",
            Self::BeyondBound => "beyond-bound",
            Self::MissingCheck(_) => "missing-check",
            Self::NeedlessRefusal => "needless-refusal",
            Self::BadSignature => "bad-signature",
            Self::RepeatedNonce => "repeated-nonce",
        }
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name())
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::WordsReversed(bits) => return write!(out, "the {bits}-bit words are reversed"),
            Self::Carry(word) => return write!(out, "a carry or borrow into word {word} is lost or extra"),
            Self::MissingCheck(Flaw::Mismatch) => "the core accepts a signature that does not fit: it may compare only a part",
            Self::MissingCheck(flaw) => return write!(out, "the core does not check that {}; if software does, add ‹exclude› {}", flaw.check(), flaw.tag()),
            Self::NeedlessRefusal => "the core refuses a valid case",
            Self::BadSignature => "the signature does not verify",
            Self::RepeatedNonce => "the core has used this nonce for another signature, which gives its key away",
            Self::UnknownDigits => "x or z digits: a register is not reset or a net is not driven",
            Self::BytesReversed => "the bytes are reversed",
            Self::BytesSwappedInWords => "the bytes within each word are reversed",
            Self::BitsReversed => "the bits are reversed",
            Self::PlusN => "off by N, too high: the final subtraction is missing",
            Self::MinusN => "off by N, too low: N was subtracted once too often, or not added back",
            Self::TimesR => "a stray factor of R: the value is still in Montgomery form",
            Self::OverR => "a stray factor of 1/R: an operand was not in Montgomery form, or was converted back twice",
            Self::Stale => "it is the previous vector's answer: the output was read too early",
            Self::Decimal => "the digits are decimal; use ‹radix› dec",
            Self::Zero => "the output is zero",
            Self::BeyondBound => "it is congruent to the right value, but not below the bound",
            Self::Negated => "it is the opposite point: y has the wrong sign",
        })
    }
}

pub(crate) struct Setting<'a> {
    /// The words are those of the results, which may differ from the set's.
    pub(crate) sizes: Sizes,
    /// `None` if the value is no residue.
    pub(crate) modulus: Option<&'a BigUint>,
    pub(crate) previous: Option<&'a BigUint>,
    pub(crate) field: Field,
}

/// The first usual cause that accounts for `answer` exactly.
pub(crate) fn explain(answer: &Number, expected: &BigUint, setting: &Setting<'_>) -> Option<Cause> {
    if answer.unknown.is_some() {
        return Some(Cause::UnknownDigits);
    }
    let &Setting { sizes: Sizes { bits, word_bits, r_bits }, modulus, previous, field } = setting;
    let found = &answer.value;
    // A core's output is K bits, or whole words, perhaps with a word to spare.
    let rounded = bits.next_multiple_of(word_bits);
    let widths = [bits, bits + 1, rounded, rounded + word_bits];
    let is_wrapped = |sum: &BigUint, value: &BigUint| {
        widths.iter().any(|&width| length(sum) <= width + 1 && sum & ones(width) == *value)
    };
    let reversed = |value: &BigUint, unit: usize, width: usize| {
        Words(unit).join(Words(unit).split(value, width.div_ceil(unit)))
    };
    // Another order keeps the number of ones, which is far quicker to count.
    let may_be_reordered = !found.is_zero() && found.count_ones() == expected.count_ones();
    let is_reversed = |unit| {
        may_be_reordered
            && widths.iter().any(|&width| {
                length(expected) <= width && reversed(expected, unit, width) == *found
            })
    };
    let swapped = || {
        let words = Words(word_bits).split(expected, rounded / word_bits);
        Words(word_bits).join(words.iter().rev().map(|word| reversed(word, 8, word_bits)))
    };
    let is_times_r = |value: &BigUint, product: &BigUint| {
        modulus.is_some_and(|n| (value << r_bits) % n == product % n)
    };
    let distance = found.max(expected) - found.min(expected);
    let carry_bit = length(&distance) - 1;

    if field == Field::ResultY && !found.is_zero() && modulus == Some(&(found + expected)) {
        Some(Cause::Negated)
    } else if modulus.is_some_and(|n| is_wrapped(&(expected + n), found)) {
        Some(Cause::PlusN)
    } else if modulus.is_some_and(|n| is_wrapped(&(found + n), expected)) {
        Some(Cause::MinusN)
    } else if let Some(unit) =
        [word_bits, 32, 64, 16, 128].into_iter().find(|&unit| unit != 8 && is_reversed(unit))
    {
        Some(Cause::WordsReversed(unit))
    } else if is_reversed(8) {
        Some(Cause::BytesReversed)
    } else if may_be_reordered && word_bits.is_multiple_of(8) && swapped() == *found {
        Some(Cause::BytesSwappedInWords)
    } else if is_reversed(1) {
        Some(Cause::BitsReversed)
    } else if found.is_zero() {
        Some(Cause::Zero)
    } else if is_times_r(expected, found) {
        Some(Cause::TimesR)
    } else if is_times_r(found, expected) {
        Some(Cause::OverR)
    } else if previous == Some(found) {
        Some(Cause::Stale)
    } else if format!("{found:x}") == expected.to_string() {
        Some(Cause::Decimal)
    } else {
        let is_carry = distance == power_of_two(carry_bit)
            && carry_bit > 0
            && carry_bit.is_multiple_of(word_bits);
        is_carry.then_some(Cause::Carry(carry_bit / word_bits))
    }
}
