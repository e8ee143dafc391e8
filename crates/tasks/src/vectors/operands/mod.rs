//! The user's own cases: a table with or without a header, JSON, NIST's files, or pairs of a name and a value.

mod json;
mod nist;
mod pairs;
mod radix;
mod table;
mod wanted;

use std::path::{Path, PathBuf};

use cryptosim_ops::scheme::Hash;
use cryptosim_reference::key::LONGEST_MODULUS;
use cryptosim_text::table::is_comment;
use cryptosim_text::{FileError, decode, refuse, tidy};
use cryptosim_vectors::{Cases, Evaluator};

use self::radix::Evidence;
use self::wanted::Collected;
pub(super) use self::wanted::Wanted;
use super::Plan;
use crate::{Error, Observer, Result, input};

/// Where each case stands.
pub(super) struct Places {
    /// Without a file, a case's line is its place in the request.
    path: Option<PathBuf>,
    lines: Vec<usize>,
}

/// A file of operands that has been read. Their ranges are not yet checked.
pub(super) struct Operands {
    pub(super) cases: Cases,
    pub(super) places: Places,
    /// The K that holds every modulus, if the cases have their own.
    pub(super) capacity: Option<usize>,
    /// The hash that holds every digest, if they have any.
    pub(super) hash: Option<Hash>,
}

pub(super) fn read(path: &Path, wanted: &Wanted, observer: &mut dyn Observer) -> Result<Operands> {
    let text = tidy(&decode(&input::bytes(path)?));
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !is_comment(line));
    if radix::is_split(&text) {
        let cause = "its values are split into words; give the set's vectors.jsonl";
        return Err(unusable(Some(path), FileError::new(None, cause)));
    }
    let mut collected = Collected { evidence: Evidence::of(path, &text), ..Collected::new(wanted) };
    match first.is_some_and(|line| line.starts_with(['{', '['])) {
        _ if let Some(records) = nist::records(&text) => nist::read(&records, &mut collected),
        true => json::read(&text, &mut collected),
        false => table::read(&text, &mut collected),
    }
    .and_then(|()| collected.evidence.settle())
    .map_err(|cause| unusable(Some(path), cause))?;
    let Collected { lines, ignored, .. } = &collected;
    if lines.is_empty() {
        let cause = format!("it has no cases; write {} on each line", wanted.listed());
        return Err(unusable(Some(path), FileError::new(None, cause)));
    }
    if !ignored.is_empty() {
        observer.note(&format!("{}: left unread: {}", path.display(), ignored.join(", ")));
    }
    Ok(Operands::new(collected, Some(path)))
}

/// The cases that `texts` spell as `a=3,b=5`, if there are any.
pub(super) fn parse(texts: &[String], wanted: &Wanted) -> Result<Option<Operands>> {
    let mut collected = Collected::new(wanted);
    pairs::read(texts, &mut collected).map_err(|cause| unusable(None, cause))?;
    Ok((!texts.is_empty()).then(|| Operands::new(collected, None)))
}

impl Operands {
    fn new(
        Collected { cases, lines, modulus_bits, digest_bytes, .. }: Collected<'_>,
        path: Option<&Path>,
    ) -> Self {
        // A modulus that no K holds is left for its line to refuse.
        let capacity = modulus_bits.map(|bits| bits.clamp(2, LONGEST_MODULUS));
        Self {
            cases,
            places: Places { path: path.map(Path::to_owned), lines },
            capacity,
            hash: digest_bytes.map(|it| Hash::holding(8 * it)),
        }
    }
}

impl Places {
    /// Refuses the first case of `plan` that has no answer, even if the count or the tags skip it.
    pub(super) fn check(&self, plan: &Plan, observer: &mut dyn Observer) -> Result<()> {
        let Some(cases) = &plan.parameters.cases else { return Ok(()) };
        let evaluator = Evaluator::new(plan.generator, &plan.parameters)?;
        observer.begin("cases", cases.count() as u64);
        let refused = cases.first_refused(&evaluator, |done| observer.advance(done));
        observer.end();
        let Some((position, cause)) = refused else { return Ok(()) };
        let cause = Error::from(cause);
        if cause.is_failed_comparison() {
            return Err(cause);
        }
        let message = format!("{cause}{}", cause.cure());
        Err(unusable(self.path.as_deref(), FileError::new(Some(self.lines[position]), message)))
    }
}

fn unusable(path: Option<&Path>, cause: FileError) -> Error {
    match path {
        Some(path) => input::unusable(path, Some("operands"), cause),
        None => {
            refuse!(Unusable, "case", "{}", cause.to_string().replace("line ", "‹case› ")).into()
        }
    }
}
