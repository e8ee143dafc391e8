//! The Z or the P section of every slice: registers A, S, C and V, and the dual-mode adders.
//!
//! C is not shifted, so it has twice the weight of S, and the partial product is S/2 + C.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, BitXor};

use cryptosim_kernel::{Bits, ShiftRegister};
use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::ripple::Ripple;
use crate::slices::{Register, Row, Span};

/// Entries of the table that V is chosen from, by the two bits {A₀, q}. Entry 0 is zero.
pub(crate) const N: usize = 1;
pub(crate) const FOUR_B: usize = 2;
pub(crate) const FOUR_B_PLUS_N: usize = 3;

/// q reads the three lowest slices, and a bit takes a clock to move down one. So for this many clocks
/// it can come from a scalar copy of the lowest limb, without waiting for the vector unit.
const LOOK_AHEAD_EDGES: usize = 60;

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
                iterate_rows(simd, (a, &mut s.0, &mut c.0, v), |entry| &multiples[entry].0, edges);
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
        let rows =
            |register: &Register| -> [Row; ROWS] { std::array::from_fn(|row| register.0[row]) };
        let (mut s, mut c, table) = (rows(&self.s), rows(&self.c), multiples.each_ref().map(rows));
        iterate_rows(
            simd,
            (&mut self.a, &mut s, &mut c, &mut self.v),
            |entry| &table[entry],
            edges,
        );
        self.s.0.copy_from_slice(&s);
        self.c.0.copy_from_slice(&c);
    }

    /// The addition of S/2 and C in `span`.
    pub(crate) fn conversion(&self, span: Span) -> Ripple {
        Ripple::new(span, self.s.halved(span.limb), self.c.limb(span.limb), &self.c)
    }
}

/// On each edge, (S, C) ← S/2 + C + V in every slice, and V is chosen for the next.
#[inline(always)]
fn iterate_rows<'a, S: Simd>(
    simd: S,
    (a, s, c, v): (&mut ShiftRegister, &mut [Row], &mut [Row], &mut usize),
    multiple: impl Fn(usize) -> &'a [Row],
    edges: u64,
) {
    let rows = s.len();
    let (c, n) = (&mut c[..rows], multiple(N)[0].0[0]);
    let load = |row: Row| u64x4::load_array(simd, row.0);
    let mut selected = *v % 4;
    for first in (0..edges).step_by(LOOK_AHEAD_EDGES) {
        let batch = (edges - first).min(LOOK_AHEAD_EDGES as u64) as usize;
        let (mut a_bits, mut s_low, mut c_low) = (a.shift_out(batch), s[0].0[0], c[0].0[0]);
        let mut v_low = multiple(selected)[0].0[0];
        for _ in 0..batch {
            let addend = &multiple(selected)[..rows];
            let above_last = load(s[0]).slide::<1>(u64x4::splat(simd, 0));
            for row in 0..rows {
                let above = s.get(row + 1).map_or(above_last, |&next| load(next));
                let (sum, carry) =
                    add(load(s[row]) >> 1 | above << 63, load(c[row]), load(addend[row]));
                (s[row], c[row]) = (Row(*sum), Row(*carry));
            }

            // q is bit 0 of the partial product that the adders are only now computing:
            // S₂ ⊕ C₁ ⊕ (S₁ ∨ C₀) ⊕ ((S₁ ⊕ C₀) ∧ N₁). The paper's Algorithm 4 lacks two inversions.
            let half = s_low >> 1;
            let q = (half ^ c_low) >> 1 ^ (half | c_low) ^ ((half ^ c_low) & n >> 1);
            (s_low, c_low) = add(half, c_low, v_low);
            let without_n = 2 * (a_bits & 1) as usize;
            let [even, odd] = [without_n, without_n + N].map(|entry| multiple(entry)[0].0[0]);
            v_low = select_unpredictable(q & 1 == 1, odd, even);
            selected = without_n + (q & 1) as usize;
            a_bits >>= 1;
        }
    }
    *v = selected;
}

/// Full adders side by side: the sums and the carries.
#[inline(always)]
fn add<T>(x: T, y: T, z: T) -> (T, T)
where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
{
    (x ^ y ^ z, x & (y | z) | y & z)
}
