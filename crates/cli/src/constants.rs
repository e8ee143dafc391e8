//! `cryptosim constants`.

use anyhow::{Context, Result};
use cryptosim_reference::montgomery::Constants;
use serde_json::json;

use crate::console::Console;
use crate::layout::table;
use crate::options::{Radix, RadixArgs};

/// Print the Montgomery constants of a modulus
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(flatten)]
    radix: RadixArgs,
}

const AFTER_HELP: &str = "\
n_prime is -1/N mod R, and n_prime_word is -1/N mod 2^W.

Examples:
  cryptosim constants --modulus 0xfffffffb --word-bits 16
  cryptosim constants --key key.pem --arch serial";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let Radix { modulus, bits, word_bits, r_bits, .. } = args.radix.resolve(false)?;
    let constants = Constants::new(
        modulus.context("give the modulus with --modulus, --key or --curve")?,
        r_bits,
    );
    let named = cryptosim_vectors::constants(&constants, word_bits)
        .map(|(field, value)| (field.to_string(), value));
    let values = [("modulus".to_owned(), constants.modulus)].into_iter().chain(named);
    if console.is_json() {
        let mut object = json!({ "bits": bits, "word_bits": word_bits, "r_bits": r_bits });
        values.for_each(|(name, value)| object[name] = format!("{value:x}").into());
        return console.object(&object);
    }
    let rows: Vec<_> = values.map(|(name, value)| vec![name, format!("{value:#x}")]).collect();
    console.line(format_args!(
        "K = {bits}, R = 2^{r_bits}, {word_bits}-bit words\n\n{}",
        table("<<", &rows)
    ))
}
