//! Lattice's ECP5 and iCE40 UltraPlus, which nextpnr places and routes.

use super::{Family, Multiplier, Placer, Shape};
use crate::Resource::{Brams, Dsps, Ffs, Luts};

/// Of 18 kbit.
const fn ecp5(width: usize, depth: usize) -> Shape {
    let byte_bits = if width < 9 { width } else { 9 };
    Shape { width, depth, byte_bits, is_simple: width == 36, cost: 256, halves: 2 }
}

pub(crate) static ECP5: Family = Family {
    name: "Lattice ECP5",
    script: "# LUTs of more than four inputs would take up to two fifths more room.\nsynth_ecp5 -nowidelut -top {top}",
    placer: Some(Placer {
        program: "nextpnr-ecp5",
        arguments: "--speed 6 --out-of-context",
        needs_pins: false,
        lut: "TRELLIS_COMB",
    }),
    cells: &[
        ("LUT4", Luts, 1.0),
        ("CCU2C", Luts, 2.0),
        // Four LUTs hold the bits, and the write port takes the place of two more.
        ("TRELLIS_DPR16X4", Luts, 6.0),
        ("TRELLIS_FF", Ffs, 1.0),
        ("MULT18X18D", Dsps, 1.0),
        ("DP16KD", Brams, 1.0),
        ("PDPW16KD", Brams, 1.0),
    ],
    table: cryptosim_data::ECP5_TIMING,
    bank_words: 16,
    multiplier: Multiplier { bits: [18, 18], is_always_signed: false, least_product_bits: 0 },
    memories: &[
        ecp5(1, 16_384),
        ecp5(2, 8_192),
        ecp5(4, 4_096),
        ecp5(9, 2_048),
        ecp5(18, 1_024),
        ecp5(36, 512),
    ],
};

/// Of 4 kbit. It has a write enable for each bit.
const fn ice40(width: usize) -> Shape {
    Shape { width, depth: 4_096 / width, byte_bits: 1, is_simple: true, cost: 128, halves: 2 }
}

pub(crate) static ICE40: Family = Family {
    name: "Lattice iCE40",
    script: "hierarchy -top {top}\n\
             # Its LUTs cannot serve as memories, so those become flip-flops.\n\
             setattr -unset ram_style a:ram_style=distributed\n\
             synth_ice40 -dsp -top {top}",
    placer: Some(Placer {
        program: "nextpnr-ice40",
        arguments: "--package sg48",
        needs_pins: true,
        lut: "ICESTORM_LC",
    }),
    cells: &[
        ("SB_LUT4", Luts, 1.0),
        ("SB_DFF*", Ffs, 1.0),
        ("SB_MAC16", Dsps, 1.0),
        ("SB_RAM40_4K*", Brams, 1.0),
    ],
    table: cryptosim_data::ICE40_TIMING,
    bank_words: 1,
    multiplier: Multiplier { bits: [16, 16], is_always_signed: false, least_product_bits: 11 },
    memories: &[ice40(2), ice40(4), ice40(8), ice40(16)],
};
