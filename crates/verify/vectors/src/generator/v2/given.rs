//! The user's own cases, which stand in place of the constructed ones.

use std::collections::BTreeMap;

use cryptosim_ops::Field;

use super::draft::Draft;
use super::scope::Scope;
use crate::{Cases, Error, Evaluator};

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
        let widths = cases.widths(scope.operation)?;
        let evaluator = Evaluator::on(scope.op.op(), scope.target.clone());
        Ok(Self { cases: cases.clone(), evaluator, kept: (0..cases.count()).collect(), widths })
    }

    pub(super) fn draft(&self, scope: &Scope, position: usize) -> Result<Draft, Error> {
        let case = self.evaluator.case(self.cases.get(scope.operation, position)?)?;
        Ok(Draft {
            modulus: scope.modulus(case.n().clone()),
            operands: case.operands,
            recipe: None,
        })
    }
}
