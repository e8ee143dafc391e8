//! Ed25519's verdict on a signature.

use cryptosim_reference::signature::ed25519::{self, BYTES};

use crate::scheme::{
    MESSAGE, MESSAGE_BYTES, OF_MESSAGE, OF_MESSAGE_BYTES, PUBLIC_KEY, SIGNATURE, VALID, VERDICT,
    named,
};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Value, Values, Width};

const FIELDS: &[FieldSpec] = &[
    named(PUBLIC_KEY, Width::Bytes(BYTES, BYTES), "pubkey pk key a"),
    OF_MESSAGE,
    OF_MESSAGE_BYTES,
    named(SIGNATURE, Width::Bytes(2 * BYTES, 2 * BYTES), "sig"),
    VERDICT,
];

pub(super) static OPERATION: Operation = Operation {
    products: |it| 96 * it.bits,
    ..Operation::new("ed25519-verify", Structure::Curve25519, FIELDS, answer)
};

fn answer(_: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let [key, message, signature] =
        [PUBLIC_KEY, MESSAGE, SIGNATURE].map(|it| case.operands.bytes(it));
    values.insert(MESSAGE_BYTES, message.len().into());
    values.set(VALID, Value::Flag(ed25519::verify(&key, &message, &signature).flaws.is_empty()));
    Ok(())
}
