//! How many of an ECP5's DSPs and block memories a piece of a twin takes, as Yosys maps it.

use cryptosim_kernel::{Form, Piece};

use crate::Resource;

/// What the title of every chip of the family starts with.
pub(crate) const FAMILY: &str = "Lattice ECP5";

/// A DSP multiplies two numbers of this many bits.
const FACTOR_BITS: usize = 18;

/// A block memory's widths, each with its depth. The last takes the pins of both ports, so it
/// serves only a memory that one port writes and the other reads.
const SHAPES: [(usize, usize); 6] =
    [(1, 16_384), (2, 8_192), (4, 4_096), (9, 2_048), (18, 1_024), (36, 512)];

/// The bits that have a write enable of their own.
const BYTE_BITS: usize = 9;

/// Yosys takes one more block memory to save this many multiplexers.
const MULTIPLEXERS_PER_BLOCK: usize = 256;

/// The cells of one `kind` in all of `piece`.
pub fn cells(piece: &Piece, kind: Resource) -> usize {
    let each = match (piece.form, kind) {
        (Form::Multiplier { bits }, Resource::Dsps) => slices(bits).pow(2),
        (Form::Memory { words, bits, is_dual_port }, Resource::Brams) => {
            block_memories(words, bits, 1 + usize::from(is_dual_port))
        }
        (Form::Programmed { words, bits, is_written }, Resource::Brams) => {
            block_memories(words, bits, is_written.into())
        }
        (Form::Registers { bits }, Resource::Ffs) => bits,
        (Form::Multiplier { .. } | Form::Memory { .. }, _) => 0,
        (Form::Programmed { .. } | Form::Registers { .. }, _) => 0,
    };
    each * piece.count
}

/// The parts of a factor that go to DSPs. A last part of one bit needs only AND gates.
fn slices(bits: usize) -> usize {
    (bits - 1).div_ceil(FACTOR_BITS)
}

/// A memory that is deeper than a block is cut into banks. These lie side by side, each in whole
/// bytes if it must be written alone, and multiplexers choose among them.
fn block_memories(words: usize, bits: usize, writing_ports: usize) -> usize {
    let (ports, is_written) = (writing_ports.max(1), writing_ports > 0);
    let mapping = |&(width, depth): &(usize, usize)| {
        let banks = words.div_ceil(depth);
        let byte_bits = if is_written { width.min(BYTE_BITS) } else { 1 };
        let blocks = (banks * bits.next_multiple_of(byte_bits)).div_ceil(width);
        let selects = if banks > 1 && is_written { banks } else { 0 };
        let logic = ports * ((banks - 1) * bits + selects);
        (blocks * MULTIPLEXERS_PER_BLOCK + logic, blocks)
    };
    let shapes = &SHAPES[..SHAPES.len() - usize::from(ports == 2)];
    shapes.iter().map(mapping).min().map_or(0, |(_, blocks)| blocks)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each memory went through Yosys 0.23 alone.
    #[test]
    fn memories_take_the_blocks_that_yosys_gives_them() {
        for (words, bits, is_dual_port, blocks) in [
            (512, 32, true, 2),
            (608, 14, false, 1),
            (608, 44, false, 3),
            (1024, 32, true, 2),
            (1025, 32, true, 4),
            (1025, 39, false, 4),
            (1072, 61, false, 6),
            (1280, 22, false, 3),
            (1792, 41, false, 5),
            (2049, 32, true, 6),
            (2144, 12, false, 3),
            (2816, 8, false, 2),
            (4864, 10, false, 5),
            (14336, 14, false, 14),
            (34304, 36, false, 68),
            (34304, 54, false, 102),
            (34304, 60, false, 119),
            (38912, 13, false, 35),
        ] {
            let ports = 1 + usize::from(is_dual_port);
            assert_eq!(block_memories(words, bits, ports), blocks, "{words} x {bits}");
        }
    }
}
