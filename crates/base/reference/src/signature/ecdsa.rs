//! ECDSA by FIPS 186-5, and ECDH by SP 800-56A, on a curve whose n is prime.

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Flaw, Hash, bytes};
use crate::curve::{Curve, Joint, Point};

/// The leftmost bits of `digest`, as many as `n` has.
pub fn truncated(digest: &[u8], n: &BigUint) -> BigUint {
    BigUint::from_bytes_be(digest) >> (8 * digest.len() as u64).saturating_sub(n.bits())
}

/// The first of `flaws` if `value` is 0, and the second if it is `n` or more.
fn range_flaw(value: &BigUint, n: &BigUint, flaws: [Flaw; 2]) -> Option<Flaw> {
    value.is_zero().then_some(flaws[0]).or((value >= n).then_some(flaws[1]))
}

/// Why `scalar` is no private key.
pub fn private_flaw(curve: &Curve, scalar: &BigUint) -> Option<Flaw> {
    range_flaw(scalar, curve.order(), [Flaw::PrivateKeyZero, Flaw::PrivateKeyUnreduced])
}

/// The public key with these coordinates. Infinity is (0, 0).
fn public_key(curve: &Curve, [x, y]: [&BigUint; 2]) -> Result<Point, Flaw> {
    let key = Point::Affine(x.clone(), y.clone());
    if x.is_zero() && y.is_zero() {
        Err(Flaw::KeyInfinity)
    } else if x.max(y) >= curve.p() {
        Err(Flaw::KeyUnreduced)
    } else if !curve.contains(&key) {
        Err(Flaw::KeyOffCurve)
    } else if curve.cofactor().bits() > 1 && curve.multiply(curve.order(), &key) != Point::Infinity
    {
        Err(Flaw::KeyOutsideGroup)
    } else {
        Ok(key)
    }
}

/// The x of `point` modulo n, which is 0 for infinity.
pub fn r_of(curve: &Curve, point: &Point) -> BigUint {
    point.coordinates().map(|(x, _)| x % curve.order()).unwrap_or_default()
}

fn unless<T>(flaws: impl IntoIterator<Item = Option<Flaw>>, value: T) -> Result<T, Vec<Flaw>> {
    let flaws = Vec::from_iter(flaws.into_iter().flatten());
    if flaws.is_empty() { Ok(value) } else { Err(flaws) }
}

/// r and s.
pub fn sign(
    curve: &Curve,
    [scalar, nonce]: [&BigUint; 2],
    digest: &[u8],
) -> Result<[BigUint; 2], Vec<Flaw>> {
    let n = curve.order();
    unless(
        [
            private_flaw(curve, scalar),
            range_flaw(nonce, n, [Flaw::NonceZero, Flaw::NonceUnreduced]),
        ],
        (),
    )?;
    let r = r_of(curve, &curve.multiply(nonce, curve.generator()));
    let s = (truncated(digest, n) + &r * scalar) * nonce.modinv(n).unwrap_or_default() % n;
    unless([r.is_zero().then_some(Flaw::RZero), s.is_zero().then_some(Flaw::SZero)], [r, s])
}

/// Whether some nonce gives the signature (`r`, `s`) with the private key `scalar`.
pub fn is_signature(curve: &Curve, scalar: &BigUint, digest: &[u8], [r, s]: [&BigUint; 2]) -> bool {
    let n = curve.order();
    let nonce = (truncated(digest, n) + r * scalar) * s.modinv(n).unwrap_or_default() % n;
    sign(curve, [scalar, &nonce], digest).is_ok_and(|it| it.each_ref() == [r, s])
}

