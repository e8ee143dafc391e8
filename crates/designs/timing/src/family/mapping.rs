//! How many DSPs and block memories a piece of a twin takes, as Yosys maps it.

use cryptosim_kernel::{Form, Piece};

use super::Family;
use crate::Resource;

/// A family's hard multiplier.
#[derive(Debug, PartialEq)]
pub(super) struct Multiplier {
    /// The widths of its factors, the wider first.
    pub(super) bits: [usize; 2],
    /// A factor without a sign then takes one more bit.
    pub(super) is_always_signed: bool,
    /// A product of fewer bits is made of LUTs, as is one with a factor of one bit.
    pub(super) least_product_bits: usize,
}

/// One way to set up a block memory.
#[derive(Debug, PartialEq)]
pub(super) struct Shape {
    pub(super) width: usize,
    pub(super) depth: usize,
    /// The bits that have a write enable of their own.
    pub(super) byte_bits: usize,
    /// Whether it takes the pins of both ports, so that one can only write and the other only read.
    pub(super) is_simple: bool,
    /// In multiplexers: Yosys takes one more to save this many.
    pub(super) cost: usize,
    /// In halves of what the vendor counts as one block.
    pub(super) halves: usize,
}

impl Family {
    /// The cells of one `kind` in all of `piece`.
    pub fn count(&self, piece: &Piece, kind: Resource) -> f64 {
        let each = match (piece.form, kind) {
            (Form::Multiplier { bits, is_signed }, Resource::Dsps) => {
                let gains_sign = self.multiplier.is_always_signed && !is_signed;
                self.multiplier.blocks(bits + usize::from(gains_sign), is_signed || gains_sign)
                    as f64
            }
            (Form::Memory { words, bits, is_dual_port }, Resource::Brams) => {
                self.block_memories(words, bits, 1 + usize::from(is_dual_port))
            }
            (Form::Programmed { words, bits, is_written }, Resource::Brams) => {
                self.block_memories(words, bits, is_written.into())
            }
            (Form::Registers { bits }, Resource::Ffs) => bits as f64,
            (Form::Multiplier { .. } | Form::Memory { .. }, _) => 0.0,
            (Form::Programmed { .. } | Form::Registers { .. }, _) => 0.0,
        };
        each * piece.count as f64
    }

    /// A memory that is deeper than a block is cut into banks. These lie side by side, each in whole
    /// bytes if it must be written alone, and multiplexers choose among them.
    fn block_memories(&self, words: usize, bits: usize, writing_ports: usize) -> f64 {
        let (ports, is_written) = (writing_ports.max(1), writing_ports > 0);
        let mapping = |shape: &Shape| {
            let banks = words.div_ceil(shape.depth);
            let byte_bits = if is_written { shape.byte_bits } else { 1 };
            let blocks = (banks * bits.next_multiple_of(byte_bits)).div_ceil(shape.width);
            let selects = if banks > 1 && is_written { banks } else { 0 };
            (blocks * shape.cost + ports * ((banks - 1) * bits + selects), blocks * shape.halves)
        };
        let usable = self.memories.iter().filter(|shape| ports == 1 || !shape.is_simple);
        usable.map(mapping).min().map_or(0.0, |(_, halves)| halves as f64 / 2.0)
    }
}

impl Multiplier {
    /// A factor that is too wide gives up parts as wide as the block's narrow side, until the rest fits.
    fn blocks(&self, bits: usize, is_signed: bool) -> usize {
        // With a sign, each part has one of its own, which is 0.
        let digit_bits = self.bits[1] - usize::from(is_signed);
        let [wide, narrow] = self.bits.map(|most| {
            let parts = bits.saturating_sub(most).div_ceil(digit_bits);
            std::iter::repeat_n(self.bits[1], parts).chain([bits - parts * digit_bits])
        });
        let is_hard = |&(a, b): &(usize, usize)| a.min(b) > 1 && a + b >= self.least_product_bits;
        wide.flat_map(|a| narrow.clone().map(move |b| (a, b))).filter(is_hard).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::family::{ECP5, ICE40, SERIES_7, ULTRASCALE_PLUS};

    /// Yosys 0.23 took a multiplier of each width from 8 to 64 bits. These are the widths at which its count rose.
    #[test]
    fn multipliers_take_the_blocks_that_yosys_gives_them() {
        for (family, steps) in [
            (&SERIES_7, [(8, 1), (18, 2), (25, 4), (35, 6), (42, 9), (52, 12), (59, 16)]),
            (&ULTRASCALE_PLUS, [(8, 1), (18, 2), (27, 4), (35, 6), (44, 9), (52, 12), (61, 16)]),
            (&ICE40, [(8, 1), (18, 3), (22, 4), (34, 8), (38, 9), (50, 15), (54, 16)]),
        ] {
            for bits in 8..=64 {
                let piece = Piece {
                    block: "",
                    count: 1,
                    form: Form::Multiplier { bits, is_signed: false },
                };
                let due = steps.iter().rfind(|step| step.0 <= bits).unwrap().1;
                assert_eq!(
                    family.count(&piece, Resource::Dsps),
                    f64::from(due),
                    "{} {bits}",
                    family.name
                );
            }
        }
    }

    #[test]
    fn so_do_memories_on_the_other_families() {
        for (words, bits, writing_ports, due) in [
            (40, 8, 0, [0.5, 1.0]),
            (250, 51, 0, [1.0, 4.0]),
            (500, 11, 1, [0.5, 2.0]),
            (1100, 33, 1, [1.5, 11.0]),
            (4480, 11, 1, [2.5, 13.0]),
            (4864, 41, 0, [6.0, 52.0]),
            (9000, 37, 1, [11.5, 84.0]),
            (17152, 37, 1, [21.5, 158.0]),
        ] {
            let counts =
                [&SERIES_7, &ICE40].map(|it| it.block_memories(words, bits, writing_ports));
            assert_eq!(counts, due, "{words} x {bits}");
        }
    }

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
            assert_eq!(
                ECP5.block_memories(words, bits, ports),
                f64::from(blocks),
                "{words} x {bits}"
            );
        }
    }
}
