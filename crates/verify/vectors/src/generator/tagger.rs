//! Cases that are no part of a sequence, tagged as its vectors are.

use std::sync::Arc;

use cryptosim_ops::Values;

use super::v2::Marker;
use super::{Generator, V2Op, listed};
use crate::{Error, Evaluator, Parameters, Vector};

/// It works out any case of a set's parameters, with the newest tags.
pub struct Tagger {
    /// `None` for an operation that has no corners.
    marker: Option<Marker>,
    evaluator: Evaluator,
}

impl Tagger {
    /// It keeps to the tags that `parameters` exclude, and asks for none that they include.
    pub fn new(parameters: &Parameters) -> Result<Self, Error> {
        let parameters = Parameters { include: Vec::new(), cases: None, ..parameters.clone() };
        let target = Arc::new(parameters.target(Generator::NEWEST.scheduler())?);
        let marker = V2Op::of(parameters.op).map(|op| Marker::new(op, &parameters, target.clone()));
        Ok(Self { marker: marker.transpose()?, evaluator: Evaluator::on(parameters.op, target) })
    }

    /// The vector of these `operands`, unless it is excluded or the parameters do not allow it.
    pub fn vector(&self, operands: Values) -> Option<Vector> {
        match &self.marker {
            Some(marker) => marker.given(self.evaluator.case(operands).ok()?),
            None => listed::vector(&self.evaluator, operands).ok(),
        }
    }
}
