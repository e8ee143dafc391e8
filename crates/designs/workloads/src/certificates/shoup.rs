//! Shoup's threshold RSA, from "Practical threshold signatures". Replica i holds the point i + 1.

use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::One;

/// What anyone needs to combine partial signatures.
pub(super) struct Scheme {
    modulus: BigUint,
    public_exponent: BigUint,
    /// Δ, the factorial of the number of replicas.
    delta: BigInt,
}

/// The dealer. It gives each replica the exponent 2Δsᵢ, of which any `needed` can sign; or `None`
/// if the key is not of two primes, or its e shares a factor with 2Δ.
pub(super) fn deal(
    key: &RsaKey,
    replicas: usize,
    needed: usize,
    random: &mut Random,
) -> Option<(Scheme, Vec<BigUint>)> {
    let private = key.private.as_ref().filter(|private| private.other_primes.is_empty())?;
    // The order of the squares, if the primes are safe; for any others, a multiple of the fourth powers'.
    let order = (&private.p >> 1u32) * (&private.q >> 1u32);
    let delta: BigUint = (1..=replicas).map(BigUint::from).product();
    let secret = key.public_exponent.modinv(&order)?;
    let higher: Vec<BigUint> = (1..needed).map(|_| random.below(&order)).collect();
    let share = |point: usize| {
        (higher.iter().rfold(BigUint::ZERO, |sum, it| (sum + it) * point) + &secret) % &order
    };
    let exponents = (1..=replicas).map(|point| share(point) * &delta * 2u32).collect();
    let (modulus, public_exponent) = (key.modulus.clone(), key.public_exponent.clone());
    let is_coprime = public_exponent.gcd(&(&delta * 2u32)).is_one();
    is_coprime.then(|| (Scheme { modulus, public_exponent, delta: delta.into() }, exponents))
}

impl Scheme {
    /// What the `partials` of these replicas come to. It is the signature of `message` if they are
    /// right and enough.
    pub(super) fn combine(
        &self,
        message: &BigUint,
        partials: &[(usize, &BigUint)],
    ) -> Option<BigUint> {
        let mut product = BigUint::one();
        for &(replica, partial) in partials {
            let others =
                || partials.iter().map(|it| it.0 as i64 + 1).filter(|&it| it != replica as i64 + 1);
            let gaps: BigInt =
                others().map(|other| BigInt::from(other - replica as i64 - 1)).product();
            let lagrange = others().map(BigInt::from).product::<BigInt>() * &self.delta / gaps;
            product = product * self.power(partial, &(lagrange * 2))? % &self.modulus;
        }
        // The product is the signature to the power 4Δ², which is coprime to e.
        let bezout = (self.delta.pow(2) * 4u32).extended_gcd(&self.public_exponent.clone().into());
        Some(self.power(&product, &bezout.x)? * self.power(message, &bezout.y)? % &self.modulus)
    }

    fn power(&self, base: &BigUint, exponent: &BigInt) -> Option<BigUint> {
        let power = base.modpow(exponent.magnitude(), &self.modulus);
        if exponent.sign() == Sign::Minus { power.modinv(&self.modulus) } else { Some(power) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::certificates::shipped_key;

    #[test]
    fn any_majority_signs_and_fewer_do_not() {
        let (key, mut random) = (shipped_key(1024).unwrap(), Random::new(1, "test", 0));
        let message = random.below(&key.modulus);
        let signature = message.modpow(&key.private.as_ref().unwrap().d, &key.modulus);
        for replicas in 1..=6 {
            let (scheme, exponents) = deal(&key, replicas, replicas / 2 + 1, &mut random).unwrap();
            let partials: Vec<_> =
                exponents.iter().map(|it| message.modpow(it, &key.modulus)).collect();
            for members in 0..1 << replicas {
                let chosen: Vec<_> =
                    partials.iter().enumerate().filter(|it| members >> it.0 & 1 == 1).collect();
                let signs = scheme.combine(&message, &chosen).as_ref() == Some(&signature);
                assert_eq!(signs, 2 * chosen.len() > replicas, "{members:b} of {replicas}");
            }
        }
    }
}
