//! a·b mod N, with no Montgomery form.

use super::reduced_answer;
use crate::Field::{self, A, B};
use crate::spec::{output, residue};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values};

const FIELDS: &[FieldSpec] =
    &[residue(A), residue(B), output(Field::Result), output(Field::Raw).optional()];

pub(super) static OPERATION: Operation = Operation {
    aliases: &["modmult", "mulmod"],
    unreduced: Some(|it| i128::from(it[0]) * i128::from(it[1])),
    ..Operation::new("modmul", Structure::Modulus, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let product = case.within(A, target.bits)? * case.within(B, target.bits)?;
    values.extend(reduced_answer(product % case.n()));
    Ok(())
}
