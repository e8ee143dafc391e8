//! The programs for point multiplication, addition and doubling.
//!
//! Each takes affine points, works in Montgomery form, and ends on an affine point, with the adder's
//! zero status set for the point at infinity.

use cryptosim_data::{ADD, DOUBLE, LADDER};
use cryptosim_kernel::{Bits, Phase, phase};
use cryptosim_schedule::Effort::{Brief, Full};
use serde::{Deserialize, Serialize};

use super::assembler::Assembler;
use super::{Program, slots};
use crate::Config;

/// Lim-Lee's work for a new point. Reports count it apart.
pub static PRECOMPUTE: Phase =
    phase::published("precompute", "convert the point and build its tables");
static ENTER: Phase = phase::published("enter", "convert into Montgomery form");
static DOUBLING: Phase = phase::published("double", "the doubling's schedule");
static ADDITION: Phase = phase::published("add", "the addition's schedule, dummies too");
static SELECT: Phase = phase::inferred("select", "fetch a table's point; test and keep the sum");
static EXCEPTION: Phase =
    phase::inferred("exception", "add infinity, an equal or an opposite point");
static STEP: Phase = phase::published("step", "the ladder step's schedule");
static RECOVER: Phase = phase::inferred("recover", "find y from the ladder's two points");
static INVERT: Phase = phase::inferred("invert", "raise Z to the power p - 2");
static LEAVE: Phase = phase::published("leave", "convert to affine, out of Montgomery form");

/// Okeya and Sakurai's y of (x1 : z1), given (x2 : z2) = (x1 : z1) + (x, y).
const RECOVER_Y: &str = "input x1, z1, x2, z2, x, y, a, b, zero
    xz = x * z1; sum = x1 + xz; gap = x1 - xz; xx = x * x1; az = a * z1; linear = xx + az
    cubic = sum * linear; zz = z1 * z1; b2 = b + b; bzz = b2 * zz; both = cubic + bzz
    left = both * z2; gap2 = gap * gap; right = gap2 * x2; y_out = left - right
    y2 = y + y; z12 = z1 * z2; scale = y2 * z12; x_out = scale * x1; z_out = scale * z1
    minus_y = zero - y";

/// A product with the plain 1 leaves Montgomery form, and so does any product with that.
const FROM_JACOBIAN: &str = "input x, y, inverse, plain_one
    plain = inverse * plain_one; square = plain * inverse; y1 = y * inverse
    x_out = x * square; y_out = y1 * square";
const FROM_HOMOGENEOUS: &str = "input x, y, inverse, plain_one
    plain = inverse * plain_one; x_out = x * plain; y_out = y * plain";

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

/// The host fills the first eleven.
const VARIABLES: [&str; 16] = [
    "r2",
    "plain_one",
    "zero",
    "a",
    "b",
    "px",
    "py",
    "pz",
    "qx",
    "qy",
    "qz",
    "x",
    "y",
    "z",
    "one",
    "inverse",
];
const R2: usize = slots::NAMES.len();
const PLAIN_ONE: usize = R2 + 1;
const ZERO: usize = R2 + 2;
const A: usize = R2 + 3;
const B: usize = R2 + 4;
const P: [usize; 3] = point(R2 + 5);
const Q: [usize; 3] = point(R2 + 8);
/// The running sum.
const SUM: [usize; 3] = point(R2 + 11);
const ONE: usize = R2 + 14;
const INVERSE: usize = R2 + 15;

const fn point(x: usize) -> [usize; 3] {
    [x, x + 1, x + 2]
}

/// How a point is multiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Algorithm {
    /// Lim and Lee's comb on IEEE P1363's doubling and addition, as in the paper's prototype.
    #[default]
    LimLee,
    /// The Montgomery ladder on x alone, with y recovered at the end.
    Ladder,
}

/// An [`Algorithm`] with its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Lim and Lee's.
    Comb {
        /// Whether the precomputation ends by making its points affine.
        is_affine: bool,
    },
    /// Montgomery's.
    Ladder,
}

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

/// What a program computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointOperation {
    /// k·P, for a k of at most this many bits.
    Multiply(Method, usize),
    /// P + Q.
    Add,
    /// 2P.
    Double,
}

