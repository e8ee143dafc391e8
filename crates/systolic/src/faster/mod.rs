//! The designs of section 6, which the authors estimated but did not build: a higher radix 2^k, the
//! right-to-left M-ary method on a window of m bits, and a second array.
//!
//! An exponentiation is a series of rounds. Each has one B, by which it multiplies Z and one P.

mod array;
mod description;
mod jump;
mod probes;
mod processor;
mod rounds;
mod table;
mod units;

use crate::control::State;

/// The rows of a timing table for what every faster array adds, and for two of the options.
pub(crate) const ANY_PART: &str = "systolic-faster";
pub(crate) const RADIX_PART: &str = "systolic-radix";
pub(crate) const WINDOW_PART: &str = "systolic-window";

/// The parameters of one such design. At least one of the three is not the plain array's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Config {
    /// The array that it grew from.
    pub(crate) plain: crate::Config,
    /// k: 1, 2 or 4.
    pub(crate) digit_bits: usize,
    /// m, from 1 to 6.
    pub(crate) window: usize,
    /// 1 or 2.
    pub(crate) arrays: usize,
}

/// How a round's two products share the hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sharing {
    /// On alternate clocks of the two-cycle units, as in the plain array.
    Interleaved,
    /// One after the other on single-cycle units, where a skipped one saves its time.
    InTurn,
    /// On two arrays of single-cycle units.
    SideBySide,
}

impl Config {
    /// log₂R in digits: the plain array's, rounded up.
    fn digits(&self) -> usize {
        (self.plain.width() + 1 + self.digit_bits) >> self.digit_bits.ilog2()
    }

    #[inline(always)]
    fn digit_mask(&self) -> u16 {
        (1 << self.digit_bits) - 1
    }

    /// The memories for P: one for each digit of the exponent but zero.
    fn buckets(&self) -> usize {
        (1 << self.window) - 1
    }

    fn sharing(&self) -> Sharing {
        match (self.arrays, self.window) {
            (1, 1) => Sharing::Interleaved,
            (1, _) => Sharing::InTurn,
            _ => Sharing::SideBySide,
        }
    }

    /// The count at which the controller leaves `state`.
    #[inline(always)]
    fn length(&self, state: State) -> usize {
        let clocks = 1 + usize::from(self.sharing() == Sharing::Interleaved);
        match state {
            State::LoadN | State::LoadB => self.plain.units(),
            State::Build => (1 << self.digit_bits) - 2,
            State::Iterate => clocks * (self.digits() + 1),
            // The second slot lets a result's first byte reach its memory before it is read.
            State::Unload => 2,
            State::Drain => 2 * self.plain.units(),
            State::Idle => 1,
        }
    }
}
