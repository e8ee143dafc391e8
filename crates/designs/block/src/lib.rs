//! The wrapper that makes a ring or a signature engine a block on a bus.
//!
//! ```text
//!   bus ─► registers ─► inputs ─► steward ◄─► cores
//!    ▲         │                    ▲ │
//!    └─────────┴─────── outputs ◄───┴─┘
//! ```
//!
//! The *steward* does what a bare core leaves to its host, by a program with no branch. Every job ends
//! in two checks. No one flipped bit can both spoil an answer and pass them, or pass both for a forgery.
//! The [`Map`] and the [`Program`] are the one description of a block: its Verilog, its driver, its page
//! and its core file are all filled in from them.

mod core;
mod instruction;
pub mod map;
mod memories;
mod program;
mod steward;

pub use crate::core::{Core, Ring};
pub use crate::instruction::Widths;
pub use crate::map::Map;
pub use crate::memories::Memories;
pub use crate::program::{PREPARE, Program, Routine, RsaJob};
pub use crate::steward::Steward;

/// A word of the steward, which is one of its core's.
type Word = u128;

/// The `width` bits of `value` that start at `offset`.
fn word_at(value: &cryptosim_kernel::Bits, offset: usize, width: usize) -> Word {
    value.field(offset, width).zip([0, 64]).map(|(limb, shift)| Word::from(limb) << shift).sum()
}

/// The number with these `words` of `width` bits, the lowest first.
fn join(words: &[Word], width: usize) -> cryptosim_kernel::Bits {
    let mut value = cryptosim_kernel::Bits::default();
    for (place, &word) in words.iter().enumerate() {
        value.deposit(place * width, [word as u64, (word >> 64) as u64]);
    }
    value
}
