//! The x that a private key shares with a public one.

use cryptosim_reference::signature::ecdsa;

use crate::Field::{ResultX, Scalar, X, Y};
use crate::scheme::{self, ACCEPTANCE, OF_SCALAR, VALID};
use crate::spec::{operand, output};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values};

const FIELDS: &[FieldSpec] = &[
    OF_SCALAR,
    operand(X).fixed(),
    operand(Y).fixed(),
    ACCEPTANCE,
    output(ResultX).masked(VALID, false),
];

pub(super) static OPERATION: Operation = Operation {
    check_lengths: Some(scheme::check_lengths),
    on_design: scheme::ON_ENGINE,
    products: |it| 64 * it.bits,
    ..Operation::new("ecdh", Structure::Curve, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (scalar, curve) = (&case.operands[&Scalar], scheme::curve_of(target, values));
    let key = ecdsa::checked_pair(curve, scalar, [&case.operands[&X], &case.operands[&Y]]);
    let shared =
        key.ok().and_then(|it| Some([curve.multiply(scalar, &it).coordinates()?.0.clone()]));
    scheme::conclude(values, [ResultX], shared);
    Ok(target.hardware.confirm(target.curve.as_ref(), &case.operands, values)?)
}
