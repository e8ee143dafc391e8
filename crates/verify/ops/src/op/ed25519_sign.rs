//! Ed25519's public key of a seed, and its signature of a message.

use cryptosim_reference::signature::ed25519::{self, BYTES};

use crate::scheme::{
    MESSAGE, MESSAGE_BYTES, OF_MESSAGE, OF_MESSAGE_BYTES, PUBLIC_KEY, SEED, SIGNATURE, named,
};
use crate::spec::output;
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Value, Values, Width};

const FIELDS: &[FieldSpec] = &[
    named(SEED, Width::Bytes(BYTES, BYTES), "key privatekey privkey secretkey secret sk").secret(),
    OF_MESSAGE,
    OF_MESSAGE_BYTES,
    FieldSpec {
        ports: "pubkey pk",
        ..output(PUBLIC_KEY).sized(Width::Bytes(BYTES, BYTES)).dispensable()
    },
    FieldSpec { ports: "sig", ..output(SIGNATURE).sized(Width::Bytes(2 * BYTES, 2 * BYTES)) },
];

pub(super) static OPERATION: Operation = Operation {
    products: |it| 64 * it.bits,
    ..Operation::new("ed25519-sign", Structure::Curve25519, FIELDS, answer)
};

fn answer(_: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let [seed, message] = [SEED, MESSAGE].map(|it| case.operands.bytes(it));
    let [key, signature] = ed25519::sign(&seed, &message).map(Value::Bytes);
    values.insert(MESSAGE_BYTES, message.len().into());
    values.set(PUBLIC_KEY, key);
    values.set(SIGNATURE, signature);
    Ok(())
}
