//! `cryptosim check`.

mod report;

use std::io::BufWriter;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use cryptosim_text as text;
use cryptosim_vectors::Field;
use cryptosim_vectors::check::{self, Options, Radix, Reading, junit};
use cryptosim_vectors::manifest::Manifest;

use crate::Mismatch;
use crate::console::{Console, note};
use crate::input::{self, count};
use crate::options::WordOrderArg;
use crate::staging::{StagedFile, protect};

/// Compare a core's results with a set of vectors, and diagnose what is wrong
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The folder that `cryptosim vectors` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The core's results in the vectors' order, each perhaps with its cycles
    results: PathBuf,
    /// The field to expect [default: result; for a design's vectors, raw if that fits better]
    #[arg(long, value_name = "FIELD", ignore_case = true)]
    expect: Option<Expect>,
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
enum Expect {
    Result,
    Raw,
}

#[derive(Clone, Copy, ValueEnum)]
enum RadixArg {
    Hex,
    Bin,
    Dec,
}

const AFTER_HELP: &str = "\
The results are lines of `VALUE` or `VALUE CYCLES`, a memory dump of words, `result = VALUE`
lines in a log, CSV with a header, or JSON Lines. Cycles are decimal. A point is x, then y,
or `result_x` and `result_y`; infinity is (0, 0).

Examples:
  cryptosim check vectors results.txt
  cryptosim check vectors dump.memh --word-order msw-first --junit report.xml";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let (manifest, folder) = input::manifest(&args.folder)?;
    let results = input::bytes_up_to(&args.results, longest_results(args, &manifest))?;
    manifest.files.iter().for_each(|file| protect(&folder.join(&file.name)));
    let junit_file = args.junit.as_deref().map(StagedFile::create).transpose()?;
    let verdict = check::compare(&folder, &manifest, &text::decode(&results), args.options())
        .with_context(|| format!("cannot check {}", args.results.display()))?;
    if let Some(file) = junit_file {
        junit::write(&verdict, manifest.parameters.op, BufWriter::new(file.file()))
            .map_err(|cause| file.failure(&cause))?;
        file.commit()?;
    }

    if verdict.ignored_cycles {
        note("the cycles were not compared, as only vectors made with --arch have any");
    } else if manifest.parameters.design.is_some() && verdict.timed == 0 && verdict.answers > 0 {
        note("the file gives no cycle counts, so only the values were compared");
    }
    if console.is_json() {
        console.object(&report::json(&verdict))?;
    } else {
        console.line(report::text(&verdict))?;
    }
    ensure!(
        verdict.passed(),
        Mismatch(format!("{} does not match the vectors", args.results.display()))
    );
    Ok(())
}

/// A regular file may have any length. A stream gets what the set could need, in binary digits.
fn longest_results(args: &Args, manifest: &Manifest) -> u64 {
    let per_vector = (manifest.parameters.bits as u64).saturating_mul(8).saturating_add(256);
    let length = args.results.metadata().map_or(0, |file| file.len());
    length.max(per_vector.saturating_mul(manifest.parameters.count)).max(input::LARGEST_FILE)
}

impl Args {
    fn options(&self) -> Options {
        let radix = self.radix.map(|radix| match radix {
            RadixArg::Hex => Radix::Hex,
            RadixArg::Bin => Radix::Bin,
            RadixArg::Dec => Radix::Dec,
        });
        Options {
            expect: self.expect.map(|expect| match expect {
                Expect::Result => Field::Result,
                Expect::Raw => Field::Raw,
            }),
            cycle_offset: self.cycle_offset,
            reading: Reading {
                radix,
                split_bits: self.split,
                word_order: self.word_order.map(Into::into),
            },
        }
    }
}
