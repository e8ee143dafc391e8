//! The sequence of an operation that the generator has no recipes for: the user's cases alone.

use std::sync::Arc;

use cryptosim_ops::{Field, Target, Values};
use cryptosim_text::{refuse, require};

use super::given::Given;
use super::sequence::{Filter, Sequence, no_vector};
use super::tag::{DIRECTED, GIVEN, OUT_OF_DOMAIN, RANDOM};
use crate::{Error, Evaluator, Parameters, Vector};

pub(super) struct Listed {
    given: Given,
    first: Vector,
}

/// The tags that a filter may name.
pub(super) fn tags() -> Vec<&'static str> {
    vec![DIRECTED, RANDOM, GIVEN, OUT_OF_DOMAIN]
}

/// The vector of the user's `operands`, with the tags that all such have.
pub(super) fn vector(evaluator: &Evaluator, operands: Values) -> Result<Vector, Error> {
    Ok(Vector { tags: vec![DIRECTED, GIVEN], ..evaluator.evaluate(operands)? })
}

impl Listed {
    pub(super) fn new(parameters: &Parameters, target: Arc<Target>) -> Result<Self, Error> {
        let op = parameters.op;
        let cases = parameters.cases.as_ref().filter(|it| it.count() > 0).ok_or_else(|| {
            refuse!(
                Missing,
                "operands",
                "no cases are drawn for ‹op› {op}; give your own with ‹operands›"
            )
        })?;
        let given = Given::new(op, target, cases)?;
        let first = vector(&given.evaluator, given.operands(0)?)?;
        Filter::new(parameters, &tags())?.passes(&first).then_some(()).ok_or_else(no_vector)?;
        Ok(Self { given, first })
    }
}

impl Sequence for Listed {
    fn get(&self, index: u64) -> Result<Vector, Error> {
        let (count, operation) = (self.given.kept.len(), self.given.evaluator.operation());
        require!(
            index < count as u64,
            OutOfRange,
            "count",
            "no cases are drawn for ‹op› {}, and yours end at {count}; lower ‹start› or ‹count›",
            operation.name
        );
        vector(&self.given.evaluator, self.given.operands(index as usize)?)
    }

    fn directed_count(&self) -> Option<u64> {
        Some(self.given.kept.len() as u64)
    }

    fn samples(&self) -> Box<dyn Iterator<Item = &Vector> + '_> {
        Box::new(std::iter::once(&self.first))
    }

    fn reserved_bits(&self, field: Field) -> usize {
        self.given.width(field)
    }
}
