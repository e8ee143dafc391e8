//! Finding the first cycle on which a waveform differs from a model.
//!
//! ```text
//! Dump ─► Map + pairing ─► sampler: the values just before each clock edge ─► compare ─► Mismatch
//!                                                      Model, stepped beside it ─┘
//! ```

mod compare;
mod excerpt;
mod map;
mod pairing;
mod relay;
mod sample;
mod sampler;
mod scope;
mod starter;
mod strobes;
mod value;

pub use self::compare::{Comparison, Difference, Frame, Mismatch, compare};
pub use self::map::Map;
pub use self::pairing::{Pair, Pairing};
pub use self::starter::starter;
pub use self::strobes::{Strobe, strobes};
pub use self::value::Value;
