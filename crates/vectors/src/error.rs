//! What can go wrong.

/// Why vectors could not be made or checked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A parameter, a manifest or a result file is not valid. The text names the cure.
    #[error("{0}")]
    Invalid(String),
    /// The design refused the job, or got it wrong.
    #[error(transparent)]
    Design(#[from] cryptosim_catalog::Error),
    /// A results file has no reading, or more than one.
    #[error(transparent)]
    Results(#[from] crate::check::ResultsError),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Returns [`Error::Invalid`] with the formatted text unless the condition holds.
macro_rules! require {
    ($condition:expr, $($text:tt)+) => {
        if !$condition {
            return Err($crate::Error::Invalid(format!($($text)+)));
        }
    };
}

pub(crate) use require;
