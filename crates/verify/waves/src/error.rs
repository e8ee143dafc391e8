//! Why a waveform cannot be compared.

use std::io;

use cryptosim_text::{FileError, Refusal};

/// Each message calls the waveform "it", and names the cure.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is damaged, beyond a limit, or in no format that we read.
    #[error(transparent)]
    Malformed(#[from] FileError),
    /// It is sound, and does not hold what the parameters ask for.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl Error {
    pub(crate) fn malformed(cause: impl Into<String>) -> Self {
        FileError::new(None, cause).into()
    }
}
