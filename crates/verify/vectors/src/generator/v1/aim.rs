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
pub(crate) enum Kind {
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
    pub(crate) fn of(op: Op) -> Option<Self> {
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

pub(crate) struct Aim {
    pub(crate) kind: Kind,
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
    pub(crate) fn new(kind: Kind, target: &Target, r_bits: usize) -> Self {
        let &Target { bits, word_bits, exponent_bits, half_bits, .. } = target;
        let of_key = target.key.clone().map(|key| Modulus::of_key(key, r_bits));
        let pinned = of_key.or_else(|| Some(Modulus::new(target.modulus.clone()?, r_bits)));
        let (word, group) = (Words(word_bits), target.curve.clone().map(Group::new));
        Self { kind, bits, r_bits, word, exponent_bits, half_bits, pinned, group }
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
        matches!(self.kind, Kind::Modexp | Kind::Montmul) && self.r_bits >= self.bits + 2
    }

    pub(crate) fn largest_modulus(&self) -> BigUint {
        self.pinned.as_ref().map_or_else(|| ones(self.bits), |pinned| pinned.n().clone())
    }

    /// No sum or product exceeds this before its subtraction.
    pub(crate) fn largest_raw(&self) -> BigUint {
        let n = self.largest_modulus();
        let operand = &n * (1 + u32::from(self.allows_unreduced())) - 1u32;
        if self.kind == Kind::Modadd {
            return operand * 2u32;
        }
        (&operand * &operand + ones(self.r_bits) * n) >> self.r_bits
    }
}
