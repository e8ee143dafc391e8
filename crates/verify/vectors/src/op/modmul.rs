//! a·b mod N, with no Montgomery form.

use super::operation::{Operation, Structure};
use crate::Error;
use crate::Field::{self, A, B, Modulus};
use crate::target::Target;
use crate::vector::{Case, Values, reduced_answer};

pub(super) static OPERATION: Operation = Operation {
    name: "modmul",
    aliases: &["modmult", "mulmod"],
    structure: Structure::Modulus,
    operands: &[A, B],
    usual_fields: &[Modulus, A, B, Field::Result],
    width: Target::usual_width,
    answer,
    powers: None,
    takes_even_modulus: true,
    check_defined: None,
    on_design: None,
    steps: None,
    wrong_r: None,
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let product = case.within(A, target.bits)? * case.within(B, target.bits)?;
    values.extend(reduced_answer(product % case.n()));
    Ok(())
}
