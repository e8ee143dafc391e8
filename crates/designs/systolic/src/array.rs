//! The line of 8-bit units.
//!
//! ```text
//!                     q·N        box         a·B
//!                      ▼          ▼           ▼
//!  s_delayed ──► [ adder 1 ] ─► halve ─► [ adder 2 ] ──► s ──► s_delayed
//!                 carry_n                 carry_b
//! ```
//!
//! A unit computes its byte of S ← (S + qN)/2 + aB, one clock after the unit below it. Squaring
//! and multiplying alternate, so its own S comes back after two clocks, and bit 0 of the unit above
//! after one: just in time for the box, which computes the ninth bit of S + qN.
//!
//! In the loop S approaches 5N, two bits more than the array's width. One more unit at the top,
//! with no N and no B, holds them.

use fearless_simd::prelude::*;

use crate::BYTE;
use crate::stripes::{LANES, Lanes, Row, above_last, below_first, place};

/// The bits of a unit's `command`. They move up with a, behind the last iteration.
pub(crate) const UNLOAD: u16 = 1;
pub(crate) const TAKES_B: u16 = 2;
pub(crate) const TAKES_ONE: u16 = 4;

/// The registers of sixteen units.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Units {
    /// N, with bit 0 of the next unit's as a ninth bit for the box.
    pub(crate) n: Row,
    pub(crate) b: Row,
    /// The byte of S, with `carry_b` as its ninth bit.
    pub(crate) s: Row,
    pub(crate) s_delayed: Row,
    pub(crate) carry_n: Row,
    /// a and q fill their lanes, so that multiplying by them is a mask.
    pub(crate) a: Row,
    pub(crate) q: Row,
    pub(crate) command: Row,
    pub(crate) result: Row,
}

/// What a unit gets from the one below it.
#[derive(Clone, Copy)]
struct Links<S: Simd> {
    a: Lanes<S>,
    q: Lanes<S>,
    carry_n: Lanes<S>,
    s: Lanes<S>,
    command: Lanes<S>,
}

#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub(crate) rows: Vec<Units>,
}

impl Array {
    /// `units` and the top one. Spare lanes above them only ever hold zeros.
    pub(crate) fn new(units: usize) -> Self {
        Self { rows: vec![Units::default(); (units + 1).div_ceil(LANES)] }
    }

    /// The byte that is leaving unit 0.
    #[inline(always)]
    pub(crate) fn returned(&self) -> u8 {
        self.rows[0].result[0] as u8
    }

    pub(crate) fn load_n(&mut self, unit: usize, byte: u8) {
        let (row, lane) = place(unit, self.rows.len());
        self.rows[row].n[lane] = byte.into();
        if let Some(below) = unit.checked_sub(1) {
            let (row, lane) = place(below, self.rows.len());
            self.rows[row].n[lane] |= u16::from(byte & 1) << 8;
        }
    }

    pub(crate) fn load_b(&mut self, unit: usize, byte: u8) {
        let (row, lane) = place(unit, self.rows.len());
        self.rows[row].b[lane] = byte.into();
    }

    /// One edge of every unit, with `a` and `command` entering unit 0.
    ///
    /// Without `UNLOADING`, every command and result register must be zero, and stays so.
    #[inline(always)]
    pub(crate) fn clock<S: Simd, const UNLOADING: bool>(&mut self, simd: S, a: bool, command: u16) {
        let rows = &mut self.rows[..];
        let (first, last) = (&rows[0], &rows[rows.len() - 1]);
        let mut below = Links {
            a: below_first(simd, last.a, u16::from(a).wrapping_neg()),
            q: below_first(simd, last.q, (first.s_delayed[0] & 1).wrapping_neg()),
            carry_n: below_first(simd, last.carry_n, 0),
            s: below_first(simd, last.s, 0),
            command: below_first(simd, last.command, command),
        };
        let top = [above_last(simd, first.s), above_last(simd, first.result)];
        // Only unit 0's byte of the number one is not zero.
        let mut one = below_first(simd, [0; LANES], 1);
        for row in 0..rows.len() - 1 {
            let next = &rows[row + 1];
            let above = [Lanes::load_array(simd, next.s), Lanes::load_array(simd, next.result)];
            below = rows[row].clock::<S, UNLOADING>(simd, below, above, one);
            one = Lanes::splat(simd, 0);
        }
        rows[rows.len() - 1].clock::<S, UNLOADING>(simd, below, top, one);
    }
}

impl Units {
    /// Clocks these units, and gives what the ones above them saw before the edge.
    #[inline(always)]
    fn clock<S: Simd, const UNLOADING: bool>(
        &mut self,
        simd: S,
        below: Links<S>,
        [s_above, result_above]: [Lanes<S>; 2],
        one: Lanes<S>,
    ) -> Links<S> {
        let load = |row: Row| Lanes::load_array(simd, row);
        let links = Links {
            a: load(self.a),
            q: load(self.q),
            carry_n: load(self.carry_n),
            s: load(self.s),
            command: load(self.command),
        };
        let (own, b) = (load(self.s_delayed) & BYTE, load(self.b));
        let (q_n, rest) = (load(self.n) & below.q, own + below.carry_n);
        let halved = ((rest + q_n + (s_above << 8)) >> 1) & BYTE;
        let mut s = halved + (b & below.a) + (below.s >> 8);
        let mut carry_n = (rest + (q_n & BYTE)) >> 8;

        if UNLOADING {
            (self.result, self.command) = (*result_above, *below.command);
            // An unload is in one or two rows at a time, and every command includes it.
            let unloads = (below.command & UNLOAD).simd_eq(UNLOAD);
            if unloads.any_true() {
                let zero = Lanes::splat(simd, 0);
                (s, carry_n) = (unloads.select(zero, s), unloads.select(zero, carry_n));
                self.result = *unloads.select(own, result_above);
                let other_b = (below.command & TAKES_ONE).simd_eq(TAKES_ONE).select(one, b);
                self.b = *(below.command & TAKES_B).simd_eq(TAKES_B).select(own, other_b);
            }
        }
        (self.s_delayed, self.s, self.carry_n) = (*links.s, *s, *carry_n);
        (self.a, self.q) = (*below.a, *below.q);
        links
    }
}
