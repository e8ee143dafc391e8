//! Why there are no vectors, or no verdict.

use std::fmt;

use cryptosim_text::respell;

/// Why vectors could not be made or checked. The message gives the cause and the cure.
///
/// A wrong answer is no error: it is a [`Fault`](super::Fault), or a verdict that does not pass.
#[derive(Debug)]
pub struct Error(Box<cryptosim_tasks::Error>);

impl Error {
    pub(super) fn new(cause: impl Into<cryptosim_tasks::Error>) -> Self {
        Self(Box::new(cause.into()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&respell(&self.0.to_string(), quoted))
    }
}

impl std::error::Error for Error {}

/// A parameter as messages name it here. The method that sets `r_bits` is `with_r_bits`.
pub(super) fn quoted(parameter: &str) -> String {
    format!("`{parameter}`")
}
