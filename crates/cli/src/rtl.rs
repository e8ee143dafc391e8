//! `cryptosim rtl`.

use std::path::Path;

use anyhow::Result;
use cryptosim_tasks::rtl::{self, Report, Request};

use crate::console::Console;
use crate::layout::{counted, row, table};

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cryptosim rtl --arch dsp --bits 3072 --dsps 2 --op verify --out boot
  cryptosim rtl --arch serial --s 32 --bits 2048 --out serial
  cryptosim rtl --arch ecc --curve P-256 --multipliers 3 --out p256
  cryptosim rtl --arch pka --curve P-256 --op verify --dsps 4 --out verifier";

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = rtl::execute(request, console)?;
    console.show(&report, |report| text(report, &request.out))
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
