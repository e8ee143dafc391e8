//! `cryptosim check`.

pub(crate) mod report;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cryptosim_check::{Options, Reading};
use cryptosim_ops::{Field, WordOrder};
use cryptosim_tasks::check;
use cryptosim_tasks::flags::{FormRequest, count, radix, word_order};
use cryptosim_text::flag;
use cryptosim_text::spelling::Radix;

use crate::Mismatch;
use crate::console::{Console, with_flags};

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
    #[command(flatten)]
    form: FormRequest,
    /// Cycles that your way of counting adds to every vector's [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    cycle_offset: Option<i64>,
    /// Each result is several words of this width [default: told from the file]
    #[arg(long, value_name = "BITS", value_parser = count::<usize>)]
    split: Option<usize>,
    /// The order of those words [default: the set's]
    #[arg(long, value_name = "ORDER", ignore_case = true, value_parser = word_order())]
    word_order: Option<WordOrder>,
    /// The base of the results [default: hex, or bin if that is plain from their length]
    #[arg(long, ignore_case = true, value_parser = radix())]
    radix: Option<Radix>,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Let an output replace a file that is not of its kind
    #[arg(long)]
    force: bool,
    /// Show the numbers of a failure, even if the set holds your private key, exponent or scalar
    #[arg(long)]
    show_private: bool,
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
    let reading = Reading {
        name: args.name.clone(),
        radix: args.radix,
        split_bits: args.split,
        word_order: args.word_order,
    };
    let request = check::Request {
        folder: args.folder.clone(),
        results: Some(args.results.clone()).filter(|path| path != Path::new("-")),
        options: Options {
            expect: args.expect,
            cycle_offset: args.cycle_offset,
            form: args.form.form(),
            reading,
            show_private: args.show_private,
        },
        junit: args.junit.clone(),
        force: args.force,
        spell: flag,
    };
    let report = check::execute(&request, console)?;
    let verdict = &report.comparison.verdict;
    if console.is_json() {
        console.report(&report)?;
    } else {
        console.line(with_flags(report::text(verdict)))?;
    }
    ensure!(verdict.passed, Mismatch(format!("{} does not match the vectors", report.name)));
    Ok(())
}

/// Has the JUnit report of an earlier run withdrawn, if this is a `check` or a `test` that names one.
/// The flags are read by hand, as they may be what was refused.
pub(crate) fn withdraw_report(refusal: &str) {
    let mut words = std::env::args_os().skip_while(|word| word != "check" && word != "test");
    let path = words.by_ref().find_map(|word| match word.to_str()?.strip_prefix("--junit")? {
        "" => Some(None),
        attached => Some(Some(attached.strip_prefix('=')?.into())),
    });
    let Some(path) = path.and_then(|attached| attached.or_else(|| words.next())) else { return };
    let show_private = std::env::args_os().any(|word| word == "--show-private");
    check::withdraw_report(path.as_ref(), &with_flags(refusal), show_private);
}
