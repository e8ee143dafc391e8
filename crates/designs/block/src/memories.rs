//! The sizes and contents of a wrapper's memories.

use cryptosim_kernel::{Bits, Form, Piece, counter_width};

use crate::instruction::{Instruction, Widths};
use crate::map::{BUS_BITS, Field, words};
use crate::{Core, Program, join};

/// As the Verilog declares them.
pub struct Memories {
    /// The words of the inputs' buffer.
    pub inputs: usize,
    /// Those of the outputs'. A verifier has none.
    pub outputs: usize,
    /// Those of the store. An engine's steward has none.
    pub store: usize,
    /// Of the instructions' fields.
    pub widths: Widths,
    /// The bits of a whole instruction.
    pub instruction_bits: usize,
    /// Each instruction.
    pub instructions: Vec<Bits>,
    /// Each word of the constants.
    pub constants: Vec<Bits>,
    /// Whether those are in block memory. A ring's are mostly ones and zeros, and take a few LUTs.
    pub has_constants_in_block: bool,
}

impl Program {
    /// The least that hold it.
    pub fn memories(&self) -> Memories {
        let width = self.core.word_bits();
        // The steward writes whole words of its own, whose last may reach past a buffer's numbers.
        let depth = |fields: &[Field]| match words(fields) {
            0 => 0,
            words => (words + (width - 1) / BUS_BITS).max(2),
        };
        let [inputs, outputs] = [&self.map.inputs, &self.map.outputs].map(|it| depth(it));
        let most =
            |of: fn(&Instruction) -> usize| self.instructions.iter().map(of).max().unwrap_or(0);
        let buffer_words = inputs.max(outputs).max(1 << self.map.region_bits());
        let longest = (BUS_BITS * buffer_words).max(self.store_words).max(self.constants.len());
        let widths = Widths {
            offset: counter_width(longest - 1).max(self.core.address_bits() + 2),
            words: counter_width(most(|it| it.words - 1)),
            limit: counter_width(most(|it| it.limit)),
        };
        let (instructions, bits): (_, Vec<_>) =
            self.instructions.iter().map(|it| it.encode(widths)).unzip();
        Memories {
            inputs,
            outputs,
            store: self.store_words,
            widths,
            instruction_bits: bits[0],
            instructions,
            constants: self.constants.chunks(1).map(|word| join(word, width)).collect(),
            has_constants_in_block: matches!(self.core, Core::Engine(_)),
        }
    }

    /// Each instruction in words.
    pub fn listing(&self) -> impl Iterator<Item = String> {
        self.instructions.iter().map(ToString::to_string)
    }

    /// The wrapper's block memories, from which a chip's cells are counted.
    pub fn pieces(&self) -> Vec<Piece> {
        let (it, width) = (self.memories(), self.core.word_bits());
        let written =
            |words, bits| (words > 0).then_some(Form::Programmed { words, bits, is_written: true });
        let forms = [
            ("Buffers", written(it.inputs, BUS_BITS + 1)),
            ("Buffers", written(it.outputs, BUS_BITS + 1)),
            ("Steward", written(it.store, width)),
            ("Steward", Some(Form::rom(&it.instructions))),
            ("Steward", it.has_constants_in_block.then(|| Form::rom(&it.constants))),
        ];
        forms
            .into_iter()
            .filter_map(|(block, form)| Some(Piece { block, count: 1, form: form? }))
            .collect()
    }
}
