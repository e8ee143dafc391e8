//! Where a draft becomes a vector, with its answers, tags and events.

use std::sync::Arc;

use super::draft::Draft;
use super::scope::Scope;
use super::tags::{self, Source};
use crate::carries::Carries;
use crate::generator::sequence::Filter;
use crate::target::Target;
use crate::vector::{Values, Vector};
use crate::{Error, Field, Parameters};

pub(super) struct Bench {
    pub(super) scope: Scope,
    pub(super) filter: Filter,
    pub(super) carries: Carries,
}

impl Bench {
    pub(super) fn new(parameters: &Parameters, target: Arc<Target>) -> Result<Self, Error> {
        let filter = Filter::new(parameters, &tags::names(parameters.op))?;
        let scope = Scope::new(parameters, target, &filter)?;
        let mut of_key = Values::from([(Field::HalfRBits, scope.target.half_r_bits.into())]);
        if let Some(key) = scope.shared.as_ref().and_then(|modulus| modulus.private()) {
            of_key.extend([(Field::P, key.p.clone()), (Field::Q, key.q.clone())]);
        }
        Ok(Self { carries: Carries::new(parameters, &of_key), scope, filter })
    }

    /// The vector of a settled `draft`.
    pub(super) fn work_out(&self, draft: &Draft, source: Source) -> Result<Vector, Error> {
        Ok(self.tagged(self.scope.evaluate(draft)?, draft, source))
    }

    /// Its events are observed only if it passes the filter.
    pub(super) fn tagged(&self, mut vector: Vector, draft: &Draft, source: Source) -> Vector {
        vector.tags = tags::of(&self.scope, &draft.modulus, &vector.values, source);
        if self.filter.passes(&vector) {
            vector.events = self.carries.observe(&vector.values);
        }
        vector
    }

    /// The vector of `draft`, if the target takes it and it passes the filter.
    pub(super) fn passing(&self, draft: Draft, source: Source) -> Result<Option<Vector>, Error> {
        let vector = self.scope.settle(draft).map(|draft| self.work_out(&draft, source));
        Ok(vector.transpose()?.filter(|vector| self.filter.passes(vector)))
    }
}
