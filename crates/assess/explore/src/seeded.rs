//! The jobs that sweeps and the ledger run, which are the same every time.

use cryptosim_catalog::Job;
use cryptosim_catalog::ecc::{self, Curve};
use cryptosim_reference::random::Random;

use crate::Error;

/// The usual one.
pub(crate) const PUBLIC_EXPONENT: u32 = 65537;

/// A seeded job with a full-length modulus and an exponent of exactly `exponent_bits` bits.
pub(crate) fn seeded_job(bits: usize, exponent_bits: usize) -> Result<Job, Error> {
    let mut random = Random::new(1, "explore", 0);
    Ok(Job::new(random.odd(bits), random.odd(exponent_bits), random.bits(bits))?)
}

/// The same with the usual public exponent.
pub(crate) fn seeded_verification(bits: usize) -> Result<Job, Error> {
    let job = seeded_job(bits, 1)?;
    Ok(Job::new(job.modulus().clone(), PUBLIC_EXPONENT.into(), job.base().clone())?
        .with_exponent_bits(17)?)
}

/// The multiplication that `run --arch ecc` does by default.
pub(crate) fn seeded_multiplication(curve: &Curve) -> Result<ecc::Job, Error> {
    let scalar = Random::new(1, "scalar", 0).below(curve.order());
    Ok(ecc::Job::multiply(curve, scalar, curve.generator().clone())?)
}
