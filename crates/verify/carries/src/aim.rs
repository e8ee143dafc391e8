//! The core that cases are aimed at, and the cases.

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::words::Format;

/// What a core computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// a·b/R mod N.
    Montmul,
    /// a·b mod N.
    Modmul,
    /// a mod N, for an a of up to 2K bits.
    Reduce,
    /// 1/a mod N.
    Modinv,
}

/// All that the events and the search depend on.
#[derive(Clone, Debug)]
pub struct Aim {
    /// What the core computes.
    pub work: Work,
    /// Whether b must equal a, as in the first products of an exponentiation or a point doubling.
    pub squares_only: bool,
    /// K, the modulus capacity. It is at least 2.
    pub bits: usize,
    /// W, the core's word.
    pub word_bits: usize,
    /// The Montgomery radix R is 2 to this power.
    pub r_bits: usize,
    /// The modulus of every case, if they share one. Otherwise each has an odd one of K bits.
    pub modulus: Option<BigUint>,
    /// What the search draws from.
    pub seed: u64,
}

/// The inputs of one computation. They are below N, but for the a of [`Work::Reduce`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    /// N.
    pub modulus: BigUint,
    /// The first operand.
    pub a: BigUint,
    /// The second, or 1 where there is none.
    pub b: BigUint,
}

impl Case {
    pub(crate) fn single(modulus: BigUint, a: BigUint) -> Self {
        Self { modulus, a, b: 1u32.into() }
    }
}

impl Aim {
    /// The width that the models work at. Below 8 bits no carry is rare, so those cores get the
    /// cases of 32 bits. A word above 128 bits is modelled in equal parts, where it has such.
    pub fn model_word_bits(&self) -> usize {
        match self.word_bits {
            ..8 => 32,
            8..=128 => self.word_bits,
            _ => (32..=128).rfind(|&part| self.word_bits.is_multiple_of(part)).unwrap_or(128),
        }
    }

    pub(crate) fn format(&self) -> Format {
        Format::new(self.model_word_bits())
    }

    /// The words of an operand.
    pub(crate) fn words(&self) -> usize {
        self.bits.div_ceil(self.model_word_bits())
    }

    pub(crate) fn largest_modulus(&self) -> BigUint {
        self.modulus.clone().unwrap_or_else(|| ones(self.bits))
    }

    /// The pinned modulus, or else one that is uniform, patterned, or near either end of K bits.
    pub(crate) fn draw_modulus(&self, random: &mut Random) -> BigUint {
        if let Some(modulus) = &self.modulus {
            return modulus.clone();
        }
        let tail_bits = random.index(self.bits);
        let modulus = match random.index(8) {
            0 | 1 => random.bits(self.bits),
            2 | 3 => ones(self.bits) - random.bits(tail_bits),
            4 => random.bits(tail_bits),
            5 => self.pattern(self.bits, random) | (ones(self.bits) - ones(tail_bits)),
            _ => self.pattern(self.bits, random),
        };
        modulus | power_of_two(self.bits - 1) | BigUint::from(1u32)
    }

    /// A number of up to `bits` bits with patterned words.
    pub(crate) fn pattern(&self, bits: usize, random: &mut Random) -> BigUint {
        let format = self.format();
        format.join(&format.pattern(bits.div_ceil(format.bits), random)) & ones(bits)
    }

    /// A number below `bound` that has patterned words, or that is such a number short of it.
    pub fn patterned_below(&self, bound: &BigUint, random: &mut Random) -> BigUint {
        let bits = bound.bits() as usize;
        if random.index(4) == 0 {
            let short = self.pattern(random.index(bits), random);
            return bound - 1u32 - short;
        }
        let value = self.pattern(bits, random);
        // Clearing a word's worth of top bits keeps the other words, as a subtraction would not.
        let lower = || &value & ones(bits - 1 - (bits - 1) % self.model_word_bits());
        if value < *bound { value } else { lower() }
    }

    /// A case with patterned words. For [`Work::Modinv`], a may have no inverse.
    pub fn patterned(&self, random: &mut Random) -> Case {
        let modulus = self.draw_modulus(random);
        let a = self.patterned_below(&modulus, random);
        match self.work {
            Work::Montmul | Work::Modmul => {
                let is_square = self.squares_only || random.index(4) == 0;
                let b = if is_square { a.clone() } else { self.patterned_below(&modulus, random) };
                Case { modulus, a, b }
            }
            Work::Reduce => Case::single(modulus, self.pattern(2 * self.bits, random)),
            Work::Modinv => Case::single(modulus, a),
        }
    }

    /// The product of `a` and `b`, modulo the pinned modulus or else a drawn one above both.
    pub(crate) fn case_of(&self, a: BigUint, b: BigUint, random: &mut Random) -> Case {
        let least = (&a).max(&b).max(&power_of_two(self.bits - 1)) + 1u32;
        let drawn = || {
            (random.below(&(power_of_two(self.bits) + 1u32 - &least)) + &least).min(ones(self.bits))
                | BigUint::from(1u32)
        };
        Case { modulus: self.modulus.clone().unwrap_or_else(drawn), a, b }
    }

    /// Whether a core with this aim must take `case`.
    pub(crate) fn admits(&self, Case { modulus, a, b }: &Case) -> bool {
        let fits = match &self.modulus {
            Some(pinned) => modulus == pinned,
            None => modulus.bit(0) && (2..=self.bits as u64).contains(&modulus.bits()),
        };
        fits && match self.work {
            Work::Montmul | Work::Modmul => {
                a < modulus && b < modulus && (a == b || !self.squares_only)
            }
            Work::Reduce => a.bits() <= 2 * self.bits as u64,
            Work::Modinv => a < modulus && a.modinv(modulus).is_some(),
        }
    }
}
