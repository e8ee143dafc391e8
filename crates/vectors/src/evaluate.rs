//! Working out cases that the user brings.

use std::sync::Arc;

use cryptosim_reference::montgomery::Constants;
use cryptosim_text::{refuse, require};

use crate::generator::Generator;
use crate::op::{self, Operation};
use crate::target::Target;
use crate::vector::{Case, Values, Vector};
use crate::{Error, Field, Parameters, Sizes};

/// Checked parameters, ready for any number of cases. It constructs no directed vectors.
pub struct Evaluator {
    operation: &'static Operation,
    sizes: Sizes,
    target: Target,
    /// Those of the modulus that the parameters pin.
    constants: Option<Arc<Constants>>,
}

impl Evaluator {
    /// A design's cycles are those that `generator` would give.
    pub fn new(generator: Generator, parameters: &Parameters) -> Result<Self, Error> {
        let target = parameters.target(generator.scheduler())?;
        let constants = target.modulus.clone().map(|n| Arc::new(Constants::new(n, target.r_bits)));
        let (operation, sizes) = (op::describe(parameters.op), parameters.sizes());
        Ok(Self { operation, sizes, target, constants })
    }

    /// The vector of these `operands`. They include the modulus, unless that is pinned. A point's
    /// infinity flag may be left out for 0.
    pub fn evaluate(&self, mut operands: Values) -> Result<Vector, Error> {
        let Operation { name, operands: due, .. } = *self.operation;
        let constants = self.constants(&mut operands)?;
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
        let case = Case { constants, key: self.target.key.as_ref(), operands };
        self.operation.evaluate(&self.target, case)
    }

    fn constants(&self, operands: &mut Values) -> Result<Arc<Constants>, Error> {
        let given = operands.remove(&Field::Modulus);
        if let Some(pinned) = &self.constants {
            require!(
                given.is_none_or(|n| n == pinned.modulus),
                Inapplicable,
                "operands",
                "the case has another modulus than the one that is pinned; leave it out"
            );
            return Ok(pinned.clone());
        }
        let modulus = given.ok_or_else(|| {
            refuse!(Missing, "modulus", "a case needs a modulus; give ‹modulus›, ‹key› or ‹curve›")
        })?;
        self.sizes.check(Some(&modulus))?;
        Ok(Arc::new(Constants::new(modulus, self.sizes.r_bits)))
    }
}
