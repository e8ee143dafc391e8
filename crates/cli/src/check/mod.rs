//! `cryptosim check`.

mod report;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use cryptosim_vectors::check::{Comparison, Options, Radix, Reading, junit};
use cryptosim_vectors::manifest::Manifest;
use cryptosim_vectors::{Error, Field};

use crate::Mismatch;
use crate::console::{Console, note};
use crate::options::WordOrderArg;
use crate::values::count;
use cryptosim_tasks::input;
use cryptosim_tasks::staging::{StagedFile, protect};

/// Compare a core's results with a set of vectors, and diagnose what is wrong
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The folder that `cryptosim vectors` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The core's results in the vectors' order, each perhaps with its cycles; - for standard input
    results: PathBuf,
    /// What the file calls the core's values [default: result]
    #[arg(long)]
    name: Option<String>,
    /// The field to expect, such as raw or r2_mod_n [default: result; for a design's vectors, raw if
    /// that fits better]
    #[arg(long, value_name = "FIELD")]
    expect: Option<Field>,
    /// Cycles that your way of counting adds to every vector's
    #[arg(long, value_name = "N", default_value = "0", allow_negative_numbers = true)]
    cycle_offset: i64,
    /// Each result is several words of this width [default: told from the file]
    #[arg(long, value_name = "BITS", value_parser = count::<usize>)]
    split: Option<usize>,
    /// The order of those words [default: the set's]
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    word_order: Option<WordOrderArg>,
    /// The base of the results [default: hex, or bin if that is plain from their length]
    #[arg(long, ignore_case = true)]
    radix: Option<RadixArg>,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum RadixArg {
    Hex,
    Bin,
    Dec,
}

const AFTER_HELP: &str = "\
The results are lines of `VALUE` or `VALUE CYCLES`, a memory dump of words, `result = VALUE`
lines in a log, CSV with a header, or JSON. Cycles are decimal. A point is x, then y,
or `result_x` and `result_y`; infinity is (0, 0).

Examples:
  cryptosim check vectors results.txt
  vvp a.out | cryptosim check vectors - --name dut_out
  cryptosim check vectors dump.memh --word-order msw-first --junit report.xml";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let (manifest, folder) = input::manifest(&args.folder)?;
    let is_stdin = args.results == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { args.results.to_string_lossy() };
    let mut results = open(&args.results, &manifest)
        .map_err(|cause| anyhow!("cannot read {name}: {cause}; check the path"))?;
    manifest.files.iter().for_each(|file| protect(&folder.join(&file.name)));
    let comparison = Comparison::new(&folder, &manifest, &mut results, &args.options())
        .with_context(|| format!("cannot check {name}"))?;
    if let Some(file) = args.junit.as_deref().map(StagedFile::create).transpose()? {
        junit::write(&comparison, BufWriter::new(file.file())).map_err(|cause| match cause {
            Error::Io(cause) => file.failure(cause),
            other => other.into(),
        })?;
        file.commit()?;
    }

    comparison.verdict.notes.iter().for_each(note);
    if console.is_json() {
        console.report(&comparison)?;
    } else {
        console.line(report::text(&comparison.verdict))?;
    }
    ensure!(comparison.verdict.passed, Mismatch(format!("{name} does not match the vectors")));
    Ok(())
}

/// The results are read more than once, so a stream is first copied to a temporary file.
fn open(path: &Path, manifest: &Manifest) -> io::Result<File> {
    protect(path);
    let stream: Box<dyn Read> =
        match (path != Path::new("-")).then(|| File::open(path)).transpose()? {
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

/// After exit status 2, CI must not find the report of an earlier run: `refusal` takes its place.
/// The flags are read by hand, as they may be what was refused.
pub(crate) fn withdraw_report(refusal: &str) {
    let mut words = std::env::args_os().skip_while(|word| word != "check");
    let path = words.by_ref().find_map(|word| match word.to_str()?.strip_prefix("--junit")? {
        "" => Some(None),
        attached => Some(Some(attached.strip_prefix('=')?.into())),
    });
    let Some(path) = path.and_then(|attached| attached.or_else(|| words.next())) else { return };
    let (mut head, mut report) = (Vec::new(), Vec::new());
    let is_report = Path::new(&path).is_file()
        && File::open(&path).and_then(|file| file.take(512).read_to_end(&mut head)).is_ok()
        && junit::is_report(&String::from_utf8_lossy(&head));
    if is_report && junit::write_error(refusal, &mut report).is_ok() {
        let replaced = StagedFile::create(path.as_ref()).and_then(|file| file.commit_with(&report));
        // The refusal itself has been shown; a failure here has nowhere better to go.
        let _ = replaced.or_else(|_| fs::remove_file(&path));
    }
}

impl Args {
    fn options(&self) -> Options {
        let radix = self.radix.map(|radix| match radix {
            RadixArg::Hex => Radix::Hex,
            RadixArg::Bin => Radix::Bin,
            RadixArg::Dec => Radix::Dec,
        });
        Options {
            expect: self.expect,
            cycle_offset: self.cycle_offset,
            reading: Reading {
                name: self.name.clone(),
                radix,
                split_bits: self.split,
                word_order: self.word_order.map(Into::into),
            },
        }
    }
}
