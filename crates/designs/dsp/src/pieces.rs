//! The multipliers and memories of the twin, from which a chip's cells are counted.

use cryptosim_kernel::{Form, Piece};

use crate::description::Config;
use crate::slots;

/// A slot's code travels down a line beside a word of Y and one of t.
const CODE_BITS: usize = 3;

impl Config {
    /// With room for an exponent of K bits.
    pub(crate) fn pieces(&self) -> Vec<Piece> {
        let Self { shape, window, .. } = *self;
        let memory = |words, bits| Form::Memory { words, bits, is_dual_port: false };
        let store =
            |words| Piece { block: "Memories", count: 1, form: memory(words, shape.word_bits) };
        let each = |block, form| Piece { block, count: shape.elements, form };

        // A line ends in a register, and a memory of one word is a register too.
        let (clocks, width) =
            (shape.spacing() - shape.least_spacing(), CODE_BITS + 2 * shape.word_bits);
        let line = match clocks {
            0..=2 => Form::Registers { bits: clocks * width },
            _ => memory(clocks - 1, width),
        };
        vec![
            each("Elements", Form::Multiplier { bits: shape.word_bits, is_signed: false }),
            each("Delay lines", line),
            store(shape.words),
            store(slots::count(window) * shape.slot_words()),
            store(self.bits.div_ceil(shape.word_bits)),
        ]
    }
}
