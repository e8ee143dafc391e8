//! The inputs of one vector as the recipes draw them, and what the computation does with them.

use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_ops::{Case, Field, PointFields, Values};
use cryptosim_reference::curve::Point;
use cryptosim_reference::montgomery::{ones, power_of_two};
use num_bigint::BigUint;

use super::{Aim, Modulus};
use crate::generator::V1Op;

/// `a` and `b`, or the base and the exponent, or a scalar and zero.
pub(crate) type Operands = [BigUint; 2];

#[derive(Clone)]
pub(crate) struct Sketch {
    pub(crate) modulus: Arc<Modulus>,
    pub(crate) operands: Operands,
    /// P and Q. Those that the operation does not take are infinity.
    pub(crate) points: [Point; 2],
}

/// The results modulo p and q, and the factor that recombines them.
pub(crate) struct Halves<'a> {
    pub(crate) mp: &'a BigUint,
    pub(crate) mq: &'a BigUint,
    pub(crate) h: BigUint,
}

/// What a case is seen to do. Tags come from this, never from what a recipe meant.
#[derive(Default)]
pub(crate) struct Trace {
    /// Sums and products before their subtraction of N.
    pub(crate) raws: Vec<BigUint>,
    /// The quotients of the products that are not zero.
    pub(crate) quotients: Vec<BigUint>,
    /// For each long addition, the bits that passed a carry on.
    pub(crate) carries: Vec<BigUint>,
    /// For each long subtraction whose result is used, the bits that passed a borrow on.
    pub(crate) borrows: Vec<BigUint>,
}

impl Sketch {
    pub(crate) fn new(modulus: &Arc<Modulus>, operands: Operands) -> Self {
        Self { modulus: modulus.clone(), operands, points: [Point::Infinity, Point::Infinity] }
    }

    /// The same inputs, under the names that the operation gives them.
    pub(crate) fn case(&self, op: V1Op) -> Case<'_> {
        let [a, b] = self.operands.clone();
        let p = || PointFields::FIRST.write(&self.points[0]).into_iter();
        let operands = match op {
            V1Op::Modexp => Values::from([(Field::Base, a), (Field::Exponent, b)]),
            V1Op::Montmul | V1Op::Modadd | V1Op::Modsub => {
                Values::from([(Field::A, a), (Field::B, b)])
            }
            V1Op::RsaCrt => Values::from([(Field::Base, a)]),
            V1Op::ScalarMult => p().chain([(Field::Scalar, a)]).collect(),
            V1Op::PointAdd => p().chain(PointFields::SECOND.write(&self.points[1])).collect(),
            V1Op::PointDouble => p().collect(),
        };
        Case::new(Some(self.modulus.constants.clone()), self.modulus.key.as_ref(), operands)
    }

    /// The halves among the `values` of an `rsa-crt` vector.
    pub(crate) fn halves<'a>(&self, values: &'a Values) -> Option<Halves<'a>> {
        let (mp, mq) = (values.get(&Field::Mp)?, values.get(&Field::Mq)?);
        Some(Halves { mp, mq, h: self.modulus.private()?.recombine(mp, mq).0 })
    }

    /// Of an exponentiation, only the products that every method shares are watched: the base's
    /// conversion and its first square.
    pub(crate) fn events(&self, aim: &Aim) -> Trace {
        let mut events = Trace::default();
        let ([a, b], n) = (&self.operands, self.modulus.n());
        match aim.op {
            V1Op::Montmul => self.multiply(aim, a, b, &mut events),
            V1Op::Modexp if b.bits() > 0 => {
                self.multiply(aim, a, &self.modulus.constants.r2_mod_n, &mut events);
                if b.bits() > 1 {
                    let residue = &events.raws[0] % n;
                    self.multiply(aim, &residue, &residue, &mut events);
                }
            }
            V1Op::Modadd => {
                events.carries.push(rippling_carries(a, b, &(a + b)));
                self.reduce(aim, a + b, &mut events);
            }
            V1Op::Modsub => {
                events.borrows.push(rippling_borrows(a, b, aim.bits));
                if a < b {
                    // a − b in two's complement, of K + 1 bits.
                    let wrapped = a + power_of_two(aim.bits + 1) - b;
                    events.carries.push(rippling_carries(&wrapped, n, &(&wrapped + n)));
                }
            }
            V1Op::Modexp | V1Op::RsaCrt | V1Op::ScalarMult | V1Op::PointAdd | V1Op::PointDouble => {
            }
        }
        events
    }

    fn multiply(&self, aim: &Aim, a: &BigUint, b: &BigUint, events: &mut Trace) {
        let product = self.modulus.constants.product(a, b);
        let upper_halves =
            [a * b, &product.quotient * self.modulus.n()].map(|term| term >> aim.r_bits);
        events.carries.push(rippling_carries(&upper_halves[0], &upper_halves[1], &product.raw));
        if product.raw.bits() > 0 {
            events.quotients.push(product.quotient);
        }
        self.reduce(aim, product.raw, events);
    }

    fn reduce(&self, aim: &Aim, raw: BigUint, events: &mut Trace) {
        if raw >= *self.modulus.n() {
            events.borrows.push(rippling_borrows(&raw, self.modulus.n(), aim.bits));
        }
        events.raws.push(raw);
    }
}

/// The bits of a + b that take a carry and pass it on. `sum` may include a carry into bit 0.
pub(crate) fn rippling_carries(a: &BigUint, b: &BigUint, sum: &BigUint) -> BigUint {
    let propagates = a ^ b;
    (sum ^ &propagates) & propagates
}

/// The low `bits` bits of a − b that take a borrow and pass it on.
pub(crate) fn rippling_borrows(a: &BigUint, b: &BigUint, bits: usize) -> BigUint {
    let difference = a + power_of_two(bits.max(length(b))) - b;
    difference & (((a ^ b) & ones(bits)) ^ ones(bits))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::{Fill, Words};

    #[test]
    fn a_ripple_is_a_word_that_takes_a_carry_or_borrow_and_passes_it_on() {
        let n = |value: u32| BigUint::from(value);
        let ripples = |bits: BigUint| Words(8).any(&bits, 1..2, Fill::Ones);
        assert!(ripples(rippling_carries(&n(0x0f80), &n(0xf080), &n(0x1_0000))));
        assert!(!ripples(rippling_carries(&n(0x0f70), &n(0xf080), &n(0xfff0))));
        assert!(ripples(rippling_borrows(&n(0x01_5a00), &n(0x00_5a01), 24)));
        assert!(!ripples(rippling_borrows(&n(0x01_5a01), &n(0x00_5a01), 24)));
        assert!(!ripples(rippling_borrows(&n(0x01_5b00), &n(0x00_5a01), 24)));
    }
}
