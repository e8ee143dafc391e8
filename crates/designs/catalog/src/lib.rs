//! The designs, and the host that drives them.
//!
//! [`Arch`] is the one enum of designs, and [`Choice::parse`] the one parser of their parameters.
//! The host validates a job and computes its constants; [`Run`] steps and finishes it on any
//! design; and a separate call checks the output against num-bigint.
//!
//! The `cryptosim` crate re-exports [`Design`], [`Job`], [`Simulation`] and what they name. Their
//! public methods are the stable library, so internal calls are functions or types beside them.

mod arch;
pub mod blinding;
pub mod block;
mod choice;
pub mod crt;
mod design;
pub mod ecc;
mod error;
mod exponentiation;
mod flag;
pub mod host;
mod job;
pub mod lanes;
mod multiplication;
mod number;
mod outcome;
pub mod papers;
pub mod pka;
pub mod products;
mod run;
mod simulation;
mod spec;
pub mod system;
pub mod timing;

pub use arch::{Arch, Family};
pub use choice::{Arithmetic, Choice, Parsed};
pub use cryptosim_kernel::Operation;
pub use cryptosim_serial::Variant;
pub use design::Design;
pub use error::Error;
pub use exponentiation::Exponentiation;
pub use flag::Flag;
pub use job::Job;
pub use multiplication::{LoneProduct, Multiplied};
pub use outcome::{Mode, Outcome};
pub use run::{Output, Run};
pub use simulation::Simulation;
pub use spec::Value;
