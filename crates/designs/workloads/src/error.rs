//! Why a workload could not be run.

/// Each message gives the cause and the cure, and names parameters as ‹parameter›.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A parameter of the experiment.
    #[error(transparent)]
    Refused(#[from] cryptosim_text::Refusal),
    /// A design refused a job, or got it wrong.
    #[error(transparent)]
    Design(#[from] cryptosim_catalog::Error),
    /// An engine could not be built, or gave a wrong answer.
    #[error(transparent)]
    System(#[from] cryptosim_catalog::system::Error),
}
