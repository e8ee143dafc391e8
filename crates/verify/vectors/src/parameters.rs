//! What a set of vectors depends on. Manifests store these types, so their names are fixed.

use std::collections::BTreeMap;

use cryptosim_catalog::Choice;
use cryptosim_ops::scheme::{Hash, Nonce, Padding};
use cryptosim_ops::{Field, Op, Steps};
use cryptosim_reference::curve::{Curve, Edwards};
use cryptosim_reference::rsa::RsaKey;
use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Cases;

/// A big integer, stored as lower-case hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hex(pub BigUint);

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:x}", self.0))
    }
}

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = BigUint::parse_bytes(String::deserialize(deserializer)?.as_bytes(), 16);
        value.map(Self).ok_or_else(|| de::Error::custom("expected hexadecimal digits"))
    }
}

/// A pinned private key: its primes, then its public and private exponents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    pub(crate) p: Hex,
    pub(crate) q: Hex,
    pub(crate) e: Hex,
    pub(crate) d: Hex,
}

impl Key {
    /// The stored form of `key`, if it is a private one.
    pub fn of(key: &RsaKey) -> Option<Self> {
        let private = key.private.as_ref()?;
        let parts = [&private.p, &private.q, &key.public_exponent, &private.d];
        let [p, q, e, d] = parts.map(|part| Hex(part.clone()));
        Some(Self { p, q, e, d })
    }
}

/// A curve in full, so that a manifest needs no other file. Its p is the modulus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredCurve {
    /// What reports call the curve.
    pub name: String,
    pub(crate) a: Hex,
    /// Of a Weierstrass curve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) b: Option<Hex>,
    /// Of a twisted Edwards curve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) d: Option<Hex>,
    pub(crate) gx: Hex,
    pub(crate) gy: Hex,
    pub(crate) n: Hex,
    pub(crate) h: Hex,
}

impl From<&Curve> for StoredCurve {
    fn from(curve: &Curve) -> Self {
        let [_, a, b, gx, gy, n, h] = curve.parameters().map(Hex);
        Self { name: curve.name().to_owned(), a, b: Some(b), d: None, gx, gy, n, h }
    }
}

impl From<&Edwards> for StoredCurve {
    fn from(curve: &Edwards) -> Self {
        let [_, a, d, gx, gy, n, h] = curve.parameters().map(Hex);
        Self { name: curve.name.clone(), a, b: None, d: Some(d), gx, gy, n, h }
    }
}

/// Vector i depends on i and on these alone, `start` and `count` aside.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    /// What the core computes.
    pub op: Op,
    /// K, the modulus capacity.
    pub bits: usize,
    /// R is 2 to this power.
    pub r_bits: usize,
    /// The word that the corners aim at.
    pub word_bits: usize,
    /// The longest exponent, and the H of every vector.
    pub exponent_bits: Option<usize>,
    /// If the operands are in two's complement, their width.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signed_bits: Option<usize>,
    /// What made the digests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash: Option<Hash>,
    /// That of RSA signatures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub padding: Option<Padding>,
    /// Where the nonces of ECDSA come from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nonce: Option<Nonce>,
    /// The length of every message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message_bytes: Option<usize>,
    /// The design whose raw results and cycles the vectors carry.
    pub design: Option<Choice>,
    /// Whether the design runs in `step` mode. The vectors are the same in `fast`.
    #[serde(skip)]
    pub stepped: bool,
    /// The modulus of every vector.
    pub modulus: Option<Hex>,
    /// The key of every `rsa-crt` vector, or the one that signs those of `rsa-verify`.
    pub key: Option<Key>,
    /// The curve of every vector that has points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curve: Option<StoredCurve>,
    /// The user's own cases. They stand at the head of the sequence, in place of the constructed ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<Cases>,
    /// Operands that every vector shares: the exponent, or the three fields of the first point.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pinned: BTreeMap<Field, Hex>,
    /// It settles the drawn moduli and operands, the directed ones too.
    pub seed: u64,
    /// The first index.
    pub start: u64,
    /// How many vectors.
    pub count: u64,
    /// If there are any, a vector needs one of these tags.
    pub include: Vec<String>,
    /// A vector has none of these tags.
    pub exclude: Vec<String>,
    /// Intermediate values to write.
    pub steps: Option<Steps>,
}
