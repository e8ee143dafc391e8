//! Ed25519 by RFC 8032. Its numbers are written with the least significant byte first.

use std::sync::LazyLock;

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Flaw, Hash, Verdict};
use crate::curve::{Edwards, Point};
use crate::x25519::clamped;

/// Of a key, and of each half of a signature.
pub const BYTES: usize = 32;

/// The bit of an encoded point that says whether x is odd.
pub const SIGN_BIT: u64 = 255;

/// The curve.
pub static CURVE: LazyLock<Edwards> =
    LazyLock::new(|| Edwards::named("Ed25519").expect("it is built in"));

/// The bytes of `number`.
pub fn encode_number(number: &BigUint) -> Vec<u8> {
    super::bytes(number, BYTES).into_iter().rev().collect()
}

/// The bytes of `point`.
pub fn encode(point: &Point) -> Vec<u8> {
    let (x, y) = point.coordinates().expect("an Edwards curve has no point at infinity");
    encode_number(&(y | BigUint::from(x.bit(0)) << SIGN_BIT))
}

/// `flaws` are for a y of p or more, for one with no x, and for a sign on an x of 0.
fn decode(bytes: &[u8], flaws: [Flaw; 3]) -> Result<Point, Flaw> {
    let mut y = BigUint::from_bytes_le(bytes);
    let is_odd = y.bit(SIGN_BIT);
    y.set_bit(SIGN_BIT, false);
    let point = CURVE.lift(&y, is_odd).ok_or(if y >= CURVE.p { flaws[0] } else { flaws[1] })?;
    let is_negative_zero = is_odd && point.coordinates().is_some_and(|it| it.0.is_zero());
    if is_negative_zero { Err(flaws[2]) } else { Ok(point) }
}

/// The public key A and the point R of a signature.
pub fn points(key: &[u8], signature: &[u8]) -> [Result<Point, Flaw>; 2] {
    [
        decode(key, [Flaw::KeyUnreduced, Flaw::KeyOffCurve, Flaw::KeyNegativeZero]),
        decode(&signature[..BYTES], [Flaw::RUnreduced, Flaw::ROffCurve, Flaw::RNegativeZero]),
    ]
}

/// SHA-512 of `parts` as a number, such as the k of R, A and the message.
pub fn hashed(parts: &[&[u8]]) -> BigUint {
    BigUint::from_bytes_le(&Hash::Sha512.digest(&parts.concat()))
}

/// The bytes of k: SHA-512 of the signature's R, the key and the message.
pub fn challenge(key: &[u8], message: &[u8], signature: &[u8]) -> Vec<u8> {
    Hash::Sha512.digest(&[&signature[..BYTES], key, message].concat())
}

/// `scalar` times the base point.
pub fn of_base(scalar: &BigUint) -> Point {
    CURVE.multiply(scalar, &CURVE.generator)
}

/// The public key of `seed`, and its signature of `message`.
pub fn sign(seed: &[u8], message: &[u8]) -> [Vec<u8>; 2] {
    let (expanded, order) = (Hash::Sha512.digest(seed), &CURVE.order);
    let scalar = clamped(&BigUint::from_bytes_le(&expanded[..BYTES]));
    let nonce = hashed(&[&expanded[BYTES..], message]) % order;
    let [key, r] = [&scalar, &nonce].map(|it| encode(&of_base(it)));
    let s = (nonce + hashed(&[&r, &key, message]) * scalar) % order;
    [key, [r, encode_number(&s)].concat()]
}

/// Whether 8 times `point` is neutral.
pub fn is_small(point: &Point) -> bool {
    CURVE.multiply(&CURVE.cofactor, point) == Edwards::neutral()
}

/// It demands S·B = R + k·A, with k reduced. A verifier may also multiply both sides by 8, or leave k as it
/// is, and the verdict is open if that changes it.
pub fn verify(key: &[u8], message: &[u8], signature: &[u8]) -> Verdict {
    verify_hashed(key, BigUint::from_bytes_le(&challenge(key, message, signature)), signature)
}

/// The same, for a verifier that is given k.
pub fn verify_hashed(key: &[u8], k: BigUint, signature: &[u8]) -> Verdict {
    let (curve, s) = (&*CURVE, BigUint::from_bytes_le(&signature[BYTES..]));
    let range = (s >= curve.order).then_some(Flaw::SUnreduced);
    let (a, r) = match (points(key, signature), range) {
        ([Ok(a), Ok(r)], None) => (a, r),
        (points, _) => {
            let flaws = points.into_iter().filter_map(Result::err).chain(range).collect();
            return Verdict { flaws, is_open: false };
        }
    };
    let left = curve.add(&of_base(&s), &curve.negate(&r));
    let excess = |k: &BigUint| curve.add(&left, &curve.negate(&curve.multiply(k, &a)));
    match excess(&(&k % &curve.order)) {
        none if none == Edwards::neutral() => Verdict {
            flaws: Vec::new(),
            is_open: excess(&(k % (&curve.order * &curve.cofactor))) != none,
        },
        other => Verdict { is_open: is_small(&other), ..Flaw::Mismatch.into() },
    }
}
