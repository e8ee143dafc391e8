//! The controller: a fixed window, from the exponent's top bit down.
//!
//! ```text
//! Idle ─► Seek ─► Invert ─► Enter ─► Table ─► One ─┬─► Square ◄──► Multiply
//!                          T₁ ← X·R²  Tₖ ← Tₖ₋₁·T₁  T₀  │     └────────┬───────┘
//!                                                    └──────────► Leave ─► Drain ─► Idle
//! ```
//!
//! Each squaring takes one bit. A multiplication by T of the digit follows each whole window, and the
//! last bits. Only a window of one bit skips it for a zero.

use cryptosim_kernel::{Phase, phase};

use super::memory::slots::{R_SQUARED, TABLE, X};
use crate::description::Config;

static SETUP: Phase = phase::published("setup", "find the exponent's top bit, and N'");
static ENTER: Phase = phase::published("enter", "convert into Montgomery form, and fill the table");
static SQUARE: Phase = phase::published("square", "one for each exponent bit");
static MULTIPLY: Phase = phase::published("multiply", "by the table's power of the base");
static LEAVE: Phase = phase::published("leave", "convert back, and empty the ring");

/// The values are the codes in waveforms and in the twin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum State {
    #[default]
    Idle = 0,
    Seek = 1,
    Invert = 2,
    Enter = 3,
    Table = 4,
    One = 5,
    Square = 6,
    Multiply = 7,
    Leave = 8,
    Drain = 9,
}

impl State {
    pub(super) fn phase(self) -> Option<&'static Phase> {
        match self {
            Self::Idle => None,
            Self::Seek | Self::Invert => Some(&SETUP),
            Self::Enter | Self::Table | Self::One => Some(&ENTER),
            Self::Square => Some(&SQUARE),
            Self::Multiply => Some(&MULTIPLY),
            Self::Leave | Self::Drain => Some(&LEAVE),
        }
    }

    /// Whether the product's A is the constant 1, in place of the last product.
    pub(super) fn takes_one(self) -> bool {
        matches!(self, Self::One | Self::Leave)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Control {
    pub(super) state: State,
    /// The slots of memory Y that the product in hand takes as B, and is written to.
    pub(super) source: usize,
    pub(super) target: usize,
    /// The exponent has `word`·S + `bits` bits left.
    pub(super) word: usize,
    pub(super) bits: usize,
    /// The window's bits so far, and their number.
    pub(super) digit: usize,
    pub(super) taken: usize,
}

impl Control {
    pub(super) fn start(exponent_bits: usize) -> Self {
        let (source, target) = (R_SQUARED, TABLE + 1);
        Self { state: State::Seek, source, target, bits: exponent_bits, ..Self::default() }
    }

    /// One edge of dividing H by S.
    pub(super) fn seek(&mut self, word_bits: usize) {
        match self.bits > word_bits {
            true => (self.word, self.bits) = (self.word + 1, self.bits - word_bits),
            false => self.state = State::Invert,
        }
    }

    /// The edge that ends a product's period. `exponent` is the word that holds the next bit.
    pub(super) fn choose(&mut self, &Config { shape, window, .. }: &Config, exponent: u64) {
        use State::*;
        let is_open = self.state == Square && self.taken < window && self.bits > 0;
        (self.state, self.source, self.target) = match self.state {
            Enter | Table if self.target < TABLE + (1 << window) - 1 => {
                (Table, TABLE + 1, self.target + 1)
            }
            Enter | Table => (One, R_SQUARED, TABLE),
            Square if !is_open && (window > 1 || self.digit > 0) => {
                (Multiply, TABLE + self.digit, X)
            }
            One | Square | Multiply => (if self.bits > 0 { Square } else { Leave }, self.target, X),
            Leave | Idle | Seek | Invert | Drain => (Drain, self.source, self.target),
        };
        if self.state == Square {
            let (digit, taken) = if is_open { (self.digit, self.taken) } else { (0, 0) };
            self.bits -= 1;
            (self.digit, self.taken) =
                (digit << 1 | (exponent >> self.bits & 1) as usize, taken + 1);
            if self.bits == 0 && self.word > 0 {
                (self.word, self.bits) = (self.word - 1, shape.word_bits);
            }
        }
    }
}
