//! Exponentiations side by side in vector lanes, each with its own modulus.
//!
//! A number is a row of limbs, and a vector register holds the same limb of several numbers. So no
//! carry ever crosses lanes. Limbs are narrower than their 64-bit lanes, which lets a column of a
//! product be summed without carries.
//!
//! This arithmetic is ours, so it is not trusted: a residue test checks every product, and callers
//! hold a sample of the answers against num-bigint.

mod columns;
mod integer;
mod montgomery;
mod path;
#[cfg(test)]
mod tests;
mod window;
#[cfg(target_arch = "x86_64")]
mod x86;

use cryptosim_kernel::Isa;
use num_bigint::BigUint;

pub use crate::integer::{to_bits, to_integer};
use crate::path::{Lanes, Portable};

/// This many exponentiations fill the lanes of every path.
pub const MOST_LANES: usize = 8;

/// `base`^`exponent` mod `modulus`, for a modulus above 1.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Power<'a> {
    pub base: &'a BigUint,
    pub exponent: &'a BigUint,
    pub modulus: &'a BigUint,
}

impl Power<'_> {
    /// The answer by num-bigint.
    pub fn alone(&self) -> BigUint {
        self.base.modpow(self.exponent, self.modulus)
    }
}

/// A product failed the residue test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a product in the vector lanes failed its residue test; this is a bug in cryptosim")]
pub struct WrongProduct;

/// The answers to `powers`, in their order, on one thread.
pub fn exponentiate(isa: Isa, powers: &[Power<'_>]) -> Result<Vec<BigUint>, WrongProduct> {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = isa.0.as_avx512() {
        return in_groups(x86::Ifma(simd), powers);
    } else if let Some(simd) = isa.0.as_avx2() {
        return in_groups(x86::Avx2(simd), powers);
    }
    _ = isa;
    in_groups(Portable, powers)
}

/// Lanes wait for the longest of their group, so those of like size go together. An even modulus has
/// no Montgomery form, and is left to num-bigint.
fn in_groups<L: Lanes>(lanes: L, powers: &[Power<'_>]) -> Result<Vec<BigUint>, WrongProduct> {
    let (mut odd, even): (Vec<_>, Vec<_>) =
        (0..powers.len()).partition(|&index| powers[index].modulus.bit(0));
    odd.sort_by_key(|&index| {
        (powers[index].modulus.bits().div_ceil(64), powers[index].exponent.bits())
    });
    let mut answers = vec![BigUint::ZERO; powers.len()];
    for index in even {
        answers[index] = powers[index].alone();
    }
    for indices in odd.rchunks(L::COUNT) {
        let group: Vec<_> = indices.iter().map(|&index| powers[index]).collect();
        for (&index, answer) in indices.iter().zip(window::exponentiate(lanes, &group)?) {
            answers[index] = answer;
        }
    }
    Ok(answers)
}
