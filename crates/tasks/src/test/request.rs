//! What to test, and how.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, TypedValueParser};
use cryptosim_bench::{Edition, MOST_CYCLES, Manner, PowerUp, Promise};
use cryptosim_ops::form::{Coordinates, Form};
use cryptosim_ops::{Field, Op};
use cryptosim_simulators::Simulator;
use cryptosim_text::numbers::grouped;
use cryptosim_text::{flag, require};

use super::{Lists, Shard};
use crate::Result;
use crate::flags::{FormRequest, choice, count, operation};
use crate::montgomery::CoreRequest;
use crate::staging::spare_inputs;
use crate::vectors::{OwnRequest, SetRequest};

const MOST_JOBS: usize = 1024;
const MOST_ROUNDS: usize = 10_000;

/// Whatever it gives overrides the core file.
#[derive(Clone, Debug, clap::Args)]
#[command(mut_args(reword))]
pub struct Request {
    /// What the core is made of.
    #[command(flatten)]
    pub sources: SourceRequest,
    /// Print a private key, exponent or scalar that you give, and the values that it gives away
    #[arg(long)]
    pub show_private: bool,
    /// How the vectors run and are judged.
    #[command(flatten)]
    pub running: Running,
    /// The files to write.
    #[command(flatten)]
    pub outputs: Outputs,
    /// What the core computes
    #[arg(help_heading = "Set", long, ignore_case = true, value_parser = operation())]
    pub op: Option<Op>,
    /// Which vectors it is given. They are the deep ones, unless a generator is named.
    #[command(flatten)]
    pub set: SetRequest,
    /// Its sizes and modulus, where its ports do not tell them.
    #[command(flatten)]
    pub core: CoreRequest,
    /// The operands that the user brings.
    #[command(flatten)]
    pub own: OwnRequest,
    /// The words of a command that tests the same core, without its parameters or a choice of vectors.
    #[arg(skip)]
    pub command: Vec<String>,
    /// How the front end spells a parameter.
    #[arg(skip = flag as fn(&str) -> String)]
    pub spell: fn(&str) -> String,
}

impl Default for Request {
    fn default() -> Self {
        let (sources, show_private, running, outputs, op, set, core, own, command) =
            Default::default();
        Self { sources, show_private, running, outputs, op, set, core, own, command, spell: flag }
    }
}

/// A core's files, and what a simulator is told beside them.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SourceRequest {
    /// The core's .v, .sv, .vhd or .vhdl files [default: the core file's]
    #[arg(id = "sources", value_name = "SOURCE")]
    pub files: Vec<PathBuf>,
    /// The files that list more of them.
    #[command(flatten)]
    pub lists: Lists,
    /// The top module or entity
    #[arg(long, value_name = "MODULE")]
    pub top: Option<String>,
    /// A module that stands beside the top, and that the core reaches by its name [default: glbl, if there is one]
    #[arg(long = "other-top", value_name = "MODULE")]
    pub other_tops: Vec<String>,
    /// A TOML file that says how the core is driven; flags override it
    #[arg(long = "core", value_name = "FILE")]
    pub core_file: Option<PathBuf>,
    /// Set a parameter or generic; NAME=2,3,4 or NAME=2..4 sweeps it
    #[arg(long = "param", value_name = "NAME=VALUE")]
    pub parameters: Vec<String>,
    /// Search this folder for included files and data files too
    #[arg(short = 'I', long = "include-dir", value_name = "DIR")]
    pub includes: Vec<PathBuf>,
    /// Define a Verilog macro
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    pub defines: Vec<String>,
    /// Put this VHDL file, or those of this pattern, into another library than work
    #[arg(long = "library", value_name = "NAME=FILE")]
    pub libraries: Vec<String>,
    /// The edition of VHDL [default: 08, or 93 if only that accepts the sources]
    #[arg(long, value_name = "93|08")]
    pub vhdl: Option<Edition>,
    /// Hold every input at 0 that nothing else drives
    #[arg(long)]
    pub tie_low: bool,
    /// Give the core a plusarg, without its +
    #[arg(long = "plusarg", value_name = "NAME[=VALUE]")]
    pub plusargs: Vec<String>,
    /// The simulator [default: the fastest that is installed and accepts the sources]
    #[arg(long = "sim", value_name = "SIM", ignore_case = true, value_parser = simulator())]
    pub simulator: Option<Simulator>,
}

