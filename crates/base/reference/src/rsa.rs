//! RSA keys.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::prime::{is_prime, random_prime};
use crate::random::Random;

/// The longest modulus that any design takes. Checking a longer key would take minutes.
pub const LONGEST_MODULUS: usize = 16_384;

/// The shortest modulus for which every length has two suitable primes.
pub const SHORTEST_KEY: usize = 8;

/// A public key, with its private half if that is known.
#[derive(Clone, PartialEq, Eq)]
pub struct RsaKey {
    /// N, the product of the primes.
    pub modulus: BigUint,
    /// E, which encrypts and verifies.
    pub public_exponent: BigUint,
    /// The private half.
    pub private: Option<Private>,
}

/// The private half of a key, under the names of PKCS #1.
#[derive(Clone, PartialEq, Eq)]
pub struct Private {
    /// E⁻¹ modulo every prime less one.
    pub d: BigUint,
    /// The first prime.
    pub p: BigUint,
    /// The second prime.
    pub q: BigUint,
    /// d mod (p − 1).
    pub dp: BigUint,
    /// d mod (q − 1).
    pub dq: BigUint,
    /// q⁻¹ mod p.
    pub qinv: BigUint,
    /// The further primes of a multi-prime key.
    pub other_primes: Vec<BigUint>,
}

impl Private {
    /// Garner's recombination of the results modulo p and q: its factor h, and mq + h·q.
    pub fn recombine(&self, mp: &BigUint, mq: &BigUint) -> (BigUint, BigUint) {
        let h = (mp + &self.p - mq % &self.p) * &self.qinv % &self.p;
        let result = mq + &h * &self.q;
        (h, result)
    }
}

impl RsaKey {
    /// A key of exactly `bits` bits, at least [`SHORTEST_KEY`], with the papers' E = 7.
    pub fn generate(bits: usize, random: &mut Random) -> Self {
        const E: u32 = 7;
        let mut prime = |bits: usize| {
            // With their top two bits set, two primes have a product of full length.
            let is_high = |p: &BigUint| bits < 8 || p.bit(bits as u64 - 2);
            random_prime(random, bits, |p| is_high(p) && !(p % E).is_one())
        };
        loop {
            let (p, q) = (prime(bits.div_ceil(2)), prime(bits / 2));
            let key = Self::from_primes(p, q, E.into());
            if let Some(key) = key.filter(|key| key.modulus.bits() == bits as u64) {
                return key;
            }
        }
    }

    /// The key of two odd primes; `None` if they are equal or `e` has no inverse.
    pub fn from_primes(p: BigUint, q: BigUint, e: BigUint) -> Option<Self> {
        let d = e.modinv(&(&p - 1u32).lcm(&(&q - 1u32)))?;
        Self::from_parts(p, q, e, d)
    }

    /// The key of two numbers above 1 and both exponents; `None` if the two share a factor.
    pub fn from_parts(p: BigUint, q: BigUint, e: BigUint, d: BigUint) -> Option<Self> {
        Some(Self {
            modulus: &p * &q,
            public_exponent: e,
            private: Some(Private {
                dp: &d % (&p - 1u32),
                dq: &d % (&q - 1u32),
                qinv: q.modinv(&p)?,
                d,
                p,
                q,
                other_primes: Vec::new(),
            }),
        })
    }

    /// The first relation of PKCS #1 that the key breaks.
    pub fn inconsistency(&self) -> Option<&'static str> {
        let Private { d, p, q, dp, dq, qinv, other_primes } = self.private.as_ref()?;
        let primes = || [p, q].into_iter().chain(other_primes);
        let inverts = |prime: &BigUint| ((&self.public_exponent * d) % (prime - 1u32)).is_one();
        let length: u64 = primes().map(|prime| prime.bits().saturating_sub(1)).sum();
        Some(if primes().any(|prime| prime.is_even() || prime.is_one() || prime.is_zero()) {
            "one of its primes is even or 1"
        } else if length > self.modulus.bits() || primes().product::<BigUint>() != self.modulus {
            "the modulus is not the product of its primes"
        } else if !primes().all(inverts) {
            "d is not the inverse of e"
        } else if *dp != d % (p - 1u32) || *dq != d % (q - 1u32) {
            "dP or dQ does not follow from d"
        } else if !(qinv * q % p).is_one() {
            "qInv is not the inverse of q"
        } else if !primes().all(is_prime) {
            "one of its primes is composite"
        } else {
            return None;
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_keys_have_the_length_asked_for_and_are_consistent() {
        for bits in (SHORTEST_KEY..70).chain([255, 512]) {
            let key = RsaKey::generate(bits, &mut Random::new(1, "key", 0));
            assert_eq!(key.modulus.bits(), bits as u64);
            assert_eq!(key.inconsistency(), None);
        }
    }

    #[test]
    fn each_damaged_part_is_noticed() {
        let key = RsaKey::generate(128, &mut Random::new(1, "key", 0));
        let damaged = |damage: fn(&mut Private)| {
            let mut key = key.clone();
            damage(key.private.as_mut().unwrap());
            key.inconsistency().unwrap()
        };
        assert!(damaged(|key| key.p = BigUint::ZERO).contains("even or 1"));
        assert!(damaged(|key| key.q += 2u32).contains("product"));
        assert!(damaged(|key| key.d += 2u32).contains("inverse of e"));
        assert!(damaged(|key| key.dq += 2u32).contains("dQ"));
        assert!(damaged(|key| key.qinv += 1u32).contains("qInv"));
        let composite = RsaKey::from_primes(35u32.into(), 11u32.into(), 7u32.into()).unwrap();
        assert!(composite.inconsistency().unwrap().contains("composite"));
    }
}