/// The nonce of RFC 6979. The length of `digest` tells its hash. A key out of range gets 1.
pub fn deterministic_nonce(curve: &Curve, scalar: &BigUint, digest: &[u8]) -> BigUint {
    /// Only a toy curve may have no nonce that serves.
    const MOST_TRIES: usize = 256;
    let (n, hash) = (curve.order(), Hash::holding(8 * digest.len()));
    let length = n.bits().div_ceil(8) as usize;
    let seed = [bytes(scalar, length), bytes(&(truncated(digest, n) % n), length)].concat();
    let stir = |[key, value]: [Vec<u8>; 2], mark: u8, seed: &[u8]| {
        let key = hash.hmac(&key, &[&value[..], &[mark], seed].concat());
        let value = hash.hmac(&key, &value);
        [key, value]
    };
    let mut state = stir(stir([0, 1].map(|it| vec![it; hash.bytes()]), 0, &seed), 1, &seed);
    for _ in (0..MOST_TRIES).filter(|_| private_flaw(curve, scalar).is_none()) {
        let mut stream = Vec::new();
        while stream.len() < length {
            state[1] = hash.hmac(&state[0], &state[1]);
            stream.extend(&state[1]);
        }
        let nonce = truncated(&stream, n);
        if sign(curve, [scalar, &nonce], digest).is_ok() {
            return nonce;
        }
        state = stir(state, 0, &[]);
    }
    1u32.into()
}

/// What a verifier works out, once the key and the ranges are right.
pub struct Recomputed {
    /// The multiples of G and of Q.
    pub factors: [BigUint; 2],
    /// Their sum.
    pub joint: Joint,
}

/// It stops at the checks that need no multiplication.
pub fn recompute(
    curve: &Curve,
    key: [&BigUint; 2],
    digest: &[u8],
    [r, s]: [&BigUint; 2],
) -> Result<Recomputed, Vec<Flaw>> {
    let (n, key) = (curve.order(), public_key(curve, key));
    let ranges = [
        range_flaw(r, n, [Flaw::RZero, Flaw::RUnreduced]),
        range_flaw(s, n, [Flaw::SZero, Flaw::SUnreduced]),
    ];
    let key =
        unless(ranges.into_iter().chain([key.clone().err()]), key.unwrap_or(Point::Infinity))?;
    let inverse = s.modinv(n).unwrap_or_default();
    let factors = [truncated(digest, n) * &inverse % n, r * inverse % n];
    Ok(Recomputed { joint: Joint::new(curve, factors.each_ref(), &key), factors })
}

impl Recomputed {
    /// Why it does not confirm `r`.
    pub fn flaw(&self, curve: &Curve, r: &BigUint) -> Option<Flaw> {
        let sum = &self.joint.sum;
        (*sum == Point::Infinity)
            .then_some(Flaw::SumInfinity)
            .or((r_of(curve, sum) != *r).then_some(Flaw::Mismatch))
    }
}

/// The public `key` as a point, unless it or the private `scalar` must be refused.
pub fn checked_pair(
    curve: &Curve,
    scalar: &BigUint,
    key: [&BigUint; 2],
) -> Result<Point, Vec<Flaw>> {
    let key = public_key(curve, key);
    unless([private_flaw(curve, scalar), key.clone().err()], key.unwrap_or(Point::Infinity))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The key and the message "sample" of RFC 6979, A.2.5.
    #[test]
    fn the_deterministic_nonce_is_the_published_one() {
        let hex = |digits: &str| BigUint::parse_bytes(digits.as_bytes(), 16).unwrap();
        let (curve, digest) = (Curve::named("P-256").unwrap(), Hash::Sha256.digest(b"sample"));
        let scalar = hex("c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721");
        let nonce = deterministic_nonce(&curve, &scalar, &digest);
        assert_eq!(nonce, hex("a6e3c57dd01abe90086538398355dd4c3b17aa873382b0f24d6129493d8aad60"));
        let [r, s] = sign(&curve, [&scalar, &nonce], &digest).unwrap();
        assert!(is_signature(&curve, &scalar, &digest, [&r, &s]));
        assert!(!is_signature(&curve, &scalar, &digest, [&r, &(s + curve.order())]));
    }
}
