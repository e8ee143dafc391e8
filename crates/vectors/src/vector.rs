//! A case, and the vector that it becomes with its answers, constants and tags.

use std::collections::BTreeMap;
use std::sync::Arc;

use cryptosim_reference::curve::Point;
use cryptosim_reference::montgomery::{Constants, negated_inverse};
use cryptosim_reference::rsa::RsaKey;
use cryptosim_text::require;
use num_bigint::BigUint;

use crate::{Error, Field};

/// Numbers by field, in the order of a JSON line.
pub type Values = BTreeMap<Field, BigUint>;

/// The inputs of one vector.
pub(crate) struct Case<'a> {
    pub(crate) constants: Arc<Constants>,
    /// The private key whose modulus that is, if the operation takes one.
    pub(crate) key: Option<&'a RsaKey>,
    /// A value for each of the operation's operands.
    pub(crate) operands: Values,
}

impl Case<'_> {
    pub(crate) fn n(&self) -> &BigUint {
        &self.constants.modulus
    }

    /// The operand `field`, which must be below N; or below 2N, if it `may_be_unreduced`.
    pub(crate) fn residue(&self, field: Field, may_be_unreduced: bool) -> Result<&BigUint, Error> {
        let (value, n) = (&self.operands[&field], self.n());
        require!(
            value < n || may_be_unreduced && value - n < *n,
            OutOfRange,
            "operands",
            "{field} must be below {}the modulus",
            if may_be_unreduced { "twice " } else { "" }
        );
        Ok(value)
    }
}

/// A worked-out case.
#[derive(Clone, Debug)]
pub struct Vector {
    /// How it was made, then the corners that it reaches. A user's own case has none.
    pub tags: Vec<&'static str>,
    /// Every field but the tags.
    pub values: Values,
    pub(crate) constants: Arc<Constants>,
}

/// The three fields that hold a point. Infinity is (0, 0) with its flag set.
#[derive(Clone, Copy)]
pub(crate) struct PointFields {
    x: Field,
    y: Field,
    infinity: Field,
}

impl PointFields {
    pub(crate) const FIRST: Self = Self { x: Field::X, y: Field::Y, infinity: Field::Infinity };
    pub(crate) const SECOND: Self = Self { x: Field::X2, y: Field::Y2, infinity: Field::Infinity2 };
    pub(crate) const RESULT: Self =
        Self { x: Field::ResultX, y: Field::ResultY, infinity: Field::ResultInfinity };

    pub(crate) fn read(self, values: &Values) -> Point {
        match values[&self.infinity].bits() {
            0 => Point::Affine(values[&self.x].clone(), values[&self.y].clone()),
            _ => Point::Infinity,
        }
    }

    /// The flag comes first, as it decides whether the coordinates mean anything.
    pub(crate) fn write(self, point: &Point) -> [(Field, BigUint); 3] {
        let (x, y) = point.coordinates().unwrap_or((&BigUint::ZERO, &BigUint::ZERO));
        let flag = (*point == Point::Infinity).into();
        [(self.infinity, flag), (self.x, x.clone()), (self.y, y.clone())]
    }
}

/// The constants that a core may need, under their names in a vector.
pub fn constants(constants: &Constants, word_bits: usize) -> Values {
    Values::from([
        (Field::Modulus, constants.modulus.clone()),
        (Field::RModN, constants.r_mod_n.clone()),
        (Field::R2ModN, constants.r2_mod_n.clone()),
        (Field::RInv, constants.r_inv.clone()),
        (Field::NPrimeWord, negated_inverse(&constants.modulus, word_bits)),
        (Field::NPrime, constants.n_prime.clone()),
    ])
}
