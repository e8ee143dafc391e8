//! `cryptosim rtl`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cryptosim_tasks::design::DesignRequest;
use cryptosim_tasks::flags::{choice, count};
use cryptosim_tasks::rtl::{self, Report, Request};

use crate::console::Console;
use crate::layout::{counted, row, table};

/// Write a design as Verilog, with a bench, vectors, a core file and a script for Yosys
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("arch", |arch| arch.required(true)))]
pub(crate) struct Args {
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What the block is for. Only to verify or encrypt may its time depend on the exponent [default: sign]
    #[arg(long, ignore_case = true, value_parser = choice(
        [(false, "sign"), (false, "decrypt"), (true, "verify"), (true, "encrypt")]
            .map(|(is_public, name)| (is_public, name.into()))
    ))]
    op: Option<bool>,
    /// How many vectors the bench gets [default: 8]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    count: Option<u64>,
    /// Their exponents' length. The Verilog takes exponents of K bits, or of this many if that is
    /// more [default: 17]
    #[arg(long, value_name = "H", value_parser = count::<usize>)]
    exponent_bits: Option<usize>,
    #[command(flatten)]
    design: DesignRequest,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim rtl --arch dsp --bits 3072 --dsps 2 --op verify --out boot
  cryptosim rtl --arch serial --s 32 --bits 2048 --out serial
  cryptosim rtl --arch ecc --curve P-256 --multipliers 3 --out p256";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let request = Request {
        design: args.design.clone(),
        is_public: args.op.unwrap_or(false),
        out: args.out.clone(),
        count: args.count,
        exponent_bits: args.exponent_bits,
    };
    let report = rtl::execute(&request, console)?;
    console.show(&report, |report| text(report, &args.out))
}

fn text(report: &Report, out: &Path) -> String {
    let Report { top, bits, sources, bench, core, script, .. } = report;
    let vectors = counted(report.count as usize, "vector");
    let rows = [
        row(&format!("run {vectors}"), format!("iverilog -g2012 {bench} *.v && vvp a.out")),
        row("run all deep vectors", format!("cryptosim test --core {core}")),
        row("synthesise for an ECP5", format!("yosys {script}")),
    ];
    format!(
        "Wrote {top} with K = {bits} to {}, in {}. In that folder:\n\n{}",
        out.display(),
        counted(sources.len(), "file"),
        table("<<", &rows)
    )
}
