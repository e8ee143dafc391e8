//! The chips that a table ships for, and that `synth` maps to.

use crate::family::{ECP5, ICE40, SERIES_7, ULTRASCALE_PLUS};
use crate::{Family, Resources};

/// One size of a family.
#[derive(Debug, PartialEq)]
pub struct Device {
    /// What users call it.
    pub name: &'static str,
    /// What reports call it.
    pub title: &'static str,
    /// Its LUTs, flip-flops, hard multipliers and block memories.
    pub capacity: Resources,
    /// Its cells, and its tools.
    pub family: &'static Family,
    /// The flag by which its family's placer knows it, if there is one.
    pub flag: &'static str,
}

const fn chip(
    family: &'static Family,
    [name, title, flag]: [&'static str; 3],
    [luts, ffs, dsps, brams]: [u64; 4],
) -> Device {
    let capacity =
        Resources { luts: Some(luts), ffs: Some(ffs), dsps: Some(dsps), brams: Some(brams) };
    Device { name, title, capacity, family, flag }
}

/// By family, and from the smallest up.
#[rustfmt::skip]
pub static DEVICES: [Device; 13] = [
    chip(&ECP5, ["ecp5-25k", "Lattice ECP5 LFE5U-25F-6", "--25k"], [24_288, 24_288, 28, 56]),
    chip(&ECP5, ["ecp5-45k", "Lattice ECP5 LFE5U-45F-6", "--45k"], [43_848, 43_848, 72, 108]),
    chip(&ECP5, ["ecp5-85k", "Lattice ECP5 LFE5U-85F-6", "--85k"], [83_640, 83_640, 156, 208]),
    chip(&ICE40, ["ice40-up5k", "Lattice iCE40 UP5K", "--up5k"], [5_280, 5_280, 8, 30]),
    chip(&SERIES_7, ["artix7-35t", "AMD 7 series XC7A35T", ""], [20_800, 41_600, 90, 50]),
    chip(&SERIES_7, ["artix7-100t", "AMD 7 series XC7A100T", ""], [63_400, 126_800, 240, 135]),
    chip(&SERIES_7, ["artix7-200t", "AMD 7 series XC7A200T", ""], [134_600, 269_200, 740, 365]),
    chip(&SERIES_7, ["zynq7-020", "AMD 7 series XC7Z020", ""], [53_200, 106_400, 220, 140]),
    chip(&SERIES_7, ["kintex7-325t", "AMD 7 series XC7K325T", ""], [203_800, 407_600, 840, 445]),
    chip(&ULTRASCALE_PLUS, ["zynqup-zu3eg", "AMD UltraScale+ XCZU3EG", ""], [70_560, 141_120, 360, 216]),
    chip(&ULTRASCALE_PLUS, ["zynqup-zu7ev", "AMD UltraScale+ XCZU7EV", ""], [230_400, 460_800, 1_728, 312]),
    chip(&ULTRASCALE_PLUS, ["kintexup-ku5p", "AMD UltraScale+ XCKU5P", ""], [216_960, 433_920, 1_824, 480]),
    chip(&ULTRASCALE_PLUS, ["virtexup-vu9p", "AMD UltraScale+ XCVU9P", ""], [1_182_240, 2_364_480, 6_840, 2_160]),
];

impl Device {
    /// The chip of a command that needs one and is given none.
    pub fn usual() -> &'static Self {
        &DEVICES[2]
    }

    /// The one called `name` or with that part number, in any letter case. An ECP5's F may stand for the k.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let plain = |name: &str| name.trim().to_lowercase().replace('_', "-").replace('f', "k");
        let is_it = |it: &&Self| {
            [it.name, it.title.rsplit(' ').next().unwrap_or(it.name)]
                .map(plain)
                .contains(&plain(name))
        };
        DEVICES.iter().find(is_it).ok_or_else(|| {
            let names: Vec<_> = DEVICES.iter().map(|device| device.name).collect();
            format!("{name:?} is none of {}", names.join(", "))
        })
    }
}
