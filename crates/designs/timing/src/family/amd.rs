//! AMD's 7 series and UltraScale+. No open placer is at hand for them, so their tables have no clocks.

use super::{Family, Multiplier, Shape};
use crate::Resource::{self, Brams, Dsps, Ffs, Luts};

/// A block memory is a tile of 36 kbit, as Vivado counts them. It may be used as two halves.
const CELLS: &[(&str, Resource, f64)] = &[
    ("LUT*", Luts, 1.0),
    ("INV", Luts, 1.0),
    ("SRL*", Luts, 1.0),
    ("RAM32X1S", Luts, 1.0),
    ("RAM64X1S", Luts, 1.0),
    ("RAM32X1D", Luts, 2.0),
    ("RAM64X1D", Luts, 2.0),
    ("RAM128X1S", Luts, 2.0),
    ("RAM32M", Luts, 4.0),
    ("RAM64M", Luts, 4.0),
    ("RAM128X1D", Luts, 4.0),
    ("RAM256X1S", Luts, 4.0),
    ("RAM32M16", Luts, 8.0),
    ("RAM32X16DR8", Luts, 8.0),
    ("RAM64M8", Luts, 8.0),
    ("RAM64X8SW", Luts, 8.0),
    ("RAM256X1D", Luts, 8.0),
    ("RAM512X1S", Luts, 8.0),
    ("FD*", Ffs, 1.0),
    ("DSP48*", Dsps, 1.0),
    ("RAMB18*", Brams, 0.5),
    ("RAMB36*", Brams, 1.0),
];

/// Of one or two `halves`.
const fn shape(width: usize, halves: usize) -> Shape {
    // From 9 bits up, a ninth is parity.
    let (byte_bits, data_bits) = if width < 9 { (width, width) } else { (9, width / 9 * 8) };
    let depth = 16_384 * halves / data_bits;
    Shape {
        width,
        depth,
        byte_bits,
        is_simple: width == 36 * halves,
        cost: 256 * halves + 2,
        halves,
    }
}

#[rustfmt::skip]
const MEMORIES: &[Shape] = &[
    shape(1, 1), shape(2, 1), shape(4, 1), shape(9, 1), shape(18, 1), shape(36, 1),
    shape(1, 2), shape(2, 2), shape(4, 2), shape(9, 2), shape(18, 2), shape(36, 2), shape(72, 2),
];

pub(crate) static SERIES_7: Family = Family {
    name: "AMD 7 series",
    script: "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf -nowidelut -top {top}",
    placer: None,
    cells: CELLS,
    table: cryptosim_data::SERIES_7_TIMING,
    bank_words: 32,
    multiplier: Multiplier { bits: [25, 18], is_always_signed: true, least_product_bits: 9 },
    memories: MEMORIES,
};

pub(crate) static ULTRASCALE_PLUS: Family = Family {
    name: "AMD UltraScale+",
    script: "synth_xilinx -family xcup -flatten -noiopad -noclkbuf -nowidelut -top {top}",
    placer: None,
    cells: CELLS,
    table: cryptosim_data::ULTRASCALE_PLUS_TIMING,
    bank_words: 32,
    multiplier: Multiplier { bits: [27, 18], is_always_signed: true, least_product_bits: 9 },
    memories: MEMORIES,
};
