//! Reading a set's own JSON Lines back.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use num_bigint::BigUint;
use serde::Deserialize;

use crate::error::require;
use crate::layout::jsonl;
use crate::manifest::{Manifest, Tally};
use crate::{Error, Field, Hex};

/// Far above the longest line that any parameters give.
const LONGEST_LINE: u64 = 1 << 20;

#[derive(Deserialize)]
pub(super) struct Expected {
    pub(super) index: u64,
    pub(super) tags: Vec<String>,
    pub(super) modulus: Hex,
    pub(super) cycles: Option<u64>,
    #[serde(default)]
    pub(super) result_infinity: u8,
    #[serde(flatten)]
    answer: Answer,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer {
    Number { result: Hex, raw: Hex },
    Point { result_x: Hex, result_y: Hex },
}

impl Expected {
    /// The values that a core gives for this vector, in order. A number is taken as `field`.
    pub(super) fn values(&self, field: Field) -> Vec<(Field, BigUint)> {
        match &self.answer {
            Answer::Number { raw, .. } if field == Field::Raw => vec![(field, raw.0.clone())],
            Answer::Number { result, .. } => vec![(field, result.0.clone())],
            Answer::Point { result_x: x, result_y: y } => {
                vec![(Field::ResultX, x.0.clone()), (Field::ResultY, y.0.clone())]
            }
        }
    }
}

/// Visits each vector, then checks the file against its hash. Changed line ends do not count.
pub(super) fn for_each(
    folder: &Path,
    manifest: &Manifest,
    mut visit: impl FnMut(Expected),
) -> Result<(), Error> {
    let path = folder.join(jsonl::NAME);
    let refusal = |cause: &dyn std::fmt::Display| {
        format!(
            "cannot use {}: {cause}; write it again with `cryptosim vectors --from`",
            path.display()
        )
    };
    let invalid = |cause: &dyn std::fmt::Display| Error::Invalid(refusal(cause));
    let mut reader = BufReader::new(File::open(&path).map_err(|cause| invalid(&cause))?);
    let (mut tally, mut line) = (Tally::default(), String::new());
    while reader
        .by_ref()
        .take(LONGEST_LINE)
        .read_line(&mut line)
        .map_err(|cause| invalid(&cause))?
        > 0
    {
        let text = line.trim_start_matches('\u{feff}').trim();
        if !text.is_empty() {
            tally.add(text.as_bytes());
            tally.add(b"\n");
            let vector: Expected = serde_json::from_str(text).map_err(|cause| invalid(&cause))?;
            require!(vector.modulus.0.bit(0), "{}", refusal(&"it has an even modulus"));
            visit(vector);
        }
        line.clear();
    }
    let is_intact = manifest.files.contains(&tally.finish(jsonl::NAME));
    require!(is_intact, "{}", refusal(&"it is not the file that the manifest describes"));
    Ok(())
}
