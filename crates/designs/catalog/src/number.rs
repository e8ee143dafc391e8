//! The host's integers, and the models' bits.

pub use cryptosim_lanes::{to_bits, to_integer};
use num_bigint::BigUint;

/// The bits of `value` up to its top one.
pub fn length(value: &BigUint) -> usize {
    value.bits() as usize
}
