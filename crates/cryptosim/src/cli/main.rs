//! The `cryptosim` command.

mod console;
mod input;
mod layout;
mod options;
mod run;
mod staging;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use cryptosim::Error;

use crate::console::Console;

const COMPARISON_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;

/// A cycle-accurate simulator and reference model of public-key hardware.
#[derive(Parser)]
#[command(name = "cryptosim", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    /// Print one JSON object in place of the report
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Example:
  cryptosim run --arch serial --s 64

Exit status: 0 done and right, 1 a comparison failed, 2 bad input or I/O.";

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut console = Console::new(cli.json);
    let outcome = match &cli.command {
        Command::Run(args) => run::execute(args, &mut console),
    };
    match outcome.and(console.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let cause = error.downcast_ref::<Error>();
            console::say("error", format_args!("{error:#}{}", cause.map_or(String::new(), cure)));
            let failed = cause == Some(&Error::WrongResult);
            ExitCode::from(if failed { COMPARISON_FAILED } else { BAD_INPUT })
        }
    }
}

/// The library names sizes; the command line adds the flag that changes them.
fn cure(error: &Error) -> String {
    match error {
        Error::ModulusDoesNotFit { needed, .. } => format!("; use --bits {needed} or more"),
        Error::ExponentDoesNotFit { needed, .. } => {
            format!("; use --exponent-bits {needed} or more")
        }
        Error::Capacity(_) => " with --bits".to_owned(),
        Error::WordSize(_) => " with --s".to_owned(),
        _ => String::new(),
    }
}
