//! a·b·R⁻¹ mod N. `raw` is the product before N is subtracted.

use std::io;

use crate::Field::{self, A, B, Cycles, Modulus, Raw};
use crate::operation::OnDesign;
use crate::spec::{output, residue};
use crate::steps::{Finish, P, Walk};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values, Width};

const FIELDS: &[FieldSpec] =
    &[residue(A), residue(B), output(Field::Result), output(Raw).sized(Width::Carry).optional()];

pub(super) static OPERATION: Operation = Operation {
    is_scaled_by_r: true,
    on_design: Some(OnDesign {
        usual_fields: |_| vec![Modulus, A, B, Raw, Cycles],
        cycle_convention: &[
            "rising edges from one finished product of an exponentiation to the next",
        ],
    }),
    steps: Some(steps),
    wrong_r: Some(|_| vec![2u32.into()]),
    unreduced: Some(|it| i128::from(it[0]) * i128::from(it[1])),
    ..Operation::new("montmul", Structure::Modulus, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (a, b) = (case.factor(A, target)?, case.factor(B, target)?);
    let raw = target.hardware.multiply(case.constants(), [a, b], values)?;
    values.extend([(Field::Result, &raw % case.n()), (Raw, raw)]);
    Ok(())
}

fn steps(walk: &mut Walk<'_>, values: &Values) -> io::Result<()> {
    walk.multiply(0, P, [&values[&A], &values[&B]], Finish::Raw).map(drop)
}
