//! The command line: flags to requests, and reports to text. It decides nothing.

mod check;
mod completions;
mod console;
mod constants;
mod diff;
mod explore;
mod hardware;
mod layout;
mod options;
mod report;
mod reproduce;
mod run;
mod schedule;
mod sheet;
mod template;
mod values;
mod vectors;
mod workload;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use cryptosim_catalog::Error;

use cryptosim_tasks::Observer;

use crate::console::Console;

const COMPARISON_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;

/// A comparison that failed, as opposed to input that could not be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Mismatch(String);

/// What a command ends with once its report is printed.
fn verdict(failure: Option<&str>) -> anyhow::Result<()> {
    failure.map_or(Ok(()), |why| Err(Mismatch(why.to_owned()).into()))
}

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
Examples:
  cryptosim run --arch serial --s 64
  cryptosim vectors --op montmul --bits 256 --format readmemh --out vectors
  cryptosim check vectors results.txt
  cryptosim explore --bits 2048 --max-area 10000
  cryptosim reproduce

Exit status: 0 done and right, 1 a comparison failed, 2 bad input or I/O.";

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Vectors(vectors::Args),
    Check(check::Args),
    Diff(diff::Args),
    Constants(constants::Args),
    Schedule(schedule::Args),
    Workload(workload::Args),
    Reproduce(reproduce::Args),
    Explore(explore::Args),
    Report(report::Args),
    Template(template::Args),
    Completions(completions::Args),
}

/// Runs the command that the process's arguments give.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|refusal| {
        if refusal.use_stderr() {
            check::withdraw_report(&refusal.kind().to_string());
        }
        refusal.exit()
    });
    let mut console = Console::new(cli.json);
    let outcome = match &cli.command {
        Command::Run(args) => run::execute(args, &mut console),
        Command::Vectors(args) => vectors::execute(args, &mut console),
        Command::Check(args) => check::execute(args, &mut console),
        Command::Diff(args) => diff::execute(args, &mut console),
        Command::Constants(args) => constants::execute(args, &mut console),
        Command::Schedule(args) => schedule::execute(args, &mut console),
        Command::Workload(args) => workload::execute(args, &mut console),
        Command::Reproduce(args) => reproduce::execute(args, &mut console),
        Command::Explore(args) => explore::execute(args, &mut console),
        Command::Report(args) => report::execute(args, &mut console),
        Command::Template(args) => template::execute(args, &mut console),
        Command::Completions(args) => completions::execute(args, &mut console),
    };
    console.end();
    let flushed = console.flush();
    let Err(error) = outcome.and(flushed) else { return ExitCode::SUCCESS };
    let cause = design_error(&error);
    console::say("error", format_args!("{error:#}{}", cause.map_or(String::new(), cure)));
    let failed = error.is::<Mismatch>()
        || matches!(error.downcast_ref(), Some(cryptosim_tasks::Error::NotReproduced))
        || cause == Some(&Error::WrongResult);
    if !failed {
        check::withdraw_report(&format!("{error:#}"));
    }
    ExitCode::from(if failed { COMPARISON_FAILED } else { BAD_INPUT })
}

/// What a design said, through whichever layer it came.
fn design_error(error: &anyhow::Error) -> Option<&Error> {
    if let Some(error) = error.downcast_ref::<cryptosim_tasks::Error>() {
        return error.of_design();
    }
    use cryptosim_catalog::system::Error as System;
    use cryptosim_workloads::Error as Workload;
    if let Some(
        cryptosim_explore::Error::Design(cause)
        | cryptosim_explore::Error::System(System::Design(cause)),
    ) = error.downcast_ref()
    {
        return Some(cause);
    }
    match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
        (Some(cryptosim_vectors::Error::Design(cause)), ..)
        | (_, Some(System::Design(cause)), _)
        | (.., Some(Workload::Design(cause) | Workload::System(System::Design(cause)))) => {
            Some(cause)
        }
        _ => error.downcast_ref(),
    }
}

/// The library names sizes; the command line adds the flag that changes them.
fn cure(error: &Error) -> String {
    match error {
        Error::ModulusDoesNotFit { needed, .. } => format!("; use --bits {needed} or more"),
        Error::ExponentDoesNotFit { needed, .. } => {
            format!("; use --exponent-bits {needed} or more")
        }
        Error::Multipliers(_) => " with --multipliers".to_owned(),
        Error::Capacity(_) | Error::FieldSize(_) => " with --bits".to_owned(),
        Error::WordSize(_) => " with --s".to_owned(),
        _ => String::new(),
    }
}