impl PointOperation {
    /// The program. Its inputs are R² mod p, 1, 0, a, b, then x, y and z of P and of Q, where z is
    /// 1, or 0 for infinity. Its outputs are x and y.
    pub fn program(self, config: Config) -> Program {
        let mut variables = VARIABLES.map(str::to_owned).to_vec();
        if let Self::Multiply(Method::Comb { .. }, _) = self {
            let entry = |entry| {
                ["x", "y", "z"].map(|axis| format!("table{}_{}{axis}", entry / 3, entry % 3 + 1))
            };
            variables.extend((0..6).flat_map(entry));
        }
        let mut assembler = Assembler::new(config, &variables);
        let code = &mut assembler;
        let inversion = Inversion { offset: self.exponent_offset(), bits: config.bits };
        let is_jacobian = !matches!(self, Self::Multiply(Method::Ladder, _));
        match self {
            Self::Multiply(Method::Comb { is_affine }, bits) => {
                let comb = Comb::new(bits);
                precompute(code, comb);
                if is_affine {
                    (0..2).for_each(|table| make_affine(code, table, inversion));
                }
                lim_lee(code, comb, if is_affine { ADD_AFFINE } else { ADD });
            }
            Self::Multiply(Method::Ladder, bits) => ladder(code, bits),
            Self::Add => {
                enter(code, &ENTER, &[&[A], &P[..], &Q].concat());
                code.assign(&SUM, &P);
                add(code, ADD, [&ADDITION, &SELECT, &EXCEPTION]);
            }
            Self::Double => {
                enter(code, &ENTER, &[&[A], &P[..]].concat());
                code.assign(&SUM, &P);
                double(code, &DOUBLING);
            }
        }
        code.phase = &INVERT;
        invert(code, inversion);
        code.phase = &LEAVE;
        let formula = if is_jacobian { FROM_JACOBIAN } else { FROM_HOMOGENEOUS };
        let [x, y, _] = SUM;
        code.compute((formula, Brief), &[x, y, INVERSE, PLAIN_ONE], &[("x_out", x), ("y_out", y)]);
        code.assign(&[INVERSE], &[INVERSE]);
        let outputs = vec![code.place(x), code.place(y)];
        assembler.finish((R2..=Q[2]).collect(), outputs, self.exponent_offset() + config.bits)
    }

    /// The scalar register: k, and above it p − 2 in reverse, because the index counts down and
    /// the inversion takes the lowest bit first.
    pub fn scalar(self, config: Config, k: &Bits, p_minus_two: &Bits) -> Bits {
        let mut register = k.clone();
        for bit in (0..config.bits).filter(|&bit| p_minus_two.bit(bit)) {
            register.deposit(self.exponent_offset() + config.bits - 1 - bit, [1]);
        }
        register
    }

    fn exponent_offset(self) -> usize {
        match self {
            Self::Multiply(_, bits) => 4 * Comb::new(bits).columns,
            Self::Add | Self::Double => 0,
        }
    }
}

/// Multiplies each of `values` by R, and makes the Montgomery form of 1.
fn enter(code: &mut Assembler, phase: &'static Phase, values: &[usize]) {
    let inputs = [values, &[PLAIN_ONE, R2]].concat();
    let names: Vec<String> = (0..=values.len()).map(|index| format!("v{index}")).collect();
    let products: String = names.iter().map(|name| format!("; {name} = {name} * r2")).collect();
    let outputs: Vec<_> = names.iter().map(String::as_str).zip([values, &[ONE]].concat()).collect();
    code.phase = phase;
    code.compute((&format!("input {}, r2{products}", names.join(", ")), Brief), &inputs, &outputs);
}

/// Doubles the running sum. Infinity has z = 0, which the formula keeps, and gives for y = 0.
fn double(code: &mut Assembler, phase: &'static Phase) {
    let [x, y, z] = SUM;
    code.phase = phase;
    code.compute((DOUBLE, Full), &[x, y, z, A], &[("x_out", x), ("y_out", y), ("z_out", z)]);
}

/// Adds Q to the running sum. The formula's z is z₀·z₁·W, so one test catches every exception.
fn add(code: &mut Assembler, formula: &str, [sum, select, exception]: [&'static Phase; 3]) {
    code.phase = sum;
    let result = code.evaluate((formula, Full), &[SUM, Q].concat());
    code.phase = select;
    let is_exception = code.if_zero(result("z_out"));
    code.copy(["x_out", "y_out", "z_out"].map(&result), &SUM);
    let mut ends = vec![code.jump()];

    code.land([is_exception]);
    code.phase = exception;
    ends.push(code.if_zero(code.place(Q[2])));
    let sum_is_infinity = code.if_zero(code.place(SUM[2]));
    let are_equal = code.if_zero(result("r"));
    code.assign(&SUM[2..], &[ZERO]);
    ends.push(code.jump());
    code.land([sum_is_infinity]);
    code.assign(&SUM, &Q);
    ends.push(code.jump());
    code.land([are_equal]);
    double(code, exception);
    code.land(ends);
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

/// The step's formulas hold for infinity as (x : 0) and for x = 0, so the ladder starts from
/// infinity and runs through leading zeros like any other bits.
fn ladder(code: &mut Assembler, scalar_bits: usize) {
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

/// Where the scalar register has p − 2.
#[derive(Clone, Copy)]
struct Inversion {
    offset: usize,
    bits: usize,
}

/// Fermat's inverse of the sum's z, from the lowest bit up, so that a second multiplier can take
/// the products beside the squares. Zero gives zero.
fn invert(code: &mut Assembler, Inversion { offset, bits }: Inversion) {
    let z = SUM[2];
    code.assign(&[INVERSE], &[ONE]);
    code.repeat(bits, |code| {
        code.on_bit(offset, |code, bit| {
            let formula =
                if bit { "input z, i; i = i * z; z = z * z" } else { "input z, i; z = z * z" };
            let outputs = &[("z", z), ("i", INVERSE)][..1 + usize::from(bit)];
            code.compute((formula, Brief), &[z, INVERSE], outputs);
        });
    });
}
