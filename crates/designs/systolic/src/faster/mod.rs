//! The designs of section 6, which the authors estimated but did not build: a higher radix 2^k, the
//! right-to-left M-ary method on a window of m bits, and a second array.
//!
//! An exponentiation is a series of rounds. Each has one B, by which it multiplies Z and one P.
//!
//! Two models of the units share one controller. `line` keeps every table entry and takes a unit at a
//! time. `array` is the same hardware in vector lanes, for one radix of up to 16.

mod array;
mod description;
mod jump;
mod line;
mod probes;
mod processor;
mod rounds;
mod table;
mod units;

use crate::control::State;
use crate::{HIGHEST_SINGLE_CYCLE_RADIX, UNIT_BITS};

/// The rows of a timing table for what every faster array adds, and for two of the options.
pub(crate) const ANY_PART: &str = "systolic-faster";
pub(crate) const RADIX_PART: &str = "systolic-radix";
pub(crate) const WINDOW_PART: &str = "systolic-window";

/// An Excalibur memory block at its widest has 128 words of 16 bits.
const BLOCK_WORDS: usize = 128;
const BLOCK_WIDTH: usize = 16;

/// The parameters of one such design. At least one is not the plain array's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Config {
    /// The array that it grew from.
    pub(crate) plain: crate::Config,
    /// k: 1, 2, 4, 6 or 8.
    pub(crate) digit_bits: usize,
    /// m, from 1 to 6.
    pub(crate) window: usize,
    /// 1 or 2.
    pub(crate) arrays: usize,
    /// Whether the tables hold the odd multiples alone.
    pub(crate) is_odd: bool,
    /// The second array's k, if it is below the first one's. That array then has tables of its own.
    pub(crate) lower_digit_bits: Option<usize>,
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
    /// log₂R: the plain array's, rounded up to whole digits.
    fn r_bits(&self) -> usize {
        (self.plain.width() + 2).next_multiple_of(self.digit_bits)
    }

    /// The loop's iterations on digits of `digit_bits`. B is added after the shift, which takes one more.
    fn iterations(&self, digit_bits: usize) -> usize {
        self.r_bits() / digit_bits + 1
    }

    /// The multiples in a table for digits of `digit_bits`.
    fn entries(&self, digit_bits: usize) -> impl ExactSizeIterator<Item = u16> + use<> {
        (1..1 << digit_bits).step_by(1 + usize::from(self.is_odd))
    }

    /// The units, with those that only hold S's overflow: S stays below 2^(k+2)·N.
    fn units(&self) -> usize {
        self.plain.units() + (self.digit_bits + 1).div_ceil(UNIT_BITS)
    }

    /// The k of each array that has tables of its own.
    fn table_digits(&self) -> impl Iterator<Item = usize> + use<> {
        [self.digit_bits].into_iter().chain(self.lower_digit_bits)
    }

    /// As section 6.1 counts them: a block for 16 bits of a table. N, R², Z, E and each P have their own.
    fn memory_blocks(&self) -> usize {
        let width = self.plain.width();
        let depth = |bits| self.entries(bits).len().div_ceil(BLOCK_WORDS);
        let tables: usize = self.table_digits().filter(|&bits| bits > 1).map(depth).sum();
        2 * tables * width.div_ceil(BLOCK_WIDTH)
            + (4 + self.buckets()) * width.div_ceil(BLOCK_WORDS * BLOCK_WIDTH)
    }

    fn has_single_cycle_radix(&self) -> bool {
        1 << self.digit_bits <= HIGHEST_SINGLE_CYCLE_RADIX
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
            (1, 2..) if self.has_single_cycle_radix() => Sharing::InTurn,
            (1, _) => Sharing::Interleaved,
            _ => Sharing::SideBySide,
        }
    }

    /// The count at which the controller leaves `state`, unless it waits for a slower multiplier.
    fn length(&self, state: State) -> usize {
        let clocks = 1 + usize::from(self.sharing() == Sharing::Interleaved);
        match state {
            State::LoadN | State::LoadB => self.plain.units(),
            State::Build => self.entries(self.digit_bits).len() - 1,
            State::Iterate => clocks * self.iterations(self.digit_bits),
            // The second slot lets a result's first byte reach its memory before it is read.
            State::Unload => 2,
            State::Drain => 2 * self.plain.units(),
            State::Idle => 1,
        }
    }
}
