//! RFC 7748's X25519. The operands are the integers before clamping and masking.

use cryptosim_reference::x25519::{ENCODED_BITS, x25519};

use super::operation::{Operation, Structure};
use crate::Error;
use crate::Field::{self, Scalar, U};
use crate::target::Target;
use crate::vector::{Case, Values, reduced_answer};

const USUAL: &[Field] = &[Scalar, U, Field::Result];

pub(super) static OPERATION: Operation = Operation {
    name: "x25519",
    aliases: &[],
    structure: Structure::Curve25519,
    operands: &[Scalar, U],
    usual_fields: USUAL,
    width,
    answer,
    powers: None,
    takes_even_modulus: false,
    check_defined: None,
    on_design: None,
    steps: None,
    wrong_r: None,
};

fn width(target: &Target, field: Field) -> usize {
    let encoded = if USUAL.contains(&field) { ENCODED_BITS } else { 0 };
    target.usual_width(field).max(encoded)
}

fn answer(_: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (scalar, u) = (case.within(Scalar, ENCODED_BITS)?, case.within(U, ENCODED_BITS)?);
    values.extend(reduced_answer(x25519(scalar, u)));
    Ok(())
}
