//! `cryptosim rtl`.

use std::path::Path;

use anyhow::Result;
use cryptosim_tasks::rtl::{self, Bench, Papers, Report, Request};

use crate::console::Console;
use crate::layout::{counted, row, table};

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cryptosim rtl --arch dsp --bits 2048 --crt --bus axi4-lite --out signer
  cryptosim rtl --arch pka --curve P-256 --op verify --bus apb --out boot
  cryptosim rtl --arch dsp --bits 3072 --dsps 2 --op verify --out ring
  cryptosim rtl --arch serial --s 32 --bits 2048 --out serial
  cryptosim rtl --arch ecc --curve P-256 --multipliers 3 --out p256
  cryptosim rtl --arch pka --curve P-256 --op verify --dsps 4 --out verifier";

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = rtl::execute(request, console)?;
    console.show(&report, |report| text(report, &request.out))
}

fn text(report: &Report, out: &Path) -> String {
    let Report { top, bits, sources, core, script, device, .. } = report;
    let mut rows = Vec::new();
    if let Some(Bench { bench, count, .. }) = &report.bench {
        let vectors = counted(*count as usize, "vector");
        rows.push(row(
            &format!("run {vectors}"),
            format!("iverilog -g2012 {bench} *.v && vvp a.out"),
        ));
    }
    if let Some(Papers { map, driver, .. }) = &report.block {
        rows.extend([
            row("read its registers", (*map).to_owned()),
            row("drive it from C", driver.join(", ")),
        ]);
    }
    rows.push(row("run all deep vectors", format!("cryptosim test --core {core}")));
    rows.push(row("synthesise", format!("yosys {script}    # for the {device}")));
    format!(
        "Wrote {top} with K = {bits} to {}, in {}. In that folder:\n\n{}",
        out.display(),
        counted(sources.len(), "file"),
        table("<<", &rows)
    )
}
