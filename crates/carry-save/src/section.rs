//! The Z or the P section of every slice: registers A, S, C and V, and the dual-mode adders.
//!
//! C is not shifted, so it has twice the weight of S, and the partial product is S/2 + C.

use cryptosim_kernel::{Bits, ShiftRegister};
use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::slices::{Register, Row, Span};

/// Entries of the table that V is chosen from, by the two bits {A₀, q}. Entry 0 is zero.
pub(crate) const N: usize = 1;
pub(crate) const FOUR_B: usize = 2;
pub(crate) const FOUR_B_PLUS_N: usize = 3;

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
    pub(crate) fn new(slices: usize, a: &Bits) -> Self {
        let zero = Register::new(slices, &Bits::default());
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

    /// `edges` clocks in carry-save mode.
    #[inline(always)]
    pub(crate) fn iterate<S: Simd>(&mut self, simd: S, multiples: &Multiples, edges: u64) {
        // A fixed number of rows lets S and C stay in vector registers. Five hold K = 1024.
        match self.s.0.len() {
            1 => self.iterate_fixed::<S, 1>(simd, multiples, edges),
            2 => self.iterate_fixed::<S, 2>(simd, multiples, edges),
            3 => self.iterate_fixed::<S, 3>(simd, multiples, edges),
            4 => self.iterate_fixed::<S, 4>(simd, multiples, edges),
            5 => self.iterate_fixed::<S, 5>(simd, multiples, edges),
            _ => {
                let Self { a, s, c, v } = self;
                iterate_rows(simd, (a, &mut s.0, &mut c.0, v), multiples, edges);
            }
        }
    }

    #[inline(always)]
    fn iterate_fixed<S: Simd, const ROWS: usize>(
        &mut self,
        simd: S,
        multiples: &Multiples,
        edges: u64,
    ) {
        let mut s: [Row; ROWS] = std::array::from_fn(|row| self.s.0[row]);
        let mut c: [Row; ROWS] = std::array::from_fn(|row| self.c.0[row]);
        iterate_rows(simd, (&mut self.a, &mut s, &mut c, &mut self.v), multiples, edges);
        self.s.0.copy_from_slice(&s);
        self.c.0.copy_from_slice(&c);
    }

    /// A clock in carry-propagate mode for each slice of `span`: it adds its bits of S/2 and C.
    pub(crate) fn propagate(&mut self, span: Span) {
        let sums = self.ripple(span, self.s.halved(span.limb), self.c.limb(span.limb));
        self.s.write(span, sums);
    }

    /// On its clock, each slice of `span` adds its bits of `x` and `y` to the carry that the slice
    /// below left in its C, and leaves its own there. Gives the sum bits.
    pub(crate) fn ripple(&mut self, span: Span, x: u64, y: u64) -> u64 {
        let (generates, propagates) = (x & y, x ^ y);
        let carry_in = self.c.bit_below(span) << span.low;
        let (mut carry, mut carries) = (carry_in, 0);
        for slice in span.low..span.low + span.length {
            let carry_out = generates & 1 << slice | propagates & carry;
            carries |= carry_out;
            carry = carry_out << 1;
        }
        self.c.write(span, carries);
        propagates ^ (carries << 1 | carry_in)
    }
}

/// On each edge, (S, C) ← S/2 + C + V in every slice, and V is chosen for the next.
#[inline(always)]
fn iterate_rows<S: Simd>(
    simd: S,
    (a, s, c, v): (&mut ShiftRegister, &mut [Row], &mut [Row], &mut usize),
    multiples: &Multiples,
    edges: u64,
) {
    let rows = s.len();
    let (c, n) = (&mut c[..rows], multiples[N].limb(0));
    let table = multiples.each_ref().map(|multiple| &multiple.0[..rows]);
    let load = |row: Row| u64x4::load_array(simd, row.0);
    for _ in 0..edges {
        let addend = &table[*v % 4][..rows];
        // q is bit 0 of the partial product that the adders are only now computing:
        // S₂ ⊕ C₁ ⊕ (S₁ ∨ C₀) ⊕ ((S₁ ⊕ C₀) ∧ N₁). The paper's Algorithm 4 lacks two inversions.
        let (s_low, c_low) = (s[0].0[0] >> 1, c[0].0[0]);
        let q = (s_low ^ c_low) >> 1 ^ (s_low | c_low) ^ ((s_low ^ c_low) & n >> 1);
        *v = 2 * usize::from(a.low_bit()) + (q & 1) as usize;
        a.shift();

        for row in 0..rows {
            let (own, above) = (load(s[row]), load(s.get(row + 1).copied().unwrap_or_default()));
            let halved = own >> 1 | own.slide::<1>(above) << 63;
            let (carries, addend) = (load(c[row]), load(addend[row]));
            s[row] = Row(*(halved ^ (carries ^ addend)));
            c[row] = Row(*(halved & (carries ^ addend) | carries & addend));
        }
    }
}
