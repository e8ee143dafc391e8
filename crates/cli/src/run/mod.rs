//! `cryptosim run`.

mod ecc;
mod engine;
mod power;
mod rsa;
mod trace;
mod watch;

use std::path::PathBuf;

use anyhow::Result;
use cryptosim_tasks::run::{self, Report, Request};

use self::trace::Printer;
use self::watch::WatchArgs;
use crate::console::Console;
use crate::options::{BlindingArgs, DesignArgs, JobArgs, ModeArg, PointArgs, SystemArgs};
use crate::values::{count, list};

/// Run a design and report its result, cycles, time and area
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("arch", |arch| arch.required(true)))]
#[command(mut_arg("power_window", |it| it.requires("power")), mut_arg("noise", |it| it.requires("power")))]
pub(crate) struct Args {
    /// How to run [default: step; fast for an engine that is not watched]
    #[arg(long, ignore_case = true)]
    mode: Option<ModeArg>,
    /// Take T_CK and area from this TOML or CSV table in place of the paper's
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// Take them from the shipped table of a chip that is sold today
    #[arg(long, value_name = "NAME", value_parser = crate::options::device())]
    device: Option<&'static cryptosim_timing::Device>,
    /// Print the private key or scalar too, and allow a trace that reveals it
    #[arg(long)]
    show_private: bool,
    /// Write the elliptic-curve controller's program for $readmemh
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Let an output replace a file that is not of its kind
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    design: DesignArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    blinding: BlindingArgs,
    #[command(flatten)]
    point: PointArgs,
    #[command(flatten)]
    system: SystemArgs,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    watch: WatchArgs,
}

/// The value of one `--mix`.
type Lengths = Vec<usize>;

#[derive(clap::Args)]
#[command(next_help_heading = "Batch on the engine")]
struct BatchArgs {
    /// How many requests [default: 8 for each processor]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    requests: Option<u64>,
    /// Exponent lengths that take turns, each with a seeded key of its own [default: one private key]
    #[arg(long, value_name = "H,H,...", value_parser = |text: &str| list(text, count::<usize>), conflicts_with_all = ["key", "modulus", "op", "exponent_bits"])]
    mix: Vec<Lengths>,
    /// Hold every answer against num-bigint [default: one in 64; all pass a residue test]
    #[arg(long)]
    check_all: bool,
}

const AFTER_HELP: &str = "\
Numbers are decimal, 0x hex, Verilog (16'hbeef), colon-separated bytes, or @FILE.

Examples:
  cryptosim run --arch serial --s 64
  cryptosim run --arch serial --s 8 --modulus 3233 --exponent 17 --base 65 --trace
  cryptosim run --arch serial --key key.pem --op decrypt --base @cipher.txt
  cryptosim run --arch carry-save --crt
  cryptosim run --arch systolic --bits 1023 --radix 16 --window 4 --arrays 2
  cryptosim run --arch dsp --bits 3072 --dsps 2 --op verify --device ecp5-25k
  cryptosim run --arch accelerator --s 64
  cryptosim run --arch engine --cores 8 --requests 1000 --mix 1024,17
  cryptosim run --arch ecc --curve P-256 --scalar 12345 --multipliers 3 --algorithm ladder
  cryptosim run --arch serial --wave rsa.fst --cycles 0..5000 --signals control,z
  cryptosim run --arch serial --bits 256 --op decrypt --power power.svg";

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let request = Request {
        design: args.design.request(),
        system: args.system.request(),
        job: args.job.request(),
        point: args.point.request(),
        blinding: args.blinding.request(),
        requests: args.batch.requests,
        mix: args.batch.mix.concat(),
        check_all: args.batch.check_all,
        mode: args.mode.map(Into::into),
        timing: args.timing.clone(),
        device: args.device,
        show_private: args.show_private,
        export: args.export.clone(),
        force: args.force,
        watch: args.watch.request(),
    };
    let report = run::execute(&request, &mut Printer::new(console))?;
    console.show(&report, |report| match report {
        Report::Rsa(report) => rsa::text(report),
        Report::Ecc(report) => ecc::text(report),
        Report::Engine(report) => engine::text(report),
    })
}
