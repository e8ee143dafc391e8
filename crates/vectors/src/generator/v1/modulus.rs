//! A modulus with everything that is worked out once for it.

use std::sync::Arc;

use cryptosim_reference::montgomery::Constants;
use cryptosim_reference::prime::{is_prime, small_factors};
use cryptosim_reference::rsa::RsaKey;
use num_bigint::BigUint;
use num_traits::Zero;

pub(super) struct Modulus {
    pub(super) constants: Arc<Constants>,
    pub(super) is_prime: bool,
    /// A small prime that divides N and is not N.
    pub(super) factor: Option<u32>,
    /// A small prime whose square divides N.
    pub(super) square_factor: Option<u32>,
    /// The private key whose modulus this is.
    pub(super) key: Option<RsaKey>,
}

impl Modulus {
    pub(super) fn new(n: BigUint, r_bits: usize) -> Arc<Self> {
        Self::build(is_prime(&n), n, r_bits, None)
    }

    pub(super) fn of_key(key: RsaKey, r_bits: usize) -> Arc<Self> {
        Self::build(false, key.modulus.clone(), r_bits, Some(key))
    }

    fn build(is_prime: bool, n: BigUint, r_bits: usize, key: Option<RsaKey>) -> Arc<Self> {
        let factors: Vec<u32> = small_factors(&n).filter(|_| !is_prime).collect();
        Arc::new(Self {
            is_prime,
            factor: factors.last().copied(),
            square_factor: factors.into_iter().rfind(|prime| (&n % (prime * prime)).is_zero()),
            constants: Arc::new(Constants::new(n, r_bits)),
            key,
        })
    }

    pub(super) fn n(&self) -> &BigUint {
        &self.constants.modulus
    }
}
