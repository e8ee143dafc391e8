//! The chips that a table ships for, and that `synth` places and routes on.

use crate::Resources;

/// A Lattice ECP5 of speed grade 6. All have the same cells and delays, in different numbers.
#[derive(Debug, PartialEq, Eq)]
pub struct Device {
    /// What users call it.
    pub name: &'static str,
    /// What reports call it.
    pub title: &'static str,
    /// Its LUT4s, flip-flops, 18 × 18 multipliers and memories of 18 kbit.
    pub capacity: Resources,
}

const fn ecp5(name: &'static str, title: &'static str, [luts, dsps, brams]: [u64; 3]) -> Device {
    // Each LUT has a flip-flop behind it.
    let capacity =
        Resources { luts: Some(luts), ffs: Some(luts), dsps: Some(dsps), brams: Some(brams) };
    Device { name, title, capacity }
}

/// From the smallest up.
pub static DEVICES: [Device; 3] = [
    ecp5("ecp5-25k", "Lattice ECP5 LFE5U-25F-6", [24_288, 28, 56]),
    ecp5("ecp5-45k", "Lattice ECP5 LFE5U-45F-6", [43_848, 72, 108]),
    ecp5("ecp5-85k", "Lattice ECP5 LFE5U-85F-6", [83_640, 156, 208]),
];

impl Device {
    /// The one called `name`, in any letter case, and with the F of its part number for the k.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let plain = name.trim().to_lowercase().replace('_', "-").replace('f', "k");
        DEVICES.iter().find(|device| device.name == plain).ok_or_else(|| {
            let names: Vec<_> = DEVICES.iter().map(|device| device.name).collect();
            format!("{name:?} is none of {}", names.join(", "))
        })
    }
}
