//! Between the host's integers and the models' bits.

use cryptosim_kernel::Bits;
use num_bigint::BigUint;

/// A number as a model takes it.
pub fn to_bits(value: &BigUint) -> Bits {
    Bits::from_limbs(value.to_u64_digits())
}

/// A model's value as a number.
pub fn to_integer(value: &Bits) -> BigUint {
    BigUint::new(
        value.limbs().iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect(),
    )
}