/// How the vectors run and are judged.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Stop the vectors after this long, such as 30s, 5m or 2h
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub time: Option<Duration>,
    /// Pass on the vectors that ran, even if --time ends before the directed ones do
    #[arg(long)]
    pub partial: bool,
    /// After the directed vectors, run drawn ones for about so many cycles [default: 524288]
    #[arg(long, value_name = "CYCLES", value_parser = count::<u64>, conflicts_with_all = ["count", "operands", "case", "shard", "exhaustive"])]
    pub budget: Option<u64>,
    /// After the set, run every input of a small domain, which proves the core's arithmetic
    #[arg(long, conflicts_with_all = ["shard", "operands", "case", "include"])]
    pub exhaustive: bool,
    /// Run only the Ith of N equal parts of the set, from 1
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Cut the operands to this length, for a port that is short on purpose
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub operand_bits: Option<usize>,
    /// Run each vector from just these power-up states: x, zeros, ones, or a seed
    #[arg(long = "power-up", value_name = "STATES", value_delimiter = ',')]
    pub power_ups: Vec<PowerUp>,
    /// Let VHDL's arithmetic take unknown bits for 0 after reset
    #[arg(long)]
    pub allow_metavalues: bool,
    /// Fail unless the core keeps these promises, which are otherwise only found out
    #[arg(long = "promise", value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = promise())]
    pub promises: Vec<Promise>,
    /// Disturb the vectors just so, such as eager,stall=3, or not at all with polite; give it once, or
    /// once for each --case
    #[arg(long = "manner", value_name = "KNOBS")]
    pub manners: Vec<Manner>,
    /// With --case and --manner, run the cases this many times with no reset
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub rounds: Option<usize>,
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Simulators at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = count::<usize>)]
    pub jobs: Option<usize>,
    /// A vector that takes longer counts as hung [default: 16 times what the first ones take]
    #[arg(long, value_name = "CYCLES", value_parser = count::<u64>)]
    pub timeout: Option<u64>,
    /// The field that the core gives, such as raw or r2_mod_n [default: result]
    #[arg(long, value_name = "FIELD")]
    pub expect: Option<Field>,
    /// How the core holds its numbers.
    #[command(flatten)]
    pub form: FormRequest,
    /// What the Z of a point means
    #[arg(long, value_name = "KIND", ignore_case = true, value_parser = coordinates())]
    pub coordinates: Option<Coordinates>,
    /// With --arch, cycles that the core takes beyond the design's [default: 0]
    #[arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        default_value = "0",
        hide_default_value = true
    )]
    pub cycle_offset: i64,
    /// Leave the first failure as it is
    #[arg(long)]
    pub no_shrink: bool,
}

/// The files to write.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Files to write")]
pub struct Outputs {
    /// Start a core file with all that was given and guessed
    #[arg(long, value_name = "FILE")]
    pub write_core: Option<PathBuf>,
    /// Leave a self-checking bench and its vectors in this folder
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
    /// Let --keep write into a folder that is not empty, and --junit and --wave replace a file of
    /// another kind
    #[arg(long)]
    pub force: bool,
    /// The smallest failure's waveform [default: cryptosim-failure.vcd]
    #[arg(long, value_name = "FILE")]
    pub wave: Option<PathBuf>,
    /// Write no waveform
    #[arg(long, conflicts_with = "wave")]
    pub no_wave: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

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
        "signed_bits" => arg.help("Operands are in two's complement of this width [default: that of signed ports, unless results are exact]"),
        "hash" => arg.help("What made the digests [default: told from their port, else from the curve]"),
        "nonce" => arg.help("Where a signer's nonces come from [default: given if it has a port for them, else own]"),
        "arch" => arg.help("Expect the cycles of this design too"),
        _ => arg,
    }
}

fn simulator() -> impl TypedValueParser<Value = Simulator> {
    choice(Simulator::ALL.map(|simulator| (simulator, simulator.name().into())))
}

fn coordinates() -> impl TypedValueParser<Value = Coordinates> {
    choice([
        (
            Coordinates::Projective,
            PossibleValue::new("projective").alias("extended").help("(X/Z, Y/Z)"),
        ),
        (Coordinates::Jacobian, PossibleValue::new("jacobian").help("(X/Z^2, Y/Z^3)")),
    ])
}

fn promise() -> impl TypedValueParser<Value = Promise> {
    choice(Promise::ALL.map(|promise| (promise, promise.name().into())))
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    let parsed = seconds.or(humantime::parse_duration(text).ok());
    parsed.ok_or("write a time such as 30s, 5m or 2h")
}

impl SourceRequest {
    /// Whether it names no core.
    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.lists.0.is_empty() && self.core_file.is_none()
    }
}

impl Running {
    pub(super) fn form(&self) -> Form {
        Form { coordinates: self.coordinates, ..self.form.form() }
    }
}

impl Outputs {
    /// Refuses a file that the simulator turns out to read, such as an included one.
    pub(super) fn spare_inputs(&self) -> Result<()> {
        self.junit.iter().chain(&self.wave).try_for_each(|path| spare_inputs(path))
    }
}

impl Request {
    pub(super) fn check(&self) -> Result<()> {
        let Running { timeout, jobs, operand_bits, .. } = self.running;
        require!(
            timeout.is_none_or(|it| (1..=MOST_CYCLES).contains(&it)),
            OutOfRange,
            "timeout",
            "‹timeout› must be from 1 to {} cycles",
            grouped(MOST_CYCLES)
        );
        require!(
            jobs.is_none_or(|it| (1..=MOST_JOBS).contains(&it)),
            OutOfRange,
            "jobs",
            "‹jobs› must be from 1 to {MOST_JOBS}"
        );
        require!(
            operand_bits != Some(0),
            OutOfRange,
            "operand_bits",
            "‹operand_bits› must be 1 or more"
        );
        let Running { manners, rounds, .. } = &self.running;
        require!(
            manners.len() < 2 || manners.len() == self.own.cases.len(),
            Inapplicable,
            "manner",
            "give ‹manner› once for all vectors, or once for each ‹case›"
        );
        require!(
            rounds.is_none_or(|it| (1..=MOST_ROUNDS).contains(&it)
                && !manners.is_empty()
                && !self.own.cases.is_empty()),
            OutOfRange,
            "rounds",
            "‹rounds› must be from 1 to {MOST_ROUNDS}, and goes with ‹case› and ‹manner›"
        );
        require!(
            self.set.steps.is_none(),
            Inapplicable,
            "steps",
            "only a core's outputs are compared; leave out ‹steps›, and use `cryptosim diff` to look inside"
        );
        if let Some(path) = &self.outputs.wave {
            require!(
                path.extension().is_some_and(|it| it.eq_ignore_ascii_case("vcd")),
                Unusable,
                "wave",
                "the simulators write VCD; end the name of ‹wave› in .vcd"
            );
        }
        Ok(())
    }
}
