//! The tables and formulas that ship with cryptosim, as text.

/// T_CK and slices of the word-serial processor and the accelerator's blocks.
pub const SAGGESE_TIMING: &str = include_str!("../timing/saggese.toml");

/// Clock periods and areas of the designs of Cilardo et al.
pub const CILARDO_TIMING: &str = include_str!("../timing/cilardo.toml");

/// Clock periods and logic elements of the systolic array.
pub const GROEN_TIMING: &str = include_str!("../timing/groen.toml");

/// Cycle counts that the papers print.
pub const PUBLISHED_CYCLES: &str = include_str!("../published-cycles.toml");

/// The elliptic-curve formulas that can be scheduled by name.
pub const FORMULAS: [(&str, &str); 3] = [
    ("double", include_str!("../formulas/double.txt")),
    ("add", include_str!("../formulas/add.txt")),
    ("ladder", include_str!("../formulas/ladder.txt")),
];
