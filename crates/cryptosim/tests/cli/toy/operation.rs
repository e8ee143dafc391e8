//! A toy operation: the digest of a packet, which is refused unless its bytes XOR to zero.

use crate::spec::{constant, operand, output};
use crate::{Case, Error, Field, FieldSpec, Operation, Structure, Target, Value, Values, Width};

const PACKET: Field = Field::named(&"packet");
const LENGTH: Field = Field::named(&"packet_length");
const VALID: Field = Field::named(&"valid");
const DIGEST: Field = Field::named(&"digest");

const FIELDS: &[FieldSpec] = &[
    operand(PACKET).sized(Width::Bytes(0, 4)),
    FieldSpec { ports: "len size", ..constant(LENGTH).sized(Width::Length) },
    FieldSpec { ports: "ok", ..output(VALID).sized(Width::Flag) },
    output(DIGEST).sized(Width::Bytes(2, 2)).masked(VALID, false),
];

pub(super) static OPERATION: Operation = Operation::new("toy", Structure::Plain, FIELDS, answer);

/// The digest is the sum of the bytes, and then their number.
fn answer(_: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let packet = case.operands.bytes(PACKET);
    let is_valid = packet.iter().fold(0, |all, byte| all ^ byte) == 0;
    let sum = packet.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte));
    let digest = if is_valid { [sum, packet.len() as u8] } else { [0, 0] };
    values.insert(LENGTH, packet.len().into());
    values.set(VALID, Value::Flag(is_valid));
    values.set(DIGEST, Value::Bytes(digest.to_vec()));
    Ok(())
}
