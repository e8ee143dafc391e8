//! Where a draft becomes a vector, with its answers, tags and events.

use std::sync::Arc;

use cryptosim_ops::{Case, Field, Target, Values};

use super::tags::{self, Source};
use super::{Draft, Scope};
use crate::carries::Carries;
use crate::generator::V2Op;
use crate::generator::sequence::Filter;
use crate::{Error, Parameters, Vector};

pub(in crate::generator) struct Marker {
    pub(super) scope: Scope,
    pub(super) filter: Filter,
    pub(super) carries: Carries,
}

impl Marker {
    pub(in crate::generator) fn new(
        op: V2Op,
        parameters: &Parameters,
        target: Arc<Target>,
    ) -> Result<Self, Error> {
        let filter = Filter::new(parameters, &tags::names(op))?;
        let scope = Scope::new(op, parameters, target, &filter)?;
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

    /// The vector of a user's `case`, if it has any modulus that all share, and passes the filter.
    pub(in crate::generator) fn given(&self, case: Case<'_>) -> Option<Vector> {
        let modulus = Some(self.scope.modulus(case.n().clone())).filter(|it| it.n() == case.n())?;
        self.passing(Draft { modulus, operands: case.operands, recipe: None }, Source::User).ok()?
    }

    /// The vector of `draft`, if the target takes it and it passes the filter.
    pub(super) fn passing(&self, draft: Draft, source: Source) -> Result<Option<Vector>, Error> {
        let vector = self.scope.settle(draft).map(|draft| self.work_out(&draft, source));
        Ok(vector.transpose()?.filter(|vector| self.filter.passes(vector)))
    }
}
