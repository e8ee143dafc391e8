//! RFC 7748's X25519. The operands are the integers before clamping and masking.

use cryptosim_reference::x25519::{ENCODED_BITS, x25519};

use super::reduced_answer;
use crate::Field::{self, Scalar, U};
use crate::spec::{operand, output};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values, Width};

const FIELDS: &[FieldSpec] = &[
    operand(Scalar).secret(),
    operand(U).sized(Width::Encoded),
    output(Field::Result).sized(Width::Encoded),
    output(Field::Raw).optional(),
];

pub(super) static OPERATION: Operation = Operation {
    ignores_top_bits: true,
    on_design: crate::scheme::ON_ENGINE,
    products: |it| 32 * it.bits,
    cost_driver: Some(Scalar),
    ..Operation::new("x25519", Structure::Curve25519, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (scalar, u) = (case.within(Scalar, ENCODED_BITS)?, case.within(U, ENCODED_BITS)?);
    values.extend(reduced_answer(x25519(scalar, u)));
    Ok(target.hardware.confirm(target.curve.as_ref(), &case.operands, values)?)
}
