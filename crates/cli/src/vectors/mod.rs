//! `cryptosim vectors`.

mod summary;

use anyhow::Result;
use cryptosim_tasks::vectors::{self, Request};

use crate::console::Console;

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cryptosim vectors --op montmul --bits 256 --word-bits 32 --format readmemh --out montmul
  cryptosim vectors --arch serial --s 32 --op modexp --bits 256 --format lines --out serial
  cryptosim vectors --op modmul --curve P-256 --exclude out-of-domain --format c --out mul
  cryptosim vectors --op scalar-mult --curve P-256 --format verilog --out p256
  cryptosim vectors --op modinv --curve 25519 --operands mine.csv --format lines --out mine
  cryptosim vectors --op scalar-mult --curve P-256 --point generator --template ipecc --out fixed
  cryptosim vectors --from montmul/manifest.json --out again";

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = vectors::execute(request, console)?;
    console.show(&report, |report| summary::render(report, &request.out))
}
