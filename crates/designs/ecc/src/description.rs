//! The processor as the rest of cryptosim knows it.

use cryptosim_kernel::{
    Addition, Blocks, Conflict, Description, Form, Keyword, Operation, Parameter, Piece, Settings,
    Standing, Values,
};

use crate::program::{Algorithm, Method};
use crate::{Config, MOST_MULTIPLIERS, Memory, Scheduler, WORD_BITS};

/// The longest field that the authors' one prototype takes.
const PROTOTYPE_BITS: usize = 256;

const CENTRAL_PART: &str = "ecc-central";
const DSP_PART: &str = "ecc-dsp";

/// The elliptic-curve processor. Its defaults are the paper's prototype.
pub static DESCRIPTION: Description = Description {
    name: "ecc",
    summary: "Elliptic-curve processor",
    noun: "elliptic-curve processor",
    parameters: &[&MULTIPLIERS, &MEMORY, &ALGORITHM, &DSPS, &AFFINE_TABLES],
    conflict,
    for_public_exponents: &[],
    operations: &[Operation::Points],
    table: cryptosim_data::LAUE_TIMING,
    parts: &["ecc", CENTRAL_PART, DSP_PART],
    twin: Some("ecc_processor"),
    control_signals: &[
        "control.*",
        "mover.*",
        "*.state",
        "*.beat",
        "*.to",
        "*.outer",
        "*.inner",
        "*.multiplier.a",
        "*.multiplier.b",
        "adder.a",
        "adder.b",
        "adder.*_memory",
        "adder.op",
        "adder.targets",
        "adder.word",
        "*.sequencer.*",
        "*.collector.*valid",
        "*.collector.address",
        "*.pointer",
        "*.is_*",
        "*.tokens",
    ],
    exponent_signal: Some("control.scalar"),
    trace_signals: &["adder.state", "adder.x", "*.multiplier.state", "*.sum"],
    processor: None,
};

/// The Montgomery multipliers that work side by side.
pub static MULTIPLIERS: Parameter = Parameter {
    name: "multipliers",
    placeholder: "N",
    help: "Multipliers of the elliptic-curve processor",
    values: Values::Range { least: 1, most: MOST_MULTIPLIERS, subject: "{} multipliers are" },
    default: 2,
    swept: &[1, 2, 3, 4],
    is_extension: false,
    is_tolerated: true,
};

/// Its words are in the order of [`Memory`].
pub static MEMORY: Parameter = Parameter {
    name: "memory",
    placeholder: "MEMORY",
    help: "Where the elliptic-curve processor's operands live",
    values: Values::Words(&[
        Keyword {
            name: "distributed",
            aliases: &[],
            help: "A dual-port memory for each multiplier",
        },
        Keyword {
            name: "central",
            aliases: &[],
            help: "One memory, and operand registers in each multiplier",
        },
    ]),
    default: Memory::Distributed as usize,
    swept: &[Memory::Distributed as usize],
    is_extension: false,
    is_tolerated: true,
};

/// Its words are in the order of [`Algorithm`].
pub static ALGORITHM: Parameter = Parameter {
    name: "algorithm",
    placeholder: "ALGORITHM",
    help: "How the elliptic-curve processor multiplies a point",
    values: Values::Words(&[
        Keyword {
            name: "lim-lee",
            aliases: &["limlee", "comb"],
            help: "A comb with eight precomputed points",
        },
        Keyword { name: "ladder", aliases: &[], help: "The Montgomery ladder" },
    ]),
    default: Algorithm::LimLee as usize,
    swept: &[Algorithm::LimLee as usize, Algorithm::Ladder as usize],
    is_extension: false,
    is_tolerated: true,
};

/// The longest field can use 16.
static DSPS: Parameter = Parameter {
    name: "dsps",
    placeholder: "N",
    help: "Make each elliptic-curve multiplier a ring of this many elements",
    values: Values::Range { least: 0, most: 64, subject: "a ring of {} elements is" },
    default: 0,
    swept: &[0],
    is_extension: true,
    is_tolerated: false,
};

static AFFINE_TABLES: Parameter = Parameter::switch(
    "affine_tables",
    "The elliptic-curve comb makes its table points affine, so that additions are shorter",
);

fn conflict(settings: Settings) -> Option<Conflict> {
    let is_ladder = settings.get(&ALGORITHM) == Algorithm::Ladder as usize;
    (is_ladder && settings.has(&AFFINE_TABLES)).then_some(Conflict {
        parameter: &AFFINE_TABLES,
        reason: "the ladder has no tables; leave out ‹affine_tables›, or use ‹algorithm› lim-lee",
    })
}

/// How the controller multiplies a point.
pub fn method(settings: Settings) -> Method {
    match [Algorithm::LimLee, Algorithm::Ladder][settings.get(&ALGORITHM)] {
        Algorithm::LimLee => Method::Comb { is_affine: settings.has(&AFFINE_TABLES) },
        Algorithm::Ladder => Method::Ladder,
    }
}

impl Config {
    /// The processor for fields of up to `bits` bits.
    pub fn new(bits: usize, settings: Settings) -> Self {
        let memory = [Memory::Distributed, Memory::Central][settings.get(&MEMORY)];
        let [multipliers, dsps] = [&MULTIPLIERS, &DSPS].map(|it| settings.get(it));
        Self { bits, multipliers, memory, dsps, scheduler: Scheduler::NEWEST }
    }

    /// The twin's, with the program for `method`. The twin has the paper's memories and multipliers.
    fn pieces(&self, method: Method) -> Vec<Piece> {
        if self.memory == Memory::Central || self.dsps > 0 {
            return Vec::new();
        }
        let each = |block, form| Piece { block, count: self.multipliers, form };
        let words = method.slots() * self.words();
        vec![
            // It forms a product of two words from four of their halves.
            each("Multipliers", Form::Multiplier { bits: WORD_BITS / 2, is_signed: false }),
            each("Memories", Form::Memory { words, bits: WORD_BITS, is_dual_port: true }),
        ]
    }

    /// Its rows of a timing table, when it multiplies points by `method`.
    pub fn blocks(&self, method: Method) -> Blocks {
        let standing = |is_built| match self.dsps {
            0 if is_built => Standing::Measured,
            0 => Standing::Extrapolated,
            _ => Standing::Estimated,
        };
        let elements =
            Addition { part: DSP_PART, units: self.multipliers * self.dsps, is_large: true };
        let is_central = self.memory == Memory::Central;
        Blocks {
            parts: [DESCRIPTION.name]
                .into_iter()
                .chain(is_central.then_some(CENTRAL_PART))
                .collect(),
            additions: Vec::from_iter((self.dsps > 0).then_some(elements)),
            units: self.multipliers,
            pieces: self.pieces(method),
            // The authors built two multipliers with a memory each, and nothing else.
            clock: standing(self.multipliers == MULTIPLIERS.default && !is_central),
            area: standing(self.bits <= PROTOTYPE_BITS),
            ..Blocks::plain(&DESCRIPTION, self.bits, WORD_BITS)
        }
    }
}
