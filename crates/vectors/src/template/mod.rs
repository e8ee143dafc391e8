//! Layouts that the user writes in Jinja.
//!
//! ```text
//! vectors.jsonl ─► `vectors`, a line at a time ─► template ─► its file
//! ```
//!
//! A template reads the JSON Lines back, so it can pass over them several times without holding
//! them and without their being worked out again.

mod numbers;
mod vectors;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use cryptosim_text::{FileError, require};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value, context};
use serde::{Deserialize, Serialize};

use crate::{Error, Parameters, Set};

/// The steps that any template may take, and more for each vector and each bit of K. That is enough
/// to visit every field bit by bit, and stops a loop over all pairs of a large set.
const STEPS: u64 = 1_000_000;
const STEPS_PER_VECTOR: u64 = 10_000;
const STEPS_PER_BIT: u64 = 100;

/// The bytes that it may write, likewise.
const BYTES: u64 = 16 << 20;
const BYTES_PER_VECTOR: u64 = 64 << 10;
const BYTES_PER_BIT: u64 = 256;

/// A template in full, so that a manifest needs no other file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Template {
    /// The name of the file that it makes.
    pub name: String,
    /// Its Jinja source.
    pub text: String,
}

impl Template {
    /// Refuses a name that is not that of a file in the set's folder, and a fault of syntax.
    pub fn check(&self) -> Result<(), Error> {
        let name = &self.name;
        let is_odd = |c: char| c.is_control() || "/\\:".contains(c);
        require!(
            !name.is_empty() && !name.starts_with('.') && !name.contains(is_odd),
            Unusable,
            "template",
            "a template cannot make a file named {name:?}; name it as in bench.txt.j2"
        );
        let compiled = environment().and_then(|it| it.template_from_str(&self.text).map(drop));
        compiled.map_err(|cause| self.fault(&cause))
    }

    /// Writes the file of `set`, whose JSON Lines are at `jsonl`.
    pub(crate) fn render(&self, set: &Set, jsonl: &Path, out: impl Write) -> Result<(), Error> {
        let &Parameters { op, bits, word_bits, r_bits, seed, start, count, .. } = set.parameters();
        let fields = set.sequence.samples().flat_map(|vector| vector.values.keys().copied());
        let fields: BTreeSet<_> = fields.collect();
        let widths = fields.into_iter().map(|field| (field.to_string(), set.field_bits(field)));
        let context = context! {
            op => op.to_string(),
            curve => set.parameters().curve.as_ref().map(|curve| curve.name.clone()),
            widths => Value::from_pairs(widths),
            vectors => vectors::stored(jsonl, count),
            bits, word_bits, r_bits, seed, start, count,
        };
        let allowance = |fixed: u64, per_vector: u64, per_bit: u64| {
            count.saturating_mul(per_vector + per_bit * bits as u64).saturating_add(fixed)
        };
        let limit = allowance(BYTES, BYTES_PER_VECTOR, BYTES_PER_BIT);
        let mut out = Limited { out, written: 0, limit };
        let rendered = environment().and_then(|mut environment| {
            environment.set_fuel(Some(allowance(STEPS, STEPS_PER_VECTOR, STEPS_PER_BIT)));
            let template = environment.template_from_str(&self.text)?;
            template.render_captured_to(context, &mut out).map(drop)
        });
        rendered.map_err(|cause| match out.written > limit {
            true => self.refusal(
                &cause,
                format!("it writes more than the {} MiB that this set allows", limit >> 20),
            ),
            false => self.fault(&cause),
        })
    }

    fn fault(&self, cause: &minijinja::Error) -> Error {
        let causes = std::iter::successors(Some(cause as &dyn std::error::Error), |it| it.source());
        // A full disk is no fault of the template.
        if let Some(io) = causes.filter_map(|it| it.downcast_ref::<io::Error>()).last() {
            return io::Error::new(io.kind(), io.to_string()).into();
        }
        let message = match (cause.kind(), cause.detail()) {
            (ErrorKind::OutOfFuel, _) => {
                "it takes too many steps for this many vectors; look for a loop that runs away"
                    .into()
            }
            (ErrorKind::InvalidOperation, Some(detail)) => detail.to_owned(),
            (kind, Some(detail)) => format!("{kind}: {detail}"),
            (kind, None) => kind.to_string(),
        };
        self.refusal(cause, message)
    }

    fn refusal(&self, cause: &minijinja::Error, message: String) -> Error {
        Error::Template { name: self.name.clone(), cause: FileError::new(cause.line(), message) }
    }
}

/// It fails a write that would pass the limit. One step can write any amount.
struct Limited<W> {
    out: W,
    written: u64,
    limit: u64,
}

impl<W: Write> Write for Limited<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written += bytes.len() as u64;
        if self.written > self.limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Stored templates depend on these settings, so none may change.
fn environment<'a>() -> Result<Environment<'a>, minijinja::Error> {
    let mut environment = Environment::new();
    let mut syntax = SyntaxConfig::builder();
    syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
    environment.set_syntax(syntax.build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    // Only then does an error name the value that is undefined.
    environment.set_debug(true);
    environment.add_filter("hex", numbers::hex);
    environment.add_filter("bin", numbers::bin);
    environment.add_filter("dec", numbers::dec);
    environment.add_filter("pad", numbers::pad);
    environment.add_filter("words", numbers::words);
    environment.add_function("fail", |message: String| Err::<Value, _>(numbers::invalid(message)));
    Ok(environment)
}
