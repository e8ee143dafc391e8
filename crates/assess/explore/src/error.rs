//! Why a ledger or a sweep could not be made.

use cryptosim_catalog::system;

/// Each message gives the cause and the cure, and names a study's keys as ‹key›.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A key of the study, or its timing table.
    #[error(transparent)]
    Refused(#[from] cryptosim_text::Refusal),
    /// A design refused its size or its job, or got the job wrong.
    #[error(transparent)]
    Design(#[from] cryptosim_catalog::Error),
    /// An accelerator or an engine could not be built, or gave a wrong answer.
    #[error(transparent)]
    System(#[from] system::Error),
    /// A power trace of the ledger could not be made.
    #[error(transparent)]
    Leakage(#[from] cryptosim_leakage::Error),
    /// The certificate service of the ledger could not be run.
    #[error(transparent)]
    Workload(#[from] cryptosim_workloads::Error),
}
