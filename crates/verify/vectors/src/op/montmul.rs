//! a·b·R⁻¹ mod N. `raw` is the product before N is subtracted.

use std::io;

use super::operation::{OnDesign, Operation, Structure};
use crate::Error;
use crate::Field::{self, A, B, Cycles, Modulus, Raw};
use crate::steps::{Finish, Unit, Walk};
use crate::target::Target;
use crate::vector::{Case, Values};

pub(super) static OPERATION: Operation = Operation {
    name: "montmul",
    aliases: &[],
    structure: Structure::Modulus,
    operands: &[A, B],
    usual_fields: &[Modulus, A, B, Field::Result],
    width: Target::width_with_carry,
    answer,
    powers: None,
    takes_even_modulus: false,
    check_defined: None,
    on_design: Some(OnDesign {
        usual_fields: &[&[Modulus, A, B, Raw, Cycles]],
        cycle_convention: &[
            "rising edges from one finished product of an exponentiation to the next",
        ],
    }),
    steps: Some(steps),
    wrong_r: Some(|_| vec![2u32.into()]),
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (a, b) = (case.factor(A, target)?, case.factor(B, target)?);
    let raw = target.hardware.multiply(case.ring.constants()?, [a, b], values)?;
    values.extend([(Field::Result, &raw % case.n()), (Raw, raw)]);
    Ok(())
}

fn steps(walk: &mut Walk<'_>, values: &Values) -> io::Result<()> {
    walk.multiply(0, Unit::P, [&values[&A], &values[&B]], Finish::Raw).map(drop)
}
