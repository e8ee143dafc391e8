//! a mod N, for an a as wide as a product.

use super::operation::{Operation, Structure};
use crate::Error;
use crate::Field::{self, A, Modulus};
use crate::target::Target;
use crate::vector::{Case, Values, reduced_answer};

pub(super) static OPERATION: Operation = Operation {
    name: "reduce",
    aliases: &["modred"],
    structure: Structure::Modulus,
    operands: &[A],
    usual_fields: &[Modulus, A, Field::Result],
    width,
    answer,
    powers: None,
    takes_even_modulus: true,
    check_defined: None,
    on_design: None,
    steps: None,
    wrong_r: None,
};

fn width(target: &Target, field: Field) -> usize {
    if field == A { 2 * target.bits } else { target.usual_width(field) }
}

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    values.extend(reduced_answer(case.within(A, width(target, A))? % case.n()));
    Ok(())
}
