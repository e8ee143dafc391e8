//! Montgomery arithmetic by its definition.

use num_bigint::BigUint;
use num_traits::One;

/// 2^`exponent`.
pub fn power_of_two(exponent: usize) -> BigUint {
    BigUint::one() << exponent
}

/// 2^`bits` − 1.
pub fn ones(bits: usize) -> BigUint {
    power_of_two(bits) - 1u32
}

/// R² mod N for R = 2^`r_bits`: what a host stores with a key.
pub fn r_squared(modulus: &BigUint, r_bits: usize) -> BigUint {
    power_of_two(2 * r_bits) % modulus
}

/// −`odd`⁻¹ mod 2^`bits`.
pub fn negated_inverse(odd: &BigUint, bits: usize) -> BigUint {
    // If odd·x = −1 + e, then x·(2 + odd·x) leaves only e². Six such steps fill a machine word.
    let mask = ones(bits);
    if bits <= 64 {
        let word = odd.iter_u64_digits().next().unwrap_or(0);
        let refine = |x: u64, _| x.wrapping_mul(word.wrapping_mul(x).wrapping_add(2));
        return BigUint::from((0..6).fold(1, refine)) & mask;
    }
    let half = negated_inverse(odd, bits.div_ceil(2));
    (((odd & &mask) * &half + 2u32) * half) & mask
}

/// An odd modulus N with its constants for R = 2^`r_bits`.
#[derive(Clone, Debug)]
pub struct Constants {
    /// N, which is odd, so that R has an inverse.
    pub modulus: BigUint,
    /// R is 2 to this power.
    pub r_bits: usize,
    /// R mod N.
    pub r_mod_n: BigUint,
    /// R² mod N.
    pub r2_mod_n: BigUint,
    /// R⁻¹ mod N.
    pub r_inv: BigUint,
    /// N′ = −N⁻¹ mod R.
    pub n_prime: BigUint,
}

/// A·B·R⁻¹ before any subtraction.
#[derive(Clone, Debug)]
pub struct Product {
    /// (A·B + q·N) / R.
    pub raw: BigUint,
    /// q: the number below R that makes that division exact.
    pub quotient: BigUint,
}

impl Constants {
    /// The constants of an odd `modulus` above 1.
    pub fn new(modulus: BigUint, r_bits: usize) -> Self {
        let n_prime = negated_inverse(&modulus, r_bits);
        Self {
            r_mod_n: power_of_two(r_bits) % &modulus,
            r2_mod_n: r_squared(&modulus, r_bits),
            r_inv: (&modulus * &n_prime + 1u32) >> r_bits,
            n_prime,
            modulus,
            r_bits,
        }
    }

    /// The Montgomery product of `a` and `b`.
    pub fn product(&self, a: &BigUint, b: &BigUint) -> Product {
        let (whole, mask) = (a * b, ones(self.r_bits));
        let quotient = ((&whole & &mask) * &self.n_prime) & mask;
        Product { raw: (whole + &quotient * &self.modulus) >> self.r_bits, quotient }
    }

    /// The partial product after each iteration of T ← (T + aᵢ·B + qᵢ·N) / 2^w, for digits of
    /// w = `digit_bits` bits. The last digit is short if w does not divide `r_bits`.
    pub fn iterations(
        &self,
        a: &BigUint,
        b: &BigUint,
        digit_bits: usize,
    ) -> impl Iterator<Item = BigUint> {
        (0..self.r_bits).step_by(digit_bits).scan(BigUint::ZERO, move |partial, low| {
            let width = digit_bits.min(self.r_bits - low);
            let mask = ones(width);
            let sum = &*partial + ((a >> low) & &mask) * b;
            let digit = ((&sum & &mask) * (&self.n_prime & &mask)) & mask;
            *partial = (sum + digit * &self.modulus) >> width;
            Some(partial.clone())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn the_constants_meet_their_definitions_and_the_loop_ends_on_the_product() {
        let mut random = Random::new(1, "test", 0);
        for bits in 2..140 {
            let (n, r) = (random.odd(bits), power_of_two(bits + bits % 5));
            let constants = Constants::new(n.clone(), bits + bits % 5);
            assert_eq!(Some(&constants.r_inv), r.modinv(&n).as_ref());
            assert_eq!(Some(&r - &constants.n_prime), n.modinv(&r));

            let (a, b) = (random.below(&n), random.below(&n));
            let raw = constants.product(&a, &b).raw;
            assert_eq!(&raw * &r % &n, &a * &b % &n);
            assert_eq!(constants.iterations(&a, &b, 1 + bits % 17).last(), Some(raw));
        }
    }
}
