//! Power traces of simulated designs, and what they give away.
//!
//! Power is modelled as the register bits that toggle on each edge. A [`Recorder`] makes a trace of
//! that. An [`Assessment`] runs a design on seeded secrets, and gives three verdicts: its [`Timing`], a
//! [`Reading`] of the secret from one trace, and a [`TTest`] over many. An [`Inspection`] gives the first
//! and the last for the gates of any core.

mod assessment;
pub mod charts;
mod inspection;
mod npy;
mod reading;
mod recorder;
mod timing;
mod trial;
mod welch;

pub use assessment::{Assessment, Hardware, Setup};
use cryptosim_catalog::system::Error;
pub use inspection::Inspection;
pub use npy::Npy;
pub use reading::{Reader, Reading};
pub use recorder::{Probe, Recorder, Samples};
pub use timing::Timing;
pub use welch::{Groups, TTest};
