//! The flags of `cryptosim test`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap::builder::TypedValueParser;
use clap::parser::ValueSource;
use cryptosim_bench::PowerUp;
use cryptosim_ops::{Field, Op};
use cryptosim_simulators::Simulator;
use cryptosim_tasks::flags::{choice, count, operation};
use cryptosim_tasks::montgomery::CoreRequest;
use cryptosim_tasks::test::{Outputs, Request, Running, SourceRequest, Wave};
use cryptosim_tasks::vectors::{OwnRequest, SetRequest};
use cryptosim_text::flag;

use crate::Cli;

/// Test a Verilog or VHDL core with deep vectors, with no test bench to write
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_args(reword))]
pub(crate) struct Args {
    /// The core's .v, .sv, .vhd or .vhdl files [default: the core file's]
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The top module or entity
    #[arg(long, value_name = "MODULE")]
    top: Option<String>,
    /// A TOML file that says how the core is driven; flags override it
    #[arg(long, value_name = "FILE")]
    core: Option<PathBuf>,
    /// Set a parameter or generic; NAME=2,3,4 or NAME=2..4 sweeps it
    #[arg(long, value_name = "NAME=VALUE")]
    param: Vec<String>,
    /// Search this folder for included files and data files too
    #[arg(short = 'I', long, value_name = "DIR")]
    include_dir: Vec<PathBuf>,
    /// Define a Verilog macro
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// Give the core a plusarg, without its +
    #[arg(long, value_name = "NAME[=VALUE]")]
    plusarg: Vec<String>,
    /// The simulator [default: the fastest that is installed and accepts the sources]
    #[arg(long, ignore_case = true, value_parser = simulator())]
    sim: Option<Simulator>,
    /// Print a private key, exponent or scalar that you give, and the values that it gives away
    #[arg(long)]
    show_private: bool,
    #[command(flatten)]
    running: RunningArgs,
    #[command(flatten)]
    outputs: OutputArgs,
    /// What the core computes
    #[arg(help_heading = "Set", long, ignore_case = true, value_parser = operation())]
    op: Option<Op>,
    #[command(flatten)]
    set: SetRequest,
    #[command(flatten)]
    radix: CoreRequest,
    #[command(flatten)]
    own: OwnRequest,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
struct RunningArgs {
    /// Stop the vectors after this long, such as 30s, 5m or 2h
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time: Option<Duration>,
    /// Pass on the vectors that ran, even if --time ends before the directed ones do
    #[arg(long)]
    partial: bool,
    /// Cut the operands to this length, for a port that is short on purpose
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    operand_bits: Option<usize>,
    /// Run each vector from just these power-up states: x, zeros, ones, or a seed
    #[arg(long, value_name = "STATES", value_delimiter = ',')]
    power_up: Vec<PowerUp>,
    /// Let VHDL's arithmetic take unknown bits for 0 after reset
    #[arg(long)]
    allow_metavalues: bool,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Simulators at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = count::<usize>)]
    jobs: Option<usize>,
    /// A vector that takes longer counts as hung [default: 16 times what the first ones take]
    #[arg(long, value_name = "CYCLES", value_parser = count::<u64>)]
    timeout: Option<u64>,
    /// The field that the core gives, such as raw or r2_mod_n [default: result]
    #[arg(long, value_name = "FIELD")]
    expect: Option<Field>,
    /// With --arch, cycles that the core takes beyond the design's [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    cycle_offset: Option<i64>,
    /// Leave the first failure as it is
    #[arg(long)]
    no_shrink: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Files to write")]
