//! `cryptosim template`.

use anyhow::Result;
use clap::builder::PossibleValue;
use cryptosim_catalog::Arch;
use cryptosim_tasks::template::{self, Format, Request};

use crate::console::Console;
use crate::options::arch;
use crate::values::choice;

/// Print a technology table to start from, for --timing; or host costs, for --costs
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The design whose blocks it has [default: serial]
    #[arg(long, value_parser = arch())]
    arch: Option<Arch>,
    /// The file format [default: toml]
    #[arg(long, ignore_case = true, value_parser = choice([
        (Format::Toml, PossibleValue::new("toml")),
        (Format::Csv, PossibleValue::new("csv")),
    ]))]
    format: Option<Format>,
    /// The host and network costs of the certificate service
    #[arg(long, conflicts_with_all = ["arch", "format"])]
    costs: bool,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim template --arch engine > my-chip.toml
  cryptosim template --arch ecc --format csv > my-chip.csv
  cryptosim template --costs > my-hosts.toml";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let report = template::execute(
        &Request { arch: args.arch, format: args.format, costs: args.costs },
        console,
    )?;
    console.show(&report, |report| report.template.clone())
}
