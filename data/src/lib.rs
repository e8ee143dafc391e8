//! The tables that ship with cryptosim, as TOML text.

/// T_CK and slices of the word-serial processor and the accelerator's blocks.
pub const SAGGESE_TIMING: &str = include_str!("../timing/saggese.toml");

/// Clock periods and areas of the designs of Cilardo et al.
pub const CILARDO_TIMING: &str = include_str!("../timing/cilardo.toml");

/// Clock periods and logic elements of the systolic array.
pub const GROEN_TIMING: &str = include_str!("../timing/groen.toml");

/// Cycle counts that the papers print.
pub const PUBLISHED_CYCLES: &str = include_str!("../published-cycles.toml");