struct OutputArgs {
    /// Start a core file with all that was given and guessed
    #[arg(long, value_name = "FILE")]
    write_core: Option<PathBuf>,
    /// Leave a self-checking bench and its vectors in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Let --keep write into a folder that is not empty, and --junit and --wave replace a file of
    /// another kind
    #[arg(long)]
    force: bool,
    /// The smallest failure's waveform [default: cryptosim-failure.vcd]
    #[arg(long, value_name = "FILE")]
    wave: Option<PathBuf>,
    /// Write no waveform
    #[arg(long, conflicts_with = "wave")]
    no_wave: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim test rtl/*.v --top montmul --op montmul
  cryptosim test rtl/*.v --top montmul --op montmul --param WORDS=1..4 --exclude out-of-domain
  cryptosim test rtl/*.v --top rsa --op modexp --write-core rsa.toml
  cryptosim test --core rsa.toml --time 5m --partial --junit report.xml";

/// The flags that a command which repeats one case leaves out, or gives anew.
const NOT_REPEATED: &str = "json param time partial fail_fast jobs no_shrink write_core keep force \
    junit deep generator count start seed include operands operands_radix case";

/// The flags of `vectors` have other defaults here.
fn reword(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "deep" | "steps" => arg.hide(true),
        "generator" => arg.help("Pin the generator [default: the newest]"),
        "count" => arg.help("How many vectors [default: all the directed ones]"),
        "bits" => arg.help("Modulus capacity K [default: the width of the modulus port]"),
        "word_bits" => arg.help("The core's word width [default: told from the core, else 32]"),
        "r_bits" => arg.help("R is 2 to this power [default: found from the core's answers]"),
        "exponent_bits" => arg.help("The longest exponent [default: the width of its port]"),
        "arch" => arg.help("Expect the cycles of this design too"),
        _ => arg,
    }
}

fn simulator() -> impl TypedValueParser<Value = Simulator> {
    choice(Simulator::ALL.map(|simulator| (simulator, simulator.name().into())))
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration> {
    let seconds = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    let parsed = seconds.or(humantime::parse_duration(text).ok());
    parsed.context("write a time such as 30s, 5m or 2h")
}

/// The words of this command, without [`NOT_REPEATED`].
fn command() -> Vec<String> {
    let (cli, mut words) = (Cli::command(), vec!["cryptosim".to_owned(), "test".to_owned()]);
    let matches = cli.clone().get_matches();
    let test = cli.find_subcommand("test").zip(matches.subcommand_matches("test"));
    let Some((test, matches)) = test else { return words };
    for arg in test.get_arguments() {
        let id = arg.get_id().as_str();
        let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
        if !is_given || NOT_REPEATED.split_whitespace().any(|it| it == id) {
            continue;
        }
        for values in matches.get_raw_occurrences(id).into_iter().flatten() {
            let values: Vec<_> = values.map(|value| value.to_string_lossy().into_owned()).collect();
            match arg.get_long() {
                None => words.extend(values),
                Some(long) if !arg.get_action().takes_values() => words.push(format!("--{long}")),
                Some(long) => words.extend([format!("--{long}"), values.join(",")]),
            }
        }
    }
    words
}

impl Args {
    pub(super) fn request(&self) -> Request {
        let Self { running, outputs, .. } = self;
        let usual_wave = if outputs.no_wave { Wave::None } else { Wave::Usual };
        Request {
            sources: SourceRequest {
                files: self.sources.clone(),
                top: self.top.clone(),
                core_file: self.core.clone(),
                includes: self.include_dir.clone(),
                defines: self.define.clone(),
                parameters: self.param.clone(),
                plusargs: self.plusarg.clone(),
                simulator: self.sim,
            },
            op: self.op,
            set: self.set.clone(),
            own: self.own.clone(),
            core: self.radix.clone(),
            running: Running {
                expect: running.expect,
                cycle_offset: running.cycle_offset.unwrap_or(0),
                timeout: running.timeout,
                time: running.time,
                partial: running.partial,
                operand_bits: running.operand_bits,
                power_ups: running.power_up.clone(),
                allow_metavalues: running.allow_metavalues,
                jobs: running.jobs,
                fail_fast: running.fail_fast,
                no_shrink: running.no_shrink,
            },
            outputs: Outputs {
                write_core: outputs.write_core.clone(),
                keep: outputs.keep.clone(),
                force: outputs.force,
                wave: outputs.wave.clone().map_or(usual_wave, Wave::At),
                junit: outputs.junit.clone(),
            },
            show_private: self.show_private,
            command: command(),
            spell: flag,
        }
    }
}
