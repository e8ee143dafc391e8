//! Numbers, byte strings and flags.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};

use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use crate::{Field, Kind};

/// It holds the usual public exponents. One of this length follows from its result in 2^16 steps.
const PUBLIC_BITS: u64 = 32;

/// Whether an exponent or a scalar that the user gives may be a private key.
pub fn is_secret(number: &BigUint) -> bool {
    number.bits() > PUBLIC_BITS
}

/// The value of one field. It displays in hexadecimal, and is that text in JSON unless it is a flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// An integer. The marks of infinity are numbers too, as files have them as 0 and 1.
    Number(BigUint),
    /// Bytes in wire order.
    Bytes(Vec<u8>),
    /// True or false, such as whether the operands were valid.
    Flag(bool),
}

impl Value {
    /// The value of `kind` that displays as `digits`.
    pub fn from_hex(kind: Kind, digits: &str) -> Option<Self> {
        if kind != Kind::Bytes {
            return BigUint::parse_bytes(digits.as_bytes(), 16).map(Self::Number);
        }
        let digit = |it: &u8| char::from(*it).to_digit(16);
        let byte = |pair: &[u8]| Some((digit(&pair[0])? << 4 | digit(pair.get(1)?)?) as u8);
        digits.as_bytes().chunks(2).map(byte).collect::<Option<_>>().map(Self::Bytes)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(out, "{number:x}"),
            Self::Bytes(bytes) => bytes.iter().try_for_each(|byte| write!(out, "{byte:02x}")),
            Self::Flag(flag) => write!(out, "{}", u8::from(*flag)),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Flag(flag) => serializer.serialize_bool(*flag),
            Self::Number(_) | Self::Bytes(_) => serializer.collect_str(self),
        }
    }
}

/// Values by field, in the order of a JSON line.
///
/// As a map, it has each value as the number that a pin carries: a flag is 0 or 1, and the first
/// byte of a string is the most significant. [`Self::value`] and [`Self::set`] keep the types.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Values {
    numbers: BTreeMap<Field, BigUint>,
    /// Of those that are not plain numbers.
    forms: BTreeMap<Field, Form>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Bytes(usize),
    Flag,
}

impl Values {
    /// The value of `field`, which it has.
    pub fn value(&self, field: Field) -> Value {
        let number = &self.numbers[&field];
        match self.forms.get(&field) {
            None => Value::Number(number.clone()),
            Some(Form::Flag) => Value::Flag(number.bit(0)),
            Some(Form::Bytes(_)) => Value::Bytes(self.bytes(field)),
        }
    }

    /// The byte string in `field`, which holds one.
    pub fn bytes(&self, field: Field) -> Vec<u8> {
        let mut bytes = self.numbers[&field].to_bytes_le();
        bytes.resize(self.byte_count(field).unwrap_or(bytes.len()), 0);
        bytes.reverse();
        bytes
    }

    /// Gives `field` this `value`.
    pub fn set(&mut self, field: Field, value: Value) {
        let (number, form) = match value {
            Value::Number(number) => (number, None),
            Value::Bytes(bytes) => (BigUint::from_bytes_be(&bytes), Some(Form::Bytes(bytes.len()))),
            Value::Flag(flag) => (flag.into(), Some(Form::Flag)),
        };
        self.numbers.insert(field, number);
        self.forms.remove(&field);
        self.forms.extend(form.map(|form| (field, form)));
    }

    /// Each field with its value.
    pub fn typed(&self) -> impl Iterator<Item = (Field, Value)> {
        self.numbers.keys().map(|&field| (field, self.value(field)))
    }

    /// The length of `field`, if it holds a byte string.
    pub fn byte_count(&self, field: Field) -> Option<usize> {
        self.forms.get(&field).and_then(|form| match form {
            Form::Bytes(length) => Some(*length),
            Form::Flag => None,
        })
    }

    /// Those of `fields` that it has.
    pub fn only(&self, fields: impl IntoIterator<Item = Field>) -> Self {
        let present = fields.into_iter().filter(|field| self.contains_key(field));
        present.map(|field| (field, self.value(field))).collect()
    }

    /// Adds all of `other`, in place of any values of the same fields.
    pub fn merge(&mut self, other: Self) {
        self.numbers.extend(other.numbers);
        self.forms.extend(other.forms);
    }
}

impl Deref for Values {
    type Target = BTreeMap<Field, BigUint>;

    fn deref(&self) -> &Self::Target {
        &self.numbers
    }
}

impl DerefMut for Values {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.numbers
    }
}

impl<const N: usize> From<[(Field, BigUint); N]> for Values {
    fn from(numbers: [(Field, BigUint); N]) -> Self {
        Self { numbers: numbers.into(), forms: BTreeMap::new() }
    }
}

impl FromIterator<(Field, BigUint)> for Values {
    fn from_iter<I: IntoIterator<Item = (Field, BigUint)>>(numbers: I) -> Self {
        Self { numbers: numbers.into_iter().collect(), forms: BTreeMap::new() }
    }
}

impl FromIterator<(Field, Value)> for Values {
    fn from_iter<I: IntoIterator<Item = (Field, Value)>>(typed: I) -> Self {
        let mut values = Self::default();
        typed.into_iter().for_each(|(field, value)| values.set(field, value));
        values
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.typed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_string_keeps_its_order_and_its_leading_zeros() {
        for (digits, number) in [("", 0u32), ("00", 0), ("0001ff", 0x1ff), ("ff00", 0xff00)] {
            let value = Value::from_hex(Kind::Bytes, digits).unwrap();
            let values = Values::from_iter([(Field::A, value.clone())]).only([Field::A, Field::B]);
            assert_eq!((&values[&Field::A], values.value(Field::A)), (&number.into(), value));
            assert_eq!(serde_json::to_string(&values).unwrap(), format!(r#"{{"a":"{digits}"}}"#));
        }
        for digits in ["1", "abc", "0x00", "+1", "é"] {
            assert_eq!(Value::from_hex(Kind::Bytes, digits), None, "{digits}");
        }
    }

    #[test]
    fn a_flag_is_a_bit_on_a_pin_and_a_truth_in_json() {
        let values = Values::from_iter([(Field::A, Value::Flag(true))]);
        assert_eq!(values[&Field::A], 1u32.into());
        assert_eq!(serde_json::to_string(&values).unwrap(), r#"{"a":true}"#);
    }
}
