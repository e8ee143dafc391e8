//! Waveforms: writing a model's, and comparing a simulator's with a model.

pub mod diff;
mod error;
mod filter;
pub mod read;
mod write;

pub use error::Error;
pub use filter::{NoMatch, select};
pub use write::{Format, Recorder};
