//! The designs of section 6, which the authors estimated but did not build: a higher radix 2^k, the
//! right-to-left M-ary method on a window of m bits, and a second array.
//!
//! An exponentiation is a series of rounds. Each has one B, by which it multiplies Z and one P.

mod array;
mod jump;
mod probes;
mod processor;
mod rounds;

use cryptosim_kernel::{Jump, Machine, Model, Operands};

use self::jump::Jumper;
use self::processor::Processor;
use self::rounds::Rounds;
use crate::control::State;

/// The parameters of one such design. At least one of the three is not the plain array's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// The array that it grew from.
    pub plain: crate::Config,
    /// k: 1, 2 or 4. Above half a unit, the unregistered bits would ripple through the whole array.
    pub digit_bits: usize,
    /// m, from 1 to 6.
    pub window: usize,
    /// 1 or 2.
    pub arrays: usize,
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
    /// log₂R: the plain array's, in whole digits.
    pub fn r_bits(&self) -> usize {
        (self.plain.width() + 2).next_multiple_of(self.digit_bits)
    }

    /// The memories for P: one for each digit of the exponent but zero.
    pub fn buckets(&self) -> usize {
        (1 << self.window) - 1
    }

    /// The hardware just after the edge that starts it on `operands`.
    pub fn start(self, operands: &Operands) -> Box<dyn Model> {
        Machine::boxed(Processor::start(self, operands))
    }

    /// The same in `fast` mode.
    pub fn jump(self, operands: &Operands) -> Box<dyn Jump> {
        Box::new(Jumper::new(self, operands))
    }

    /// The cycle on which the job is due to finish, which depends on the exponent's digits.
    pub fn last_cycle(self, operands: &Operands) -> u64 {
        let mut rounds = Rounds::start(self, operands);
        let mut total = self.length(State::LoadN) + self.length(State::Drain);
        loop {
            total += rounds.timetable().map(|(_, edges)| edges).sum::<usize>();
            if !rounds.advance() {
                return total as u64;
            }
        }
    }

    /// The rough count of sections 6.1 to 6.3, and its value. No model uses it.
    pub fn formula(&self, exponent_bits: usize) -> (&'static str, u64) {
        let (text, products) = match self.arrays {
            1 => ("(H + H/m) n/k, n = w - 1", exponent_bits + exponent_bits / self.window),
            _ => ("H n/k, n = w - 1", exponent_bits),
        };
        (text, (products * (self.plain.width() - 1) / self.digit_bits) as u64)
    }

    fn sharing(&self) -> Sharing {
        match (self.arrays, self.window) {
            (1, 1) => Sharing::Interleaved,
            (1, _) => Sharing::InTurn,
            _ => Sharing::SideBySide,
        }
    }

    /// The count at which the controller leaves `state`.
    fn length(&self, state: State) -> usize {
        let clocks = 1 + usize::from(self.sharing() == Sharing::Interleaved);
        match state {
            State::LoadN | State::LoadB => self.plain.units(),
            State::Build => (1 << self.digit_bits) - 2,
            State::Iterate => clocks * (self.r_bits() / self.digit_bits + 1),
            // The second slot lets a result's first byte reach its memory before it is read.
            State::Unload => 2,
            State::Drain => 2 * self.plain.units(),
            State::Idle => 1,
        }
    }
}
