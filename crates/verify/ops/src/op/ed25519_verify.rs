//! Ed25519's verdict on a signature.

use cryptosim_reference::signature::ed25519::{self, BYTES};

use crate::scheme::{
    CHALLENGE, MESSAGE, MESSAGE_BYTES, OF_MESSAGE, OF_MESSAGE_BYTES, PUBLIC_KEY, SIGNATURE, VALID,
    VERDICT, named,
};
use crate::spec::constant;
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Value, Values, Width};

const FIELDS: &[FieldSpec] = &[
    named(PUBLIC_KEY, Width::Bytes(BYTES, BYTES), "pubkey pk key a"),
    OF_MESSAGE,
    OF_MESSAGE_BYTES,
    named(SIGNATURE, Width::Bytes(2 * BYTES, 2 * BYTES), "sig"),
    constant(CHALLENGE).sized(Width::Bytes(2 * BYTES, 2 * BYTES)).optional(),
    VERDICT,
];

pub(super) static OPERATION: Operation = Operation {
    on_design: crate::scheme::ON_ENGINE,
    products: |it| 96 * it.bits,
    ..Operation::new("ed25519-verify", Structure::Curve25519, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let [key, message, signature] =
        [PUBLIC_KEY, MESSAGE, SIGNATURE].map(|it| case.operands.bytes(it));
    values.insert(MESSAGE_BYTES, message.len().into());
    values.set(CHALLENGE, Value::Bytes(ed25519::challenge(&key, &message, &signature)));
    values.set(VALID, Value::Flag(ed25519::verify(&key, &message, &signature).flaws.is_empty()));
    Ok(target.hardware.confirm(target.curve.as_ref(), &case.operands, values)?)
}
