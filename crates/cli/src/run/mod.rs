//! `cryptosim run`.

mod ecc;
mod engine;
mod rsa;
mod trace;
mod watch;

use std::path::PathBuf;

use anyhow::Result;
use cryptosim_catalog::Mode;
use cryptosim_timing::Table;
use cryptosim_waves::Format;

use self::watch::WatchArgs;
use crate::console::Console;
use crate::options::{Arch, DesignArgs, JobArgs, ModeArg, PointArgs, SystemArgs, refuse};
use cryptosim_tasks::input;
use cryptosim_tasks::staging::StagedFile;

/// Run a design and report its result, cycles, time and area
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("arch", |arch| arch.required(true)))]
pub(crate) struct Args {
    /// How to run [default: step; fast for the engine]
    #[arg(long, ignore_case = true)]
    mode: Option<ModeArg>,
    /// Take T_CK and area from this TOML or CSV table in place of the paper's
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// Print the private key or scalar too
    #[arg(long)]
    show_private: bool,
    /// Write the elliptic-curve controller's program for $readmemh
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    #[command(flatten)]
    design: DesignArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    point: PointArgs,
    #[command(flatten)]
    system: SystemArgs,
    #[command(flatten)]
    batch: engine::BatchArgs,
    #[command(flatten)]
    watch: WatchArgs,
}

const AFTER_HELP: &str = "\
Numbers are decimal, 0x hex, Verilog (16'hbeef), colon-separated bytes, or @FILE.

Examples:
  cryptosim run --arch serial --s 64
  cryptosim run --arch serial --s 8 --modulus 3233 --exponent 17 --base 65 --trace
  cryptosim run --arch serial --key key.pem --op decrypt --base @cipher.txt
  cryptosim run --arch carry-save --crt
  cryptosim run --arch systolic --bits 1023 --radix 16 --window 4 --arrays 2
  cryptosim run --arch accelerator --s 64
  cryptosim run --arch engine --cores 8 --requests 1000 --mix 1024,17
  cryptosim run --arch ecc --curve P-256 --scalar 12345 --multipliers 3 --algorithm ladder
  cryptosim run --arch serial --wave rsa.fst --cycles 0..5000 --signals control,z";

/// What is settled before any slow work, whatever the design.
struct Setup {
    mode: Mode,
    table: Option<Table>,
    wave: Option<(StagedFile, Format)>,
}

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let is_engine = args.design.arch == Some(Arch::Engine);
    if is_engine {
        refuse(args.watch.given(), "a single job; use --arch accelerator")?;
    } else {
        refuse(
            args.system.given_for_engine().into_iter().chain(args.batch.given()),
            "--arch engine",
        )?;
    }
    refuse(
        [("--keys", args.system.has_keys() && !args.design.is_system())],
        "--arch accelerator and engine",
    )?;
    let mode = args.mode.map_or(if is_engine { Mode::Fast } else { Mode::Step }, Mode::from);
    let table = args.timing.as_deref().map(input::timing_table).transpose()?;
    let setup = Setup { mode, table, wave: args.watch.open_wave(mode)? };
    if args.design.is_ecc() {
        return ecc::execute(args, setup, console);
    }
    let own = [("--export", args.export.is_some()), ("--curve", args.design.has_curve())];
    refuse(args.point.given().into_iter().chain(own), "--arch ecc")?;
    if is_engine {
        engine::execute(args, &setup, console)
    } else {
        rsa::execute(args, setup, console)
    }
}
