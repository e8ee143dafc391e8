//! One wrong answer. These types are also JSON of `cryptosim check`.

use std::fmt;

use cryptosim_ops::form::Form;
use cryptosim_ops::{Field, Kind, PointFields, Value, Values};
use cryptosim_reference::curve::Point;
use cryptosim_vectors::{Sizes, Vector};
use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use crate::causes::{self, Cause, Setting};
use crate::results::Number;

/// What was wrong with one answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Symptom {
    /// The value differs, and perhaps the cycles too.
    Value {
        /// The output that differs: a flag, or else the first that does.
        field: Field,
        /// The set's value in hexadecimal; `None` once it is hidden, as it may give a secret away.
        expected: Option<String>,
        /// Likewise the core's, which is as it was written if some digits are unknown.
        found: Option<String>,
        /// The lowest word that differs.
        word: usize,
        /// A usual cause that explains it.
        cause: Option<Cause>,
    },
    /// The value is right and the cycles are not.
    Cycles {
        /// The set's count with the offset.
        expected: i64,
        /// The count in the results file.
        found: u64,
    },
    /// A simulated core gave no answer.
    Hung {
        /// The clocks that it was given.
        cycles: u64,
    },
    /// A simulated core's handshake was x or z, or depended on how the core powered up.
    UnknownPin {
        /// The output.
        pin: String,
    },
    /// A simulated core broke a rule of its handshake or bus.
    Protocol(Breach),
}

/// A rule that a simulated core broke.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Breach {
    /// Its name, such as `dropped-valid`.
    pub rule: &'static str,
    /// The output that broke it.
    pub pin: String,
    /// The rising edge, from 1 at power-up, at which that was seen.
    pub cycle: u64,
    /// What the output did.
    #[serde(rename = "message")]
    pub words: String,
}

impl Symptom {
    pub(crate) fn of_value(found: &Number, due: Value, mut setting: Setting<'_>) -> Self {
        let (expected, mut digits) = (due.to_string(), found.spelled());
        if let Value::Bytes(bytes) = &due {
            // A byte string has a length of its own, and is no residue.
            (setting.sizes.bits, setting.modulus) = (8 * bytes.len(), None);
            digits = "0".repeat(expected.len().saturating_sub(digits.len())) + &digits;
        }
        let due = Form::default().on_pin(due);
        let unknown = found.unknown.as_ref().map_or(&BigUint::ZERO, |unknown| &unknown.mask);
        let lowest = ((&found.value ^ &due) | unknown).trailing_zeros().unwrap_or(0);
        Self::Value {
            field: setting.field,
            expected: Some(expected),
            found: Some(digits),
            word: lowest as usize / setting.sizes.word_bits,
            cause: causes::explain(found, &due, &setting),
        }
    }

    pub(crate) fn of_flag(field: Field, found: &str, due: &BigUint) -> Self {
        let cause = (found == "x").then_some(Cause::UnknownDigits);
        Self::Value {
            field,
            expected: Some(due.to_string()),
            found: Some(found.into()),
            word: 0,
            cause,
        }
    }

    /// `found` is congruent to the `least` right value, and too large.
    pub(crate) fn of_excess(field: Field, found: &BigUint, least: &BigUint) -> Self {
        let [expected, found] = [least, found].map(|it| Some(format!("{it:x}")));
        Self::Value { field, expected, found, word: 0, cause: Some(Cause::BeyondBound) }
    }

    /// What is wrong with `found` as the `field` of `vector`, which has that field.
    pub fn of_number(vector: &Vector, sizes: Sizes, field: Field, found: &BigUint) -> Option<Self> {
        let (values, modulus) = (&vector.values, vector.values.get(&Field::Modulus));
        (*found != values[&field]).then(|| match field.is_flag() {
            true => Self::of_flag(field, &found.to_string(), &values[&field]),
            false => {
                let setting = Setting { sizes, modulus, previous: None, field };
                let found = Number { value: found.clone(), unknown: None };
                Self::of_value(&found, values.value(field), setting)
            }
        })
    }

    /// What is wrong with `found` as the result of `vector`, which is on a curve.
    pub fn of_point(vector: &Vector, sizes: Sizes, found: &Point) -> Option<Self> {
        let mut parts = PointFields::RESULT.write(found).into_iter();
        parts.find_map(|(field, found)| Self::of_number(vector, sizes, field, &found))
    }
}

/// The symptom in one line.
impl fmt::Display for Symptom {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value { cause: Some(cause), .. } => cause.fmt(out),
            Self::Value { word, .. } => write!(out, "word {word} is wrong"),
            Self::Protocol(Breach { words, cycle, .. }) => write!(out, "at cycle {cycle}, {words}"),
            Self::Hung { cycles } => write!(out, "no answer within {cycles} cycles"),
            Self::UnknownPin { pin } => {
                write!(out, "{pin} is unknown: x, z, or a bit that nothing has set")
            }
            Self::Cycles { expected, found } => {
                write!(out, "{found} cycles in place of {expected}")
            }
        }
    }
}

/// A vector that the core got wrong.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    /// What was wrong.
    #[serde(flatten)]
    pub symptom: Symptom,
    /// The vector's index.
    pub index: u64,
    /// Where its answer starts in the results file.
    pub line: usize,
    /// The corners that the vector reaches.
    pub tags: Vec<String>,
    /// What the core was given.
    #[serde(serialize_with = "as_in_a_set")]
    pub operands: Values,
    /// The operands that [`Self::hide_secrets`] took out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<Field>,
}

fn as_in_a_set<S: Serializer>(values: &Values, out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(values.typed().map(|(field, value)| match value {
        Value::Number(count) if Kind::of(field).is_small() && count.bits() <= 64 => {
            (field, serde_json::json!(u64::try_from(count).ok()))
        }
        other => (field, serde_json::json!(other)),
    }))
}

impl Failure {
    /// Drops every number but the modulus, for a vector of a set that holds a secret. The others
    /// are no safer than the secret itself: a corner's base may be a multiple of p, and a result
    /// that is wrong in one half of the CRT gives a prime away.
    pub fn hide_secrets(&mut self) {
        self.hidden.extend(self.operands.keys().filter(|field| **field != Field::Modulus));
        self.operands = self.operands.only([Field::Modulus]);
        if let Symptom::Value { expected, found, .. } = &mut self.symptom {
            (*expected, *found) = (None, None);
        }
    }

    /// What a report says in place of the numbers that were hidden, if any were.
    pub fn concealment(&self) -> Option<String> {
        let has_values = matches!(self.symptom, Symptom::Value { found: None, .. });
        let values = if has_values { " and the values" } else { "" };
        let fields = Field::list(self.hidden.first().map(|_| &self.hidden)?);
        Some(format!("{fields}{values}, as the set holds your secret; ‹show_private› shows them"))
    }

    /// Lower for a case that is easier to follow by hand: a wrong value before wrong cycles, then
    /// short operands, then few ones in them.
    pub(crate) fn complexity(&self) -> (bool, u64, u64) {
        let total = |measure: fn(&BigUint) -> u64| self.operands.values().map(measure).sum();
        (
            matches!(self.symptom, Symptom::Cycles { .. }),
            total(BigUint::bits),
            total(BigUint::count_ones),
        )
    }
}
