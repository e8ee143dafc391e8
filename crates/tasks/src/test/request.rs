//! What to test, and how.

use std::path::PathBuf;
use std::time::Duration;

use cryptosim_bench::{MOST_CYCLES, PowerUp};
use cryptosim_ops::{Field, Op};
use cryptosim_simulators::Simulator;
use cryptosim_text::numbers::grouped;
use cryptosim_text::require;

use crate::Result;
use crate::montgomery::CoreRequest;
use crate::staging::spare_inputs;
use crate::vectors::{OwnRequest, SetRequest};

const MOST_JOBS: usize = 1024;

/// Whatever it gives overrides the core file.
#[derive(Clone, Debug)]
pub struct Request {
    /// What the core is made of.
    pub sources: SourceRequest,
    /// What it computes.
    pub op: Option<Op>,
    /// Which vectors it is given. They are the deep ones, unless a generator is named.
    pub set: SetRequest,
    /// The operands that the user brings.
    pub own: OwnRequest,
    /// Its sizes and modulus, where its ports do not tell them.
    pub core: CoreRequest,
    /// How the vectors run and are judged.
    pub running: Running,
    /// The files to write.
    pub outputs: Outputs,
    /// Whether reports may show a private key, exponent or scalar of the user's.
    pub show_private: bool,
    /// The words of a command that tests the same core, without its parameters or a choice of vectors.
    pub command: Vec<String>,
    /// How the front end spells a parameter.
    pub spell: fn(&str) -> String,
}

/// A core's files, and what a simulator is told beside them.
#[derive(Clone, Debug, Default)]
pub struct SourceRequest {
    /// They replace the core file's.
    pub files: Vec<PathBuf>,
    /// The top module or entity.
    pub top: Option<String>,
    /// The core file.
    pub core_file: Option<PathBuf>,
    /// Folders of included files, searched before the core file's.
    pub includes: Vec<PathBuf>,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Each as `NAME=VALUE`. A list or a range in place of the value is swept.
    pub parameters: Vec<String>,
    /// What the core reads with `$value$plusargs`, without the `+`.
    pub plusargs: Vec<String>,
    /// By default the fastest that is installed and accepts the files.
    pub simulator: Option<Simulator>,
}

/// How the vectors run and are judged.
#[derive(Clone, Debug, Default)]
pub struct Running {
    /// What the core gives in place of the result.
    pub expect: Option<Field>,
    /// Cycles that the core takes beyond those of a design's vectors.
    pub cycle_offset: i64,
    /// The clocks after which a vector counts as hung. By default from what the core takes.
    pub timeout: Option<u64>,
    /// How long the vectors may run, for each set of parameters.
    pub time: Option<Duration>,
    /// Whether a run passes if its time ends before its directed vectors do.
    pub partial: bool,
    /// The longest operand, for a core whose ports are short on purpose.
    pub operand_bits: Option<usize>,
    /// If there are any, every vector runs from just these states.
    pub power_ups: Vec<PowerUp>,
    /// Whether VHDL's arithmetic may be given unknown bits after reset.
    pub allow_metavalues: bool,
    /// Simulators at once. By default one for each core of the machine.
    pub jobs: Option<usize>,
    /// Whether to stop at the first failure.
    pub fail_fast: bool,
    /// Whether to leave the first failure as it is.
    pub no_shrink: bool,
}

/// The files to write.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// A new core file, with all that was given and guessed.
    pub write_core: Option<PathBuf>,
    /// A folder for the bench and its vectors.
    pub keep: Option<PathBuf>,
    /// Whether that folder may have other files, and the reports may replace files of another kind.
    pub force: bool,
    /// The waveform of the smallest failure.
    pub wave: Wave,
    /// A JUnit report.
    pub junit: Option<PathBuf>,
}

/// Where a failure's waveform goes.
#[derive(Clone, Debug, Default)]
pub enum Wave {
    /// Into the current folder, if that can be written.
    #[default]
    Usual,
    /// Into this VCD file.
    At(PathBuf),
    /// Nowhere.
    None,
}

impl Outputs {
    /// Refuses a file that the simulator turns out to read, such as an included one.
    pub(super) fn spare_inputs(&self) -> Result<()> {
        let wave = if let Wave::At(path) = &self.wave { Some(path) } else { None };
        self.junit.iter().chain(wave).try_for_each(|path| spare_inputs(path))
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
        require!(
            self.set.steps.is_none(),
            Inapplicable,
            "steps",
            "only a core's outputs are compared; leave out ‹steps›, and use `cryptosim diff` to look inside"
        );
        if let Wave::At(path) = &self.outputs.wave {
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
