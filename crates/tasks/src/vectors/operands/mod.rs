//! A file of the user's own cases: a table with or without a header, or JSON Lines.

mod json;
mod table;
mod wanted;

use std::path::{Path, PathBuf};

use cryptosim_reference::key::LONGEST_MODULUS;
use cryptosim_text::{FileError, decode, tidy};
use cryptosim_vectors::{Cases, Evaluator};

pub(super) use self::wanted::Wanted;
use self::wanted::{Collected, is_comment};
use super::Plan;
use crate::{Error, Observer, Result, input};

/// Where each case of a file stands.
pub(super) struct Places {
    path: PathBuf,
    lines: Vec<usize>,
}

/// A file of operands that has been read. Their ranges are not yet checked.
pub(super) struct Operands {
    pub(super) cases: Cases,
    pub(super) places: Places,
    /// The K that holds every modulus, if the cases have their own.
    pub(super) capacity: Option<usize>,
}

pub(super) fn read(path: &Path, wanted: &Wanted, observer: &mut dyn Observer) -> Result<Operands> {
    let text = tidy(&decode(&input::bytes(path)?));
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !is_comment(line));
    let mut collected = Collected::new(wanted);
    match first.is_some_and(|line| line.starts_with(['{', '['])) {
        true => json::read(&text, &mut collected),
        false => table::read(&text, &mut collected),
    }
    .map_err(|cause| unusable(path, cause))?;
    let Collected { cases, lines, modulus_bits, ignored, .. } = collected;
    if lines.is_empty() {
        let cause = format!("it has no cases; write {} on each line", wanted.listed());
        return Err(unusable(path, FileError::new(None, cause)));
    }
    if !ignored.is_empty() {
        observer.note(&format!("{}: left unread: {}", path.display(), ignored.join(", ")));
    }
    // A modulus that no K holds is left for its line to refuse.
    let capacity = modulus_bits.map(|bits| bits.clamp(2, LONGEST_MODULUS));
    Ok(Operands { cases, places: Places { path: path.to_owned(), lines }, capacity })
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
        Err(unusable(&self.path, FileError::new(Some(self.lines[position]), message)))
    }
}

fn unusable(path: &Path, cause: FileError) -> Error {
    input::unusable(path, Some("operands"), cause)
}
