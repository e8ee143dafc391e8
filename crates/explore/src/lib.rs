//! Beyond one run: the ledger of the papers' figures, and sweeps over the designs.

pub mod charts;
mod design;
pub mod ledger;
mod study;
mod sweep;

pub use design::{Choice, Row};
pub use study::{Objective, Study};
pub use sweep::{Sweep, sweep};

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
    System(#[from] cryptosim_catalog::system::Error),
    /// A workload did.
    #[error(transparent)]
    Workload(#[from] cryptosim_workloads::Error),
}

/// A seeded job with a full-length modulus and an exponent of exactly `exponent_bits` bits.
fn seeded_job(bits: usize, exponent_bits: usize) -> Result<cryptosim_catalog::Job, Error> {
    let mut random = cryptosim_reference::random::Random::new(1, "explore", 0);
    Ok(cryptosim_catalog::Job::new(random.odd(bits), random.odd(exponent_bits), random.bits(bits))?)
}
