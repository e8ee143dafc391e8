//! The engine as the rest of cryptosim knows it.

use cryptosim_kernel::{Blocks, Description, Form, Operation, Parameter, Piece, Settings, Values};

use crate::program::Program;
use crate::{Config, DIGIT_BITS, Scheduler};

/// The signature engine.
pub static DESCRIPTION: Description = Description {
    name: "pka",
    summary: "Signature engine on DSP blocks",
    noun: "signature engine",
    parameters: &[&DSPS],
    conflict: |_| None,
    for_public_exponents: &[],
    operations: &[Operation::Protocols],
    table: cryptosim_data::ECP5_TIMING,
    parts: &["pka"],
    twin: Some("pka_engine"),
    control_signals: &[
        "sequencer.*",
        "*.address.*",
        "*.sources",
        "*.scales",
        "*.negations",
        "*.carries",
        "*.stores",
        "*.addresses",
    ],
    exponent_signal: None,
    trace_signals: &["sequencer.micro_pc", "*.multiplier.x", "*.multiplier.y", "accumulator.sum"],
    processor: None,
};

/// A square is one multiplier, and twice a square is two.
pub static DSPS: Parameter = Parameter {
    name: "dsps",
    placeholder: "N",
    help: "The signature engine's total of 18 x 18 DSP blocks",
    values: Values::Few(&[1, 2, 4, 8, 9, 16, 18, 32]),
    default: 16,
    swept: &[1, 2, 4, 8, 9, 16, 18, 32],
    is_extension: false,
    is_tolerated: false,
};

impl Config {
    /// The engine for fields of up to `bits` bits.
    pub fn new(bits: usize, settings: Settings) -> Self {
        Self { bits, dsps: settings.get(&DSPS), scheduler: Scheduler::NEWEST }
    }

    /// Its rows of a timing table, without the memories, whose sizes are a program's.
    pub fn blocks(&self) -> Blocks {
        let form = Form::Multiplier { bits: DIGIT_BITS + 1, is_signed: true };
        Blocks {
            pieces: vec![Piece { block: "Multipliers", count: self.dsps, form }],
            ..Blocks::plain(&DESCRIPTION, self.bits, self.word_bits())
        }
    }
}

impl Program {
    /// The rows of the engine that holds it.
    pub fn blocks(&self) -> Blocks {
        let mut blocks = self.config.blocks();
        let [instructions, microcode, words] = self.roms();
        for rom in [instructions, microcode] {
            let form = Form::rom(rom.words.iter().map(|(word, _)| word));
            blocks.pieces.push(Piece { block: "Sequencer", count: 1, form });
        }
        let form =
            Form::Programmed { words: words.words.len(), bits: words.width, is_written: true };
        blocks.pieces.push(Piece { block: "Memories", count: 2 * self.config.lanes(), form });
        blocks
    }
}
