//! `cryptosim reproduce`.

pub(crate) mod report;

use std::path::PathBuf;

use anyhow::{Context, Result};
use cryptosim_catalog::papers::{self, Paper};

use self::report::Ledger;
use crate::console::Console;
use crate::sheet::Format;
use cryptosim_tasks::input;

/// Set every figure of the five papers beside the one that our models give
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// Only this one: saggese, cilardo, groen, basile or laue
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

/// A paper also goes by its design.
const ALIASES: [(&str, &str); 6] = [
    ("serial", "saggese"),
    ("accelerator", "saggese"),
    ("carry-save", "cilardo"),
    ("systolic", "groen"),
    ("engine", "basile"),
    ("ecc", "laue"),
];

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let papers = match &args.paper {
        Some(name) => std::slice::from_ref(paper(name)?),
        None => papers::all(),
    };
    let table = args.timing.as_deref().map(input::timing_table).transpose()?;
    let ledger = Ledger::new(papers, table.as_ref())?;
    match if console.is_json() { Format::Json } else { args.format } {
        Format::Json => console.object(&ledger.json())?,
        Format::Csv => console.line(ledger.sheet(None).render(Format::Csv)?)?,
        format => console.line(ledger.text(format)?)?,
    }
    ledger.verdict()
}

fn paper(name: &str) -> Result<&'static Paper> {
    let alias = ALIASES.iter().find(|(design, _)| design.eq_ignore_ascii_case(name));
    let name = alias.map_or(name, |(_, author)| author);
    let paper = papers::all().iter().find(|paper| paper.name.eq_ignore_ascii_case(name));
    paper.context("the papers are saggese, cilardo, groen, basile and laue")
}
