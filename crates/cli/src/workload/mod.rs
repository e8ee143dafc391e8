//! `cryptosim workload`.

mod certificates;
mod srp;

use anyhow::Result;
use clap::Subcommand;
use cryptosim_tasks::workload;

use crate::console::Console;

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cryptosim workload srp --arch systolic
  cryptosim workload certificates";

#[derive(Subcommand)]
pub(crate) enum Workload {
    /// Register a user and log on with SRP, with each exponentiation on an RSA design
    #[command(after_help = srp::AFTER_HELP)]
    Srp(Box<workload::srp::Request>),
    /// Issue certificates on replicated engines with threshold RSA, in virtual time
    #[command(after_help = certificates::AFTER_HELP)]
    Certificates(Box<workload::certificates::Request>),
}

pub(crate) fn execute(workload: &Workload, console: &mut Console) -> Result<()> {
    match workload {
        Workload::Srp(request) => srp::execute(request, console),
        Workload::Certificates(request) => certificates::execute(request, console),
    }
}
