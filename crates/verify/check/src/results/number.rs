//! Numbers as simulators spell them.

use cryptosim_text::spelling::{Literal, Radix, whole};
use itertools::Itertools;
use num_bigint::BigUint;

use super::error::{Result, ResultsError, excerpt};
use crate::outputs::Output;

/// Far above the digits of the widest value in binary. It bounds the decimal conversion.
const LONGEST_NUMBER: usize = 1 << 17;

/// Verilog's x, z and ?, and VHDL's U, W and -.
pub(super) fn is_unknown(digit: u8) -> bool {
    matches!(digit.to_ascii_lowercase(), b'x' | b'z' | b'u' | b'?' | b'w' | b'-')
}

/// A word that is a number in some base.
#[derive(Clone, Copy)]
pub(super) struct Digits<'a> {
    digits: &'a str,
    /// The base that the word names itself, as `0x` and `8'b` do.
    radix: Option<u32>,
}

impl<'a> Digits<'a> {
    pub(super) fn of(word: &'a str) -> Option<Self> {
        let (digits, radix) = without_prefix(word);
        let is_digit = |digit: u8| digit.is_ascii_hexdigit() || is_unknown(digit);
        let is_number = digits.bytes().all(|digit| is_digit(digit) || digit == b'_')
            && digits.bytes().any(is_digit);
        let is_date = digits.len() == 10
            && matches!(digits.split('-').map(str::len).collect_vec()[..], [4, 2, 2] | [2, 2, 4]);
        (is_number && !is_date).then_some(Self { digits, radix })
    }

    fn bytes(self) -> impl Iterator<Item = u8> + use<'a> {
        self.digits.bytes().filter(|&digit| digit != b'_').map(|digit| digit.to_ascii_lowercase())
    }

    pub(super) fn len(self) -> usize {
        self.bytes().count()
    }

    /// The digits that two spellings of one value share.
    pub(super) fn significant(self) -> impl Iterator<Item = u8> + use<'a> {
        self.bytes().skip_while(|&digit| digit == b'0')
    }

    /// The number, if it could be a time or a count.
    pub(super) fn decimal(self) -> Option<u64> {
        self.digits.parse().ok().filter(|_| self.radix.is_none_or(|radix| radix == 10))
    }

    /// Whether it may be a word of English, such as `add` or `due`, or a dash.
    pub(super) fn could_be_prose(self) -> bool {
        self.radix.is_none()
            && !self.bytes().any(|digit| digit.is_ascii_digit())
            && (self.len() < 8 && !self.bytes().all(|digit| b"xz".contains(&digit))
                || self.bytes().all(|digit| digit == b'-'))
    }
}

/// The digits of `word`, and the base if it names one. No bench prints octal, and `0x` alone is a
/// zero and an unknown digit.
fn without_prefix(word: &str) -> (&str, Option<u32>) {
    let literal = Literal::of(word).filter(|it| it.radix != 8 && !it.digits.is_empty());
    literal.map_or((word, None), |it| (it.digits, Some(it.radix)))
}

/// A value that a core gave.
#[derive(Clone, PartialEq)]
pub(crate) struct Number {
    /// Unknown digits read as zero.
    pub(crate) value: BigUint,
    pub(crate) unknown: Option<Unknown>,
}

/// What is kept of a number with digits such as x or z.
#[derive(Clone, PartialEq)]
pub(crate) struct Unknown {
    /// The number as it was written.
    pub(crate) digits: String,
    /// Has a one in each digit that is unknown.
    pub(crate) mask: BigUint,
}

impl Number {
    /// Reads `word`, in `radix` unless it names its own.
    pub(crate) fn parse(word: &str, radix: Radix, line: usize) -> Result<Self> {
        let (digits, radix) = match without_prefix(word) {
            // In binary, 0x01 has an unknown bit.
            _ if radix == Radix::Bin && word.starts_with('0') => {
                (word.strip_prefix("0b").unwrap_or(word), 2)
            }
            (digits, own) => (digits, own.unwrap_or(radix as u32)),
        };
        let is_digit = |digit: u8| char::from(digit).is_digit(radix) || is_unknown(digit);
        if !(1..=LONGEST_NUMBER).contains(&digits.len()) || !digits.bytes().all(is_digit) {
            return Err(ResultsError::not_a_number(word, radix, line));
        }
        let parse = |digit: fn(u8) -> u8| {
            let digits: Vec<u8> = digits.bytes().map(digit).collect();
            BigUint::parse_bytes(&digits, radix).unwrap_or_default()
        };
        let unknown = digits.bytes().any(is_unknown).then(|| Unknown {
            digits: digits.to_owned(),
            mask: parse(|digit| if is_unknown(digit) { b'1' } else { b'0' }),
        });
        Ok(Self { value: parse(|digit| if is_unknown(digit) { b'0' } else { digit }), unknown })
    }

    /// The same for a value of `output`. A flag becomes 0, 1 or x.
    pub(crate) fn of(output: &Output, word: &str, radix: Radix, line: usize) -> Result<Self> {
        Self::parse(if output.is_flag { flag(output, word, line)? } else { word }, radix, line)
    }

    pub(crate) fn is(&self, value: &BigUint) -> bool {
        self.unknown.is_none() && self.value == *value
    }

    /// Hexadecimal, or the digits as written if some are unknown.
    pub(crate) fn spelled(&self) -> String {
        self.unknown.as_ref().map_or_else(|| format!("{:x}", self.value), |it| it.digits.clone())
    }
}

/// A flag as `0`, `1`, or `x` for an undriven bit or JSON's null.
pub(super) fn flag_digit(word: &str) -> Option<&'static str> {
    let names = [("false", "0"), ("true", "1"), ("null", "x")];
    match Digits::of(word.trim_matches('\'').trim_end_matches(".0")) {
        Some(digits) if digits.significant().any(is_unknown) => Some("x"),
        Some(digits) => Some(if digits.significant().next().is_some() { "1" } else { "0" }),
        None => names.into_iter().find(|it| it.0.eq_ignore_ascii_case(word)).map(|it| it.1),
    }
}

/// The same, where `word` must be the flag `output`.
pub(super) fn flag(output: &Output, word: &str, line: usize) -> Result<&'static str> {
    flag_digit(word).ok_or_else(|| ResultsError::not_a_flag(output, word, line))
}

/// Whether a bare `word` is one bit, which no count of cycles is.
pub(super) fn is_bit(word: &str) -> bool {
    Digits::of(word)
        .is_some_and(|it| it.significant().eq(*b"1") || it.significant().all(is_unknown))
}

/// A cycle count or an index.
pub(super) fn count(word: &str, line: usize) -> Result<u64> {
    whole(word).ok_or_else(|| ResultsError::NotACount { line, text: excerpt(word) })
}
