//! What an operation says about itself. The rest of the crate asks this, and never which one it is.

use std::io;

use cryptosim_catalog::lanes::{self, Power};
use num_bigint::BigUint;

use crate::ring::Ring;
use crate::steps::Walk;
use crate::target::Target;
use crate::vector::{Case, Values, Vector, constants};
use crate::{Error, Field};

/// One operation, described in a file of its own.
pub struct Operation {
    /// Its name in flags and files.
    pub name: &'static str,
    /// Other names that users may type.
    pub aliases: &'static [&'static str],
    /// What it works in.
    pub structure: Structure,
    /// What a case gives beside that structure.
    pub operands: &'static [Field],
    /// The fields of a layout that does not choose its own.
    pub(crate) usual_fields: &'static [Field],
    /// The least bits that a layout gives a field.
    pub(crate) width: fn(&Target, Field) -> usize,
    /// Adds the outputs, on the target's design if it has one. Refuses operands out of range.
    pub(crate) answer: fn(&Target, &Case<'_>, &mut Values) -> Result<(), Error>,
    /// The exponentiations behind an answer, which a batch works out ahead. `None` if it has none.
    pub(crate) powers: Option<PowerRule>,
    /// Whether it can do without Montgomery form, which needs an odd modulus.
    pub(crate) takes_even_modulus: bool,
    /// Refuses a user's case that `answer` settles only by convention. `None` if there is none.
    pub(crate) check_defined: Option<CaseRule>,
    /// `None` if no design does it.
    pub(crate) on_design: Option<OnDesign>,
    /// `None` if it has no Montgomery products to show.
    pub(crate) steps: Option<StepRule>,
    /// `None` if its result does not depend on R.
    pub wrong_r: Option<WrongRRule>,
}

pub(crate) type PowerRule = for<'a> fn(&'a Case<'_>) -> Vec<Power<'a>>;

pub(crate) type CaseRule = fn(&Case<'_>) -> Result<(), Error>;

/// Takes a [`Walk`] through the products that lead to a vector's result.
pub(crate) type StepRule = fn(&mut Walk<'_>, &Values) -> io::Result<()>;

/// Given a core's inputs, the factors by which each bit more in its R may divide its result.
pub(crate) type WrongRRule = fn(&Values) -> Vec<BigUint>;

/// What an operation works in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    /// The integers modulo N.
    Modulus,
    /// The same, with the two primes of N known.
    PrivateKey,
    /// The points of a curve.
    Curve,
    /// The u-coordinates of Curve25519 and its twist. The modulus is 2^255 − 19.
    Curve25519,
}

/// What changes when a design works the vectors out.
pub(crate) struct OnDesign {
    /// In place of [`Operation::usual_fields`], in pieces that follow each other.
    pub(crate) usual_fields: &'static [&'static [Field]],
    /// What `cycles` counts, in pieces that are joined as they are.
    pub(crate) cycle_convention: &'static [&'static str],
}

impl Operation {
    /// The fields of a layout that does not choose its own.
    pub fn usual_fields(&self, has_design: bool) -> Vec<Field> {
        let on_design = self.on_design.as_ref().filter(|_| has_design);
        on_design.map_or(self.usual_fields.to_vec(), |it| it.usual_fields.concat())
    }

    /// What a core needs, the curve and the constants of the modulus aside.
    pub fn inputs(&self) -> impl Iterator<Item = Field> {
        use Field::*;
        let of_structure: &[Field] = match self.structure {
            Structure::Modulus => &[Modulus],
            Structure::PrivateKey => &[Modulus, P, Q, Dp, Dq, Qinv],
            Structure::Curve | Structure::Curve25519 => &[],
        };
        of_structure.iter().chain(self.operands).copied()
    }

    /// Works `case` out. The vector has no tags yet, and its index is 0 until it is placed.
    pub(crate) fn evaluate(&self, target: &Target, case: Case<'_>) -> Result<Vector, Error> {
        let mut values = match &case.ring {
            Ring::Odd(odd) => constants(odd, target.word_bits),
            Ring::Even(_) => Values::from([(Field::Modulus, case.n().clone())]),
        };
        values.extend([(Field::Index, BigUint::ZERO), (Field::RBits, target.r_bits.into())]);
        (self.answer)(target, &case, &mut values)?;
        values.extend(case.operands);
        let is_checked = case.from_lanes.is_empty();
        Ok(Vector { tags: Vec::new(), values, ring: case.ring, events: Vec::new(), is_checked })
    }

    /// Whether a batch of its cases gains from [`Self::evaluate_all`].
    pub(crate) fn uses_lanes(&self, target: &Target) -> bool {
        self.powers.is_some() && !target.hardware.is_stepped()
    }

    /// Works `cases` out, with their exponentiations side by side.
    pub(crate) fn evaluate_all(
        &self,
        target: &Target,
        cases: Vec<Case<'_>>,
    ) -> Result<Vec<Vector>, Error> {
        let rule = self.powers.filter(|_| self.uses_lanes(target));
        // The lanes work in Montgomery form.
        let of_case = |case: &Case<'_>| rule.filter(|_| case.n().bit(0));
        let powers: Vec<_> =
            cases.iter().map(|case| of_case(case).map_or(Vec::new(), |rule| rule(case))).collect();
        let mut answers = lanes::exponentiate(&powers.concat())?.into_iter();
        let answers: Vec<Vec<_>> =
            powers.iter().map(|own| answers.by_ref().take(own.len()).collect()).collect();
        let evaluate = |(case, from_lanes)| self.evaluate(target, Case { from_lanes, ..case });
        cases.into_iter().zip(answers).map(evaluate).collect()
    }
}
