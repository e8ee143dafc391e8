//! What every stage knows: the target, what it can take, and the moduli that its vectors share.

use std::sync::Arc;

use cryptosim_carries::Work;
use cryptosim_catalog::host::length;
use cryptosim_ops::{Case, Dimensions, Field, Operation, Ring, Target, describe, ring};
use cryptosim_reference::curve::Curve;
use cryptosim_text::refuse;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::Draft;
use crate::evaluate::work_out;
use crate::generator::sequence::Filter;
use crate::generator::v1::{Aim, Modulus, SCHEDULER, recipes};
use crate::generator::{V1Op, V2Op};
use crate::words::Words;
use crate::{Error, Parameters, Vector};

/// A longer modulus that serves one vector is tested for primality only if the filter asks.
const LONGEST_TESTED: usize = 576;

/// The bits by which the prime of a lopsided key exceeds half the modulus.
const PRIME_EXCESS: usize = 2;

pub(super) struct Scope {
    pub(super) op: V2Op,
    pub(super) operation: &'static Operation,
    pub(super) seed: u64,
    pub(super) target: Arc<Target>,
    /// The target as generator 1 sees it. Without Montgomery form, its R is 1.
    pub(super) classic: Aim,
    /// What draws patterned words.
    pub(super) patterns: cryptosim_carries::Aim,
    /// The word that carries pass through.
    pub(super) word: Words,
    /// The pinned modulus, or else the ordinary key. Without it, each vector may have its own.
    pub(super) shared: Option<Arc<Modulus>>,
    /// The target with room for a prime of more than half the modulus, where there can be one.
    pub(super) lopsided: Option<Target>,
    pinned_ring: Option<Ring>,
    longest_tested: usize,
}

/// The operation of generator 1 whose recipes and corners `op` borrows.
pub(super) fn classic_op(op: V2Op) -> V1Op {
    V1Op::of(op.op()).unwrap_or(V1Op::Montmul)
}

impl Scope {
    pub(super) fn new(
        op: V2Op,
        parameters: &Parameters,
        target: Arc<Target>,
        filter: &Filter,
    ) -> Result<Self, Error> {
        let &Parameters { seed, bits, word_bits, r_bits, .. } = parameters;
        let (borrowed, modulus) = (classic_op(op), target.modulus.clone());
        recipes::check_key_size(borrowed, &target)?;
        let has_radix = V1Op::of(op.op()).is_some() && modulus.as_ref().is_none_or(Integer::is_odd);
        let classic = Aim::new(borrowed, &target, if has_radix { r_bits } else { 0 });

        let (mut shared, mut lopsided) = (classic.pinned.clone(), None);
        if op == V2Op::RsaCrt && shared.is_none() {
            let [p, q] = recipes::ordinary_primes(&classic, seed);
            let unsuited =
                || refuse!(Unusable, "seed", "this seed gives no key; choose another ‹seed›");
            let key = recipes::usual_key(&classic, &p, &q).ok_or_else(unsuited)?;
            shared = Some(Modulus::of_key(key, r_bits));
            if !target.hardware.is_present() {
                let mut wide = parameters.target(SCHEDULER)?;
                wide.dimensions.half_bits += PRIME_EXCESS;
                wide.half_r_bits += PRIME_EXCESS.next_multiple_of(word_bits);
                lopsided = Some(wide);
            }
        }
        let asks_primality = filter.names("modulus-prime") || filter.names("modulus-composite");
        let pinned_ring = modulus.clone().map(|n| ring(n, r_bits));
        let (work, squares_only) = (Work::Modmul, false);
        let patterns =
            cryptosim_carries::Aim { work, squares_only, bits, word_bits, r_bits, modulus, seed };
        Ok(Self {
            op,
            operation: describe(op.op()),
            seed,
            target,
            classic,
            word: Words(patterns.model_word_bits()),
            patterns,
            shared,
            lopsided,
            pinned_ring,
            longest_tested: if asks_primality { usize::MAX } else { LONGEST_TESTED },
        })
    }

    pub(super) fn curve(&self) -> Option<&Curve> {
        self.target.curve.as_ref()
    }

