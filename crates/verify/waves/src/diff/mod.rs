//! Finding the first cycle on which a waveform differs from a model.
//!
//! ```text
//! Dump ─► Map + pairing ─► sampler: the values just before each clock edge ─► compare ─► Mismatch
//!                                                      Model, stepped beside it ─┘
//! ```

mod compare;
mod control;
mod group;
mod map;
mod mismatch;
mod pair;
mod pairing;
mod relay;
mod sample;
mod sampler;
mod scope;
mod starter;
mod strobes;
mod value;
mod vector;
mod walk;

pub use self::compare::{Comparison, compare};
pub use self::map::Map;
pub use self::mismatch::{Frame, Mismatch, Sides};
pub use self::pair::Pair;
pub use self::pairing::{ControlNames, Pairing};
pub use self::starter::starter;
pub use self::strobes::{Strobe, Strobes};
pub use self::value::Value;
pub use self::vector::Vector;
