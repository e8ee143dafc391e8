//! What a comparison found. These types are also the JSON of `cryptosim check`.

use std::collections::BTreeMap;

use cryptosim_ops::Field;
use cryptosim_ops::form::Compare;
use cryptosim_vectors::without_numbers;
use serde::Serialize;

use crate::causes::Cause;
use crate::diagnosis::Diagnosis;
use crate::failure::Failure;
use crate::form::Spread;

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
    /// If every failure is a value that is congruent to the right one, the comparison that takes those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub congruent: Option<Compare>,
    /// If results need not be reduced, where the right ones lie.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Spread>,
    /// In words, the rare events that set the failed vectors apart. Generator 1's sets name none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<String>,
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
    /// The vectors that a simulated core never answered.
    #[serde(skip)]
    pub hung: u64,
    /// Those during which its handshake was unknown.
    #[serde(skip)]
    pub unknown_handshakes: u64,
    /// Those during which it broke a rule of that.
    #[serde(skip)]
    pub breaches: u64,
    /// What every compared cycle count is off by, if all are off by the same.
    #[serde(skip)]
    pub cycle_excess: Option<i128>,
    /// The tags that any failure has.
    pub tags: BTreeMap<String, Score>,
    /// What the user should know about the comparison.
    pub notes: Vec<String>,
}

impl Verdict {
    /// Drops the numbers of the vectors and of the core's answers, for a set that holds a secret.
    pub fn hide_secrets(&mut self) {
        self.simplest.iter_mut().chain(&mut self.first).for_each(Failure::hide_secrets);
        if let Some(Diagnosis::Constant { value }) = &mut self.diagnosis {
            *value = None;
        }
        self.notes.iter_mut().for_each(|note| *note = without_numbers(note));
    }

    /// Whether wrong values are left that a rare event may explain. A product of exactly N that stays
    /// is every algorithm's event at once, so it points at none.
    pub fn needs_suspects(&self) -> bool {
        let is_missed_equality =
            self.tags.get("raw-equals-n").is_some_and(|it| it.failed == self.failed);
        !self.causes.is_empty() && self.diagnosis.is_none() && !is_missed_equality
    }
}
