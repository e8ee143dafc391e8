//! What the recipes and the corners know of a target.

use std::sync::Arc;

use cryptosim_ops::{Dimensions, Target};
use cryptosim_reference::montgomery::ones;
use num_bigint::BigUint;

use super::{Group, Modulus};
use crate::generator::V1Op;
use crate::words::Words;

pub(crate) struct Aim {
    pub(crate) op: V1Op,
    /// K, the modulus capacity.
    pub(crate) bits: usize,
    pub(crate) r_bits: usize,
    pub(crate) word: Words,
    pub(crate) exponent_bits: Option<usize>,
    /// The capacity for each prime of an RSA key.
    pub(crate) half_bits: usize,
    pub(crate) pinned: Option<Arc<Modulus>>,
    pub(crate) group: Option<Group>,
}

impl Aim {
    pub(crate) fn new(op: V1Op, target: &Target, r_bits: usize) -> Self {
        let Dimensions { bits, word_bits, exponent_bits, half_bits, .. } = target.dimensions;
        let of_key = target.key.clone().map(|key| Modulus::of_key(key, r_bits));
        let pinned = of_key.or_else(|| Some(Modulus::new(target.modulus.clone()?, r_bits)));
        let (word, group) = (Words(word_bits), target.curve.clone().map(Group::new));
        Self { op, bits, r_bits, word, exponent_bits, half_bits, pinned, group }
    }

    /// Words in an operand.
    pub(crate) fn words(&self) -> usize {
        self.bits.div_ceil(self.word.0)
    }

    /// Words that lie wholly within K bits.
    pub(crate) fn whole_words(&self) -> usize {
        self.bits / self.word.0
    }

    /// With 4N ≤ R, products of operands below 2N stay below 2N and need no subtraction.
    pub(crate) fn allows_unreduced(&self) -> bool {
        matches!(self.op, V1Op::Modexp | V1Op::Montmul) && self.r_bits >= self.bits + 2
    }

    pub(crate) fn largest_modulus(&self) -> BigUint {
        self.pinned.as_ref().map_or_else(|| ones(self.bits), |pinned| pinned.n().clone())
    }

    /// No sum or product exceeds this before its subtraction.
    pub(crate) fn largest_raw(&self) -> BigUint {
        let n = self.largest_modulus();
        let operand = &n * (1 + u32::from(self.allows_unreduced())) - 1u32;
        if self.op == V1Op::Modadd {
            return operand * 2u32;
        }
        (&operand * &operand + ones(self.r_bits) * n) >> self.r_bits
    }
}
