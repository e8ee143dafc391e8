//! A modulus with everything that is worked out once for it.

use std::sync::Arc;

use cryptosim_reference::montgomery::Constants;
use cryptosim_reference::prime::{is_prime, small_factors};
use cryptosim_reference::rsa::{Private, RsaKey};
use num_bigint::BigUint;
use num_traits::Zero;

pub(crate) struct Modulus {
    pub(crate) constants: Arc<Constants>,
    pub(crate) is_prime: bool,
    /// Neither this nor `is_prime` holds of a modulus that was not tested and has no small factor.
    pub(crate) is_composite: bool,
    /// A small prime that divides N and is not N.
    pub(crate) factor: Option<u32>,
    /// A small prime whose square divides N.
    pub(crate) square_factor: Option<u32>,
    /// The private key whose modulus this is.
    pub(crate) key: Option<RsaKey>,
}

impl Modulus {
    pub(crate) fn new(n: BigUint, r_bits: usize) -> Arc<Self> {
        Self::tested(is_prime(&n), n, r_bits)
    }

    pub(crate) fn tested(is_prime: bool, n: BigUint, r_bits: usize) -> Arc<Self> {
        Self::build(Some(is_prime), n, r_bits, None)
    }

    /// An `n` of more than `longest` bits is not tested for primality.
    pub(crate) fn tested_up_to(longest: usize, n: BigUint, r_bits: usize) -> Arc<Self> {
        Self::build((n.bits() as usize <= longest).then(|| is_prime(&n)), n, r_bits, None)
    }

    pub(crate) fn of_key(key: RsaKey, r_bits: usize) -> Arc<Self> {
        Self::build(Some(false), key.modulus.clone(), r_bits, Some(key))
    }

    fn build(tested: Option<bool>, n: BigUint, r_bits: usize, key: Option<RsaKey>) -> Arc<Self> {
        let is_prime = tested == Some(true);
        let factors: Vec<u32> = small_factors(&n).filter(|_| !is_prime).collect();
        Arc::new(Self {
            is_prime,
            is_composite: tested == Some(false) || !factors.is_empty(),
            factor: factors.last().copied(),
            square_factor: factors.into_iter().rfind(|prime| (&n % (prime * prime)).is_zero()),
            constants: Arc::new(Constants::new(n, r_bits)),
            key,
        })
    }

    pub(crate) fn private(&self) -> Option<&Private> {
        self.key.as_ref()?.private.as_ref()
    }

    pub(crate) fn n(&self) -> &BigUint {
        &self.constants.modulus
    }
}
