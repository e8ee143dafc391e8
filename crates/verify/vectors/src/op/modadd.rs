//! a + b mod N. `raw` is the sum before N is subtracted.

use super::operation::{Operation, Structure};
use crate::Error;
use crate::Field::{self, A, B, Modulus, Raw};
use crate::target::Target;
use crate::vector::{Case, Values};

pub(super) static OPERATION: Operation = Operation {
    name: "modadd",
    aliases: &[],
    structure: Structure::Modulus,
    operands: &[A, B],
    usual_fields: &[Modulus, A, B, Field::Result],
    width: Target::width_with_carry,
    answer,
    powers: None,
    takes_even_modulus: true,
    check_defined: None,
    on_design: None,
    steps: None,
    wrong_r: None,
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let sum = case.within(A, target.bits)? + case.within(B, target.bits)?;
    values.extend([(Field::Result, &sum % case.n()), (Raw, sum)]);
    Ok(())
}
