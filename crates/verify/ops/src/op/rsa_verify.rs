//! RSA's verdict on a signature, with its padding.

use cryptosim_text::require;

use crate::Field::{Exponent, ExponentBits};
use crate::scheme::{DIGEST, Hash, OF_DIGEST, SIGNATURE, VALID, VERDICT, named};
use crate::spec::{constant, operand};
use crate::{Case, Error, FieldSpec, Operation, Structure, Target, Value, Values, Width};

const FIELDS: &[FieldSpec] = &[
    operand(Exponent).fixed(),
    constant(ExponentBits).optional(),
    FieldSpec { ports: "hash msghash msg message h", ..OF_DIGEST },
    named(SIGNATURE, Width::Modulus, "sig s"),
    VERDICT,
];

pub(super) static OPERATION: Operation = Operation {
    products: |_| 128,
    ..Operation::new("rsa-verify", Structure::Modulus, FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let exponent = case.within(Exponent, target.exponent_bits.unwrap_or(target.bits))?;
    let (digest, signature) = (case.operands.bytes(DIGEST), case.within(SIGNATURE, target.bits)?);
    require!(
        Hash::ALL.iter().any(|it| it.bytes() == digest.len()),
        OutOfRange,
        "operands",
        "digest must have 32, 48 or 64 bytes"
    );
    let verdict = target.padding.verify([case.n(), exponent], &digest, signature);
    values.insert(ExponentBits, target.exponent_bits.unwrap_or(exponent.bits() as usize).into());
    values.set(VALID, Value::Flag(verdict.flaws.is_empty()));
    Ok(())
}
