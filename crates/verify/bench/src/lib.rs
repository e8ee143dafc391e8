//! From a core's ports and its core file to a test bench.
//!
//! ```text
//! Interface ─► guess ─► CoreFile ─► machines ─► program ─► spelling ─► Verilog or VHDL
//! ```
//!
//! Whatever a user names reaches a bench only as a port that the simulator listed, or as a checked
//! identifier or literal.

mod completeness;
pub mod core_file;
mod description;
pub mod guess;
mod interface;
mod language;
mod liberties;
mod lines;
mod machines;
mod manner;
mod pace;
mod power_up;
pub mod program;
mod report;
mod shape;
mod spelling;
mod stencil;

use std::collections::{BTreeMap, BTreeSet};

use cryptosim_ops::{Dimensions, Field, Operation, changes_with_r, describe};
use cryptosim_vectors::Parameters;

use self::core_file::CoreFile;
pub use self::interface::{Direction, Interface, Link, Port, listed};
pub use self::language::{Edition, Language, Literal, is_identifier, is_plain};
pub use self::liberties::{Licence, Promise};
pub use self::manner::{Knob, Manner};
pub use self::pace::{Pace, Setting};
pub use self::power_up::PowerUp;
use self::program::Program;
pub use self::report::{Report, Timed};
pub use self::shape::Shape;
pub use self::spelling::{Instance, SHELL, shell_port};
pub use self::stencil::Stencil;

type Result<T> = std::result::Result<T, cryptosim_text::Refusal>;

/// A bench's module or entity.
pub const NAME: &str = "cryptosim_bench";

/// What it puts before each of its reports.
pub const MARK: &str = "cryptosim: ";

/// The plusarg that lets a bench in Verilog keep its reports until its buffer is full.
pub const BUFFERED: &str = "+cryptosim_buffered";

/// Where a bench that runs on its own reads its operands.
pub const VECTORS_FILE: &str = "vectors.txt";
/// Where it reads the answers.
pub const EXPECTED_FILE: &str = "expected.txt";

/// A bench counts in 32-bit integers.
pub const MOST_CYCLES: u64 = 2_000_000_000;

/// What drives one core and reads its answers.
pub struct Bench {
    /// What the core computes.
    pub operation: &'static Operation,
    /// How it shows that it is done.
    pub style: Style,
    /// What a vector gives the core, and the bits that the core takes of each.
    pub taken: BTreeMap<Field, usize>,
    /// What the core gives back, likewise.
    given: BTreeMap<Field, usize>,
    /// The knobs that its machines obey.
    knobs: BTreeSet<Knob>,
    /// How the core holds its results.
    pub port: cryptosim_check::Port,
    dimensions: Dimensions,
    file: CoreFile,
    interface: Interface,
    /// Its machines.
    pub program: Program,
}

/// A way to drive a core. What is `None` is left for a run to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Whole operands go in at once, and the core says when it is done.
    Handshake {
        /// Whether `start` stays up until then.
        hold: Option<bool>,
        /// How the core takes a job.
        intake: Intake,
        /// Whether the bench can have several jobs in flight.
        can_overlap: bool,
        /// Whether the core has a pin that says when it is idle, beside `done`.
        shows_busy: bool,
    },
    /// The core file lists the steps.
    Recipe {
        /// Whether it is a stream whose jobs may overlap.
        is_stream: bool,
    },
    /// The outputs are read a fixed time after the inputs.
    Pipeline {
        /// That time, in clocks.
        latency: Option<u64>,
        /// The clocks from one vector to the next.
        interval: Option<u64>,
        /// Whether the core has a `start`.
        has_start: bool,
        /// Whether it has a `done`.
        has_done: bool,
        /// Whether that is named as a valid bit.
        has_valid: bool,
    },
}

/// How a core with a handshake takes a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intake {
    /// With a `start`.
    Start,
    /// With a valid bit and nothing else, so it may be a pipeline.
    Valid,
    /// With valid and ready.
    Ready,
    /// With valid and ready on both sides.
    Transfer,
}

impl Style {
    /// A pipeline has no time-out.
    pub fn can_hang(self) -> bool {
        !matches!(self, Self::Pipeline { .. })
    }
}

impl Bench {
    /// For a `file` that [`CoreFile::check_keys`] takes, and the vectors of `parameters`. The core gives
    /// `expect`, if that is not the result.
    pub fn new(
        file: &CoreFile,
        interface: &Interface,
        parameters: &Parameters,
        expect: Option<Field>,
    ) -> Result<Self> {
        file.values.check(describe(parameters.op))?;
        let mut builder = machines::Builder::new(file, interface, parameters, expect);
        let style = builder.assemble()?;
        let machines::Builder {
            operation,
            dimensions,
            taken,
            given,
            gives_signed,
            knobs,
            program,
            ..
        } = builder;
        let (file, interface) = (file.clone(), interface.clone());
        let bits = given.iter().find(|it| !it.0.is_flag()).map_or(parameters.bits, |it| *it.1);
        let port =
            cryptosim_check::Port { form: file.values.clone(), bits, is_signed: gives_signed };
        let mut bench = Self {
            operation,
            style,
            taken,
            given,
            knobs,
            port,
            dimensions,
            file,
            interface,
            program,
        };
        bench.settle_coordinates(parameters)?;
        bench.check_values(parameters).map(|()| bench)
    }

    /// The fields that are compared.
    pub fn outputs(&self) -> Vec<Field> {
        self.given.keys().copied().collect()
    }

    fn fields(&self) -> impl Iterator<Item = Field> {
        self.taken.keys().chain(self.given.keys()).copied()
    }

    /// Whether the core takes or gives a Montgomery constant, or a value in that form.
    pub fn needs_odd_modulus(&self) -> bool {
        self.fields().any(Field::needs_odd_modulus) || self.port.form.montgomery.is_some()
    }

    /// Whether one of those changes with R.
    pub fn has_constant_of_r(&self) -> bool {
        self.fields().any(changes_with_r) || self.port.form.montgomery.is_some()
    }

    /// Without one, the core has no control that could have been guessed wrongly.
    pub fn has_clock(&self) -> bool {
        !self.program.clocks.is_empty()
    }
}
