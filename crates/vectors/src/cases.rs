//! The user's own cases, as a manifest stores them.

use cryptosim_text::refuse;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::vector::Values;
use crate::{Error, Field};

/// A table of operands. A row is parsed only when it is asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cases {
    /// Operands of the operation, and the modulus if each case has its own.
    fields: Vec<Field>,
    /// Hexadecimal numbers in that order, with spaces between them.
    rows: Vec<String>,
}

impl Cases {
    /// The table of `cases`, which all have the same fields.
    pub fn new(cases: impl IntoIterator<Item = Values>) -> Self {
        let mut cases = cases.into_iter().peekable();
        let fields = cases.peek().into_iter().flat_map(Values::keys).copied().collect();
        let row = |case: Values| {
            case.values().map(|value| format!("{value:x}")).collect::<Vec<_>>().join(" ")
        };
        Self { fields, rows: cases.map(row).collect() }
    }

    /// How many cases there are.
    pub fn count(&self) -> usize {
        self.rows.len()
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
