//! `cryptosim template`.

use anyhow::Result;
use clap::ValueEnum;
use cryptosim::timing::Table;
use cryptosim_data::{CILARDO_TIMING, GROEN_TIMING, LAUE_TIMING, SAGGESE_TIMING};
use serde_json::json;

use crate::console::Console;
use crate::options::Arch;
use crate::sheet::csv;

/// Print a technology table to start from, for --timing
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The design whose blocks it has
    #[arg(long, default_value = "serial", ignore_case = true)]
    arch: Arch,
    /// The file format
    #[arg(long, default_value = "toml", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Toml,
    Csv,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim template --arch engine > my-chip.toml
  cryptosim template --arch ecc --format csv > my-chip.csv";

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
        Format::Toml => Table::published(table).to_toml(parts),
        Format::Csv => csv(&Table::published(table).to_cells(parts))?,
    };
    if console.is_json() {
        console.object(&json!({ "template": text }))
    } else {
        console.line(text)
    }
}
