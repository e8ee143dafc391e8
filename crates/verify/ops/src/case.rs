//! The inputs of one vector.

use std::sync::Arc;

use cryptosim_lanes::Power;
use cryptosim_reference::montgomery::Constants;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_text::require;
use num_bigint::BigUint;

use crate::{Error, Field, Target, Values};

/// A modulus, with what is worked out once for it.
pub type Ring = Arc<Constants>;

/// The integers modulo `n`. R has no inverse modulo an even N, so there it is 1.
pub fn ring(n: BigUint, r_bits: usize) -> Ring {
    let r_bits = if n.bit(0) { r_bits } else { 0 };
    Arc::new(Constants::new(n, r_bits))
}

/// The inputs of one vector.
pub struct Case<'a> {
    /// `None` for an operation without a modulus.
    pub ring: Option<Ring>,
    /// The private key whose modulus that is, if the operation takes one.
    pub(crate) key: Option<&'a RsaKey>,
    /// A value for each of the operation's operands.
    pub operands: Values,
    /// The answers to the operation's powers, if a batch has worked them out.
    pub from_lanes: Vec<BigUint>,
}

/// What a design's operands stay below.
#[derive(Clone, Copy)]
pub(crate) enum Bound {
    Modulus,
    TwiceModulus,
}

impl<'a> Case<'a> {
    /// It has no answers from the lanes.
    pub fn new(ring: Option<Ring>, key: Option<&'a RsaKey>, operands: Values) -> Self {
        Self { ring, key, operands, from_lanes: Vec::new() }
    }

    /// The answer to `powers[index]`, from the lanes or else from num-bigint.
    pub(crate) fn power(&self, powers: &[Power<'_>], index: usize) -> BigUint {
        self.from_lanes.get(index).cloned().unwrap_or_else(|| powers[index].alone())
    }

    /// The constants of the modulus, for an operation that has one.
    pub(crate) fn constants(&self) -> &Constants {
        self.ring.as_ref().expect("the operation has a modulus")
    }

    /// That modulus.
    pub fn n(&self) -> &BigUint {
        &self.constants().modulus
    }

    /// The operand `field`, which may be anything that a port of `bits` holds.
    pub(crate) fn within(&self, field: Field, bits: usize) -> Result<&BigUint, Error> {
        let value = &self.operands[&field];
        require!(
            value.bits() <= bits as u64,
            OutOfRange,
            "operands",
            "{field} has {} bits, and the core takes {bits}",
            value.bits()
        );
        Ok(value)
    }

    /// The operand `field`, which counts multiples of a point. It may be as long as p or n, in whole bytes.
    pub(crate) fn multiple(&self, field: Field, target: &Target) -> Result<&BigUint, Error> {
        self.within(field, target.bits.max(target.order_bits.unwrap_or(0)).next_multiple_of(8))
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
