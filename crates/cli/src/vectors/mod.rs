//! `cryptosim vectors`.

mod layout_args;
mod own_args;
mod set_args;
mod summary;

use std::path::PathBuf;

use anyhow::Result;
use cryptosim_tasks::vectors;

pub(crate) use self::layout_args::{LayoutArgs, word_order};
pub(crate) use self::own_args::OwnArgs;
pub(crate) use self::set_args::SetArgs;
use crate::console::Console;
use crate::options::RadixArgs;

/// Write test vectors: constructed corner cases first, then seeded random ones
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_args(exclude_from))]
pub(crate) struct Args {
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write into a folder that is not empty, replacing only files that cryptosim wrote
    #[arg(long)]
    force: bool,
    /// Print your private key, exponent or cases with the rest of the manifest, in --json
    #[arg(long)]
    show_private: bool,
    /// Write the same files again as this manifest describes
    #[arg(long, value_name = "MANIFEST")]
    from: Option<PathBuf>,
    /// Hold every answer against num-bigint [default: the directed ones and one in 64 of the rest;
    /// all others pass a residue test]
    #[arg(long)]
    check_all: bool,
    #[command(flatten)]
    set: SetArgs,
    #[command(flatten)]
    radix: RadixArgs,
    #[command(flatten)]
    own: OwnArgs,
    #[command(flatten)]
    layout: LayoutArgs,
    /// Also write the file that this Jinja template makes. Built in: ipecc, tfe4141
    #[arg(long, value_name = "FILE|NAME", help_heading = "Layout")]
    template: Vec<PathBuf>,
}

/// A manifest settles everything but the destination and the checking.
fn exclude_from(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "out" | "force" | "show_private" | "from" | "check_all" => arg,
        "op" => arg.required_unless_present("from").conflicts_with("from"),
        _ => arg.conflicts_with("from"),
    }
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim vectors --op montmul --bits 256 --word-bits 32 --format readmemh --out montmul
  cryptosim vectors --arch serial --s 32 --op modexp --bits 256 --format lines --out serial
  cryptosim vectors --op modmul --curve P-256 --exclude out-of-domain --format c --out mul
  cryptosim vectors --op scalar-mult --curve P-256 --format verilog --out p256
  cryptosim vectors --op modinv --curve 25519 --operands mine.csv --format lines --out mine
  cryptosim vectors --op scalar-mult --curve P-256 --point generator --template ipecc --out fixed
  cryptosim vectors --from montmul/manifest.json --out again";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let request = vectors::Request {
        out: args.out.clone(),
        force: args.force,
        show_private: args.show_private,
        check_all: args.check_all,
        from: args.from.clone(),
        op: args.set.op,
        set: args.set.request(),
        core: args.radix.request(),
        own: args.own.request(),
        layout: args.layout.request(),
        templates: args.template.clone(),
    };
    let report = vectors::execute(&request, console)?;
    console.show(&report, |report| summary::render(report, &args.out))
}
