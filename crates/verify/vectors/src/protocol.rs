//! The operations that the signature engine does, and their fields as its inputs.

use cryptosim_catalog::pka::Scheme;
use cryptosim_ops::scheme::DIGEST;
use cryptosim_ops::{Field, Op, Values, describe};
use cryptosim_reference::curve::Curve;
use num_bigint::BigUint;

/// The operations that it has a program for.
pub(crate) const OPERATIONS: [Op; 5] =
    [Op::EcdsaSign, Op::EcdsaVerify, Op::Ecdh, Op::X25519, Op::Ed25519Verify];

/// The operation that `scheme` is for.
pub fn operation(scheme: &Scheme) -> Op {
    let named = OPERATIONS.into_iter().find(|&op| describe(op).name == scheme.name());
    named.expect("a scheme has the name of its operation")
}

/// What it must be built for to give the vector with these `values`, and the numbers that the host writes.
pub fn job(op: Op, curve: Option<&Curve>, values: &Values) -> Option<(Scheme, Vec<BigUint>)> {
    let (curve, digest_bytes) = (curve.cloned(), values.byte_count(DIGEST));
    let scheme = match op {
        Op::EcdsaSign => Scheme::Sign(curve?, digest_bytes?),
        Op::EcdsaVerify => Scheme::Verify(curve?, digest_bytes?),
        Op::Ecdh => Scheme::Ecdh(curve?),
        Op::X25519 => Scheme::X25519,
        other => (other == Op::Ed25519Verify).then_some(Scheme::Ed25519Verify)?,
    };
    let number = |(name, _)| match scheme {
        Scheme::Ed25519Verify => BigUint::from_bytes_le(&values.bytes(field(name))),
        Scheme::Sign(..) | Scheme::Verify(..) | Scheme::Ecdh(_) | Scheme::X25519 => {
            values[&field(name)].clone()
        }
    };
    let inputs = scheme.inputs().into_iter().map(number).collect();
    Some((scheme, inputs))
}

/// The field that a scheme calls `name`.
pub fn field(name: &str) -> Field {
    name.parse().expect("a scheme has the fields of its operation")
}
