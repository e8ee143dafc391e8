//! What a comparison found. These types are also the JSON of `cryptosim check`.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use super::causes::Cause;
use super::diagnosis::Diagnosis;
use crate::{Field, Hex};

/// What was wrong with one answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Fault {
    /// The value differs, and perhaps the cycles too.
    Value {
        /// The field that differs: of a point, the first coordinate that does.
        field: Field,
        /// The set's value.
        expected: Hex,
        /// The core's digits, in hexadecimal unless some are unknown.
        found: String,
        /// The lowest word that differs.
        word: usize,
        /// A usual cause that explains it.
        cause: Option<Cause>,
    },
    /// The value is right and the cycles are not.
    Cycles {
        /// The set's count with the offset.
        expected: i64,
        /// The core's.
        found: u64,
    },
}

/// A vector that the core got wrong.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    /// What was wrong.
    #[serde(flatten)]
    pub fault: Fault,
    /// The vector's index.
    pub index: u64,
    /// Where its answer starts in the results file.
    pub line: usize,
    /// The corners that the vector reaches.
    pub tags: Vec<String>,
    /// What the core was given.
    #[serde(serialize_with = "as_in_a_set")]
    pub operands: BTreeMap<Field, BigUint>,
}

fn as_in_a_set<S: Serializer>(
    values: &BTreeMap<Field, BigUint>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(values.iter().map(|(field, value)| match u64::try_from(value) {
        Ok(count) if field.is_count() => (field, serde_json::Value::from(count)),
        _ => (field, format!("{value:x}").into()),
    }))
}

impl Failure {
    /// Lower for a case that is easier to follow by hand: a wrong value before wrong cycles, then
    /// short operands, then few ones in them.
    pub(super) fn complexity(&self) -> (bool, u64, u64) {
        let total = |measure: fn(&BigUint) -> u64| self.operands.values().map(measure).sum();
        (
            matches!(self.fault, Fault::Cycles { .. }),
            total(BigUint::bits),
            total(BigUint::count_ones),
        )
    }
}

/// How the vectors with one tag fared.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Score {
    /// Those that were wrong.
    pub failed: u64,
    /// Those that had an answer.
    pub compared: u64,
}

/// The cycle counts in a file.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct CycleRange {
    /// The quickest answer's.
    pub least: u64,
    /// The slowest answer's.
    pub most: u64,
}

/// The outcome of a comparison.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// Whether there is one right answer for every vector, and nothing else.
    pub passed: bool,
    /// The field that was compared.
    pub field: Field,
    /// The set's first index.
    #[serde(skip)]
    pub start: u64,
    /// The vectors in the set.
    pub vectors: u64,
    /// The answers in the file.
    pub results: u64,
    /// The answers that are wrong.
    pub failed: u64,
    /// The answers whose cycles were compared.
    pub cycles_compared: u64,
    /// The file's cycle counts, if it has any.
    pub cycles: Option<CycleRange>,
    /// The width of the words that faults are counted in.
    pub word_bits: usize,
    /// One mistake that accounts for the file as a whole.
    pub diagnosis: Option<Diagnosis>,
    /// The failure that is easiest to follow by hand.
    pub simplest: Option<Failure>,
    /// The failure with the lowest index.
    #[serde(skip)]
    pub first: Option<Failure>,
    /// The wrong values, counted by their usual cause.
    #[serde(skip)]
    pub causes: BTreeMap<Option<Cause>, u64>,
    /// The right values that took the wrong cycles.
    #[serde(skip)]
    pub mistimed: u64,
    /// What every compared cycle count is off by, if all are off by the same.
    #[serde(skip)]
    pub cycle_excess: Option<i128>,
    /// The tags that any failure has.
    pub tags: BTreeMap<String, Score>,
    /// What the user should know about the comparison.
    pub notes: Vec<String>,
}
