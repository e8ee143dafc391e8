//! The user's own cases, which stand in place of the constructed ones.

use std::collections::BTreeMap;

use cryptosim_catalog::host::length;

use super::draft::Draft;
use super::scope::Scope;
use crate::{Cases, Error, Evaluator, Field};

/// There may be very many, so each is worked out only when it is asked for.
pub(super) struct Given {
    cases: Cases,
    evaluator: Evaluator,
    /// The positions of those that pass the filter.
    pub(super) kept: Vec<usize>,
    /// The bits of each field's longest value.
    pub(super) widths: BTreeMap<Field, usize>,
}

impl Given {
    pub(super) fn new(scope: &Scope, cases: &Cases) -> Result<Self, Error> {
        let mut widths = BTreeMap::new();
        for position in 0..cases.count() {
            for (field, value) in cases.get(position)? {
                let width = widths.entry(field).or_insert(0);
                *width = length(&value).max(*width);
            }
        }
        let evaluator = Evaluator::on(scope.op, scope.target.clone());
        Ok(Self { cases: cases.clone(), evaluator, kept: (0..cases.count()).collect(), widths })
    }

    pub(super) fn draft(&self, scope: &Scope, position: usize) -> Result<Draft, Error> {
        let case = self.evaluator.case(self.cases.get(position)?)?;
        Ok(Draft::new(&scope.modulus(case.n().clone()), case.operands))
    }
}
