//! `cryptosim template`.

use anyhow::Result;
use cryptosim_tasks::template::{self, Request};

use crate::console::Console;

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cryptosim template --arch engine > my-chip.toml
  cryptosim template --arch ecc --format csv > my-chip.csv
  cryptosim template --costs > my-hosts.toml";

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = template::execute(request, console)?;
    console.show(&report, |report| report.template.clone())
}