    /// `n`, unless all vectors share a modulus.
    pub(super) fn modulus(&self, n: BigUint) -> Arc<Modulus> {
        let r_bits = if n.is_odd() { self.classic.r_bits } else { 0 };
        self.shared.clone().unwrap_or_else(|| Modulus::tested_up_to(self.longest_tested, n, r_bits))
    }

    /// Whether a few of the moduli that are drawn are even. An R of the user's own means Montgomery form.
    pub(super) fn draws_even_moduli(&self) -> bool {
        let Dimensions { bits, word_bits, r_bits, .. } = self.target.dimensions;
        let has_own_radix = r_bits != bits.next_multiple_of(word_bits);
        self.target.takes_even_modulus
            && self.shared.is_none()
            && !(has_own_radix && self.op == V2Op::Modexp)
    }

    /// The most bits of `field` in any vector, and the tags of those that need more than is usual.
    pub(super) fn widest(&self, field: Field) -> (usize, &'static [&'static str]) {
        use Field::*;
        let target = &*self.target;
        let usual = self.operation.spec(field).width.in_file(target);
        match (field, &self.lopsided) {
            (A | B | Base, _) if self.classic.allows_unreduced() => {
                (usual + 1, &["operand-unreduced"])
            }
            (Exponent, _) if self.op == V2Op::Modexp && target.exponent_bits.is_none() => {
                ((usual + 4).max(2 * target.word_bits + 1).max(17), &["exponent-long"])
            }
            (Scalar, _) if self.op == V2Op::ScalarMult => {
                (usual + 3, &["scalar-long", "scalar-unreduced"])
            }
            (P | Q | Dp | Dq | Qinv | Mp | Mq | R2ModP | R2ModQ, Some(wide)) => {
                (wide.half_bits, &["primes-long"])
            }
            _ => (usual, &[]),
        }
    }

    /// `draft` with the operation's operands alone and the pinned ones in place, if the target takes it.
    pub(super) fn settle(&self, mut draft: Draft) -> Option<Draft> {
        let (target, n) = (&self.target, draft.modulus.n());
        draft.operands.retain(|field, _| self.operation.has_operand(*field));
        draft.operands.merge(target.pinned.clone());
        let is_taken = |(&field, value): (&Field, &BigUint)| {
            let is_residue = !matches!(field, Field::Exponent | Field::Scalar);
            let is_product = self.classic.allows_unreduced() && value >> 1u32 < *n;
            let is_in_range = match is_residue {
                true if target.hardware.is_present() => value < n || is_product,
                true => {
                    length(value) <= self.operation.spec(field).width.in_file(target) || is_product
                }
                false => length(value) <= self.widest(field).0,
            };
            is_in_range || target.pinned.contains_key(&field)
        };
        let has_answer = |a: &BigUint| (a % n).is_zero() || a.gcd(n).is_one();
        let is_defined = self.op != V2Op::Modinv || has_answer(&draft.operands[&Field::A]);
        (is_defined && draft.operands.iter().all(is_taken)).then_some(draft)
    }

    /// The answers to a settled `draft`.
    pub(super) fn evaluate(&self, draft: &Draft) -> Result<Vector, Error> {
        work_out(self.op.op(), self.target_of(&draft.modulus), self.case(draft))
    }

    pub(super) fn target_of(&self, modulus: &Modulus) -> &Target {
        self.lopsided.as_ref().filter(|_| self.has_long_prime(modulus)).unwrap_or(&self.target)
    }

    pub(super) fn case<'a>(&self, draft: &'a Draft) -> Case<'a> {
        let Modulus { constants, key, .. } = &*draft.modulus;
        let ring = match &self.pinned_ring {
            Some(ring) => ring.clone(),
            None if constants.r_bits > 0 => constants.clone(),
            None => ring(constants.modulus.clone(), self.target.r_bits),
        };
        Case::new(Some(ring), key.as_ref(), draft.operands.clone())
    }

    pub(super) fn has_long_prime(&self, modulus: &Modulus) -> bool {
        modulus.private().is_some_and(|key| length((&key.p).max(&key.q)) > self.target.half_bits)
    }
}
