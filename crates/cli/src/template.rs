//! `cryptosim template`.

use anyhow::Result;
use clap::ValueEnum;
use cryptosim_data::{
    CERTIFICATE_COSTS, CILARDO_TIMING, GROEN_TIMING, LAUE_TIMING, SAGGESE_TIMING,
};
use cryptosim_timing::Table;
use serde_json::json;

use crate::console::Console;
use crate::options::Arch;
use cryptosim_tasks::sheet::csv;

/// Print a technology table to start from, for --timing; or host costs, for --costs
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The design whose blocks it has
    #[arg(long, default_value = "serial", ignore_case = true)]
    arch: Arch,
    /// The file format
    #[arg(long, default_value = "toml", ignore_case = true)]
    format: Format,
    /// The host and network costs of the certificate service
    #[arg(long, conflicts_with_all = ["arch", "format"])]
    costs: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Toml,
    Csv,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim template --arch engine > my-chip.toml
  cryptosim template --arch ecc --format csv > my-chip.csv
  cryptosim template --costs > my-hosts.toml";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let (table, parts): (_, &[&str]) = match args.arch {
        Arch::Serial => (SAGGESE_TIMING, &["serial"]),
        Arch::Accelerator => (SAGGESE_TIMING, &["serial", "accelerator"]),
        Arch::Engine => (SAGGESE_TIMING, &["serial", "accelerator", "engine"]),
        Arch::CarrySave => (CILARDO_TIMING, &["carry-save"]),
        Arch::Systolic => {
            (GROEN_TIMING, &["systolic", "systolic-faster", "systolic-radix", "systolic-window"])
        }
        Arch::Ecc => (LAUE_TIMING, &["ecc", "ecc-central"]),
    };
    let text = match args.format {
        _ if args.costs => CERTIFICATE_COSTS.trim_end().to_owned(),
        Format::Toml => Table::published(table).to_toml(parts),
        Format::Csv => csv(&Table::published(table).to_cells(parts)),
    };
    if console.is_json() {
        console.object(&json!({ "template": text }))
    } else {
        console.line(text)
    }
}
