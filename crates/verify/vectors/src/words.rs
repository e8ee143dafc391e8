//! Numbers seen as the words of a core.

use std::ops::Range;

use cryptosim_catalog::host::{length, to_bits, to_integer};
use cryptosim_kernel::Bits;
use cryptosim_reference::montgomery::ones;
use num_bigint::BigUint;

/// A word of all zeros or of all ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fill {
    Zeros,
    Ones,
}

/// A word width.
#[derive(Clone, Copy, Debug)]
pub struct Words(pub usize);

impl Words {
    pub(crate) fn get(self, value: &BigUint, position: usize) -> BigUint {
        (value >> (position * self.0)) & ones(self.0)
    }

    /// The low `count` words, least significant first.
    pub fn split(self, value: &BigUint, count: usize) -> Vec<BigUint> {
        let bits = to_bits(value);
        let word = |position| {
            to_integer(&Bits::from_limbs(bits.field(position * self.0, self.0).collect()))
        };
        (0..count).map(word).collect()
    }

    /// The number whose words these are, most significant first.
    pub fn join(self, words: impl IntoIterator<Item = BigUint>) -> BigUint {
        words.into_iter().fold(BigUint::ZERO, |high, word| (high << self.0) | word)
    }

    pub(crate) fn set(self, value: &mut BigUint, position: usize, fill: Fill) {
        for bit in position * self.0..(position + 1) * self.0 {
            value.set_bit(bit as u64, fill == Fill::Ones);
        }
    }

    /// Whether any word at `positions` is all `fill`.
    pub(crate) fn any(self, value: &BigUint, mut positions: Range<usize>, fill: Fill) -> bool {
        positions.any(|position| {
            let mut bits = position * self.0..(position + 1) * self.0;
            bits.all(|bit| value.bit(bit as u64) == (fill == Fill::Ones))
        })
    }

    /// The positions of `value`'s words between its lowest and its highest.
    pub(crate) fn inside(self, value: &BigUint) -> Range<usize> {
        1..length(value).div_ceil(self.0).saturating_sub(1)
    }
}
