//! Power traces of simulated designs, and what they give away.
//!
//! Power is modelled as the register bits that toggle on each edge. A [`Recorder`] makes a trace of
//! that. An [`Experiment`] runs a design on seeded secrets, and gives three verdicts: its [`Timing`], a
//! [`Reading`] of the secret from one trace, and a [`TTest`] over many.

pub mod charts;
mod experiment;
mod npy;
mod reading;
mod recorder;
mod timing;
mod trial;
mod welch;

pub use experiment::{Experiment, Hardware, Setup};
pub use npy::Npy;
pub use reading::{Reader, Reading};
pub use recorder::{Probe, Recorder, Samples};
pub use timing::Timing;
pub use welch::{Groups, TTest};

/// Why a trace or a verdict could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A size is out of range.
    #[error(transparent)]
    Refused(#[from] cryptosim_text::Refusal),
    /// A design refused its job, or got it wrong.
    #[error(transparent)]
    Design(#[from] cryptosim_catalog::Error),
}
