//! Why answers could not be judged.

use std::io;
use std::path::PathBuf;

use cryptosim_ops::Field;
use cryptosim_text::Refusal;

use crate::results::ResultsError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no verdict. A wrong answer is no error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An option does not go with the set.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The set's parameters are not valid.
    #[error(transparent)]
    Parameters(#[from] cryptosim_vectors::Error),
    /// A set's JSON Lines are not as they were written.
    #[error("cannot use {}: {damage}; write it again with `cryptosim vectors --from`", path.display())]
    DamagedSet {
        /// The JSON Lines file.
        path: PathBuf,
        /// What is wrong with it.
        damage: Damage,
    },
    /// A results file has no reading, or more than one.
    #[error(transparent)]
    Results(#[from] ResultsError),
    /// A report could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// How a set's JSON Lines show that they were changed.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    /// The file is gone, or is no text.
    #[error(transparent)]
    Unreadable(io::Error),
    /// A line does not parse.
    #[error(transparent)]
    NotJson(serde_json::Error),
    /// A line lacks this field.
    #[error("a vector has no {0}")]
    Missing(Field),
    /// This field is no number, or is a modulus below 2.
    #[error("a vector's {0} is not valid")]
    Malformed(Field),
    /// The file's hash is not the manifest's.
    #[error("it is not the file that the manifest describes")]
    Changed,
}
