//! Reading a set's own JSON Lines back.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;
use serde_json::value::RawValue;

use crate::layout::jsonl;
use crate::manifest::{self, Manifest, Tally};
use crate::{Error, Field};

/// Far above the longest line that any parameters give.
const LONGEST_LINE: u64 = 1 << 20;

/// The vectors of a written set.
pub(super) struct Stored {
    path: PathBuf,
    described: Vec<manifest::File>,
}

/// One of them. Its numbers are parsed when they are asked for.
pub(super) struct Expected<'a> {
    set: &'a Stored,
    fields: BTreeMap<Field, &'a RawValue>,
}

impl<'a> Expected<'a> {
    fn text(&self, field: Field) -> Result<&'a str, Error> {
        let text = self.fields.get(&field).map(|value| value.get());
        text.ok_or_else(|| self.set.damaged(&format_args!("a vector has no {field}")))
    }

    pub(super) fn number(&self, field: Field) -> Result<BigUint, Error> {
        let radix = if field.is_count() { 10 } else { 16 };
        let number = BigUint::parse_bytes(self.text(field)?.trim_matches('"').as_bytes(), radix);
        let number = number.filter(|number| field != Field::Modulus || number.bit(0));
        number.ok_or_else(|| self.set.damaged(&format_args!("a vector's {field} is not valid")))
    }

    /// A count or a flag, if the set has it.
    pub(super) fn count(&self, field: Field) -> Option<u64> {
        self.fields.get(&field)?.get().parse().ok()
    }

    pub(super) fn tags(&self) -> Result<Vec<&'a str>, Error> {
        serde_json::from_str(self.text(Field::Tags)?).map_err(|cause| self.set.damaged(&cause))
    }
}

impl Stored {
    pub(super) fn new(folder: &Path, manifest: &Manifest) -> Self {
        Self { path: folder.join(jsonl::NAME), described: manifest.files.clone() }
    }

    fn damaged(&self, cause: &dyn Display) -> Error {
        let path = self.path.display();
        Error::Invalid(format!(
            "cannot use {path}: {cause}; write it again with `cryptosim vectors --from`"
        ))
    }

    /// The fields that its vectors have.
    pub(super) fn fields(&self) -> Result<Vec<Field>, Error> {
        let mut fields = Vec::new();
        self.visit(|vector| {
            fields.extend(vector.fields.keys());
            Ok(ControlFlow::Break(()))
        })?;
        Ok(fields)
    }

    /// Visits each vector, then checks the file against its hash. Changed line ends do not count.
    pub(super) fn visit(
        &self,
        mut visit: impl FnMut(&Expected<'_>) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let file = File::open(&self.path).map_err(|cause| self.damaged(&cause))?;
        let mut reader = BufReader::with_capacity(1 << 16, file);
        let (mut tally, mut line) = (Tally::default(), String::new());
        while reader
            .by_ref()
            .take(LONGEST_LINE)
            .read_line(&mut line)
            .map_err(|cause| self.damaged(&cause))?
            > 0
        {
            let text = line.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                tally.add(text.as_bytes());
                tally.add(b"\n");
                let fields = serde_json::from_str(text).map_err(|cause| self.damaged(&cause))?;
                if visit(&Expected { set: self, fields })?.is_break() {
                    return Ok(());
                }
            }
            line.clear();
        }
        match self.described.contains(&tally.finish(jsonl::NAME)) {
            true => Ok(()),
            false => Err(self.damaged(&"it is not the file that the manifest describes")),
        }
    }
}
