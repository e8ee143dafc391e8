//! Beyond one run: the ledger of the papers' figures, and sweeps over the designs.

pub mod ledger;
pub mod sweep;

use cryptosim_catalog::ecc::{self, Curve};
use cryptosim_catalog::{Job, system};
use cryptosim_reference::random::Random;

/// Why a ledger or a sweep could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text names the cure.
    #[error("{0}")]
    Invalid(String),
    /// A design refused.
    #[error(transparent)]
    Design(#[from] cryptosim_catalog::Error),
    /// A system did.
    #[error(transparent)]
    System(#[from] system::Error),
    /// A workload did.
    #[error(transparent)]
    Workload(#[from] cryptosim_workloads::Error),
}

/// A seeded job with a full-length modulus and an exponent of exactly `exponent_bits` bits.
fn seeded_job(bits: usize, exponent_bits: usize) -> Result<Job, Error> {
    let mut random = Random::new(1, "explore", 0);
    Ok(Job::new(random.odd(bits), random.odd(exponent_bits), random.bits(bits))?)
}

/// The multiplication that `run --arch ecc` does by default.
fn seeded_multiplication(curve: &Curve) -> Result<ecc::Job, Error> {
    let scalar = Random::new(1, "scalar", 0).below(curve.order());
    Ok(ecc::Job::multiply(curve, scalar, curve.generator().clone())?)
}
