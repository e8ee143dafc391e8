//! base^exponent mod N. `raw` is a design's output, which may be N in place of 0.

use std::io;

use cryptosim_lanes::Power;
use num_bigint::BigUint;

use crate::Field::{self, Base, Cycles, Exponent, ExponentBits, Modulus, R2ModN, Raw};
use crate::operation::OnDesign;
use crate::spec::{constant, operand, output, residue};
use crate::steps::{Finish, P, Walk, X, Z};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values};

const FIELDS: &[FieldSpec] = &[
    residue(Base),
    operand(Exponent).secret(),
    constant(ExponentBits).optional(),
    output(Field::Result),
    output(Raw).optional(),
];

pub(super) static OPERATION: Operation = Operation {
    powers: Some(powers),
    on_design: Some(OnDesign {
        usual_fields: |_| vec![Modulus, Base, R2ModN, Exponent, ExponentBits, Raw, Cycles],
        cycle_convention: &[CYCLE_CONVENTION],
    }),
    steps: Some(steps),
    wrong_r: Some(wrong_r),
    products: |it| 2 * it.exponent_bits.unwrap_or(it.bits),
    cost_driver: Some(Exponent),
    ..Operation::new("modexp", Structure::Modulus, FIELDS, answer)
};

pub(super) const CYCLE_CONVENTION: &str = "rising edges after the one that samples start, up to and \
    including the one that raises done, with exponent_bits bits of exponent; the host's writes \
    before start are not counted";

fn powers<'a>(case: &'a Case<'_>) -> Vec<Power<'a>> {
    let [base, exponent] = [Base, Exponent].map(|field| &case.operands[&field]);
    vec![Power { base, exponent, modulus: case.n() }]
}

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    case.factor(Base, target)?;
    let (power, known) = (powers(case)[0], case.from_lanes.first());
    let raw = target.hardware.exponentiate(power, target.exponent_bits, known, values)?;
    values.extend([(Field::Result, &raw % case.n()), (Raw, raw)]);
    Ok(())
}

/// The products of a design that goes left to right, or else those of the binary method from the
/// right. They stay unreduced where R allows that.
fn steps(walk: &mut Walk<'_>, values: &Values) -> io::Result<()> {
    if let Some(products) = walk.target.hardware.left_to_right(values) {
        for (product, [a, b]) in products {
            walk.multiply(product, X, [&a, &b], Finish::Raw)?;
        }
        return Ok(());
    }
    let finish = if walk.target.has_margin() { Finish::Raw } else { Finish::Reduced };
    let (exponent, r_squared, one) = (&values[&Exponent], &values[&R2ModN], &BigUint::from(1u32));
    let exponent_bits = usize::try_from(&values[&ExponentBits]).unwrap_or(exponent.bits() as usize);
    let mut z = walk.multiply(0, Z, [&values[&Base], r_squared], finish)?;
    let mut p = walk.multiply(0, P, [one, r_squared], finish)?;
    for product in 1..=exponent_bits {
        let square = walk.multiply(product, Z, [&z, &z], finish)?;
        if exponent.bit(product as u64 - 1) {
            p = walk.multiply(product, P, [&p, &z], finish)?;
        }
        z = square;
    }
    walk.multiply(exponent_bits + 1, P, [&p, one], finish).map(drop)
}

/// With the set's R², the base enters 4 times too small, and so may the starting 1.
fn wrong_r(inputs: &Values) -> Vec<BigUint> {
    let (n, four) = (&inputs[&Modulus], BigUint::from(4u32));
    let power = four.modpow(&inputs[&Exponent], n);
    vec![&power * four % n, power]
}
