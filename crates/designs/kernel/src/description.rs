//! What an architecture says about itself. Nothing else in cryptosim repeats it.

use crate::{Bits, Parameter, Setting, Settings};

/// What holds for an architecture whatever its parameters are set to.
#[derive(Debug)]
pub struct Description {
    /// What users call it: the value of `--arch`.
    pub name: &'static str,
    /// What it is, in a line of help.
    pub summary: &'static str,
    /// What one of it is called inside a sentence.
    pub noun: &'static str,
    /// In the order in which files store them and sweeps nest them.
    pub parameters: &'static [&'static Parameter],
    /// Finds settings that are each in range, and that no hardware has together.
    pub conflict: fn(Settings) -> Option<Conflict>,
    /// The settings that a public exponent gets in place of the defaults. They are quicker or smaller,
    /// but their time would give a secret one away.
    pub for_public_exponents: &'static [Setting],
    /// The jobs that it takes.
    pub operations: &'static [Operation],
    /// The text of the timing table that ships for it.
    pub table: &'static str,
    /// The values of a timing table's `arch` column that stand for its blocks.
    pub parts: &'static [&'static str],
    /// The top module of its Verilog twin, by which the crate `cryptosim-twins` has its files.
    pub twin: Option<&'static str>,
    /// Patterns for the signals that only sequence the work. They are the same for every base or
    /// point, so their agreement with a core says nothing about its arithmetic.
    pub control_signals: &'static [&'static str],
    /// The control signal that is the controller's copy of the exponent or the scalar.
    pub exponent_signal: Option<&'static str>,
    /// The signals that show best what it does in a cycle.
    pub trace_signals: &'static [&'static str],
    /// For a system, the design inside it, whose signals are in the scopes `processorN`.
    pub processor: Option<&'static Description>,
}

/// Why settings do not go together.
#[derive(Clone, Copy, Debug)]
pub struct Conflict {
    /// The one to change.
    pub parameter: &'static Parameter,
    /// The hardware reason and the cure. It names parameters as ‹name›.
    pub reason: &'static str,
}

/// A kind of job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// X^E mod N.
    Exponentiation,
    /// One Montgomery product.
    Product,
    /// k·P, P + Q and 2P on a curve.
    Points,
    /// Whole signatures, verifications and key agreements on a curve.
    Protocols,
}

/// The rows of a timing table that one piece of hardware consists of, and at which size.
#[derive(Clone, Debug)]
pub struct Blocks {
    /// The text of the shipped table that has them.
    pub table: &'static str,
    /// Its values of the `arch` column. Rows that leave the column out count too.
    pub parts: Vec<&'static str>,
    /// What it has beyond the design that the table was made for.
    pub additions: Vec<Addition>,
    /// The longest modulus of the hardware as it is built.
    pub bits: usize,
    /// The width of whatever it works on in one clock.
    pub word_bits: usize,
    /// If most of its area is memories of words, made of LUTs: the bits that a number there has above K.
    pub stored_spare_bits: Option<usize>,
    /// Its multipliers or arrays.
    pub units: usize,
    /// The block memories that it needs on the shipped table's chip, if they can be what limits it.
    pub memories: Option<usize>,
    /// Its twin's multipliers, block memories and delay lines. A chip's cells for these are
    /// counted, where all else is fitted.
    pub pieces: Vec<Piece>,
    /// How far the shipped table's clock periods hold for it.
    pub clock: Standing,
    /// How far the shipped table's areas do.
    pub area: Standing,
}

impl Blocks {
    /// One unit of the design as its paper measured it, which has nothing added or counted.
    pub fn plain(design: &Description, bits: usize, word_bits: usize) -> Self {
        Self {
            table: design.table,
            parts: vec![design.name],
            additions: Vec::new(),
            bits,
            word_bits,
            stored_spare_bits: None,
            units: 1,
            memories: None,
            pieces: Vec::new(),
            clock: Standing::Measured,
            area: Standing::Measured,
        }
    }
}

/// Some like parts of a twin.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// The block that holds them, as `synth` names it.
    pub block: &'static str,
    /// How many there are.
    pub count: usize,
    /// What each is.
    pub form: Form,
}

/// Hardware whose cells follow from its sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A multiplier.
    Multiplier {
        /// The width of each factor.
        bits: usize,
        /// Whether the top bit of each is a sign.
        is_signed: bool,
    },
    /// A memory that the twin asks to have in block RAM.
    Memory {
        /// Its depth.
        words: usize,
        /// Its width.
        bits: usize,
        /// Whether both ports read and write. If not, one reads and the other writes.
        is_dual_port: bool,
    },
    /// Such a memory with one port that reads, whose size follows from a program. No row of a table names that.
    Programmed {
        /// Its depth.
        words: usize,
        /// Its width.
        bits: usize,
        /// Whether another port writes it. If not, it is a ROM.
        is_written: bool,
    },
    /// Flip-flops with no logic between them, which are all that their block holds.
    Registers {
        /// How many.
        bits: usize,
    },
}

impl Form {
    /// The ROM with these `words`, less the columns that are the same in all. Synthesis drops those.
    pub fn rom<'a>(words: impl IntoIterator<Item = &'a Bits>) -> Self {
        let words = Vec::from_iter(words);
        let limbs = words.iter().map(|word| word.limbs().len()).max().unwrap_or(0);
        let varying = |low: usize| {
            words.iter().fold(0, |all, word| all | (word.limb_at(low) ^ words[0].limb_at(low)))
        };
        let bits = (0..limbs).map(|limb| varying(64 * limb).count_ones() as usize).sum();
        Self::Programmed { words: words.len(), bits, is_written: false }
    }
}

/// Rows that count on top of a design's own.
#[derive(Clone, Copy, Debug)]
pub struct Addition {
    /// Their value of the `arch` column.
    pub part: &'static str,
    /// How many of it the hardware has.
    pub units: usize,
    /// Whether a table that lacks it leaves the design's area unknown.
    pub is_large: bool,
}

/// How a piece of hardware relates to what a paper measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The table's own labels hold.
    Measured,
    /// It is a form of the design that the authors did not build.
    Extrapolated,
    /// Nobody built it.
    Estimated,
    /// No table has rows for it. Whatever the table, it is taken as this percentage of the plain design's.
    Scaled(u32),
}
