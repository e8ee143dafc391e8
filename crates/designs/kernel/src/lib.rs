//! What every cryptosim architecture is built from.
//!
//! An architecture implements [`Circuit`]: registers and one rising edge. [`Machine`] wraps it
//! with the cycle counters and the probes, and is driven as a [`Model`]. [`RightToLeft`] is the
//! `fast` mode that the papers' RSA designs share.
//!
//! It says what it is in a [`Description`], and, if it exponentiates, implements [`Exponentiator`].

mod bits;
mod circuit;
mod compare;
mod description;
mod exponentiator;
mod isa;
mod jump;
mod machine;
mod meter;
mod montgomery;
mod parameter;
pub mod phase;
mod probe;
mod sequence;
mod shift;
mod word;

pub use bits::Bits;
pub use circuit::{Circuit, Operands, Product, UnitValue};
pub use compare::{Comparison, Span};
pub use description::{Addition, Blocks, Conflict, Description, Form, Operation, Piece, Standing};
pub use exponentiator::{Caption, Exponent, Exponentiator, Fact, Formula, Link, Method, Order};
pub use isa::Isa;
pub use jump::{Jump, RightToLeft, Timetable};
pub use machine::{Machine, Model};
pub use meter::Meter;
pub use montgomery::{Montgomery, negated_inverse};
pub use parameter::{Keyword, Parameter, Setting, Settings, Values};
pub use phase::{Phase, PhaseCycles, Position};
pub use probe::{Probes, Signal, counter_width, signal};
pub use sequence::ProductCounter;
pub use shift::ShiftRegister;
pub use word::{Word, WordFormat};
