//! The programs for point multiplication, addition and doubling.
//!
//! Each takes affine points, works in Montgomery form, and ends on an affine point, with the adder's
//! zero status set for the point at infinity.

mod comb;
mod ladder;
mod variables;

use cryptosim_data::{ADD, DOUBLE, LADDER};
use cryptosim_kernel::{Bits, Phase, phase};
use cryptosim_schedule::Effort::{Brief, Full};
use cryptosim_schedule::Formula;
use serde::{Deserialize, Serialize};

pub use self::comb::Comb;
use self::ladder::ladder;
use self::variables::{A, INVERSE, ONE, P, PLAIN_ONE, Q, R2, SUM, VARIABLES, ZERO};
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

/// A product with the plain 1 leaves Montgomery form, and so does any product with that.
const FROM_JACOBIAN: &str = "input x, y, inverse, plain_one
    plain = inverse * plain_one; square = plain * inverse; y1 = y * inverse
    x_out = x * square; y_out = y1 * square";
const FROM_HOMOGENEOUS: &str = "input x, y, inverse, plain_one
    plain = inverse * plain_one; x_out = x * plain; y_out = y * plain";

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

impl Method {
    /// The slots that its program uses, found without the search for its schedules. Each
    /// operation of its longest formula has a temporary.
    pub(crate) fn slots(self) -> usize {
        let longest = match self {
            Self::Comb { .. } => ADD,
            Self::Ladder => LADDER,
        };
        let formula = Formula::parse(longest).expect("tests assemble every program");
        let variables = PointOperation::Multiply(self, 1).variables();
        slots::NAMES.len() + variables.len() + formula.operations().len()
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
        let mut assembler = Assembler::new(config, &self.variables());
        let code = &mut assembler;
        let inversion = Inversion { offset: self.exponent_offset(), bits: config.bits };
        let is_jacobian = !matches!(self, Self::Multiply(Method::Ladder, _));
        match self {
            Self::Multiply(Method::Comb { is_affine }, bits) => {
                comb::multiply(code, Comb::new(bits), is_affine.then_some(inversion));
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

    fn variables(self) -> Vec<String> {
        let mut variables = VARIABLES.map(str::to_owned).to_vec();
        if let Self::Multiply(Method::Comb { .. }, _) = self {
            let entry = |entry| {
                ["x", "y", "z"].map(|axis| format!("table{}_{}{axis}", entry / 3, entry % 3 + 1))
            };
            variables.extend((0..6).flat_map(entry));
        }
        variables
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

#[cfg(test)]
mod tests {
    use cryptosim_kernel::Settings;

    use super::*;

    #[test]
    fn a_method_knows_the_slots_of_its_program() {
        let config = Config::new(64, Settings::new(crate::DESCRIPTION.parameters, |_| None));
        let combs = [false, true].map(|is_affine| Method::Comb { is_affine });
        for method in combs.into_iter().chain([Method::Ladder]) {
            let program = PointOperation::Multiply(method, 64).program(config);
            assert_eq!(method.slots(), program.names.len(), "{method:?}");
        }
    }
}
