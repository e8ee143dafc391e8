//! Working out cases that the user brings.

use std::sync::Arc;

use cryptosim_text::{refuse, require};

use crate::generator::Generator;
use crate::op::{self, Operation};
use crate::ring::Ring;
use crate::target::Target;
use crate::vector::{Case, Values, Vector};
use crate::{Error, Field, Op, Parameters};

/// Checked parameters, ready for any number of cases. It constructs no directed vectors.
pub struct Evaluator {
    operation: &'static Operation,
    target: Arc<Target>,
    /// That of the modulus that the parameters pin.
    ring: Option<Ring>,
}

impl Evaluator {
    /// A design's cycles are those that `generator` would give.
    pub fn new(generator: Generator, parameters: &Parameters) -> Result<Self, Error> {
        Ok(Self::on(parameters.op, Arc::new(parameters.target(generator.scheduler())?)))
    }

    pub(crate) fn on(op: Op, target: Arc<Target>) -> Self {
        let ring = target.modulus.clone().map(|n| Ring::new(n, target.r_bits));
        Self { operation: op::describe(op), target, ring }
    }

    /// The vector of these `operands`. They include the modulus, and leave out what is pinned. A
    /// point's infinity flag may be left out for 0.
    pub fn evaluate(&self, operands: Values) -> Result<Vector, Error> {
        self.operation.evaluate(&self.target, self.case(operands)?)
    }

    /// The case that a user means by `operands`.
    pub(crate) fn case(&self, mut operands: Values) -> Result<Case<'_>, Error> {
        let Operation { name, operands: due, check_defined, .. } = *self.operation;
        let ring = self.ring(&mut operands)?;
        for (&field, pinned) in &self.target.pinned {
            require!(
                operands.insert(field, pinned.clone()).is_none_or(|own| own == *pinned),
                Inapplicable,
                "operands",
                "the case has another {field} than the one that is pinned; leave it out"
            );
        }
        for &flag in due.iter().filter(|field| field.is_flag()) {
            let is_bit = operands.entry(flag).or_default().bits() <= 1;
            require!(is_bit, OutOfRange, "operands", "{flag} must be 0 or 1");
        }
        require!(
            operands.len() == due.len() && due.iter().all(|field| operands.contains_key(field)),
            Unusable,
            "operands",
            "{name} takes the operands {}",
            Field::list(due)
        );
        let case = Case::new(ring, self.target.key.as_ref(), operands);
        check_defined.map_or(Ok(()), |check| check(&case))?;
        Ok(case)
    }

    fn ring(&self, operands: &mut Values) -> Result<Ring, Error> {
        let given = operands.remove(&Field::Modulus);
        if let Some(pinned) = &self.ring {
            require!(
                given.is_none_or(|n| n == *pinned.n()),
                Inapplicable,
                "operands",
                "the case has another modulus than the one that is pinned; leave it out"
            );
            return Ok(pinned.clone());
        }
        let modulus = given.ok_or_else(|| {
            refuse!(Missing, "modulus", "a case needs a modulus; give ‹modulus›, ‹key› or ‹curve›")
        })?;
        self.target.check_modulus(&modulus)?;
        Ok(Ring::new(modulus, self.target.r_bits))
    }
}
