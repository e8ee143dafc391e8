//! The designs, and the host that drives them.
//!
//! The host validates a job, computes its constants, starts a model and checks the result against
//! num-bigint. The items at this level are the public library, which the `cryptosim` crate
//! re-exports; the public modules serve the other crates of the workspace.

pub mod crt;
mod design;
pub mod ecc;
mod error;
pub mod host;
mod job;
mod outcome;
pub mod papers;
pub mod products;
mod simulation;
pub mod spec;
pub mod system;

pub use cryptosim_serial::Variant;
pub use design::Design;
pub use error::Error;
pub use job::Job;
pub use outcome::{Mode, Outcome};
pub use simulation::Simulation;
