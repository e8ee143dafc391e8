//! `cryptosim run`.

mod block;
mod ecc;
mod engine;
mod pka;
mod power;
mod rsa;
pub(crate) mod trace;

use anyhow::Result;
use cryptosim_tasks::run::{self, Report, Request};

use crate::console::Console;

pub(crate) const AFTER_HELP: &str = "\
Numbers are decimal, 0x hex, Verilog (16'hbeef), colon-separated bytes, or @FILE.

Examples:
  cryptosim run --arch serial --s 64
  cryptosim run --arch serial --s 8 --modulus 3233 --exponent 17 --base 65 --trace
  cryptosim run --arch serial --key key.pem --op decrypt --base @cipher.txt
  cryptosim run --arch carry-save --crt
  cryptosim run --arch systolic --bits 1023 --radix 16 --window 4 --arrays 2
  cryptosim run --arch dsp --bits 3072 --dsps 2 --op verify --device ecp5-25k
  cryptosim run --arch dsp --bits 2048 --crt --bus apb --device artix7-100t --clock 150MHz
  cryptosim run --arch accelerator --s 64
  cryptosim run --arch engine --cores 8 --requests 1000 --mix 1024,17
  cryptosim run --arch ecc --curve P-256 --scalar 12345 --multipliers 3 --algorithm ladder
  cryptosim run --arch pka --curve P-256 --op verify --dsps 16
  cryptosim run --arch serial --wave rsa.fst --cycles 0..5000 --signals control,z
  cryptosim run --arch serial --bits 256 --op decrypt --power power.svg";

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = run::execute(request, console)?;
    console.show(&report, |report| match report {
        Report::Rsa(report) => rsa::text(report),
        Report::Ecc(report) => ecc::text(report),
        Report::Pka(report) => pka::text(report),
        Report::Block(report) => block::text(report),
        Report::Engine(report) => engine::text(report),
    })
}
