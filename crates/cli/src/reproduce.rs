//! `cryptosim reproduce`.

use std::path::PathBuf;

use anyhow::Result;
use cryptosim_tasks::reproduce::{self, Report, Request, not_modelled};

use crate::console::Console;
use crate::sheet::Format;

/// Set every figure of the five papers beside the one that our models give
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// Only this one: saggese, cilardo, groen, basile or laue; of today's designs, noyez or otbn
    paper: Option<String>,
    /// How to print the ledger
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    /// Run the paper's experiments on this table in place of its own
    #[arg(long, value_name = "FILE", requires = "paper")]
    timing: Option<PathBuf>,
}

const AFTER_HELP: &str = "\
It exits 1 if any row is a mismatch.

Examples:
  cryptosim reproduce
  cryptosim reproduce laue --format markdown";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let request = Request { paper: args.paper.clone(), timing: args.timing.clone() };
    let report = reproduce::execute(&request, console)?;
    match if console.is_json() { Format::Json } else { args.format } {
        Format::Json => console.report(&report)?,
        Format::Csv => console.line(report.sheet(None).csv())?,
        format @ (Format::Text | Format::Markdown) => console.line(text(&report, format))?,
    }
    crate::verdict(report.failure())
}

fn text(report: &Report, format: Format) -> String {
    let mark = if format == Format::Markdown { "## " } else { "" };
    let mut sections = Vec::new();
    for paper in report.papers {
        let table = format.table(&report.sheet(Some(paper)));
        sections.extend([format!("{mark}{}", paper.title), table, not_modelled(paper)]);
    }
    sections.push(report.summary());
    sections.join("\n\n")
}
