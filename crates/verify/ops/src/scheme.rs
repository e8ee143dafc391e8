//! What the operations on signatures share: their choices, and their fields.

use cryptosim_reference::curve::Curve;
pub use cryptosim_reference::signature::{Flaw, Hash, Padding};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::operation::OnDesign;
use crate::spec::{constant, operand, output};
use crate::{Case, Error, Field, FieldSpec, Target, Value, Values, Width};

/// The tag of a vector that must be refused.
pub const REFUSED: &str = "refused";

/// The tag of one that a core may take or refuse.
pub const EITHER: &str = "either";

/// Whether the inputs pass every check.
pub const VALID: Field = Field::named(&"valid");
/// The hash of a message.
pub const DIGEST: Field = Field::named(&"digest");
/// The k of ECDSA.
pub const NONCE: Field = Field::named(&"nonce");
/// The first half of its signature.
pub const R: Field = Field::named(&"r");
/// The second.
pub const S: Field = Field::named(&"s");
/// The private key of Ed25519.
pub const SEED: Field = Field::named(&"seed");
/// Its public key.
pub const PUBLIC_KEY: Field = Field::named(&"public_key");
/// What it signs.
pub const MESSAGE: Field = Field::named(&"message");
/// The bytes of that.
pub const MESSAGE_BYTES: Field = Field::named(&"message_bytes");
/// A byte string for Ed25519, and a number for RSA.
pub const SIGNATURE: Field = Field::named(&"signature");

/// The k of Ed25519, for a verifier whose host hashes: SHA-512 of R, the key and the message.
pub const CHALLENGE: Field = Field::named(&"challenge");

/// The longest message that is drawn. It reaches the end of SHA-512's second block.
pub const USUAL_MESSAGE_BYTES: usize = 192;

/// The longest that a user may give.
pub const MOST_MESSAGE_BYTES: usize = 4096;

/// Where a signer's nonces come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Nonce {
    /// Each vector gives one.
    #[default]
    Given,
    /// The core draws them, so any valid signature is right.
    Own,
    /// They follow from the key and the digest, by RFC 6979.
    Rfc6979,
}

pub(crate) const VERDICT: FieldSpec = FieldSpec {
    ports: "ok pass verified accept accepted match sigvalid sigok good success",
    ..output(VALID).sized(Width::Flag)
};

/// The same, beside an answer. A core with no such output must give zeros in its place.
pub(crate) const ACCEPTANCE: FieldSpec = VERDICT.dispensable();

pub(crate) const OF_DIGEST: FieldSpec =
    named(DIGEST, Width::Digest, "hash msghash msg message h z e m");
pub(crate) const OF_SCALAR: FieldSpec = operand(Field::Scalar).secret().fixed();
pub(crate) const OF_MESSAGE: FieldSpec = named(MESSAGE, Width::Message, "msg m data");
pub(crate) const OF_MESSAGE_BYTES: FieldSpec = FieldSpec {
    ports: "msglen messagelen messagelength msgbytes len length size",
    ..constant(MESSAGE_BYTES).sized(Width::Length)
};

/// For the operations that the signature engine does.
pub(crate) const ON_ENGINE: Option<OnDesign> = Some(OnDesign {
    usual_fields: |usual| [usual, vec![Field::Cycles]].concat(),
    cycle_convention: &["rising edges after the one that samples start, up to and including the \
        one that raises done; the host's writes and reads are not counted"],
});

/// An operand with these `ports`. Hardly any change to it leaves a case of the same kind.
pub(crate) const fn named(field: Field, width: Width, ports: &'static str) -> FieldSpec {
    FieldSpec { ports, ..operand(field).sized(width).fixed() }
}

/// Refuses a number that no port of a core on the target's curve holds. Any other is the core's to refuse.
pub(crate) fn check_lengths(target: &Target, case: &Case<'_>) -> Result<(), Error> {
    case.operands.keys().try_for_each(|&field| match field {
        Field::X | Field::Y => case.within(field, target.bits).map(drop),
        _ if [Field::Scalar, NONCE, R, S].contains(&field) => {
            case.multiple(field, target).map(drop)
        }
        _ => Ok(()),
    })
}

/// Gives the curve, and adds it to `values`.
pub(crate) fn curve_of<'a>(target: &'a Target, values: &mut Values) -> &'a Curve {
    let curve = target.curve.as_ref().expect("the parameters have been checked");
    values.extend(crate::op::points::of_curve(curve));
    curve
}

/// Adds the verdict, and the numbers of `fields`. They are 0 after a refusal.
pub(crate) fn conclude<const N: usize>(
    values: &mut Values,
    fields: [Field; N],
    numbers: Option<[BigUint; N]>,
) {
    values.set(VALID, Value::Flag(numbers.is_some()));
    values.extend(fields.into_iter().zip(numbers.unwrap_or([BigUint::ZERO; N])));
}
