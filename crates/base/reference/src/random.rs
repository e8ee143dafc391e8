//! Seeded numbers that stay the same in every release.

use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// A stream of numbers built from raw ChaCha bytes, which no library update can change.
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// The stream for item `index` of `purpose`, a name of at most 16 bytes.
    pub fn new(seed: u64, purpose: &str, index: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&index.to_le_bytes());
        key[16..16 + purpose.len()].copy_from_slice(purpose.as_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A uniform number below 2^`bits`.
    pub fn bits(&mut self, bits: usize) -> BigUint {
        let mut bytes = vec![0; 4 * bits.div_ceil(32)];
        self.0.fill_bytes(&mut bytes);
        BigUint::from_bytes_le(&bytes) >> (8 * bytes.len() - bits)
    }

    /// 64 uniform bits.
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A place in a list of `length` items, which is not empty.
    pub fn index(&mut self, length: usize) -> usize {
        ((u128::from(self.word()) * length as u128) >> 64) as usize
    }

    /// A uniform number below `bound`, which is not zero.
    pub fn below(&mut self, bound: &BigUint) -> BigUint {
        // The 64 spare bits put the bias below 2^-64.
        self.bits(bound.bits() as usize + 64) % bound
    }

    /// An odd number of exactly `bits` bits, at least one.
    pub fn odd(&mut self, bits: usize) -> BigUint {
        let mut value = self.bits(bits);
        value.set_bit(0, true);
        value.set_bit(bits as u64 - 1, true);
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_outputs_are_pinned() {
        // The all-zero key gives ChaCha8's published first bytes, 3e 00 ef 2f 89 5f 40 d6.
        assert_eq!(format!("{:x}", Random::new(0, "", 0).bits(64)), "d6405f892fef003e");
        let mut random = Random::new(1, "pinned", 2);
        assert_eq!(
            format!("{:x} {:x}", random.bits(70), random.odd(20)),
            "102eea71c765f29ab9 f58f9"
        );
    }
}
