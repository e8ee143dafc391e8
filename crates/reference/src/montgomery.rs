//! Montgomery arithmetic by its definition.

use num_bigint::BigUint;
use num_traits::One;

/// R² mod N for R = 2^`r_bits`: what a host stores with a key.
pub fn r_squared(modulus: &BigUint, r_bits: usize) -> BigUint {
    (BigUint::one() << (2 * r_bits)) % modulus
}
