//! Golden vectors: constructed corner cases, and the layouts that test benches read.
//!
//! ```text
//! Parameters ─► Target ─► generator ─► Case ─► operation ─► Vector ─► layouts ─► files + Manifest
//! ```
//!
//! A generator chooses the cases and tags them. An operation works out their answers.

pub mod carries;
mod cases;
mod census;
mod error;
mod evaluate;
mod generator;
mod hardware;
pub mod layout;
pub mod manifest;
mod parameters;
pub mod protocol;
mod scheme;
mod secret;
mod set;
mod template;
mod validation;
mod words;
mod writer;

pub use cases::Cases;
pub use census::Census;
pub use cryptosim_carries::Coverage as AlgorithmCoverage;
pub use error::{Error, Versions};
pub use evaluate::{Evaluator, Vector};
pub use generator::{Coverage, DOMAIN_BREAKERS, GIVEN, Generator, OUT_OF_DOMAIN, Progress, Tagger};
pub use parameters::{Hex, Key, Parameters, StoredCurve};
pub use secret::without_numbers;
pub use set::{Extent, Set};
pub use template::Template;
pub use validation::Sizes;
pub use words::Words;
pub use writer::Writer;
