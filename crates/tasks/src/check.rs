//! `check`: a core's results against a set of vectors.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};

use cryptosim_check::{Comparison, Options, junit};
use cryptosim_text::respell;
use cryptosim_vectors::manifest::Manifest;
use serde::Serialize;

use crate::staging::{Kind, StagedFile, head, is_input, is_stdout, protect};
use crate::{Call, Error, Observer, Privacy, Result, input};

/// What to compare, and how.
#[derive(Clone, Debug)]
pub struct Request {
    /// The set's folder, or its manifest.
    pub folder: PathBuf,
    /// The core's results; `None` for standard input.
    pub results: Option<PathBuf>,
    /// How to read and compare them.
    pub options: Options,
    /// Where to write a JUnit report as well.
    pub junit: Option<PathBuf>,
    /// Whether an output may replace a file of another kind.
    pub force: bool,
    /// How the front end spells a parameter, for the verdict's notes and the JUnit report.
    pub spell: fn(&str) -> String,
}

/// The outcome. A failed comparison is a report too.
#[derive(Serialize)]
pub struct Report {
    /// The verdict, and every failure.
    #[serde(flatten)]
    pub comparison: Comparison,
    /// What messages call the results.
    #[serde(skip)]
    pub name: String,
}

/// Compares, and writes the JUnit report if one was asked for.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let (manifest, folder) = input::manifest(&request.folder)?;
    let path = request.results.as_deref();
    let name = path.map_or("standard input".to_owned(), |path| path.display().to_string());
    let results =
        open(path, &manifest).map_err(|cause| Error::Read { path: name.clone().into(), cause })?;
    manifest.files.iter().for_each(|file| protect(&folder.join(&file.name)));
    let stage = |path| StagedFile::create(path, Kind::Junit, request.force);
    let junit = request.junit.as_deref().map(stage).transpose()?;
    let mut comparison = Comparison::new(&folder, &manifest, &results, &request.options)
        .map_err(|cause| Error::Unchecked { name: name.clone(), cause: Box::new(cause) })?;
    if let Some(file) = junit {
        let written = junit::write(&comparison, request.spell, BufWriter::new(file.file()));
        written.map_err(|cause| match cause {
            cryptosim_check::Error::Io(cause) => file.failure(cause),
            other => other.into(),
        })?;
        file.commit(Privacy::of(&manifest.parameters, request.options.show_private).of_report())?;
    }
    for note in &mut comparison.verdict.notes {
        observer.note(note);
        *note = respell(note, request.spell);
    }
    Ok(Report { comparison, name })
}

/// The results are read more than once, so a stream is first copied to a temporary file.
fn open(path: Option<&Path>, manifest: &Manifest) -> io::Result<File> {
    if let Some(path) = path {
        protect(path);
    }
    let stream: Box<dyn Read> = match path.map(File::open).transpose()? {
        Some(file) if file.metadata()?.is_file() => return Ok(file),
        Some(file) => Box::new(file),
        None => Box::new(io::stdin().lock()),
    };
    // A regular file may have any length. A stream gets room for a long log around each value.
    let per_vector = (manifest.parameters.bits as u64).saturating_mul(16).saturating_add(4096);
    let limit = per_vector.saturating_mul(manifest.parameters.count).max(256 << 20);
    let mut copy = tempfile::tempfile()?;
    if io::copy(&mut stream.take(limit.saturating_add(1)), &mut copy)? > limit {
        return Err(io::Error::other(format!(
            "it is longer than the limit of {} MiB",
            limit >> 20
        )));
    }
    Ok(copy)
}

/// After a refusal, CI must not find the JUnit report of an earlier run at `path`: a report of the
/// `refusal` takes its place. Any other file is left alone. With `show_private`, it may quote a secret.
pub fn withdraw_report(path: &Path, refusal: &str, show_private: bool) {
    let mut report = Vec::new();
    let is_report = !is_stdout(path)
        && path.is_file()
        && !is_input(path)
        && head(path).is_ok_and(|head| junit::is_report(&String::from_utf8_lossy(&head)));
    if is_report && junit::write_error(refusal, &mut report).is_ok() {
        let replaced = StagedFile::create(path, Kind::Junit, false)
            .and_then(|file| file.commit_with(&report, Privacy::new(show_private, true)));
        // The refusal itself has been shown; a failure here has nowhere better to go.
        let _ = replaced.or_else(|_| fs::remove_file(path));
    }
}
