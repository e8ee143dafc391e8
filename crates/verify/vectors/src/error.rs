//! What can go wrong.

use std::io;

use cryptosim_text::{FileError, Refusal};

/// Why vectors could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A parameter is not valid, alone or beside the others.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The design refused the job, or got it wrong.
    #[error(transparent)]
    Design(#[from] cryptosim_catalog::Error),
    /// A template does not compile, or fails on these vectors.
    #[error("the template of {name}: {cause}")]
    Template {
        /// The file that it was to make.
        name: String,
        /// The line, and what is wrong there.
        cause: FileError,
    },
    /// A text does not parse as a manifest.
    #[error("it is not a cryptosim manifest, or is damaged: {0}")]
    NotAManifest(serde_json::Error),
    /// A later release wrote the manifest.
    #[error("it has {found}, and this cryptosim knows {known}; upgrade cryptosim")]
    NewerManifest {
        /// The manifest's versions.
        found: Versions,
        /// The newest that this release reads.
        known: Versions,
    },
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<cryptosim_ops::Error> for Error {
    fn from(error: cryptosim_ops::Error) -> Self {
        match error {
            cryptosim_ops::Error::Refused(refusal) => refusal.into(),
            cryptosim_ops::Error::Hardware(cause) => cause
                .downcast()
                .map_or_else(|it| io::Error::other(it).into(), |it| Self::Design(*it)),
        }
    }
}

/// The two version numbers of a manifest.
#[derive(Debug, serde::Deserialize, thiserror::Error)]
#[error("format {format_version} and generator {generator}")]
pub struct Versions {
    pub(crate) format_version: u32,
    pub(crate) generator: u32,
}
