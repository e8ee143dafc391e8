//! What the recipes and the corners know of a target.

use std::sync::Arc;

use cryptosim_reference::montgomery::ones;
use num_bigint::BigUint;

use super::group::Group;
use super::modulus::Modulus;
use crate::Op;
use crate::target::Target;
use crate::words::Words;

/// The operations that this generator has recipes for. Later ones are no concern of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Modexp,
    Montmul,
    Modadd,
    Modsub,
    RsaCrt,
    ScalarMult,
    PointAdd,
    PointDouble,
}

impl Kind {
    pub(super) fn of(op: Op) -> Option<Self> {
        let known = [
            (Op::Modexp, Self::Modexp),
            (Op::Montmul, Self::Montmul),
            (Op::Modadd, Self::Modadd),
            (Op::Modsub, Self::Modsub),
            (Op::RsaCrt, Self::RsaCrt),
            (Op::ScalarMult, Self::ScalarMult),
            (Op::PointAdd, Self::PointAdd),
            (Op::PointDouble, Self::PointDouble),
        ];
        known.into_iter().find_map(|(known, kind)| (known == op).then_some(kind))
    }
}

pub(super) struct Aim {
    pub(super) kind: Kind,
    /// K, the modulus capacity.
    pub(super) bits: usize,
    pub(super) r_bits: usize,
    pub(super) word: Words,
    pub(super) exponent_bits: Option<usize>,
    /// The capacity for each prime of an RSA key.
    pub(super) half_bits: usize,
    pub(super) pinned: Option<Arc<Modulus>>,
    pub(super) group: Option<Group>,
}

impl Aim {
    pub(super) fn new(kind: Kind, target: &Target) -> Self {
        let &Target { bits, r_bits, word_bits, exponent_bits, half_bits, .. } = target;
        let of_key = target.key.clone().map(|key| Modulus::of_key(key, r_bits));
        let pinned = of_key.or_else(|| Some(Modulus::new(target.modulus.clone()?, r_bits)));
        let (word, group) = (Words(word_bits), target.curve.clone().map(Group::new));
        Self { kind, bits, r_bits, word, exponent_bits, half_bits, pinned, group }
    }

    /// Words in an operand.
    pub(super) fn words(&self) -> usize {
        self.bits.div_ceil(self.word.0)
    }

    /// Words that lie wholly within K bits.
    pub(super) fn whole_words(&self) -> usize {
        self.bits / self.word.0
    }

    /// With 4N ≤ R, products of operands below 2N stay below 2N and need no subtraction.
    pub(super) fn allows_unreduced(&self) -> bool {
        matches!(self.kind, Kind::Modexp | Kind::Montmul) && self.r_bits >= self.bits + 2
    }

    pub(super) fn largest_modulus(&self) -> BigUint {
        self.pinned.as_ref().map_or_else(|| ones(self.bits), |pinned| pinned.n().clone())
    }

    /// No sum or product exceeds this before its subtraction.
    pub(super) fn largest_raw(&self) -> BigUint {
        let n = self.largest_modulus();
        let operand = &n * (1 + u32::from(self.allows_unreduced())) - 1u32;
        if self.kind == Kind::Modadd {
            return operand * 2u32;
        }
        (&operand * &operand + ones(self.r_bits) * n) >> self.r_bits
    }
}
