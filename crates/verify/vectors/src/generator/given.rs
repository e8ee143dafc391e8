//! The user's own cases, which stand in place of the constructed ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use cryptosim_ops::{Field, Op, Target, Values, describe};

use crate::{Cases, Error, Evaluator};

/// There may be very many, so each is worked out only when it is asked for.
pub(super) struct Given {
    cases: Cases,
    pub(super) evaluator: Evaluator,
    /// The positions of those that pass the filter.
    pub(super) kept: Vec<usize>,
    widths: BTreeMap<Field, usize>,
}

impl Given {
    pub(super) fn new(op: Op, target: Arc<Target>, cases: &Cases) -> Result<Self, Error> {
        let mut widths = BTreeMap::new();
        for position in 0..cases.count() {
            for (&field, value) in cases.get(describe(op), position)?.iter() {
                let width = widths.entry(field).or_insert(0);
                *width = (value.bits() as usize).max(*width);
            }
        }
        let (evaluator, kept) = (Evaluator::on(op, target), (0..cases.count()).collect());
        Ok(Self { cases: cases.clone(), evaluator, kept, widths })
    }

    /// The operands of the case at `place` among those that are kept.
    pub(super) fn operands(&self, place: usize) -> Result<Values, Error> {
        self.cases.get(self.evaluator.operation(), self.kept[place])
    }

    /// The bits of the longest value of `field`.
    pub(super) fn width(&self, field: Field) -> usize {
        self.widths.get(&field).copied().unwrap_or(0)
    }
}
