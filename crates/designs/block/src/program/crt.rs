//! RSA's private operation in halves, on rings of half the size.
//!
//! A result that is wrong modulo one prime alone gives the other away (Boneh, DeMillo and Lipton). So
//! the joined result is read back, and raised to the public exponent modulo each prime.

use cryptosim_kernel::Settings;

use super::writer::Writer;
use super::{CHECK, JOIN, LOAD, PREPARE, Program, WORK};
use crate::core::Places;
use crate::instruction::{Number, Op};
use crate::map::BUS_BITS;
use crate::{Core, Map, Ring};

/// The work modulo p, or modulo q.
struct Half {
    is_p: bool,
    ring: Places,
    /// In the inputs, whose parity guards them.
    given_prime: Number,
    exponent: Number,
    /// In the store.
    prime: Number,
    r_squared: Number,
    /// This half of the result, and later of its check.
    value: Number,
}

/// What both halves use.
struct Shared {
    one: Number,
    /// Twice as long as a half: the base, or the result.
    wide: Number,
}

pub(super) fn sign(bits: usize, settings: Settings, rings: usize) -> Program {
    let half_bits = bits.div_ceil(2);
    let private = ["p", "q", "dp", "dq", "qinv"].map(|name| (name, half_bits));
    let key = [&[("modulus", bits), ("e", BUS_BITS)][..], &private].concat();
    let (sizes, map) =
        (Ring::new(half_bits, settings), Map::new(&key, &[("base", bits)], &[("result", bits)]));
    let (mut it, words) = (Writer::new(Core::Rings(sizes, rings), map), sizes.shape.words);
    let halves = [(0, "p", "dp"), (1, "q", "dq")].map(|(number, prime, exponent)| Half {
        is_p: number == 0,
        ring: sizes.places(number % rings),
        given_prime: it.input(prime),
        exponent: it.input(exponent),
        prime: it.reserve(words),
        r_squared: it.reserve(words),
        value: it.reserve(words),
    });
    let (shared, scaled_qinv) =
        (Shared { one: it.constant_words([1]), wide: it.reserve(2 * words) }, it.reserve(words));
    let [modulus, public, qinv, base] = ["modulus", "e", "qinv", "base"].map(|name| it.input(name));
    let (result, wide) = (it.output("result"), shared.wide);
    it.wipe_own();
    halves[..rings].iter().for_each(|half| it.wipe_ring(half.ring));
    it.end_wipe();

    it.phase = &PREPARE;
    it.for_both(&halves, |it, &Half { is_p, ring, given_prime, prime, r_squared, .. }| {
        it.load(prime, given_prime);
        it.set(ring.modulus, prime);
        it.find_r_squared(&sizes, ring, prime, 0);
        it.set(r_squared, ring.a);
        if is_p {
            // Times R², for the two divisions by R on the way to h.
            it.load(ring.a, qinv);
            it.product(ring);
            it.product(ring);
            it.reduce_once(ring, prime);
            it.set(scaled_qinv, ring.a);
        }
    });

    it.begin_job();
    it.phase = &LOAD;
    it.load(wide, base);
    it.pass(Op::Below, wide, modulus);
    it.for_both(&halves, |it, half| {
        half.enter(it, &shared);
        it.phase = &WORK;
        it.raise(half.ring, half.exponent, half_bits);
        it.phase = &JOIN;
        it.reduce_once(half.ring, half.prime);
        it.set(half.value, half.ring.a);
    });
    join(&mut it, &halves, &shared, scaled_qinv);
    it.set(result, wide);

    it.phase = &CHECK;
    it.load(wide, result);
    it.for_both(&halves, |it, half| {
        half.enter(it, &shared);
        it.raise_quickly(half.ring, public);
        it.multiply(half.ring, shared.one);
        it.set(half.value, half.ring.a);
    });
    it.load(wide, base);
    it.for_both(&halves, |it, half| half.compare(it, &shared));
    it.finish()
}

impl Half {
    /// Sets A to the wide number over R, modulo the prime. It needs no R², and is below the prime plus R/16.
    fn shorten(&self, it: &mut Writer, &Shared { one, wide }: &Shared) {
        it.set(self.ring.modulus, self.prime);
        it.set(self.ring.a, wide.low(self.prime.length));
        it.multiply(self.ring, one);
        it.pass(Op::Add, self.ring.a, wide.above(self.prime.length));
    }

    /// Makes the wide number the base of a power.
    fn enter(&self, it: &mut Writer, shared: &Shared) {
        self.shorten(it, shared);
        it.multiply(self.ring, self.r_squared);
    }

    /// Checks that the wide number over R is congruent to the half's value, which is at most the prime.
    ///
    /// A positive multiple of the prime, times 1, comes out as the prime itself. That is held to the host's own
    /// copy, as a fault that zeroes the stored prime or R² would make any two results equal.
    fn compare(&self, it: &mut Writer, shared: &Shared) {
        self.shorten(it, shared);
        for (op, term) in [(Op::Add, self.prime), (Op::Add, self.prime), (Op::Subtract, self.value)]
        {
            it.pass(op, self.ring.a, term);
        }
        it.product(self.ring);
        it.pass(Op::Match, self.ring.a, self.given_prime);
        it.check(usize::from(!self.is_p));
    }
}

/// Sets the wide number to mq + h·q, where h = (mp − mq)·qinv mod p (Garner).
fn join(it: &mut Writer, [p, q]: &[Half; 2], &Shared { one, wide }: &Shared, scaled_qinv: Number) {
    let (ring, h) = (p.ring, p.value);
    it.set(wide, q.value);
    it.set(ring.modulus, p.prime);
    // mq may be far above p, so each half is first divided by R, which leaves it at most p.
    for value in [q.value, p.value] {
        it.set(ring.a, value);
        it.multiply(ring, one);
        it.set(value, ring.a);
    }
    it.pass(Op::Add, ring.a, p.prime);
    it.pass(Op::Subtract, ring.a, q.value);
    it.multiply(ring, scaled_qinv);
    it.reduce_once(ring, p.prime);
    it.set(h, ring.a);

    // Parts of h and q are moved up by as many words as R has. Their product over R is then exact.
    let (of_h, of_q) = (h.length / 2, h.length.div_ceil(2));
    it.set(ring.b.low(of_h), Number::ZERO);
    for column in (0..h.length).step_by(of_q) {
        it.set(ring.b.above(of_h), q.prime.above(column));
        for row in (0..h.length).step_by(of_h) {
            it.set(ring.a.low(of_q), Number::ZERO);
            it.set(ring.a.above(of_q), h.above(row));
            it.product(ring);
            it.pass(Op::Add, wide.above(row + column), ring.a);
        }
    }
}
