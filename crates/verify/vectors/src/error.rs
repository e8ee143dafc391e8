//! What can go wrong.

use std::io;
use std::path::PathBuf;

use cryptosim_text::{FileError, Refusal};

use crate::Field;

/// Why vectors could not be made or checked.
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
    Results(#[from] crate::check::ResultsError),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The two version numbers of a manifest.
#[derive(Debug, serde::Deserialize, thiserror::Error)]
#[error("format {format_version} and generator {generator}")]
pub struct Versions {
    pub(crate) format_version: u32,
    pub(crate) generator: u32,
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
