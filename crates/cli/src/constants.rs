//! `cryptosim constants`.

use anyhow::Result;
use cryptosim_tasks::constants::{self, Report, Request};
use cryptosim_vectors::Sizes;

use crate::console::Console;
use crate::layout::table;

pub(crate) const AFTER_HELP: &str = "\
n_prime is -1/N mod R, and n_prime_word is -1/N mod 2^W.

Examples:
  cryptosim constants --modulus 0xfffffffb --word-bits 16
  cryptosim constants --key key.pem --arch serial";

pub(crate) fn execute(request: &Request, console: &mut Console) -> Result<()> {
    let report = constants::execute(request, console)?;
    console.show(&report, text)
}

fn text(report: &Report) -> String {
    let Sizes { bits, word_bits, r_bits } = report.sizes;
    let values = report.values.iter();
    let rows: Vec<_> =
        values.map(|(field, value)| vec![field.to_string(), format!("{:#x}", value.0)]).collect();
    format!("K = {bits}, R = 2^{r_bits}, {word_bits}-bit words\n\n{}", table("<<", &rows))
}
