//! A recipe, and what it works with: shaped values, and operands that lead to a chosen state.

use std::cmp::Ordering;
use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_reference::montgomery::{negated_inverse, ones};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;
use num_traits::One;

use crate::generator::V1Op;
use crate::generator::v1::{Aim, Modulus, Operands, Sketch};
use crate::words::Fill;

/// Word positions are taken in this many interleaved groups, which bounds the size of a set.
pub(super) const GROUPS: usize = 8;

/// Long enough to use a product and its squares, and short enough to simulate at once.
const SHORT_EXPONENT_BITS: usize = 5;

pub(super) struct Draw<'a> {
    pub(super) aim: &'a Aim,
    pub(super) modulus: &'a Arc<Modulus>,
    pub(super) random: &'a mut Random,
}

impl<'a> Draw<'a> {
    pub(super) fn n(&self) -> &'a BigUint {
        self.modulus.n()
    }

    /// Whether the operands are in the target's domain.
    pub(super) fn accepts(&self, [a, b]: &Operands) -> bool {
        let bound = self.n() * (1 + u32::from(self.aim.allows_unreduced()));
        *a < bound
            && match self.aim.op {
                V1Op::Modexp => self.aim.exponent_bits.is_none_or(|longest| length(b) <= longest),
                V1Op::Montmul | V1Op::Modadd | V1Op::Modsub => *b < bound,
                V1Op::RsaCrt | V1Op::ScalarMult | V1Op::PointAdd | V1Op::PointDouble => true,
            }
    }

    /// A uniform value below N.
    pub(super) fn any(&mut self) -> BigUint {
        self.random.below(self.n())
    }

    /// A uniform value from `low` up to but not including `high`.
    pub(super) fn between(&mut self, low: &BigUint, high: &BigUint) -> Option<BigUint> {
        (low < high).then(|| low + self.random.below(&(high - low)))
    }

    /// A value below N in which every word of `group` is `fill`, as far as N allows.
    pub(super) fn filled(&mut self, group: usize, fill: Fill) -> BigUint {
        let (n, mut value) = (self.n(), self.any());
        // Under a top word of ones, the lower words decide whether the value is below N.
        let lower = n & ones((length(n) - 1) / self.aim.word.0 * self.aim.word.0);
        for mut candidate in [value.clone(), &value % lower.max(BigUint::one())] {
            self.fill(&mut candidate, group, fill);
            value = candidate & ones(length(n));
            if value < *n {
                return value;
            }
        }
        value & ones(length(n) - 1)
    }

    /// A value below N whose words are each an extreme, so that partial products have such words too.
    pub(super) fn edgy(&mut self) -> BigUint {
        let Aim { word, .. } = *self.aim;
        let extreme = |_| match u8::try_from(self.random.bits(3)).unwrap_or(0) {
            0 | 1 => BigUint::ZERO,
            2 | 3 => ones(word.0),
            4 => BigUint::one(),
            5 => ones(word.0) - 1u32,
            6 => ones(word.0 - 1) + 1u32,
            _ => (ones(word.0 - 1) + self.random.bits(1) * 2u32) & ones(word.0),
        };
        let value = word.join((0..self.aim.words()).map(extreme)) & ones(length(self.n()));
        if value < *self.n() { value } else { value & ones(length(self.n()) - 1) }
    }

    /// A value that only word `position` puts on that `side` of `pivot`: the words above it are
    /// equal, and those below point the other way. Where it can, that word differs in its top bit,
    /// which a signed comparison gets wrong.
    pub(super) fn beside(
        &mut self,
        pivot: &BigUint,
        position: usize,
        side: Ordering,
    ) -> Option<BigUint> {
        let word = self.aim.word;
        let (low, half, end) = (position * word.0, ones(word.0 - 1) + 1u32, ones(word.0) + 1u32);
        let (own, rest) = (word.get(pivot, position), pivot & ones(low));
        let (deciding, lower) = if side == Ordering::Less {
            let limit = if own >= half { &half } else { &own };
            let end = ones(low) + 1u32;
            (self.between(&BigUint::ZERO, limit)?, self.between(&(&rest + 1u32), &end))
        } else {
            // In the top word, a sum or a product has little room above N.
            let is_top = pivot >> (low + word.0) == BigUint::ZERO;
            let (least, end) = if is_top {
                (&own + 1u32, end.min(&own + 2u32))
            } else {
                (half.max(&own + 1u32), end)
            };
            (self.between(&least, &end)?, self.between(&BigUint::ZERO, &rest))
        };
        Some((pivot >> (low + word.0) << word.0 | deciding) << low | lower.unwrap_or(rest))
    }

    pub(super) fn fill(&self, value: &mut BigUint, group: usize, fill: Fill) {
        for position in (group..self.aim.words()).step_by(GROUPS) {
            self.aim.word.set(value, position, fill);
        }
    }

    /// `a` and `b`. An exponentiation takes `a` as its base and brings its own exponent.
    pub(super) fn pair(&mut self, a: BigUint, b: BigUint) -> Operands {
        match self.modulus.private() {
            Some(key) => [a, key.d.clone()],
            None if self.aim.op == V1Op::Modexp => [a, self.short_exponent()],
            None => [a, b],
        }
    }

    /// Odd, so that the base's residue goes straight into the result.
    fn short_exponent(&mut self) -> BigUint {
        let longest = self.aim.exponent_bits.unwrap_or(self.aim.bits);
        self.random.odd(SHORT_EXPONENT_BITS.min(longest))
    }

    /// Operands whose sum, difference or first product is congruent to `value`.
    pub(super) fn reducing_to(&mut self, value: &BigUint) -> Option<Operands> {
        let (n, constants) = (self.n(), &self.modulus.constants);
        let (a, b) = match self.aim.op {
            V1Op::Montmul => {
                // A large a makes a product above N likely where one is possible.
                let a = self.between(&(n >> 1), n)?;
                (value * &constants.r_mod_n * a.modinv(n)? % n, a)
            }
            V1Op::Modadd => {
                let b = self.any();
                ((value + n - &b) % n, b)
            }
            V1Op::Modsub => {
                let b = self.any();
                ((value + &b) % n, b)
            }
            V1Op::Modexp | V1Op::RsaCrt => (value * &constants.r_inv % n, BigUint::ZERO),
            V1Op::ScalarMult | V1Op::PointAdd | V1Op::PointDouble => return None,
        };
        Some(self.pair(a, b))
    }

    /// Operands whose sum or first product is exactly `raw` before N is subtracted.
    pub(super) fn giving_raw(&mut self, raw: &BigUint) -> Option<Operands> {
        let n = self.n();
        match self.aim.op {
            V1Op::Modadd => {
                let least = (raw + 1u32).max(n.clone()) - n;
                let a = self.between(&least, &(raw + 1u32).min(n.clone()))?;
                Some([raw - &a, a])
            }
            V1Op::Modsub => self.reducing_to(raw),
            V1Op::RsaCrt | V1Op::ScalarMult | V1Op::PointAdd | V1Op::PointDouble => None,
            V1Op::Modexp | V1Op::Montmul if *raw > self.aim.largest_raw() => None,
            op @ (V1Op::Modexp | V1Op::Montmul) => {
                let [a, b] = self.reducing_to(raw)?;
                let gives = |[a, b]: &Operands| {
                    let factor =
                        if op == V1Op::Montmul { b } else { &self.modulus.constants.r2_mod_n };
                    self.modulus.constants.product(a, factor).raw == *raw
                };
                // Unreduced operands reach higher. They are a last resort, as some cores refuse them.
                let lifted = [&a + n, if op == V1Op::Montmul { &b + n } else { b.clone() }];
                let may_lift = self.aim.pinned.is_some() && self.random.bits(3).bits() == 0;
                [Some([a, b]), may_lift.then_some(lifted)].into_iter().flatten().find(gives)
            }
        }
    }

    /// Operands whose final result is `result`, which is below N.
    pub(super) fn giving_result(&mut self, result: &BigUint) -> Option<Operands> {
        let n = self.n();
        if result >= n {
            None
        } else if let Some(key) = &self.modulus.key {
            Some(self.pair(result.modpow(&key.public_exponent, n), BigUint::ZERO))
        } else if self.aim.op != V1Op::Modexp {
            self.reducing_to(result)
        } else if self.modulus.is_prime {
            let exponent = self.short_exponent();
            Some([result.modpow(&exponent.modinv(&(n - 1u32))?, n), exponent])
        } else {
            // Roots need the factors of N.
            Some([result.clone(), BigUint::one()])
        }
    }

    /// Operands whose first product has `quotient` as its q, in as many low bits as N leaves free.
    pub(super) fn giving_quotient(&mut self, quotient: &BigUint) -> Option<Operands> {
        let (n, bits) = (self.n(), self.aim.r_bits);
        let factor = if self.aim.op == V1Op::Montmul {
            self.any() | BigUint::one()
        } else {
            self.modulus.constants.r2_mod_n.clone()
        };
        // a·factor + q·N ≡ 0 mod R. The factor's low zeros are q's too.
        let zeros = factor.trailing_zeros()? as usize;
        let a = ((quotient >> zeros) * n * negated_inverse(&(&factor >> zeros), bits)) & ones(bits);
        let a = if a < *n { a } else { a & ones(length(n) - 1) };
        (factor < *n).then(|| self.pair(a, factor))
    }
}

