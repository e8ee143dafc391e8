//! The tables that ship with cryptosim, as TOML text.

/// T_CK and slices of the word-serial processor and the accelerator's blocks.
pub const SAGGESE_TIMING: &str = include_str!("../timing/saggese.toml");

/// Clock periods of the designs of Cilardo et al.
pub const CILARDO_TIMING: &str = include_str!("../timing/cilardo.toml");

/// Cycle counts that the papers print.
pub const PUBLISHED_CYCLES: &str = include_str!("../published-cycles.toml");
