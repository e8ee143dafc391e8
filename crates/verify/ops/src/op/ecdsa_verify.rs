//! ECDSA's verdict on a signature. `result` is the recomputed r, for a core that leaves the comparison to software.

use cryptosim_reference::signature::ecdsa;

use crate::Field::{self, X, Y};
use crate::scheme::{self, DIGEST, OF_DIGEST, R, S, VALID, VERDICT, named};
use crate::spec::{operand, output};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Value, Values, Width};

const FIELDS: &[FieldSpec] = &[
    operand(X).fixed(),
    operand(Y).fixed(),
    OF_DIGEST,
    named(R, Width::Order, "sigr signr signaturer"),
    named(S, Width::Order, "sigs signs signatures"),
    VERDICT,
    output(Field::Result).sized(Width::Order).optional(),
];

pub(super) static OPERATION: Operation = Operation {
    aliases: &["verify"],
    check_lengths: Some(scheme::check_lengths),
    on_design: scheme::ON_ENGINE,
    products: |it| 96 * it.bits,
    ..Operation::new("ecdsa-verify", Structure::Curve, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let key = [&case.operands[&X], &case.operands[&Y]];
    let signature @ [r, _] = [&case.operands[&R], &case.operands[&S]];
    let curve = scheme::curve_of(target, values);
    let recomputed = ecdsa::recompute(curve, key, &case.operands.bytes(DIGEST), signature);
    // Where a check comes first, the result must still differ from r.
    let result = recomputed.map_or((r.bits() == 0).into(), |it| ecdsa::r_of(curve, &it.joint.sum));
    values.set(VALID, Value::Flag(result == *r));
    values.insert(Field::Result, result);
    Ok(target.hardware.confirm(target.curve.as_ref(), &case.operands, values)?)
}
