//! Reading a set's own JSON Lines back.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use cryptosim_ops::{Field, Kind, Operation, Value, describe};
use cryptosim_vectors::layout::jsonl;
use cryptosim_vectors::manifest::{self, Fingerprint, Manifest};
use serde_json::value::RawValue;

use crate::error::{Damage, Error, Result};
use crate::rule::Due;

/// Far above the longest line that any parameters give.
const LONGEST_LINE: u64 = 1 << 20;

/// The vectors of a written set.
pub(crate) struct Stored {
    path: PathBuf,
    described: Vec<manifest::File>,
    operation: &'static Operation,
}

/// One of them. Its numbers are parsed when they are asked for.
pub(crate) struct Expected<'a> {
    set: &'a Stored,
    fields: BTreeMap<Field, &'a RawValue>,
}

impl<'a> Expected<'a> {
    fn text(&self, field: Field) -> Result<&'a str> {
        let text = self.fields.get(&field).map(|value| value.get());
        text.ok_or_else(|| self.set.damaged(Damage::Missing(field)))
    }
}

impl Due for Expected<'_> {
    fn value(&self, field: Field) -> Result<Value> {
        let text = self.text(field)?.trim_matches('"');
        let value = match (self.set.operation.kind(field), text) {
            (Kind::Flag, "true" | "false") => Some(Value::Flag(text == "true")),
            (Kind::Flag | Kind::Count, _) => text.parse().ok().map(Value::Number),
            (kind, _) => Value::from_hex(kind, text),
        };
        let is_tiny = |value: &Value| matches!(value, Value::Number(it) if it.bits() <= 1);
        let value = value.filter(|value| field != Field::Modulus || !is_tiny(value));
        value.ok_or_else(|| self.set.damaged(Damage::Malformed(field)))
    }

    fn count(&self, field: Field) -> Option<u64> {
        self.fields.get(&field)?.get().parse().ok()
    }

    fn tags(&self) -> Result<Vec<&str>> {
        serde_json::from_str(self.text(Field::Tags)?)
            .map_err(|cause| self.set.damaged(Damage::NotJson(cause)))
    }
}

impl Stored {
    pub(crate) fn new(folder: &Path, manifest: &Manifest) -> Self {
        let (described, operation) = (manifest.files.clone(), describe(manifest.parameters.op));
        Self { path: folder.join(jsonl::NAME), described, operation }
    }

    fn damaged(&self, damage: Damage) -> Error {
        Error::DamagedSet { path: self.path.clone(), damage }
    }

    /// The fields that its vectors have.
    pub(crate) fn fields(&self) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        self.visit(|vector| {
            fields.extend(vector.fields.keys());
            Ok(ControlFlow::Break(()))
        })?;
        Ok(fields)
    }

    /// Visits each vector, then checks the file against its hash. Changed line ends do not count.
    pub(crate) fn visit(
        &self,
        mut visit: impl FnMut(&Expected<'_>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let unreadable = |cause| self.damaged(Damage::Unreadable(cause));
        let file = File::open(&self.path).map_err(unreadable)?;
        let mut reader = BufReader::with_capacity(1 << 16, file);
        let (mut fingerprint, mut line) = (Fingerprint::default(), String::new());
        while reader.by_ref().take(LONGEST_LINE).read_line(&mut line).map_err(unreadable)? > 0 {
            let text = line.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                fingerprint.add(text.as_bytes());
                fingerprint.add(b"\n");
                let fields = serde_json::from_str(text)
                    .map_err(|cause| self.damaged(Damage::NotJson(cause)))?;
                if visit(&Expected { set: self, fields })?.is_break() {
                    return Ok(());
                }
            }
            line.clear();
        }
        match self.described.contains(&fingerprint.finish(jsonl::NAME)) {
            true => Ok(()),
            false => Err(self.damaged(Damage::Changed)),
        }
    }
}
