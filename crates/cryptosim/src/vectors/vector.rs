//! One vector, and what is wrong with an answer to it.

use std::fmt;
use std::ops::Index;

use cryptosim_check as check;
use cryptosim_ops::Field;
use cryptosim_ops::scheme::VALID;
use cryptosim_text::respell;
use cryptosim_vectors::Sizes;
use num_bigint::BigUint;

use super::error::quoted;
use crate::ecc::Point;

/// A case with its answers and constants. It has the fields of a line of `vectors.jsonl`.
#[derive(Clone, Debug)]
pub struct Vector {
    inner: cryptosim_vectors::Vector,
    sizes: Sizes,
}

impl Vector {
    pub(super) fn new(inner: cryptosim_vectors::Vector, sizes: Sizes) -> Self {
        Self { inner, sizes }
    }

    /// The number in `field`, if this operation has it. `vector[field]` panics if it does not.
    pub fn get(&self, field: Field) -> Option<&BigUint> {
        self.inner.values.get(&field)
    }

    /// The byte string in `field`, if it holds one. As a number, its first byte is the most significant.
    pub fn bytes(&self, field: Field) -> Option<Vec<u8>> {
        self.inner.values.byte_count(field).map(|_| self.inner.values.bytes(field))
    }

    /// `directed` or `random`, then the corners that it reaches.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.inner.tags.iter().copied()
    }

    /// Compares a core's answer with `field`: usually [`Field::Result`], or [`Field::Raw`] for a core
    /// that leaves out the final subtraction. No answer is right for a field that the vector lacks.
    pub fn judge(&self, field: Field, found: &BigUint) -> Result<(), Fault> {
        self.has(field)?;
        Fault::unless_none(check::Symptom::of_number(&self.inner, self.sizes, field, found))
    }

    /// Judges whether a core `accepts` the operands. A fault names the check that it lacks.
    pub fn judge_verdict(&self, accepts: bool) -> Result<(), Fault> {
        self.has(VALID)?;
        Fault::unless_none(check::Symptom::of_verdict(
            &self.inner.tags,
            self[VALID].bit(0),
            accepts,
        ))
    }

    /// Compares a core's answer with the point that results.
    pub fn judge_point(&self, found: &Point) -> Result<(), Fault> {
        self.has(Field::ResultY)?;
        Fault::unless_none(check::Symptom::of_point(&self.inner, self.sizes, found))
    }

    fn has(&self, field: Field) -> Result<(), Fault> {
        let lacks = || Fault { field, cause: None, message: format!("this vector has no {field}") };
        self.get(field).map(drop).ok_or_else(lacks)
    }
}

impl Index<Field> for Vector {
    type Output = BigUint;

    fn index(&self, field: Field) -> &BigUint {
        self.get(field).unwrap_or_else(|| panic!("this vector has no {field}"))
    }
}

/// What is wrong with one answer. It displays both values, and the usual cause that fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    field: Field,
    cause: Option<&'static str>,
    message: String,
}

impl Fault {
    pub(super) fn new(fault: &check::Symptom) -> Self {
        let account = respell(&fault.to_string(), quoted);
        match fault {
            check::Symptom::Value { field, expected, found, cause, .. } => Self {
                field: *field,
                cause: cause.map(check::Cause::name),
                message: match (expected, found) {
                    (Some(due), Some(found)) => {
                        format!("{field} is 0x{found} in place of 0x{due}: {account}")
                    }
                    _ => format!("{field} is wrong: {account}"),
                },
            },
            check::Symptom::Cycles { .. }
            | check::Symptom::Hung { .. }
            | check::Symptom::Protocol(_)
            | check::Symptom::UnknownPin { .. } => {
                Self { field: Field::Cycles, cause: None, message: account }
            }
        }
    }

    fn unless_none(fault: Option<check::Symptom>) -> Result<(), Self> {
        fault.map_or(Ok(()), |fault| Err(Self::new(&fault)))
    }

    /// The field that differs. Of a point, it is the infinity flag, or else the first wrong coordinate.
    pub fn field(&self) -> Field {
        self.field
    }

    /// The usual mistake that gives exactly this answer, such as `plus-n`. The names are those in the
    /// JSON of `cryptosim check`, and a later release may know more.
    pub fn cause(&self) -> Option<&str> {
        self.cause
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
