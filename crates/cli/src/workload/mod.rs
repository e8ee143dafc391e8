//! `cryptosim workload`.

mod certificates;
mod srp;

use anyhow::Result;
use clap::Subcommand;

use crate::console::Console;

/// Run a protocol whose exponentiations go to simulated hardware
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(subcommand)]
    workload: Workload,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim workload srp --arch systolic
  cryptosim workload certificates";

#[derive(Subcommand)]
enum Workload {
    Srp(Box<srp::Args>),
    Certificates(Box<certificates::Args>),
}

pub(crate) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    match &args.workload {
        Workload::Srp(args) => srp::execute(args, console),
        Workload::Certificates(args) => certificates::execute(args, console),
    }
}
