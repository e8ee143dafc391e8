//! Golden vectors: constructed corner cases, the layouts that test benches read, and the diagnosis
//! of a core's results.
//!
//! ```text
//! Parameters ─► Target ─► directed recipes ─► Case ─► Vector ─► layouts ─► files + Manifest
//!                         random fill ───────┘   └► corners ─► tags
//! ```
//!
//! A manifest must regenerate its files in every later release. So whatever changes a vector, a tag
//! or a byte of a layout needs a new `manifest::GENERATOR`, with the old behaviour kept beside it.

mod case;
pub mod check;
pub mod corners;
mod directed;
mod error;
mod field;
mod group;
pub mod layout;
pub mod manifest;
mod modulus;
mod parameters;
mod set;
mod steps;
mod target;
mod vector;
mod words;
mod writer;

pub use error::Error;
pub use field::Field;
pub use modulus::constants;
pub use parameters::{Domain, Hex, Key, Op, Parameters, Steps};
pub use target::check_sizes;
pub use writer::Writer;
