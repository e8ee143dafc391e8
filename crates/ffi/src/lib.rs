//! The C interface, for running a model in lock-step with RTL.
//!
//! `include/cryptosim.h` is generated from this crate, and its head states the rules for pointers
//! that every function here relies on.
#![allow(clippy::missing_safety_doc, reason = "the header states the rules once for all")]

mod boundary;
mod flags;
mod lockstep;
mod model;
mod output;
mod protocol;
mod reference;

pub use boundary::*;
pub use lockstep::*;
pub use model::*;
pub use protocol::*;
pub use reference::*;
