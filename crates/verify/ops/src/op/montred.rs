//! a·R⁻¹ mod N, for an a as wide as a product. `raw` is (a + q·N)/R, before N is subtracted.

use crate::Field::{self, A, Raw};
use crate::spec::{output, residue};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values, Width};

const FIELDS: &[FieldSpec] = &[
    residue(A).sized(Width::Product),
    output(Field::Result),
    output(Raw).sized(Width::Carry).optional(),
];

pub(super) static OPERATION: Operation = Operation {
    aliases: &["redc"],
    is_scaled_by_r: true,
    wrong_r: Some(|_| vec![2u32.into()]),
    unreduced: Some(|it| it[0].into()),
    ..Operation::new("montred", Structure::Modulus, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let raw = case.constants().product(case.within(A, 2 * target.bits)?, &1u32.into()).raw;
    values.extend([(Field::Result, &raw % case.n()), (Raw, raw)]);
    Ok(())
}
