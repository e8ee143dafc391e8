//! Waveform files of a running model.

mod filter;
mod fst;
mod recorder;
mod sink;
mod vcd;

pub use filter::{NoMatch, select};
pub use recorder::{Format, Recorder};
