//! What every cryptosim architecture is built from.
//!
//! An architecture implements [`Circuit`]: registers and one rising edge. [`Machine`] wraps it
//! with the cycle counters and the probes, and is driven as a [`Model`]. [`Jumper`] is the `fast`
//! mode that all RSA designs share.

mod bits;
mod circuit;
mod compare;
mod isa;
mod jump;
mod machine;
mod montgomery;
mod phase;
mod probe;
mod sequence;
mod shift;
mod word;

pub use bits::Bits;
pub use circuit::{Circuit, Operands, Product};
pub use compare::{Comparison, Field};
pub use isa::Isa;
pub use jump::{Jump, Jumper, Timetable};
pub use machine::{Machine, Model};
pub use montgomery::Montgomery;
pub use phase::{Phase, PhaseCycles, Position};
pub use probe::{Probes, Signal, counter_width};
pub use sequence::ProductCounter;
pub use shift::ShiftRegister;
pub use word::{Word, WordFormat};
