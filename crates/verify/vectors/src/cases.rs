//! The user's own cases, as a manifest stores them.

use cryptosim_ops::{Field, Operation, Value, Values};
use cryptosim_text::refuse;
use num_bigint::BigUint;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, Evaluator};

/// Cases that each thread tries between reports of progress.
const BATCH_PER_THREAD: usize = 64;

/// A table of operands. A row is parsed only when it is asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cases {
    /// Operands of the operation, and the modulus if each case has its own.
    fields: Vec<Field>,
    /// Hexadecimal values in that order, with spaces between them.
    rows: Vec<String>,
    /// Whether they are generator 1's, which a manifest stores in an older form.
    #[serde(skip)]
    pub(crate) are_pairs: bool,
}

impl Cases {
    /// The only cases that generator 1 takes: a base and an exponent each.
    pub fn pairs(pairs: impl IntoIterator<Item = [BigUint; 2]>) -> Self {
        let rows = pairs.into_iter().map(|[base, exponent]| format!("{base:x} {exponent:x}"));
        Self { fields: vec![Field::Base, Field::Exponent], rows: rows.collect(), are_pairs: true }
    }

    /// The digits of each value of each case.
    pub(crate) fn digits(&self) -> Vec<Vec<&str>> {
        self.rows.iter().map(|row| row.split(' ').collect()).collect()
    }

    /// Adds `case`, and says so, if it has the fields of the first.
    pub fn push(&mut self, case: &Values) -> bool {
        if self.rows.is_empty() {
            self.fields = case.keys().copied().collect();
        }
        let fits = case.keys().eq(&self.fields);
        let digits: Vec<String> = case.typed().map(|(_, value)| value.to_string()).collect();
        self.rows.extend(fits.then(|| digits.join(" ")));
        fits
    }

    /// How many cases there are.
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// The position of the first case that `evaluator` refuses, and why. `progress` is told how many
    /// have passed.
    pub fn first_refused(
        &self,
        evaluator: &Evaluator,
        mut progress: impl FnMut(u64),
    ) -> Option<(usize, Error)> {
        let refusal = |position| {
            self.get(evaluator.operation(), position).and_then(|it| evaluator.check(it)).err()
        };
        let batch = BATCH_PER_THREAD * rayon::current_num_threads();
        (0..self.count()).step_by(batch).find_map(|first| {
            progress(first as u64);
            let positions = (first..self.count().min(first + batch)).into_par_iter();
            positions.find_map_first(|position| Some((position, refusal(position)?)))
        })
    }

    /// Whether `test` holds for the `field` of any case.
    pub(crate) fn any(&self, field: Field, test: fn(&BigUint) -> bool) -> bool {
        let Some(column) = self.fields.iter().position(|it| *it == field) else { return false };
        let digits = self.rows.iter().filter_map(|row| row.split(' ').nth(column));
        digits.filter_map(|it| BigUint::parse_bytes(it.as_bytes(), 16)).any(|it| test(&it))
    }

    /// The case of `operation` at `position`, which is below the count.
    pub fn get(&self, operation: &Operation, position: usize) -> Result<Values, Error> {
        let mut row = self.rows[position].split(' ');
        let value = |&field| Some((field, Value::from_hex(operation.kind(field), row.next()?)?));
        let case: Option<Values> = self.fields.iter().map(value).collect();
        let damaged = || refuse!(Unusable, "from", "the manifest's case {position} is damaged");
        Ok(case.filter(|_| row.next().is_none()).ok_or_else(damaged)?)
    }
}
