//! The Z or the P section of every slice: registers A, S, C and V, and the dual-mode adders.
//!
//! C is not shifted, so it has twice the weight of S, and the partial product is S/2 + C.

use std::ops::{BitAnd, BitOr, BitXor};

use cryptosim_kernel::{Bits, ShiftRegister};
use fearless_simd::prelude::*;

use crate::ripple::Ripple;
use crate::slices::{LOW_SLICES, Register, Span};

/// Entries of the table that V is chosen from, by the two bits {A₀, q}. Entry 0 is zero.
pub(crate) const N: usize = 1;
pub(crate) const FOUR_B: usize = 2;
pub(crate) const FOUR_B_PLUS_N: usize = 3;

/// Bits only move down, a slice a clock. So for this many clocks a scalar copy of the lowest limb is
/// right in the low slices, and gives q without waiting for the vector unit.
const LOOK_AHEAD_EDGES: usize = 64 - LOW_SLICES;

/// The registers that both sections share.
pub(crate) type Multiples = [Register; 4];

#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub(crate) a: ShiftRegister,
    pub(crate) s: Register,
    pub(crate) c: Register,
    /// V is kept as the entry that it copies. The loop ends with V at 0 or N, and those two do not
    /// change while a conversion rewrites the others.
    pub(crate) v: usize,
}

impl Section {
    pub(crate) fn new(slices: usize, lanes: usize, a: &Bits) -> Self {
        let zero = Register::new(slices, lanes, &Bits::default());
        Self { a: ShiftRegister::new(slices, a), s: zero.clone(), c: zero, v: 0 }
    }

    pub(crate) fn load(&mut self, multiplier: &Bits) {
        self.a = ShiftRegister::new(self.a.width(), multiplier);
    }

    pub(crate) fn clear(&mut self) {
        self.s.clear();
        self.c.clear();
        self.v = 0;
    }

    /// One clock in carry-save mode: (S, C) ← S/2 + C + V in every slice, and V is chosen for the next.
    #[inline(always)]
    pub(crate) fn edge<S: Simd>(&mut self, simd: S, multiples: &Multiples) {
        let q = quotient_bit(self.s.low_limb(), self.c.low_limb(), multiples[N].low_limb());
        let mut s = self.s.rows_mut::<S>().peekable();
        let zero = S::u64s::splat(simd, 0);
        let above_last =
            s.peek().map_or(zero, |row| S::u64s::from_slice(simd, row).slide::<1>(zero));
        for (c, v) in self.c.rows_mut::<S>().zip(multiples[self.v].rows(simd)) {
            let Some(own) = s.next() else { break };
            let above = s.peek().map_or(above_last, |row| S::u64s::from_slice(simd, row));
            let half = S::u64s::from_slice(simd, own) >> 1 | above << 63;
            let (sum, carry) = add(half, S::u64s::from_slice(simd, c), v);
            sum.store_slice(own);
            carry.store_slice(c);
        }
        self.v = FOUR_B * usize::from(self.a.low_bit()) + q as usize;
        self.a.shift();
    }

    /// `edges` such clocks.
    #[inline(always)]
    pub(crate) fn iterate<S: Simd>(&mut self, simd: S, multiples: &Multiples, edges: u64) {
        // A fixed number of rows lets S and C stay in vector registers.
        let zero = S::u64s::splat(simd, 0);
        match (self.a.width() - LOW_SLICES).div_ceil(64 * S::u64s::LEN) {
            1 => self.iterate_in(simd, multiples, edges, [zero; 1]),
            2 => self.iterate_in(simd, multiples, edges, [zero; 2]),
            3 => self.iterate_in(simd, multiples, edges, [zero; 3]),
            4 => self.iterate_in(simd, multiples, edges, [zero; 4]),
            5 => self.iterate_in(simd, multiples, edges, [zero; 5]),
            rows => self.iterate_in(simd, multiples, edges, vec![zero; rows]),
        }
    }

    #[inline(always)]
    fn iterate_in<S: Simd, Rows: AsRef<[S::u64s]> + AsMut<[S::u64s]> + Clone>(
        &mut self,
        simd: S,
        multiples: &Multiples,
        edges: u64,
        empty: Rows,
    ) {
        let (mut s, mut c) = (empty.clone(), empty.clone());
        let mut table = [(); 4].map(|()| empty.clone());
        self.s.read_upper(simd, s.as_mut());
        self.c.read_upper(simd, c.as_mut());
        for entry in [N, FOUR_B, FOUR_B_PLUS_N] {
            multiples[entry].read_upper(simd, table[entry].as_mut());
        }
        let (mut s_low, mut c_low) = (self.s.low_limb(), self.c.low_limb());
        let low_limbs = multiples.each_ref().map(|multiple| multiple.limb(0));
        // A mask keeps the look-up out of the chain from one q to the next.
        let changes_by_n = [0, 1, 2, 3].map(|entry| low_limbs[entry] ^ low_limbs[entry ^ N]);
        let (s, c) = (s.as_mut(), c.as_mut());
        let (rows, mut selected) = (s.len(), self.v % 4);
        for first in (0..edges).step_by(LOOK_AHEAD_EDGES) {
            let batch = (edges - first).min(LOOK_AHEAD_EDGES as u64) as usize;
            let mut a_bits = self.a.shift_out(batch);
            let mut v_low = low_limbs[selected];
            for _ in 0..batch {
                let (v, c) = (&table[selected].as_ref()[..rows], &mut c[..rows]);
                let above_last = s[0].slide::<1>(S::u64s::splat(simd, 0));
                for row in 0..rows {
                    let above = s.get(row + 1).copied().unwrap_or(above_last);
                    (s[row], c[row]) = add(s[row] >> 1 | above << 63, c[row], v[row]);
                }

                // With the new sums at hand, q is just their bit 0.
                (s_low, c_low) = add(s_low >> 1, c_low, v_low);
                let q = (s_low >> 1 ^ c_low) & 1;
                let without_n = FOUR_B * (a_bits & 1) as usize;
                v_low = low_limbs[without_n] ^ changes_by_n[without_n] & q.wrapping_neg();
                selected = without_n + q as usize;
                a_bits >>= 1;
            }
            let refill = |low: u64, upper: u64| upper << LOW_SLICES | low & !(!0 << LOW_SLICES);
            (s_low, c_low) = (refill(s_low, s[0][0]), refill(c_low, c[0][0]));
        }
        self.s.write_upper::<S>(s_low, s);
        self.c.write_upper::<S>(c_low, c);
        self.v = selected;
    }

    /// The addition of S/2 and C in `span`.
    #[inline(always)]
    pub(crate) fn conversion(&self, span: Span) -> Ripple {
        Ripple::new(span, self.s.halved(span.limb), self.c.limb(span.limb), &self.c)
    }
}

/// q is bit 0 of the partial product that the adders are only now computing:
/// S₂ ⊕ C₁ ⊕ (S₁ ∨ C₀) ⊕ ((S₁ ⊕ C₀) ∧ N₁). The paper's Algorithm 4 lacks two inversions.
#[inline(always)]
fn quotient_bit(s: u64, c: u64, n: u64) -> u64 {
    let half = s >> 1;
    ((half ^ c) >> 1 ^ (half | c) ^ ((half ^ c) & n >> 1)) & 1
}

/// Full adders side by side: the sums and the carries.
#[inline(always)]
pub(crate) fn add<T>(x: T, y: T, z: T) -> (T, T)
where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
{
    let half_sum = x ^ y;
    (half_sum ^ z, half_sum & z | x & y)
}
