//! a mod N, for an a as wide as a product.

use super::reduced_answer;
use crate::Field::{self, A};
use crate::spec::{output, residue};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values, Width};

const FIELDS: &[FieldSpec] =
    &[residue(A).sized(Width::Product), output(Field::Result), output(Field::Raw).optional()];

pub(super) static OPERATION: Operation = Operation {
    aliases: &["modred"],
    unreduced: Some(|it| it[0].into()),
    ..Operation::new("reduce", Structure::Modulus, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    values.extend(reduced_answer(case.within(A, 2 * target.bits)? % case.n()));
    Ok(())
}
