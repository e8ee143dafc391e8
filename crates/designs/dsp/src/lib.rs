//! A Montgomery multiplier on a ring of DSP blocks, and the exponentiator around it.
//!
//! It runs the FIOS method of Koç, Acar and Kaliski on M words of S bits, with R = 2^(SM) ≥ 4N, so
//! operands and products stay below 2N. A *row* is t ← (t + aᵢ·B + q·N) / 2^S, and a product is M
//! rows. Each element has one multiplier and works on one row, a few clocks behind its neighbour.
//!
//! ```text
//!   memory A ── aᵢ ───────────┬───────────────┬───────────────┐
//!   memory Y ── b, N, N′ ──┬──┼────────────┬──┼────────────┐  │
//!      ▲                   ▼  ▼            ▼  ▼            ▼  ▼
//!      │             ┌─► element 0 ─line─► element 1 ─ ⋯ ─► element n−1 ─line─┐
//!      │             └───────┼─────────────────┼────────────────┼─────────────┘
//!      └── collector ◄───────┴─────────────────┴────────────────┘
//! ```
//!
//! A product starts on the element after the one that the last product ended on, while that drains.

mod description;
mod exponentiator;
mod pieces;
mod ring;
mod shape;

pub use crate::description::{DEPTH, DESCRIPTION, DSPS, WINDOW, WORD_SIZE, build};
pub use crate::exponentiator::slots;
pub use crate::ring::{Memories, Multiplier, SlotWork, Stop, Word};
pub use crate::shape::Shape;
