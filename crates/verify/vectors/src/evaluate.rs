//! Working cases out: one alone, many side by side, and those that the user brings.

use std::sync::Arc;

use cryptosim_carries::Events;
use cryptosim_catalog::{host, lanes};
use cryptosim_ops::{Case, Field, Op, Operation, Ring, Structure, Target, Values, describe, ring};
use cryptosim_text::{refuse, require};

use crate::{Error, Generator, Parameters};

/// The vector of `case`. It has no tags yet.
pub(crate) fn work_out(op: Op, target: &Target, case: Case<'_>) -> Result<Vector, Error> {
    // The lanes leave an even modulus to num-bigint.
    let is_checked = case.from_lanes.is_empty() || !case.n().bit(0);
    let values = describe(op).evaluate(target, case)?;
    Ok(Vector { tags: Vec::new(), values, events: Vec::new(), is_checked })
}

/// Whether a batch of cases gains from [`work_out_all`].
pub(crate) fn uses_lanes(op: Op, target: &Target) -> bool {
    describe(op).powers.is_some() && !target.hardware.is_stepped()
}

/// Works `cases` out, with their exponentiations side by side.
pub(crate) fn work_out_all(
    op: Op,
    target: &Target,
    cases: Vec<Case<'_>>,
) -> Result<Vec<Vector>, Error> {
    let rule = describe(op).powers.filter(|_| uses_lanes(op, target));
    let powers = Vec::from_iter(cases.iter().map(|case| rule.map_or(Vec::new(), |it| it(case))));
    let mut answers = lanes::exponentiate(&powers.concat())?.into_iter();
    let answers: Vec<Vec<_>> =
        powers.iter().map(|own| answers.by_ref().take(own.len()).collect()).collect();
    let with_answers = |(mut case, from_lanes): (Case<'_>, _)| {
        case.from_lanes = from_lanes;
        work_out(op, target, case)
    };
    cases.into_iter().zip(answers).map(with_answers).collect()
}

/// Checked parameters, ready for any number of a user's cases. It constructs no directed vectors.
pub struct Evaluator {
    op: Op,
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
        let ring = target.modulus.clone().map(|n| ring(n, target.r_bits));
        Self { op, target, ring }
    }

    pub(crate) fn operation(&self) -> &'static Operation {
        describe(self.op)
    }

    /// The vector of these `operands`. They include the modulus, and leave out what is pinned. A
    /// point's infinity flag may be left out for 0.
    pub fn evaluate(&self, operands: Values) -> Result<Vector, Error> {
        work_out(self.op, &self.target, self.case(operands)?)
    }

    /// Refuses what [`Self::evaluate`] would, and works no answer out if the operation can tell without.
    pub(crate) fn check(&self, operands: Values) -> Result<(), Error> {
        match self.operation().check_lengths {
            Some(check) => Ok(check(&self.target, &self.case(operands)?)?),
            None => self.evaluate(operands).map(drop),
        }
    }

    /// The case that a user means by `operands`.
    pub(crate) fn case(&self, mut operands: Values) -> Result<Case<'_>, Error> {
        let has_modulus = self.operation().structure != Structure::Plain;
        let ring = has_modulus.then(|| self.ring(&mut operands)).transpose()?;
        for (&field, pinned) in self.target.pinned.iter() {
            require!(
                operands.insert(field, pinned.clone()).is_none_or(|own| own == *pinned),
                Inapplicable,
                "operands",
                "the case has another {field} than the one that is pinned; leave it out"
            );
        }
        let mut case = Case::new(ring, self.target.key.as_ref(), operands);
        self.operation().admit(&self.target, &mut case)?;
        Ok(case)
    }

    fn ring(&self, operands: &mut Values) -> Result<Ring, Error> {
        let given = operands.remove(&Field::Modulus);
        if let Some(pinned) = &self.ring {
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
        match self.target.takes_even_modulus {
            true => host::check_modulus_size(&modulus)?,
            false => host::check_modulus(&modulus)?,
        }
        host::check_fit(self.target.bits, &modulus)?;
        Ok(ring(modulus, self.target.r_bits))
    }
}

/// A worked-out case.
#[derive(Clone, Debug)]
pub struct Vector {
    /// How it was made, then the corners that it reaches. A user's own case has none.
    pub tags: Vec<&'static str>,
    /// Every field but the tags.
    pub values: Values,
    /// The rare events that it causes, in each view of its generator's models.
    pub(crate) events: Vec<Events>,
    /// Whether num-bigint gave or confirmed its answer. If not, that passed the residue test alone.
    pub(crate) is_checked: bool,
}
