//! One exponentiation, validated.

use std::fmt;

use cryptosim_reference::key::LONGEST_MODULUS;
use num_bigint::BigUint;

use crate::Error;
use crate::error::LONGEST_EXPONENT;
use crate::number::length;

/// base^exponent mod modulus.
#[derive(Clone, PartialEq, Eq)]
pub struct Job {
    modulus: BigUint,
    exponent: BigUint,
    base: BigUint,
    pub(crate) exponent_bits: Option<usize>,
    /// p, q, dP, dQ and qInv, which a key store holds beside a private exponent.
    pub(crate) crt_fields: Option<Box<[BigUint; 5]>>,
}

impl Job {
    /// A job on an odd modulus of 3 up to 16,384 bits and an exponent of up to 65,536 bits.
    ///
    /// A base that is not below the modulus is reduced.
    pub fn new(modulus: BigUint, exponent: BigUint, base: BigUint) -> Result<Self, Error> {
        check_modulus(&modulus)?;
        if length(&exponent) > LONGEST_EXPONENT {
            return Err(Error::ExponentTooLong(length(&exponent)));
        }
        Ok(Self { base: base % &modulus, modulus, exponent, exponent_bits: None, crt_fields: None })
    }

    /// Sets H, the number of exponent bits that the controller runs through, leading zeros too.
    pub fn with_exponent_bits(self, exponent_bits: usize) -> Result<Self, Error> {
        check_exponent(&self.exponent, exponent_bits)?;
        Ok(Self { exponent_bits: Some(exponent_bits), ..self })
    }

    /// The modulus N.
    pub fn modulus(&self) -> &BigUint {
        &self.modulus
    }

    /// The exponent E.
    pub fn exponent(&self) -> &BigUint {
        &self.exponent
    }

    /// The base X, below N.
    pub fn base(&self) -> &BigUint {
        &self.base
    }
}

/// Leaves out the exponent, which may be a private key.
impl fmt::Debug for Job {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut job = formatter.debug_struct("Job");
        job.field("modulus", &self.modulus).field("base", &self.base).finish_non_exhaustive()
    }
}

/// Refuses an H = `exponent_bits` that is out of range, or too short for `exponent`.
pub fn check_exponent(exponent: &BigUint, exponent_bits: usize) -> Result<(), Error> {
    let needed = length(exponent);
    if exponent_bits > LONGEST_EXPONENT {
        Err(Error::ExponentTooLong(exponent_bits))
    } else if exponent_bits < needed {
        Err(Error::ExponentDoesNotFit { needed, given: exponent_bits })
    } else {
        Ok(())
    }
}

/// Refuses a modulus that no design takes.
pub fn check_modulus(modulus: &BigUint) -> Result<(), Error> {
    check_modulus_size(modulus)?;
    if modulus.bit(0) { Ok(()) } else { Err(Error::EvenModulus) }
}

/// Refuses a modulus, odd or even, that is too small or too long.
pub fn check_modulus_size(modulus: &BigUint) -> Result<(), Error> {
    if *modulus < BigUint::from(3u32) {
        Err(Error::ModulusTooSmall)
    } else if length(modulus) > LONGEST_MODULUS {
        Err(Error::ModulusTooLong(length(modulus)))
    } else {
        Ok(())
    }
}
