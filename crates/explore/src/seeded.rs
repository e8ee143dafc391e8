//! The jobs that sweeps and the ledger run, which are the same every time.

use cryptosim_catalog::Job;
use cryptosim_catalog::ecc::{self, Curve};
use cryptosim_reference::random::Random;

use crate::Error;

/// A seeded job with a full-length modulus and an exponent of exactly `exponent_bits` bits.
pub(crate) fn seeded_job(bits: usize, exponent_bits: usize) -> Result<Job, Error> {
    let mut random = Random::new(1, "explore", 0);
    Ok(Job::new(random.odd(bits), random.odd(exponent_bits), random.bits(bits))?)
}

/// The multiplication that `run --arch ecc` does by default.
pub(crate) fn seeded_multiplication(curve: &Curve) -> Result<ecc::Job, Error> {
    let scalar = Random::new(1, "scalar", 0).below(curve.order());
    Ok(ecc::Job::multiply(curve, scalar, curve.generator().clone())?)
}
