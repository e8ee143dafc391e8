//! `cryptosim report`.

use std::path::PathBuf;

use anyhow::Result;
use cryptosim_tasks::page::{self, Request};

use crate::console::Console;
use crate::options::StudyArgs;

/// Write one HTML file with a study's answers, plots and points, and the ledger
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The file to write [default: report.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let an output replace a file that is not of its kind
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    study: StudyArgs,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim report
  cryptosim report study.toml --timing my-chip.csv --out my-chip.html";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let request = Request { study: args.study.request(), out: args.out.clone(), force: args.force };
    let report = page::execute(&request, console)?;
    console.show(&report, |report| format!("Wrote {}", report.path))?;
    crate::verdict(report.failure)
}