/// Most draws succeed at even odds or better, so this many fail only where the state is out of reach.
pub(crate) const ATTEMPTS: usize = 48;

/// One attempt to draw a `T`.
pub(super) trait Make<T>: Fn(&mut Draw<'_>) -> Option<T> + Send + Sync + 'static {}

impl<T, F: Fn(&mut Draw<'_>) -> Option<T> + Send + Sync + 'static> Make<T> for F {}

/// One way to draw a case of a certain shape.
pub(crate) struct Recipe {
    pub(super) modulus: Arc<Modulus>,
    pub(super) make: Box<dyn Make<Sketch>>,
}

impl Recipe {
    /// A case of this shape, if the target's sizes allow one.
    pub(crate) fn draw(&self, aim: &Aim, random: &mut Random) -> Option<Sketch> {
        let mut draw = Draw { aim, modulus: &self.modulus, random };
        (0..ATTEMPTS).find_map(|_| (self.make)(&mut draw))
    }
}

#[derive(Default)]
pub(super) struct Recipes(pub(super) Vec<Recipe>);

impl Recipes {
    pub(super) fn add(&mut self, modulus: &Arc<Modulus>, make: impl Make<Operands>) {
        let make = move |draw: &mut Draw<'_>| {
            Some(Sketch::new(draw.modulus, make(draw).filter(|operands| draw.accepts(operands))?))
        };
        self.0.push(Recipe { modulus: modulus.clone(), make: Box::new(make) });
    }

    /// A case whose value before the subtraction is what `shape` draws.
    pub(super) fn raw(&mut self, modulus: &Arc<Modulus>, shape: impl Make<BigUint>) {
        self.add(modulus, move |draw| shape(draw).and_then(|raw| draw.giving_raw(&raw)));
    }

    /// A case whose final result is what `shape` draws.
    pub(super) fn result(&mut self, modulus: &Arc<Modulus>, shape: impl Make<BigUint>) {
        self.add(modulus, move |draw| shape(draw).and_then(|result| draw.giving_result(&result)));
    }
}
