//! Lim and Lee's comb: its tables, and the loop over its columns.

use cryptosim_data::ADD;
use cryptosim_schedule::Effort::{Brief, Full};

use super::variables::{A, INVERSE, ONE, P, Q, SUM, ZERO, point};
use super::{
    ADDITION, DOUBLING, EXCEPTION, Inversion, PRECOMPUTE, SELECT, add, double, enter, invert,
};
use crate::program::assembler::Assembler;

/// The addition of an affine point, whose z is 1, or 0 for infinity. It saves four products.
const ADD_AFFINE: &str = "input x0, y0, z0, x1, y1, z1
    zz0 = z0 * z0; u1 = x1 * zz0; zzz0 = zz0 * z0; s1 = y1 * zzz0
    w = x0 - u1; r = y0 - s1; t = x0 + u1; m = y0 + s1; z01 = z0 * z1; z_out = z01 * w
    ww = w * w; tww = t * ww; rr = r * r; x_out = rr - tww; x2 = x_out + x_out; v = tww - x2
    vr = v * r; www = ww * w; mwww = m * www; y2 = vr - mwww; y_out = y2 / 2";

/// Montgomery's trick: three inverses from the inverse of their product.
const PRODUCT_OF_THREE: &str = "input z1, z2, z3; z12 = z1 * z2; z = z12 * z3";
const THREE_INVERSES: &str = "input z1, z2, z3, inverse
    z12 = z1 * z2; i3 = inverse * z12; i12 = inverse * z3; i1 = i12 * z2; i2 = i12 * z1";
const TO_AFFINE: &str = "input x, y, z, inverse
    square = inverse * inverse; y1 = y * inverse; x_out = x * square; y_out = y1 * square
    z_out = z * inverse";

/// Lim and Lee's comb as two tables of two teeth, which makes eight entries.
#[derive(Clone, Copy, Debug)]
pub struct Comb {
    /// A quarter of the scalar's bits.
    pub columns: usize,
}

impl Comb {
    /// The comb for scalars of `scalar_bits` bits.
    pub fn new(scalar_bits: usize) -> Self {
        Self { columns: scalar_bits.div_ceil(4) }
    }

    /// For each table, in the order of their additions, the bits of column 0 that make its digit.
    pub fn teeth(self) -> [[usize; 2]; 2] {
        [0, 1].map(|table| [table, table + 2].map(|row| row * self.columns))
    }
}

/// With an `inversion`, the table points are made affine.
pub(super) fn multiply(code: &mut Assembler, comb: Comb, inversion: Option<Inversion>) {
    precompute(code, comb);
    if let Some(inversion) = inversion {
        (0..2).for_each(|table| make_affine(code, table, inversion));
    }
    lim_lee(code, comb, if inversion.is_some() { ADD_AFFINE } else { ADD });
}

/// The work of [`add`] with its result thrown away, for a column of zeros.
fn add_dummy(code: &mut Assembler, formula: &str) {
    code.phase = &ADDITION;
    let result = code.evaluate((formula, Full), &[SUM, Q].concat());
    code.phase = &SELECT;
    let either_way = code.if_zero(result("z_out"));
    code.land([either_way]);
    code.copy(["x_out", "y_out", "z_out"].map(result), &Q);
}

/// Entry 0 of a table is the dummy, and shares the slots of entry 1.
fn entry(table: usize, digit: usize) -> [usize; 3] {
    point(INVERSE + 1 + 3 * (3 * table + digit.max(1) - 1))
}

fn precompute(code: &mut Assembler, comb: Comb) {
    enter(code, &PRECOMPUTE, &[&[A], &P[..]].concat());
    code.assign(&SUM, &P);
    for row in 0..4 {
        if row > 0 {
            code.repeat(comb.columns, |code| double(code, &PRECOMPUTE));
        }
        code.assign(&entry(row % 2, 1 + row / 2), &SUM);
    }
    for table in 0..2 {
        code.assign(&[SUM, Q].concat(), &[entry(table, 1), entry(table, 2)].concat());
        add(code, ADD, [&PRECOMPUTE; 3]);
        code.assign(&entry(table, 3), &SUM);
    }
}

/// One inversion serves a table's three points. Q holds their z, with 1 in the place of infinity's 0.
fn make_affine(code: &mut Assembler, table: usize, inversion: Inversion) {
    let points = [1, 2, 3].map(|digit| entry(table, digit));
    for ([_, _, z], factor) in points.into_iter().zip(Q) {
        code.assign(&[factor], &[ONE]);
        let is_infinity = code.if_zero(code.place(z));
        code.assign(&[factor], &[z]);
        code.land([is_infinity]);
    }
    code.compute((PRODUCT_OF_THREE, Brief), &Q, &[("z", SUM[2])]);
    invert(code, inversion);
    let inverses = [("i1", SUM[0]), ("i2", SUM[1]), ("i3", SUM[2])];
    code.compute((THREE_INVERSES, Brief), &[Q[0], Q[1], Q[2], INVERSE], &inverses);
    for ([x, y, z], inverse) in points.into_iter().zip(SUM) {
        let outputs = [("x_out", x), ("y_out", y), ("z_out", z)];
        code.compute((TO_AFFINE, Brief), &[x, y, z, inverse], &outputs);
    }
}

fn lim_lee(code: &mut Assembler, comb: Comb, addition: &str) {
    code.phase = &SELECT;
    code.assign(&SUM, &[ONE, ONE, ZERO]);
    code.repeat(comb.columns, |code| {
        double(code, &DOUBLING);
        for (table, [low, high]) in comb.teeth().into_iter().enumerate() {
            let mut dummies = Vec::new();
            code.phase = &SELECT;
            code.on_bit(high, |code, high| {
                code.on_bit(low, |code, low| {
                    let digit = 2 * usize::from(high) + usize::from(low);
                    code.assign(&Q, &entry(table, digit));
                    dummies.extend((digit == 0).then(|| code.jump()));
                });
            });
            add(code, addition, [&ADDITION, &SELECT, &EXCEPTION]);
            let end = code.jump();
            code.land(dummies);
            add_dummy(code, addition);
            code.land([end]);
        }
    });
}
