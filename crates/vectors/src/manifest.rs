//! `manifest.json`: what a set holds, and all that is needed to make it again.

use std::collections::BTreeMap;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::require;
use crate::layout::Layout;
use crate::{Error, Hex, Parameters};

/// The manifest's file name.
pub const NAME: &str = "manifest.json";

/// The version of the manifest's own structure.
pub(crate) const FORMAT: u32 = 1;

/// The version of the recipes, tags and layouts: together they fix the bytes of a set.
pub(crate) const GENERATOR: u32 = 1;

/// A written set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// See [`FORMAT`].
    pub(crate) format_version: u32,
    /// The version of the recipes, tags and layouts that made the set.
    pub generator: u32,
    /// The cryptosim that wrote the set.
    pub(crate) tool_version: String,
    /// What the vectors depend on.
    pub parameters: Parameters,
    /// R itself.
    pub r: Hex,
    /// What `cycles` counts, if the vectors have it.
    pub(crate) cycle_convention: Option<String>,
    /// The layouts beside the JSON Lines.
    pub layouts: Vec<Layout>,
    /// How many vectors there are.
    pub counts: Counts,
    /// What they reach.
    pub corners: Coverage,
    /// Every file but this one.
    pub files: Vec<File>,
}

/// Vectors by origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Counts {
    pub directed: u64,
    pub random: u64,
    /// The directed vectors at the head of the sequence, whether or not this set has them all.
    pub directed_available: u64,
}

/// Each corner of the operation is in exactly one of these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// With the number of vectors that reach it.
    pub reached: BTreeMap<String, u64>,
    /// With the reason why the parameters rule it out.
    pub impossible: BTreeMap<String, String>,
    /// Constructed, but cut off by the count, the start or the tag filter.
    pub left_out: Vec<String>,
    /// Not ruled out, but the recipes found no case.
    pub not_found: Vec<String>,
}

/// A file of the set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct File {
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
}

impl Manifest {
    /// Reads a manifest of this or any earlier release.
    pub fn parse(text: &str) -> Result<Self, Error> {
        /// Read first, so that a newer file is not blamed for its new keys.
        #[derive(Deserialize)]
        struct Versions {
            format_version: u32,
            generator: u32,
        }
        let damaged = |cause| {
            Error::Invalid(format!("it is not a cryptosim manifest, or is damaged: {cause}"))
        };
        let Versions { format_version, generator } = serde_json::from_str(text).map_err(damaged)?;
        require!(
            (format_version, generator) == (FORMAT, GENERATOR),
            "it has format {format_version} and generator {generator}, and this cryptosim knows format {FORMAT} and generator {GENERATOR}; upgrade cryptosim"
        );
        serde_json::from_str(text).map_err(damaged)
    }
}

/// A file's size and hash, taken as it passes.
#[derive(Default)]
pub(crate) struct Tally {
    bytes: u64,
    hash: Sha256,
}

impl Tally {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        self.hash.update(bytes);
    }

    pub(crate) fn finish(self, name: &str) -> File {
        let sha256 = self.hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        File { name: name.to_owned(), bytes: self.bytes, sha256 }
    }
}

impl File {
    /// Whether `contents` are the bytes that were written.
    pub fn matches(&self, contents: impl Read) -> io::Result<bool> {
        let (mut contents, mut tally) =
            (contents.take(self.bytes.saturating_add(1)), Tally::default());
        let mut block = vec![0; 1 << 16];
        loop {
            match contents.read(&mut block)? {
                0 => return Ok(tally.finish(&self.name) == *self),
                length => tally.add(&block[..length]),
            }
        }
    }
}
