//! The radix-2 Montgomery product, 64 iterations at a time.
//!
//! The radix-2 loop gives (A·B + q·N) / R for the one q below R that makes the division exact.
//! That q does not depend on the radix that finds it. So whole limbs, and then one short digit
//! for the rest of R, give the loop's unreduced value bit for bit.

use crate::Bits;
use crate::bits::{low_mask, trimmed};

/// Montgomery products modulo an odd N with R = 2^`r_bits`, without the final subtraction.
///
/// With 4N ≤ R, operands below 2N give a product below 2N (Walter, "Montgomery exponentiation
/// needs no final subtractions").
#[derive(Clone, Debug)]
pub struct Montgomery {
    modulus: Vec<u64>,
    /// −N⁻¹ mod 2^64.
    n_prime: u64,
    r_bits: usize,
    /// A·B + q·N, which is below 2N·R.
    wide: Vec<u64>,
}

impl Montgomery {
    /// Prepares for an odd `modulus` below R. Unless 4N ≤ R, operands must be below N.
    pub fn new(modulus: &Bits, r_bits: usize) -> Self {
        // A product may be one bit longer than N, and so than R.
        let bits = r_bits + usize::from(modulus.bit(r_bits - 1));
        let modulus: Vec<u64> = modulus.field(0, bits).collect();
        let wide = vec![0; 2 * modulus.len() + 1];
        Self { n_prime: negated_inverse(modulus[0]), modulus, r_bits, wide }
    }

    /// `value` at the length that the products take.
    pub fn operand(&self, value: &Bits) -> Vec<u64> {
        value.field(0, 64 * self.modulus.len()).collect()
    }

    /// N at that length.
    pub fn modulus(&self) -> &[u64] {
        &self.modulus
    }

    /// Replaces `a` by the product of `a` and `b`.
    pub fn multiply(&mut self, a: &mut [u64], b: &[u64]) {
        self.wide.fill(0);
        let (left, right) = (trimmed(a), trimmed(b));
        for (row, &digit) in left.iter().enumerate() {
            self.wide[row + right.len()] = add_multiple(&mut self.wide[row..], right, digit);
        }
        self.reduce(a);
    }

    /// Replaces `a` by its product with itself.
    pub fn square(&mut self, a: &mut [u64]) {
        self.wide.fill(0);
        let limbs = trimmed(a);
        for (row, &digit) in limbs.iter().enumerate() {
            let above = &limbs[row + 1..];
            self.wide[row + limbs.len()] =
                add_multiple(&mut self.wide[2 * row + 1..], above, digit);
        }
        // Each cross term counts twice; the squares lie on the diagonal.
        let (mut shifted_out, mut carry) = (0, false);
        for (pair, &digit) in self.wide.chunks_exact_mut(2).zip(limbs) {
            let cross = u128::from(pair[1]) << 64 | u128::from(pair[0]);
            let diagonal = u128::from(digit) * u128::from(digit);
            let sum;
            (sum, carry) = (cross << 1 | shifted_out).carrying_add(diagonal, carry);
            shifted_out = cross >> 127;
            (pair[0], pair[1]) = (sum as u64, (sum >> 64) as u64);
        }
        self.reduce(a);
    }

    /// Subtracts N from `a` unless `a` is below N.
    pub fn subtract_if_at_least_modulus(&self, a: &mut [u64]) {
        if a.iter().rev().ge(self.modulus.iter().rev()) {
            let mut borrow = false;
            for (limb, &n) in a.iter_mut().zip(&self.modulus) {
                (*limb, borrow) = limb.borrowing_sub(n, borrow);
            }
        }
    }

    /// Adds the multiple of N that clears the low `r_bits` of `wide`, and writes the rest out.
    fn reduce(&mut self, product: &mut [u64]) {
        let modulus = trimmed(&self.modulus);
        let rows = self.r_bits.div_ceil(64);
        let mut carry = false;
        for row in 0..rows {
            let q = self.wide[row].wrapping_mul(self.n_prime) & low_mask(self.r_bits - 64 * row);
            let high = add_multiple(&mut self.wide[row..], modulus, q);
            let above = &mut self.wide[row + modulus.len()];
            (*above, carry) = above.carrying_add(high, carry);
        }
        for limb in &mut self.wide[rows + modulus.len()..] {
            (*limb, carry) = limb.carrying_add(0, carry);
        }
        let kept = self.wide[self.r_bits / 64..].windows(2);
        for (limb, pair) in product.iter_mut().zip(kept) {
            *limb =
                ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (self.r_bits % 64)) as u64;
        }
    }
}

/// −`odd`⁻¹ mod 2^64.
pub fn negated_inverse(odd: u64) -> u64 {
    // Newton's iteration doubles the correct bits: 3, 6, ... 96.
    (0..5).fold(odd, |x, _| x.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(x)))).wrapping_neg()
}

/// Adds `value · digit` to the low limbs of `sum` and returns the limb that does not fit.
#[inline(always)]
fn add_multiple(sum: &mut [u64], value: &[u64], digit: u64) -> u64 {
    let (sum_blocks, sum_rest) = sum[..value.len()].as_chunks_mut::<4>();
    let (value_blocks, value_rest) = value.as_chunks::<4>();
    let mut carry = 0;
    // Multiplying four limbs first lets each of the two additions run as one carry chain.
    for (sum, value) in sum_blocks.iter_mut().zip(value_blocks) {
        let products = value.map(|limb| limb.carrying_mul(digit, 0));
        let (mut low_carry, mut high_carry) = (false, false);
        for (sum, (low, _)) in sum.iter_mut().zip(products) {
            (*sum, low_carry) = sum.carrying_add(low, low_carry);
        }
        for (sum, (_, high)) in sum.iter_mut().zip(products) {
            (*sum, high_carry) = sum.carrying_add(carry, high_carry);
            carry = high;
        }
        carry += u64::from(low_carry) + u64::from(high_carry);
    }
    for (sum, &limb) in sum_rest.iter_mut().zip(value_rest) {
        (*sum, carry) = limb.carrying_mul_add(digit, *sum, carry);
    }
    carry
}
