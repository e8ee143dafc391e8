//! The user's own cases, as a manifest stores them.

use cryptosim_text::refuse;
use num_bigint::BigUint;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::vector::Values;
use crate::{Error, Evaluator, Field};

/// Cases that each thread tries between reports of progress.
const BATCH_PER_THREAD: usize = 64;

/// A table of operands. A row is parsed only when it is asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cases {
    /// Operands of the operation, and the modulus if each case has its own.
    fields: Vec<Field>,
    /// Hexadecimal numbers in that order, with spaces between them.
    rows: Vec<String>,
}

impl Cases {
    /// Adds `case`, and says so, if it has the fields of the first.
    pub fn push(&mut self, case: &Values) -> bool {
        if self.rows.is_empty() {
            self.fields = case.keys().copied().collect();
        }
        let fits = case.keys().eq(&self.fields);
        let digits: Vec<String> = case.values().map(|value| format!("{value:x}")).collect();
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
        let refusal = |position| self.get(position).and_then(|it| evaluator.evaluate(it)).err();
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

    /// The case at `position`, which is below the count.
    pub fn get(&self, position: usize) -> Result<Values, Error> {
        let numbers = self.rows[position].split(' ');
        let numbers: Option<Vec<BigUint>> =
            numbers.map(|digits| BigUint::parse_bytes(digits.as_bytes(), 16)).collect();
        let numbers = numbers.filter(|numbers| numbers.len() == self.fields.len());
        let damaged = || refuse!(Unusable, "from", "the manifest's case {position} is damaged");
        Ok(self.fields.iter().copied().zip(numbers.ok_or_else(damaged)?).collect())
    }
}
