//! base^exponent mod N. `raw` is a design's output, which may be N in place of 0.

use std::io;

use cryptosim_catalog::Job;
use cryptosim_catalog::host::{check_exponent, length, to_integer};
use cryptosim_catalog::lanes::Power;
use num_bigint::BigUint;

use super::operation::{OnDesign, Operation, Structure};
use crate::Error;
use crate::Field::{self, Base, Cycles, Exponent, ExponentBits, Modulus, R2ModN, Raw};
use crate::steps::{Finish, Unit, Walk};
use crate::target::Target;
use crate::vector::{Case, Values};

pub(super) static OPERATION: Operation = Operation {
    name: "modexp",
    aliases: &[],
    structure: Structure::Modulus,
    operands: &[Base, Exponent],
    usual_fields: &[Modulus, Base, Exponent, Field::Result],
    width: Target::usual_width,
    answer,
    powers: Some(powers),
    takes_even_modulus: true,
    check_defined: None,
    on_design: Some(OnDesign {
        usual_fields: &[&[Modulus, Base, R2ModN, Exponent, ExponentBits, Raw, Cycles]],
        cycle_convention: &[CYCLE_CONVENTION],
    }),
    steps: Some(steps),
    wrong_r: Some(wrong_r),
};

pub(super) const CYCLE_CONVENTION: &str = "rising edges after the one that samples start, up to and \
    including the one that raises done, with exponent_bits bits of exponent; the host's writes \
    before start are not counted";

fn powers<'a>(case: &'a Case<'_>) -> Vec<Power<'a>> {
    let [base, exponent] = [Base, Exponent].map(|field| &case.operands[&field]);
    vec![Power { base, exponent, modulus: case.n() }]
}

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (base, exponent) = (case.factor(Base, target)?, &case.operands[&Exponent]);
    let exponent_bits = target.exponent_bits.unwrap_or(length(exponent));
    check_exponent(exponent, exponent_bits)?;
    let raw = if target.hardware.is_present() {
        let mut job = Job::new(case.n().clone(), exponent.clone(), base.clone())?;
        if target.exponent_bits.is_some() {
            job = job.with_exponent_bits(exponent_bits)?;
        }
        target.hardware.exponentiate(&job, base, case.from_lanes.first(), values)?
    } else {
        None
    };
    let raw = raw.unwrap_or_else(|| {
        values.insert(ExponentBits, exponent_bits.into());
        case.power(&powers(case), 0)
    });
    values.extend([(Field::Result, &raw % case.n()), (Raw, raw)]);
    Ok(())
}

/// The products of a design that goes left to right, or else those of the binary method from the
/// right. They stay unreduced where R allows that.
fn steps(walk: &mut Walk<'_>, values: &Values) -> io::Result<()> {
    if let Some(mut jumper) = walk.target.hardware.left_to_right(values) {
        while let Some(([a, b], product)) = jumper.next_factors().zip(jumper.next_product()) {
            walk.multiply(product.index, Unit::X, [&to_integer(&a), &to_integer(&b)], Finish::Raw)?;
        }
        return Ok(());
    }
    let finish = if walk.target.has_margin() { Finish::Raw } else { Finish::Reduced };
    let (exponent, r_squared, one) = (&values[&Exponent], &values[&R2ModN], &BigUint::from(1u32));
    let exponent_bits = usize::try_from(&values[&ExponentBits]).unwrap_or(length(exponent));
    let mut z = walk.multiply(0, Unit::Z, [&values[&Base], r_squared], finish)?;
    let mut p = walk.multiply(0, Unit::P, [one, r_squared], finish)?;
    for product in 1..=exponent_bits {
        let square = walk.multiply(product, Unit::Z, [&z, &z], finish)?;
        if exponent.bit(product as u64 - 1) {
            p = walk.multiply(product, Unit::P, [&p, &z], finish)?;
        }
        z = square;
    }
    walk.multiply(exponent_bits + 1, Unit::P, [&p, one], finish).map(drop)
}

/// With the set's R², the base enters 4 times too small, and so may the starting 1.
fn wrong_r(inputs: &Values) -> Vec<BigUint> {
    let (n, four) = (&inputs[&Modulus], BigUint::from(4u32));
    let power = four.modpow(&inputs[&Exponent], n);
    vec![&power * four % n, power]
}
