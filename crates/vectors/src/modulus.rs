//! A modulus with everything that is worked out once for it.

use std::sync::Arc;

use cryptosim_reference::montgomery::{Constants, negated_inverse};
use cryptosim_reference::prime::{is_prime, small_factors};
use cryptosim_reference::rsa::RsaKey;
use num_bigint::BigUint;
use num_traits::Zero;

use crate::Field;

pub(crate) struct Modulus {
    pub(crate) constants: Constants,
    pub(crate) is_prime: bool,
    /// A small prime that divides N and is not N.
    pub(crate) factor: Option<u32>,
    /// A small prime whose square divides N.
    pub(crate) square_factor: Option<u32>,
    /// The private key whose modulus this is.
    pub(crate) key: Option<RsaKey>,
}

impl Modulus {
    pub(crate) fn new(n: BigUint, r_bits: usize) -> Arc<Self> {
        Self::build(is_prime(&n), n, r_bits, None)
    }

    pub(crate) fn of_key(key: RsaKey, r_bits: usize) -> Arc<Self> {
        Self::build(false, key.modulus.clone(), r_bits, Some(key))
    }

    fn build(is_prime: bool, n: BigUint, r_bits: usize, key: Option<RsaKey>) -> Arc<Self> {
        let factors: Vec<u32> = small_factors(&n).filter(|_| !is_prime).collect();
        Arc::new(Self {
            is_prime,
            factor: factors.last().copied(),
            square_factor: factors.into_iter().rfind(|prime| (&n % (prime * prime)).is_zero()),
            constants: Constants::new(n, r_bits),
            key,
        })
    }

    pub(crate) fn n(&self) -> &BigUint {
        &self.constants.modulus
    }
}

/// The constants that a core may need, under their names in a vector.
pub fn constants(constants: &Constants, word_bits: usize) -> [(Field, BigUint); 5] {
    [
        (Field::RModN, constants.r_mod_n.clone()),
        (Field::R2ModN, constants.r2_mod_n.clone()),
        (Field::RInv, constants.r_inv.clone()),
        (Field::NPrimeWord, negated_inverse(&constants.modulus, word_bits)),
        (Field::NPrime, constants.n_prime.clone()),
    ]
}
