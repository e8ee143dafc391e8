//! A case, and the vector that it becomes with its answers, constants and tags.

use std::collections::BTreeMap;

use cryptosim_carries::Events;
use cryptosim_catalog::host::length;
use cryptosim_catalog::lanes::Power;
use cryptosim_reference::curve::Point;
use cryptosim_reference::montgomery::{Constants, negated_inverse};
use cryptosim_reference::rsa::RsaKey;
use cryptosim_text::require;
use num_bigint::BigUint;

use crate::ring::Ring;
use crate::target::Target;
use crate::{Error, Field};

/// Numbers by field, in the order of a JSON line.
pub type Values = BTreeMap<Field, BigUint>;

/// The inputs of one vector.
pub(crate) struct Case<'a> {
    pub(crate) ring: Ring,
    /// The private key whose modulus that is, if the operation takes one.
    pub(crate) key: Option<&'a RsaKey>,
    /// A value for each of the operation's operands.
    pub(crate) operands: Values,
    /// The answers to the operation's powers, if a batch has worked them out.
    pub(crate) from_lanes: Vec<BigUint>,
}

/// What a design's operands stay below.
#[derive(Clone, Copy)]
pub(crate) enum Bound {
    Modulus,
    TwiceModulus,
}

impl<'a> Case<'a> {
    pub(crate) fn new(ring: Ring, key: Option<&'a RsaKey>, operands: Values) -> Self {
        Self { ring, key, operands, from_lanes: Vec::new() }
    }

    /// The answer to `powers[index]`, from the lanes or else from num-bigint.
    pub(crate) fn power(&self, powers: &[Power<'_>], index: usize) -> BigUint {
        self.from_lanes.get(index).cloned().unwrap_or_else(|| powers[index].alone())
    }

    pub(crate) fn n(&self) -> &BigUint {
        self.ring.n()
    }

    /// The operand `field`, which may be anything that a port of `bits` holds.
    pub(crate) fn within(&self, field: Field, bits: usize) -> Result<&BigUint, Error> {
        let value = &self.operands[&field];
        require!(
            length(value) <= bits,
            OutOfRange,
            "operands",
            "{field} has {} bits, and the core takes {bits}",
            length(value)
        );
        Ok(value)
    }

    /// The operand `field` for a design, which is right only below its `bound`.
    pub(crate) fn below(&self, field: Field, bound: Bound) -> Result<&BigUint, Error> {
        let (value, n) = (&self.operands[&field], self.n());
        let (is_below, limit) = match bound {
            Bound::Modulus => (value < n, "the modulus"),
            Bound::TwiceModulus => (value >> 1u32 < *n, "twice the modulus"),
        };
        require!(is_below, OutOfRange, "operands", "with ‹arch›, {field} must be below {limit}");
        Ok(value)
    }

    /// The operand `field` of a Montgomery product. With a margin in R it may be any earlier
    /// product, which is below 2N but need not fit K bits.
    pub(crate) fn factor(&self, field: Field, target: &Target) -> Result<&BigUint, Error> {
        let bound = if target.has_margin() { Bound::TwiceModulus } else { Bound::Modulus };
        match self.below(field, bound) {
            Err(_) if !target.hardware.is_present() => self.within(field, target.bits),
            bounded => bounded,
        }
    }
}

/// The outputs of an operation that leaves no correction by N to do.
pub(crate) fn reduced_answer(result: BigUint) -> [(Field, BigUint); 2] {
    [(Field::Raw, result.clone()), (Field::Result, result)]
}

/// A worked-out case.
#[derive(Clone, Debug)]
pub struct Vector {
    /// How it was made, then the corners that it reaches. A user's own case has none.
    pub tags: Vec<&'static str>,
    /// Every field but the tags.
    pub values: Values,
    pub(crate) ring: Ring,
    /// The rare events that it causes, in each view of its generator's models.
    pub(crate) events: Vec<Events>,
    /// Whether num-bigint gave or confirmed its answer. If not, that passed the residue test alone.
    pub(crate) is_checked: bool,
}

/// The three fields that hold a point. Infinity is (0, 0) with its flag set.
#[derive(Clone, Copy)]
pub struct PointFields {
    pub(crate) x: Field,
    pub(crate) y: Field,
    pub(crate) infinity: Field,
}

impl PointFields {
    /// Those of P.
    pub const FIRST: Self = Self { x: Field::X, y: Field::Y, infinity: Field::Infinity };
    pub(crate) const SECOND: Self = Self { x: Field::X2, y: Field::Y2, infinity: Field::Infinity2 };
    /// Those of the point that results.
    pub const RESULT: Self =
        Self { x: Field::ResultX, y: Field::ResultY, infinity: Field::ResultInfinity };

    pub(crate) fn read(self, values: &Values) -> Point {
        match values[&self.infinity].bits() {
            0 => Point::Affine(values[&self.x].clone(), values[&self.y].clone()),
            _ => Point::Infinity,
        }
    }

    /// The flag comes first, as it decides whether the coordinates mean anything.
    pub fn write(self, point: &Point) -> [(Field, BigUint); 3] {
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
