//! Arithmetic on a ring and the steward's adder.
//!
//! A product is A·B/R mod N. It is below B + N for any A below R, and R is at least 4N.

use super::writer::Writer;
use crate::Ring;
use crate::core::Places;
use crate::instruction::{Number, Op};
use crate::map::BUS_BITS;

impl Writer {
    /// A becomes A·B/R, with B as it stands.
    pub(super) fn product(&mut self, ring: Places) {
        self.limited(Op::Start, ring.a, Number::ZERO, 0);
    }

    /// The same with this `factor` as B.
    pub(super) fn multiply(&mut self, ring: Places, factor: Number) {
        self.set(ring.b, factor);
        self.product(ring);
    }

    /// A becomes A to the power `exponent`, in a time that suits any of so many `bits`. B must be R² mod N.
    pub(super) fn raise(&mut self, ring: Places, exponent: Number, bits: usize) {
        self.set(ring.exponent, exponent);
        self.limited(Op::Start, ring.exponent, Number::ZERO, bits);
    }

    /// The same for a public exponent of one word of the bus, in the least time.
    pub(super) fn raise_quickly(&mut self, ring: Places, exponent: Number) {
        self.set(ring.exponent.low(BUS_BITS.div_ceil(self.program.core.word_bits())), exponent);
        self.limited(Op::StartShort, ring.exponent, Number::ZERO, 0);
    }

    /// Brings an A that is below twice the `modulus` below it.
    pub(super) fn reduce_once(&mut self, ring: Places, modulus: Number) {
        self.pass(Op::Subtract, ring.a, modulus);
        self.pass(Op::Restore, ring.a, modulus);
    }

    /// Sets A and B to R² mod N, for a `modulus` above 2^`known` that the ring holds too.
    ///
    /// Doubling reaches R·2^t. The ring squares that to R·2^2t, and so goes through the bits of log₂R.
    /// A squaring costs as much as many doublings, so the first t is chosen for the fewest cycles.
    pub(super) fn find_r_squared(
        &mut self,
        sizes: &Ring,
        ring: Places,
        modulus: Number,
        known: usize,
    ) {
        let (shape, r_bits) = (sizes.shape, sizes.shape.r_bits());
        let (doubling, squaring) =
            (5 * shape.words, 13 * shape.words + shape.lone_cycles() as usize);
        let cycles = |&squarings: &usize| (r_bits >> squarings) * doubling + squarings * squaring;
        let squarings = (0..=r_bits.ilog2() as usize).min_by_key(cycles).unwrap_or(0);

        let (word, first) =
            (known / shape.word_bits, self.constant_words([1 << (known % shape.word_bits)]));
        if word > 0 {
            self.set(ring.a.low(word), Number::ZERO);
        }
        self.set(ring.a.above(word), first);
        self.limited(Op::Double, ring.a, modulus, r_bits - known + (r_bits >> squarings));
        for bit in (0..squarings).rev() {
            self.pass(Op::Restore, ring.a, modulus);
            self.multiply(ring, ring.a);
            self.pass(Op::Subtract, ring.a, modulus);
            if r_bits >> bit & 1 == 1 {
                self.limited(Op::Double, ring.a, modulus, 1);
            }
        }
        self.pass(Op::Restore, ring.a, modulus);
        self.set(ring.b, ring.a);
    }

    /// Overwrites the memories of a ring. A product of zeros then does the same for its delay lines.
    pub(super) fn wipe_ring(&mut self, ring: Places) {
        for memory in [ring.exponent, ring.y, ring.a] {
            self.set(memory, Number::ZERO);
        }
        self.product(ring);
    }
}
