//! `cryptosim report`.

use anyhow::Result;
use cryptosim_tasks::page::{self, Request};

use crate::console::Console;

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cryptosim report
  cryptosim report study.toml --timing my-chip.csv --out my-chip.html";

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = page::execute(request, console)?;
    console.show(&report, |report| format!("Wrote {}", report.path))?;
    crate::verdict(report.failure)
}
