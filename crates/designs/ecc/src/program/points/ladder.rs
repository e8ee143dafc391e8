//! The Montgomery ladder on x alone.

use cryptosim_data::LADDER;
use cryptosim_schedule::Effort::{Brief, Full};

use super::variables::{A, B, ONE, P, Q, SUM, ZERO};
use super::{ENTER, RECOVER, STEP, enter};
use crate::program::assembler::Assembler;

/// Okeya and Sakurai's y of (x1 : z1), given (x2 : z2) = (x1 : z1) + (x, y).
const RECOVER_Y: &str = "input x1, z1, x2, z2, x, y, a, b, zero
    xz = x * z1; sum = x1 + xz; gap = x1 - xz; xx = x * x1; az = a * z1; linear = xx + az
    cubic = sum * linear; zz = z1 * z1; b2 = b + b; bzz = b2 * zz; both = cubic + bzz
    left = both * z2; gap2 = gap * gap; right = gap2 * x2; y_out = left - right
    y2 = y + y; z12 = z1 * z2; scale = y2 * z12; x_out = scale * x1; z_out = scale * z1
    minus_y = zero - y";

/// The step's formulas hold for infinity as (x : 0) and for x = 0, so the ladder starts from
/// infinity and runs through leading zeros like any other bits.
pub(super) fn ladder(code: &mut Assembler, scalar_bits: usize) {
    let [x, y, z] = P;
    let (lower, upper) = ([SUM[0], SUM[2]], [Q[0], Q[2]]);
    enter(code, &ENTER, &[A, B, x, y]);
    code.assign(&[&SUM[..], &upper].concat(), &[ONE, ONE, ZERO, x, ONE]);
    let is_infinity = code.if_zero(code.place(z));
    code.repeat(scalar_bits, |code| {
        code.on_bit(0, |code, bit| {
            let ([xp, zp], [xq, zq]) = if bit { (lower, upper) } else { (upper, lower) };
            let outputs = [("xp_out", xp), ("zp_out", zp), ("xq_out", xq), ("zq_out", zq)];
            code.phase = &STEP;
            code.compute((LADDER, Full), &[xp, zp, xq, zq, x, A, B], &outputs);
        });
    });

    // If the upper point is infinity, the formula fails and the result is −P. Both ways take as long.
    code.phase = &RECOVER;
    let result =
        code.evaluate((RECOVER_Y, Brief), &[&lower[..], &upper, &[x, y, A, B, ZERO]].concat());
    let is_negation = code.if_zero(code.place(upper[1]));
    code.copy(["x_out", "y_out", "z_out"].map(&result), &SUM);
    let end = code.jump();
    code.land([is_negation]);
    code.copy([code.place(x), result("minus_y"), code.place(ONE)], &SUM);
    code.land([end, is_infinity]);
}
