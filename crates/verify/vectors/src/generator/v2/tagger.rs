//! Cases that are no part of a sequence, tagged as its vectors are.

use std::sync::Arc;

use super::bench::Bench;
use super::draft::Draft;
use super::tags::Source;
use crate::generator::v1::SCHEDULER;
use crate::{Error, Evaluator, Parameters, Values, Vector};

/// It works out any case of a set's parameters, with the newest tags.
pub struct Tagger {
    bench: Bench,
    evaluator: Evaluator,
}

impl Tagger {
    /// It keeps to the tags that `parameters` exclude, and asks for none that they include.
    pub fn new(parameters: &Parameters) -> Result<Self, Error> {
        let parameters = Parameters { include: Vec::new(), cases: None, ..parameters.clone() };
        let target = Arc::new(parameters.target(SCHEDULER)?);
        let evaluator = Evaluator::on(parameters.op, target.clone());
        Ok(Self { bench: Bench::new(&parameters, target)?, evaluator })
    }

    /// The vector of these `operands`, unless it is excluded or the parameters do not allow it.
    pub fn vector(&self, operands: Values) -> Option<Vector> {
        let case = self.evaluator.case(operands).ok()?;
        let modulus = self.bench.scope.modulus(case.n().clone());
        let draft = (modulus.n() == case.n()).then(|| Draft::new(&modulus, case.operands))?;
        self.bench.passing(draft, Source::User).ok()?
    }
}
