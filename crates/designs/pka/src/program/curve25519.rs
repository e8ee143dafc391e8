//! X25519 by RFC 7748, and Ed25519's verification by RFC 8032. Their byte strings are little-endian numbers.
//!
//! The constants are `a24` (121665) for the first. The second has `d`, `gx`, `gy`, `root` (a square
//! root of −1) and the exponent `root_power`, (p − 5)/8.

use cryptosim_kernel::Bits;

use super::points::{G, Group, Q};
use super::{CHECKS, MULTIPLY};
use crate::Config;
use crate::assembler::{Assembler, code};

const FIELD_BITS: usize = 255;
const ORDER_BITS: usize = 253;
const ENCODED_BITS: usize = 256;

/// Those of SHA-512, and of a signature.
const HASH_BITS: usize = 512;

/// Clamping clears these low bits of a scalar.
const COFACTOR_BITS: usize = 3;

fn low_bits(it: &mut Assembler<'_>, to: &str, from: &str, bits: usize) {
    it.align("test", from, bits);
    code!(it, "{to} = test >> {}", it.config.r_bits() - bits);
}

/// Sets the word `to` to bit `bit` of `from`.
fn bit_of(it: &mut Assembler<'_>, to: &str, from: &str, bit: usize) {
    it.align("test", from, bit + 1);
    code!(it, "{to} = test >> {}", it.config.r_bits() - 1);
}

pub(super) fn agree(config: Config, constants: &[(String, Bits)]) -> Assembler<'_> {
    let mut it = Assembler::new(config, constants, &[("scalar", 0), ("u", 0)], &["result"]);
    let s = config.words();
    it.tables(&["xs"]);
    low_bits(&mut it, "t", "u", FIELD_BITS);
    code!(it, "qx = t*p_r2; x1 = p_one; z1 = 0; x2 = qx; z2 = p_one");
    // The ladder starts with a bit of 1, and ends on the zeros that the shifts bring in.
    code!(it, "$bit = 1; $last = 0; t = scalar >> {COFACTOR_BITS}");
    it.align("digits0", "t", FIELD_BITS - 1 - COFACTOR_BITS);
    it.enter(&MULTIPLY);
    // The sum is the same whichever point comes first, so the index only picks the one to double.
    it.repeat(FIELD_BITS, |it| {
        code!(it, "$swap = $bit - $last; $swap = $swap*$swap; $index = {}*$swap", 2 * s);
        code!(it, "$last = $bit");
        it.take("$bit", "digits0", 1);
        code!(
            it,
            "xs[0] = x1 + z1; xs[1] = x1 - z1; xs[2] = x2 + z2; xs[3] = x2 - z2
             v = xs[3]*xs[0]; w = xs[2]*xs[1]; xx = xs[+0]*xs[+0]; zz = xs[+1]*xs[+1]
             plus = v + w; minus = v - w; t = xx - zz
             minus = minus*minus; x1 = xx*zz; v = xx + a24*t; z1 = t*v; x2 = plus*plus; z2 = qx*minus"
        );
    });
    it.invert("z1", FIELD_BITS);
    code!(it, "t = x1*power");
    it.residue("t");
    code!(it, "result = exact");
    it
}

pub(super) fn verify(config: Config, constants: &[(String, Bits)]) -> Assembler<'_> {
    let inputs = [("public_key", 0), ("signature", HASH_BITS), ("challenge", HASH_BITS)];
    let mut it = Assembler::new(config, constants, &inputs, &["$valid"]);
    it.begin_checks();
    low_bits(&mut it, "r", "signature", ENCODED_BITS);
    code!(it, "s = signature >> {ENCODED_BITS}");
    low_bits(&mut it, "s", "s", ENCODED_BITS);
    it.require_below("s", "n");
    negated_key(&mut it);
    it.modulus = "n";
    code!(it, "v = challenge << 0; w = challenge >> {}", config.r_bits());
    code!(it, "v = v*n_r2; w = w*n_r2; w = w*n_r2; t = v + w");
    it.residue("t");
    it.modulus = "p";
    Group::Edwards.sum_of_multiples(&mut it, &[("s", G), ("exact", Q)], ORDER_BITS);
    // R must be the one encoding of S·B − k·A, which also refuses any R that is no point's.
    it.invert("z1", FIELD_BITS);
    code!(it, "x1 = x1*power; y1 = y1*power");
    it.residue("x1");
    bit_of(&mut it, "$bit", "exact", 0);
    it.residue("y1");
    code!(it, "t = $bit << {FIELD_BITS}; t = t + exact");
    it.refuse_negative("t - r");
    it.refuse_negative("r - t");
    it.conclude();
    it
}

/// Decodes and checks `public_key`, and makes Q its negative.
fn negated_key(it: &mut Assembler<'_>) {
    bit_of(it, "$odd", "public_key", FIELD_BITS);
    low_bits(it, "t", "public_key", FIELD_BITS);
    it.require_below("t", "p");
    // x² = v/w, so x is v·w³·(v·w⁷)^((p − 5)/8), or that times the root of −1.
    code!(it, "qy = t*p_r2; t = qy*qy; v = t - p_one; w = d*t; w = w + p_one");
    code!(it, "t = w*w; qx = t*w; qx = qx*v; t = t*t; t = t*qx");
    it.power("t", "root_power", FIELD_BITS - 3);
    it.enter(&CHECKS);
    let misfit = "t = qx*qx; t = t*w; t = t - v";
    code!(it, "qx = qx*power; {misfit}");
    it.residue("t");
    it.sign_of("-1*exact");
    code!(it, "t = qx*root; t = qx - t; qx = qx + $sign*t; {misfit}");
    it.require_zero("t");
    it.residue("qx");
    it.refuse_negative("exact - $odd");
    bit_of(it, "$bit", "exact", 0);
    code!(it, "$bit = $bit - $odd; $bit = 2*$bit*$bit - 1; qx = $bit*qx");
}
