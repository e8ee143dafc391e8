//! Protocols whose exponentiations run on simulated hardware. Nothing here opens a socket.

pub mod certificates;
pub mod srp;

/// Why a workload could not be run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Its parameters make no sense. The text names the cure.
    #[error("{0}")]
    Invalid(String),
    /// A design refused a job, or got it wrong.
    #[error(transparent)]
    Design(#[from] cryptosim_catalog::Error),
    /// An engine did.
    #[error(transparent)]
    System(#[from] cryptosim_catalog::system::Error),
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid(message())) }
}
