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
mod field;
mod generator;
pub mod layout;
pub mod manifest;
pub mod op;
mod parameters;
mod ring;
mod secret;
mod set;
mod steps;
mod target;
mod template;
mod validation;
mod vector;
mod words;
mod writer;

pub use cases::Cases;
pub use census::Census;
pub use cryptosim_carries::Coverage as AlgorithmCoverage;
pub use error::{Error, Versions};
pub use evaluate::Evaluator;
pub use field::Field;
pub use generator::{Coverage, DOMAIN_BREAKERS, Generator, OUT_OF_DOMAIN, Progress, Tagger};
pub use op::Op;
pub use parameters::{Domain, Hex, Key, Parameters};
pub use secret::{is_secret, may_be_secret, without_numbers};
pub use set::{Extent, Set};
pub use steps::Steps;
pub use template::Template;
pub use validation::Sizes;
pub use vector::{PointFields, Values, Vector, constants};
pub use words::Words;
pub use writer::Writer;
