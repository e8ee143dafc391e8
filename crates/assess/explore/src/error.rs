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
    /// A system could not be built or gave a wrong answer, or an experiment of the ledger failed.
    #[error(transparent)]
    System(#[from] system::Error),
}
