//! The command line: the commands with their examples, and reports as text. It decides nothing.

mod check;
mod completions;
mod console;
mod constants;
mod diff;
mod explore;
mod faults;
mod hardware;
mod layout;
mod leakage;
mod mutate;
mod progress;
mod report;
mod reproduce;
mod rtl;
mod run;
mod schedule;
mod sheet;
mod signals;
mod synth;
mod template;
mod test;
mod vectors;
mod workload;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use cryptosim_kernel::Isa;
use cryptosim_tasks::{self as tasks, Call, Error, Observer};

use crate::console::Console;

const COMPARISON_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;

/// A comparison that failed, as opposed to input that could not be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Mismatch(String);

/// A comparison that gave its report, but ended too soon for a verdict.
#[derive(Debug, thiserror::Error)]
#[error(
    "the time was up before the directed vectors ended; give more ‹time›, or add ‹partial› to judge those that ran"
)]
struct Unfinished;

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
  cryptosim test rtl/*.v --top montmul --op montmul
  cryptosim run --arch serial --s 64
  cryptosim vectors --op montmul --bits 256 --format readmemh --out vectors
  cryptosim check vectors results.txt
  cryptosim explore --device ecp5-85k --bits 2048
  cryptosim rtl --arch dsp --bits 2048 --out core
  cryptosim leakage --arch serial
  cryptosim reproduce

Exit status: 0 done and right, 1 a comparison failed, 2 bad input or I/O.";

#[derive(Subcommand)]
enum Command {
    /// Test a Verilog or VHDL core with deep vectors, with no test bench to write
    #[command(after_help = test::AFTER_HELP)]
    Test(Box<tasks::test::Request>),
    /// Stick each gate of a core at 0 and at 1, and tell which of those the test would miss
    #[command(after_help = mutate::AFTER_HELP)]
    Mutate(Box<tasks::mutate::Request>),
    /// Flip one register bit on one cycle, many times, and tell what a core or a design makes of it
    #[command(after_help = faults::AFTER_HELP)]
    Faults(Box<tasks::faults::Request>),
    /// Run a design and report its result, cycles, time and area
    #[command(after_help = run::AFTER_HELP)]
    Run(tasks::run::Request),
    /// Write test vectors: constructed corner cases first, then seeded random ones
    #[command(after_help = vectors::AFTER_HELP)]
    Vectors(tasks::vectors::Request),
    Check(check::Args),
    /// Find the first cycle on which a simulator's waveform differs from the model
    #[command(after_help = diff::AFTER_HELP, mut_arg(diff::UNITS, diff::with_orders))]
    Diff(tasks::diff::Request),
    /// Print the Montgomery constants of a modulus
    #[command(after_help = constants::AFTER_HELP)]
    Constants(tasks::constants::Request),
    /// Find the shortest schedule of a field formula on multipliers with a memory each
    #[command(after_help = schedule::AFTER_HELP)]
    Schedule(tasks::schedule::Request),
    /// Run a protocol whose exponentiations go to simulated hardware
    #[command(subcommand, after_help = workload::AFTER_HELP)]
    Workload(workload::Workload),
    Reproduce(reproduce::Args),
    Explore(explore::Args),
    /// Tell what a design or a core gives away of a seeded secret, by its time and by its power
    #[command(after_help = leakage::AFTER_HELP)]
    Leakage(Box<tasks::leakage::Request>),
    /// Write one HTML file with a study's answers, plots and points, and the ledger
    #[command(after_help = report::AFTER_HELP)]
    Report(tasks::page::Request),
    /// Write a design as Verilog, with a bench, vectors, a core file and a script for Yosys
    #[command(after_help = rtl::AFTER_HELP)]
    Rtl(tasks::rtl::Request),
    /// Place and route designs with Yosys and nextpnr, and write their timing table
    #[command(after_help = synth::AFTER_HELP)]
    Synth(tasks::synth::Request),
    /// Print a technology table to start from, for --timing; or host costs, for --costs
    #[command(after_help = template::AFTER_HELP)]
    Template(tasks::template::Request),
    Completions(completions::Args),
}

fn unknown_instruction_set() -> anyhow::Error {
    let names: Vec<_> = Isa::all().into_iter().map(Isa::name).collect();
    let variable = Isa::VARIABLE;
    anyhow::anyhow!(
        "{variable} names no instruction set of this processor; it has {}",
        names.join(", ")
    )
}

/// Runs the command that the process's arguments give.
pub fn main() -> ExitCode {
    signals::install();
    // The console, and the withdrawal of a report, ask what the task has read and written.
    let _call = Call::begin();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(refusal) if refusal.use_stderr() => {
            check::withdraw_report(&refusal.kind().to_string());
            console::complain(&refusal.render().to_string());
            return ExitCode::from(BAD_INPUT);
        }
        Err(help) => help.exit(),
    };
    let mut console = Console::new(cli.json);
    let outcome = match cli.command {
        _ if Isa::requested().is_none() => Err(unknown_instruction_set()),
        Command::Test(request) => test::execute(*request, &mut console),
        Command::Mutate(request) => mutate::execute(&request, &mut console),
        Command::Faults(request) => faults::execute(*request, &mut console),
        Command::Run(request) => run::execute(&request, &mut console),
        Command::Vectors(request) => vectors::execute(&request, &mut console),
        Command::Check(args) => check::execute(&args, &mut console),
        Command::Diff(request) => diff::execute(request, &mut console),
        Command::Constants(request) => constants::execute(&request, &mut console),
        Command::Schedule(request) => schedule::execute(&request, &mut console),
        Command::Workload(args) => workload::execute(&args, &mut console),
        Command::Reproduce(args) => reproduce::execute(&args, &mut console),
        Command::Explore(args) => explore::execute(&args, &mut console),
        Command::Leakage(request) => leakage::execute(&request, &mut console),
        Command::Report(request) => report::execute(&request, &mut console),
        Command::Rtl(request) => rtl::execute(&request, &mut console),
        Command::Synth(request) => synth::execute(&request, &mut console),
        Command::Template(request) => template::execute(&request, &mut console),
        Command::Completions(args) => completions::execute(&args, &mut console),
    };
    console.end();
    let flushed = console.flush();
    signals::end_if_signalled();
    let Err(error) = outcome.and(flushed) else { return ExitCode::SUCCESS };
    let of_task = error.downcast_ref::<Error>();
    console::say("error", format_args!("{error:#}{}", of_task.map_or(String::new(), Error::cure)));
    let failed = error.is::<Mismatch>() || of_task.is_some_and(Error::is_failed_comparison);
    if !failed && !error.is::<Unfinished>() {
        check::withdraw_report(&format!("{error:#}"));
    }
    ExitCode::from(if failed { COMPARISON_FAILED } else { BAD_INPUT })
}
