//! a − b mod N. `raw` is the difference in two's complement, of K + 1 bits.

use num_bigint::BigUint;

use crate::Field::{self, A, B, Raw};
use crate::spec::{output, residue};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values, Width};

const FIELDS: &[FieldSpec] =
    &[residue(A), residue(B), output(Field::Result), output(Raw).sized(Width::Carry).optional()];

pub(super) static OPERATION: Operation = Operation {
    unreduced: Some(|it| i128::from(it[0]) - i128::from(it[1])),
    ..Operation::new("modsub", Structure::Modulus, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (a, b, n) = (case.within(A, target.bits)?, case.within(B, target.bits)?, case.n());
    let wrapped = a + (BigUint::from(a < b) << (target.bits + 1)) - b;
    values.extend([(Field::Result, (a + n - b % n) % n), (Raw, wrapped)]);
    Ok(())
}
