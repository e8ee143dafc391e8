//! `manifest.json`: what a set holds, and all that is needed to make it again.

use std::io::{self, Read};

use cryptosim_catalog::lanes::{Check, SAMPLE_PERIOD};
use serde::{Deserialize, Serialize, Serializer, ser};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::error::Versions;
use crate::generator::{Coverage, Generator};
use crate::layout::Layout;
use crate::{Cases, Error, Hex, Parameters, Template};

/// The manifest's file name.
pub const NAME: &str = "manifest.json";

/// The version of the manifest's own structure.
pub(crate) const FORMAT: u32 = 1;

/// A written set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub(crate) format_version: u32,
    /// What made the vectors.
    pub generator: Generator,
    /// The cryptosim that wrote the set.
    pub(crate) tool_version: String,
    /// What the vectors depend on.
    #[serde(serialize_with = "store_parameters")]
    pub parameters: Parameters,
    /// The Montgomery radix, 2 to the power `r_bits`.
    pub r: Hex,
    /// What `cycles` counts, if the vectors have it.
    pub(crate) cycle_convention: Option<String>,
    /// The layouts beside the JSON Lines.
    pub layouts: Vec<Layout>,
    /// The layouts that the user wrote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub templates: Vec<Template>,
    /// How many vectors there are.
    pub counts: Counts,
    /// How their answers were checked, if they are exponentiations. Without it, num-bigint gave or
    /// confirmed them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checked: Option<Checked>,
    /// How many of them num-bigint gave or confirmed. That depends on the mode, so it is not stored.
    #[serde(skip)]
    pub by_num_bigint: u64,
    /// What they reach.
    pub corners: Coverage,
    /// The rare events that they cause in each family of word-level algorithms.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub algorithms: Vec<cryptosim_carries::Coverage>,
    /// The reduction that the modulus has by its special form, such as `Solinas`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub special_reduction: Option<String>,
    /// Every file but this one.
    pub files: Vec<File>,
}

/// Vectors by origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// Those that a recipe constructed for a corner.
    pub directed: u64,
    /// Those that were drawn to fill the set up.
    pub random: u64,
    /// Those of the random ones whose words are patterned. The rest are uniform.
    #[serde(default, skip_serializing_if = "num_traits::Zero::is_zero")]
    pub patterned: u64,
    /// The directed vectors at the head of the sequence, whether or not this set has them all.
    /// `None` for a set so short that the rest were never constructed.
    pub directed_available: Option<u64>,
}

/// What vouches for a set's answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    /// Whether num-bigint was asked to take every vector.
    pub all: bool,
    num_bigint: String,
    residue_test: String,
}

impl Checked {
    pub(crate) fn new(check: Check) -> Self {
        let num_bigint = match check {
            Check::All => "every vector".to_owned(),
            Check::Sample(_) => {
                format!("every directed vector, and at least one in {SAMPLE_PERIOD} of the rest")
            }
        };
        Self {
            all: check == Check::All,
            num_bigint,
            residue_test: "every product that was worked out in vector lanes".into(),
        }
    }
}

/// A file of the set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// Its name within the set's folder.
    pub name: String,
    /// Its length as it was written.
    pub bytes: u64,
    sha256: String,
}

impl Manifest {
    /// Reads a manifest of this or any earlier release.
    pub fn parse(text: &str) -> Result<Self, Error> {
        // The versions are read first, so that a newer file is not blamed for its new keys.
        let found: Versions = serde_json::from_str(text).map_err(Error::NotAManifest)?;
        if found.format_version != FORMAT || Generator::numbered(found.generator).is_none() {
            let known = Versions { format_version: FORMAT, generator: Generator::NEWEST as u32 };
            return Err(Error::NewerManifest { found, known });
        }
        let is_first = found.generator == Generator::V1 as u32;
        let has_pairs = is_first && text.contains(&format!("\"{PAIRS}\""));
        if has_pairs { Self::parse_with_pairs(text) } else { serde_json::from_str(text) }
            .map_err(Error::NotAManifest)
    }

    fn parse_with_pairs(text: &str) -> serde_json::Result<Self> {
        let mut stored: Value = serde_json::from_str(text)?;
        let pairs = stored["parameters"].as_object_mut().and_then(|it| it.remove(PAIRS));
        let pairs: Vec<[Hex; 2]> = pairs.map_or(Ok(Vec::new()), serde_json::from_value)?;
        let mut manifest: Self = serde_json::from_value(stored)?;
        if !pairs.is_empty() {
            let pairs = pairs.into_iter().map(|pair| pair.map(|it| it.0));
            manifest.parameters.cases.get_or_insert(Cases::pairs(pairs));
        }
        Ok(manifest)
    }
}

/// Generator 1's cases stand in place of `cases` under this key, as a list of pairs.
const PAIRS: &str = "given";

fn store_parameters<S: Serializer>(parameters: &Parameters, out: S) -> Result<S::Ok, S::Error> {
    let Some(pairs) = parameters.cases.as_ref().filter(|it| it.are_pairs) else {
        return parameters.serialize(out);
    };
    let members = serde_json::to_value(parameters).map_err(ser::Error::custom)?;
    let members = Vec::from_iter(members.as_object().into_iter().flatten());
    out.collect_map(members.into_iter().map(|(key, value)| match key.as_str() {
        "cases" => (PAIRS, json!(pairs.digits())),
        key => (key, value.clone()),
    }))
}

/// A file's size and hash, taken as it passes.
#[derive(Default)]
pub struct Fingerprint {
    bytes: u64,
    hash: Sha256,
}

impl Fingerprint {
    /// Takes in the next bytes.
    pub fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        self.hash.update(bytes);
    }

    /// The entry of a file with those bytes.
    pub fn finish(self, name: &str) -> File {
        let sha256 = self.hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        File { name: name.to_owned(), bytes: self.bytes, sha256 }
    }
}

impl File {
    /// Whether `contents` are the bytes that were written.
    pub fn matches(&self, contents: impl Read) -> io::Result<bool> {
        let (mut contents, mut fingerprint) =
            (contents.take(self.bytes.saturating_add(1)), Fingerprint::default());
        let mut block = vec![0; 1 << 16];
        loop {
            match contents.read(&mut block)? {
                0 => return Ok(fingerprint.finish(&self.name) == *self),
                length => fingerprint.add(&block[..length]),
            }
        }
    }
}
