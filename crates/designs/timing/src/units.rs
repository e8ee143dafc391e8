//! The units of area. They are a closed list, so that a misspelt one does not become a new chip.

const UNITS: [&str; 15] = [
    "slices",
    "LUTs",
    "LEs",
    "ALMs",
    "ALUTs",
    "CLBs",
    "cells",
    "FFs",
    "gates",
    "GE",
    "kGE",
    "transistors",
    "um2",
    "mm2",
    "units",
];

/// The unit that `name` spells, in any letter case and in the singular too.
pub fn area_unit(name: &str) -> Result<&'static str, String> {
    let plain = |name: &str| {
        let name =
            name.to_lowercase().replace(['µ', 'μ'], "u").replace('²', "2").replace(['^', ' '], "");
        name.strip_suffix('s').map_or(name.clone(), str::to_owned)
    };
    let unit = UNITS.into_iter().find(|unit| plain(unit) == plain(name));
    unit.ok_or_else(|| format!("{name:?} is no unit of area; use one of {}", UNITS.join(", ")))
}

/// Whether the unit that `name` spells is a thing that is counted, and seldom has a fraction.
pub(crate) fn is_counted(name: &str) -> bool {
    area_unit(name).is_ok_and(|unit| !["kGE", "um2", "mm2", "units"].contains(&unit))
}
