//! The rare events inside word-level modular arithmetic, and operands that cause them.
//!
//! An *event* is something that one place in one algorithm does once in about 2^W random products,
//! such as passing a carry through a word. Faults that ship sit in those places.
//!
//! ```text
//! Aim ─► Models ─► each proposes cases ─► all observe them ─► a small cover, the best first
//!                         ▲                      │
//!                         └── events still open ─┘
//! ```
//!
//! Generator 2's bytes depend on all that [`Models::search`] and [`Aim::patterned`] do, and generator 3's on
//! [`Models::further`] too. A change to
//! what they give belongs in a new generator.

mod aim;
mod algorithm;
mod divsteps;
mod further;
mod inverter;
mod kept_bit;
mod locate;
mod models;
mod multiplier;
mod reducer;
mod search;
mod wide_multiplier;
mod words;

pub use aim::{Aim, Case, Work};

pub use locate::Suspects;
pub use models::{Coverage, Events, Models};
pub use reducer::special_form;
