//! a + b mod N. `raw` is the sum before N is subtracted.

use crate::Field::{self, A, B, Raw};
use crate::spec::{output, residue};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values, Width};

const FIELDS: &[FieldSpec] =
    &[residue(A), residue(B), output(Field::Result), output(Raw).sized(Width::Carry).optional()];

pub(super) static OPERATION: Operation = Operation {
    unreduced: Some(|it| i128::from(it[0]) + i128::from(it[1])),
    ..Operation::new("modadd", Structure::Modulus, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let sum = case.within(A, target.bits)? + case.within(B, target.bits)?;
    values.extend([(Field::Result, &sum % case.n()), (Raw, sum)]);
    Ok(())
}
