//! The inputs of one vector, and what the computation does with them.

use std::sync::Arc;

use cryptosim_reference::curve::Point;
use cryptosim_reference::rsa::Private;
use num_bigint::BigUint;

use crate::Op;
use crate::modulus::Modulus;
use crate::target::Target;
use crate::words::{rippling_borrows, rippling_carries};

/// `a` and `b`, or the base and the exponent, or a scalar and zero.
pub(crate) type Operands = [BigUint; 2];

#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) modulus: Arc<Modulus>,
    pub(crate) operands: Operands,
    /// P and Q. Those that the operation does not take are infinity.
    pub(crate) points: [Point; 2],
}

/// The results modulo p and q, and the factor that recombines them.
pub(crate) struct Halves {
    pub(crate) mp: BigUint,
    pub(crate) mq: BigUint,
    pub(crate) h: BigUint,
}

/// What a case is seen to do. Tags come from this, never from what a recipe meant.
#[derive(Default)]
pub(crate) struct Events {
    /// Sums and products before their subtraction of N.
    pub(crate) raws: Vec<BigUint>,
    /// The quotients of the products that are not zero.
    pub(crate) quotients: Vec<BigUint>,
    /// For each long addition, the bits that passed a carry on.
    pub(crate) carries: Vec<BigUint>,
    /// For each long subtraction whose result is used, the bits that passed a borrow on.
    pub(crate) borrows: Vec<BigUint>,
}

impl Case {
    pub(crate) fn new(modulus: &Arc<Modulus>, operands: Operands) -> Self {
        Self { modulus: modulus.clone(), operands, points: [Point::Infinity, Point::Infinity] }
    }

    pub(crate) fn private(&self) -> Option<&Private> {
        self.modulus.key.as_ref()?.private.as_ref()
    }

    /// The halves of an `rsa-crt` case and their recombination, by the reference.
    pub(crate) fn halves(&self) -> Option<(Halves, BigUint)> {
        let (key, base) = (self.private()?, &self.operands[0]);
        let (mp, mq) = (base.modpow(&key.dp, &key.p), base.modpow(&key.dq, &key.q));
        let (h, result) = key.recombine(&mp, &mq);
        Some((Halves { mp, mq, h }, result))
    }

    /// Of an exponentiation, only the products that every method shares are watched: the base's
    /// conversion and its first square.
    pub(crate) fn events(&self, target: &Target) -> Events {
        let mut events = Events::default();
        let ([a, b], n) = (&self.operands, self.modulus.n());
        match target.op {
            Op::Montmul => self.multiply(target, a, b, &mut events),
            Op::Modexp if b.bits() > 0 => {
                self.multiply(target, a, &self.modulus.constants.r2_mod_n, &mut events);
                if b.bits() > 1 {
                    let residue = &events.raws[0] % n;
                    self.multiply(target, &residue, &residue, &mut events);
                }
            }
            Op::Modadd => {
                events.carries.push(rippling_carries(a, b, &(a + b)));
                self.reduce(target, a + b, &mut events);
            }
            Op::Modsub => {
                events.borrows.push(rippling_borrows(a, b, target.bits));
                if a < b {
                    let wrapped = self.wrapped_difference(target);
                    events.carries.push(rippling_carries(&wrapped, n, &(&wrapped + n)));
                }
            }
            _ => {}
        }
        events
    }

    /// a − b in two's complement, of K + 1 bits.
    pub(crate) fn wrapped_difference(&self, target: &Target) -> BigUint {
        let [a, b] = &self.operands;
        a + (BigUint::from(a < b) << (target.bits + 1)) - b
    }

    fn multiply(&self, target: &Target, a: &BigUint, b: &BigUint, events: &mut Events) {
        let product = self.modulus.constants.product(a, b);
        let upper_halves =
            [a * b, &product.quotient * self.modulus.n()].map(|term| term >> target.r_bits);
        events.carries.push(rippling_carries(&upper_halves[0], &upper_halves[1], &product.raw));
        if product.raw.bits() > 0 {
            events.quotients.push(product.quotient);
        }
        self.reduce(target, product.raw, events);
    }

    fn reduce(&self, target: &Target, raw: BigUint, events: &mut Events) {
        if raw >= *self.modulus.n() {
            events.borrows.push(rippling_borrows(&raw, self.modulus.n(), target.bits));
        }
        events.raws.push(raw);
    }
}
