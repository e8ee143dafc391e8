//! The sequence of an operation that the generator has no recipes for: the user's cases alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use cryptosim_ops::{Field, Target, Values};
use cryptosim_text::{refuse, require};

use super::OUT_OF_DOMAIN;
use super::sequence::{Filter, GIVEN, Origin, Sequence, no_vector};
use crate::{Cases, Error, Evaluator, Parameters, Vector};

pub(super) struct Listed {
    cases: Cases,
    evaluator: Evaluator,
    widths: BTreeMap<Field, usize>,
    first: Vector,
}

/// The tags that a filter may name.
pub(super) fn tags() -> Vec<&'static str> {
    vec![Origin::Directed.tag(), Origin::Random.tag(), GIVEN, OUT_OF_DOMAIN]
}

/// The vector of the user's `operands`, with the tags that all such have.
pub(super) fn vector(evaluator: &Evaluator, operands: Values) -> Result<Vector, Error> {
    Ok(Vector { tags: vec![Origin::Directed.tag(), GIVEN], ..evaluator.evaluate(operands)? })
}

impl Listed {
    pub(super) fn new(parameters: &Parameters, target: Arc<Target>) -> Result<Self, Error> {
        let op = parameters.op;
        let cases = parameters.cases.clone().filter(|it| it.count() > 0).ok_or_else(|| {
            refuse!(
                Missing,
                "operands",
                "no cases are drawn for ‹op› {op}; give your own with ‹operands›"
            )
        })?;
        let evaluator = Evaluator::on(op, target);
        let first = vector(&evaluator, cases.get(evaluator.operation(), 0)?)?;
        Filter::new(parameters, &tags())?.passes(&first).then_some(()).ok_or_else(no_vector)?;
        Ok(Self { widths: cases.widths(evaluator.operation())?, cases, evaluator, first })
    }
}

impl Sequence for Listed {
    fn get(&self, index: u64) -> Result<Vector, Error> {
        let (count, operation) = (self.cases.count(), self.evaluator.operation());
        require!(
            index < count as u64,
            OutOfRange,
            "count",
            "no cases are drawn for ‹op› {}, and yours end at {count}; lower ‹start› or ‹count›",
            operation.name
        );
        vector(&self.evaluator, self.cases.get(operation, index as usize)?)
    }

    fn directed_count(&self) -> Option<u64> {
        Some(self.cases.count() as u64)
    }

    fn samples(&self) -> Box<dyn Iterator<Item = &Vector> + '_> {
        Box::new(std::iter::once(&self.first))
    }

    fn reserved_bits(&self, field: Field) -> usize {
        self.widths.get(&field).copied().unwrap_or(0)
    }
}
