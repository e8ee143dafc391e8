//! ECDSA's signature of a digest.

use cryptosim_reference::signature::ecdsa;

use crate::Field::Scalar;
use crate::scheme::{
    self, ACCEPTANCE, DIGEST, NONCE, Nonce, OF_DIGEST, OF_SCALAR, R, S, VALID, named,
};
use crate::spec::output;
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Values, Width};

const FIELDS: &[FieldSpec] = &[
    OF_SCALAR,
    named(NONCE, Width::Order, "k").secret(),
    OF_DIGEST,
    ACCEPTANCE,
    FieldSpec {
        ports: "sigr signr signaturer",
        ..output(R).sized(Width::Order).masked(VALID, false)
    },
    FieldSpec {
        ports: "sigs signs signatures",
        ..output(S).sized(Width::Order).masked(VALID, false)
    },
];

pub(super) static OPERATION: Operation = Operation {
    aliases: &["sign"],
    derived: Some(derived),
    check_lengths: Some(scheme::check_lengths),
    on_design: scheme::ON_ENGINE,
    products: |it| 64 * it.bits,
    ..Operation::new("ecdsa-sign", Structure::Curve, FIELDS, answer)
};

/// For a core that draws its own nonces, a vector shows one of the right signatures.
fn derived(target: &Target, operands: &Values) -> Option<Values> {
    let curve = target.curve.as_ref().filter(|_| target.nonce != Nonce::Given)?;
    operands.byte_count(DIGEST)?;
    Some(
        [(
            NONCE,
            ecdsa::deterministic_nonce(curve, operands.get(&Scalar)?, &operands.bytes(DIGEST)),
        )]
        .into(),
    )
}

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let secrets = [&case.operands[&Scalar], &case.operands[&NONCE]];
    let signature =
        ecdsa::sign(scheme::curve_of(target, values), secrets, &case.operands.bytes(DIGEST));
    scheme::conclude(values, [R, S], signature.ok());
    Ok(target.hardware.confirm(target.curve.as_ref(), &case.operands, values)?)
}
