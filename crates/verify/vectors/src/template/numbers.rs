//! Big integers in a template, and the filters that spell them.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use cryptosim_catalog::host::length;
use minijinja::value::{DynObject, Object, ObjectRepr};
use minijinja::{Error, ErrorKind, Value, tests};
use num_bigint::{BigInt, BigUint};

use crate::words::Words;

/// In bits or in characters. It is twice the longest exponent.
pub(super) const WIDEST: usize = 1 << 17;

/// The bits of a whole number that a floating-point one holds.
pub(super) const EXACT_BITS: u64 = 53;

/// A number above all of Jinja's own integers, which is also where it sorts.
#[derive(Debug)]
struct Big(BigUint);

impl Object for Big {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        other.downcast_ref::<Self>().map(|other| self.0.cmp(&other.0))
    }

    fn render(self: &Arc<Self>, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.0)
    }
}

/// A number is Jinja's own integer where it fits one, so that `v.a == 0` means what it says.
pub(super) fn value(number: BigUint) -> Value {
    u128::try_from(&number).map_or_else(|_| Value::from_object(Big(number)), Value::from)
}

/// The number in `value`, if it is an integer of either kind.
pub(super) fn whole(value: &Value) -> Option<BigInt> {
    if !value.is_integer() {
        return value.downcast_object_ref::<Big>().map(|big| big.0.clone().into());
    }
    let signed = i128::try_from(value.clone()).map(BigInt::from);
    signed.or_else(|_| u128::try_from(value.clone()).map(BigInt::from)).ok()
}

/// Whether `value` is a floating-point number too large to tell one whole number from the next.
pub(super) fn is_rounded(value: &Value) -> bool {
    let is_large = |it: f64| it.is_nan() || it.abs() >= (1u64 << EXACT_BITS) as f64;
    tests::is_float(value) && f64::try_from(value.clone()).is_ok_and(is_large)
}

pub(super) fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, message)
}

/// The number in `value`, which must fit any width that is asked for.
fn number(value: &Value, bits: Option<usize>) -> Result<BigUint, Error> {
    let number = whole(value).and_then(|it| BigUint::try_from(it).ok()).ok_or_else(|| {
        invalid(match value.is_undefined() {
            true => "the value before the filter is undefined; check the field's name".to_owned(),
            false => {
                format!("the filter needs a whole number of 0 or more, not this {}", value.kind())
            }
        })
    })?;
    match bits.map(check_width).transpose()? {
        Some(bits) if length(&number) > bits => {
            Err(invalid(format!("a number of {} bits does not fit {bits} bits", length(&number))))
        }
        _ => Ok(number),
    }
}

fn check_width(width: usize) -> Result<usize, Error> {
    match (1..=WIDEST).contains(&width) {
        true => Ok(width),
        false => Err(invalid(format!("a width is 1 to {WIDEST}, not {width}"))),
    }
}

fn padded(text: &str, width: usize, fill: char) -> String {
    let missing = width.saturating_sub(text.chars().count());
    std::iter::repeat_n(fill, missing).chain(text.chars()).collect()
}

pub(super) fn hex(value: &Value, bits: Option<usize>) -> Result<String, Error> {
    Ok(padded(&format!("{:x}", number(value, bits)?), bits.unwrap_or(0).div_ceil(4), '0'))
}

pub(super) fn bin(value: &Value, bits: Option<usize>) -> Result<String, Error> {
    Ok(padded(&format!("{:b}", number(value, bits)?), bits.unwrap_or(0), '0'))
}

pub(super) fn dec(value: &Value) -> Result<String, Error> {
    Ok(number(value, None)?.to_string())
}

pub(super) fn pad(value: &Value, width: usize, fill: Option<char>) -> Result<String, Error> {
    let text = value.as_str().map_or_else(|| dec(value), |text| Ok(text.to_owned()))?;
    Ok(padded(&text, check_width(width)?, fill.unwrap_or('0')))
}

/// Least significant first: the words that `bits` take, or else those that the number needs.
pub(super) fn words(whole: &Value, word_bits: usize, bits: Option<usize>) -> Result<Value, Error> {
    let (number, word_bits) = (number(whole, bits)?, check_width(word_bits)?);
    let count = bits.unwrap_or(length(&number)).div_ceil(word_bits).max(1);
    Ok(Words(word_bits).split(&number, count).into_iter().map(value).collect())
}
