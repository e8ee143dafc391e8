//! What a set of vectors depends on. Manifests store these types, so their names are fixed.

use std::fmt;

use cryptosim_catalog::spec::Spec;
use cryptosim_reference::curve::Curve;
use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The operation under test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Op {
    /// base^exponent mod N.
    Modexp,
    /// a·b·R⁻¹ mod N.
    Montmul,
    /// a + b mod N.
    Modadd,
    /// a − b mod N.
    Modsub,
    /// base^d mod p·q, by the Chinese remainder theorem.
    RsaCrt,
    /// k·P on a curve.
    ScalarMult,
    /// P + Q.
    PointAdd,
    /// 2P.
    PointDouble,
}

impl Op {
    /// Whether its operands and result are points.
    pub fn is_on_curve(self) -> bool {
        matches!(self, Self::ScalarMult | Self::PointAdd | Self::PointDouble)
    }
}

impl fmt::Display for Op {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// How finely the intermediate values are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Steps {
    /// After every Montgomery product.
    Product,
    /// After every iteration of every product's loop too.
    Iteration,
}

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

/// A pinned private key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs)]
pub struct Key {
    pub p: Hex,
    pub q: Hex,
    pub e: Hex,
    pub d: Hex,
}

/// A curve in full, so that a manifest needs no other file. Its p is the modulus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs)]
pub struct Domain {
    pub name: String,
    pub a: Hex,
    pub b: Hex,
    pub gx: Hex,
    pub gy: Hex,
    pub n: Hex,
    pub h: Hex,
}

impl From<&Curve> for Domain {
    fn from(curve: &Curve) -> Self {
        let [_, a, b, gx, gy, n, h] = curve.parameters().map(Hex);
        Self { name: curve.name().to_owned(), a, b, gx, gy, n, h }
    }
}

/// Vector i depends on i and on these alone, `start` and `count` aside.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    /// The operation.
    pub op: Op,
    /// K, the modulus capacity.
    pub bits: usize,
    /// R is 2 to this power.
    pub r_bits: usize,
    /// The word that the corners aim at.
    pub word_bits: usize,
    /// The longest exponent, and the H of every vector.
    pub exponent_bits: Option<usize>,
    /// The design whose raw results and cycles the vectors carry.
    pub design: Option<Spec>,
    /// Whether the design runs in `step` mode. The vectors are the same in `fast`.
    #[serde(skip)]
    pub stepped: bool,
    /// The modulus of every vector.
    pub modulus: Option<Hex>,
    /// The key of every `rsa-crt` vector.
    pub key: Option<Key>,
    /// The curve of every vector that has points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curve: Option<Domain>,
    /// Operands that stand at the head of the sequence, in place of the constructed ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<[Hex; 2]>,
    /// The seed.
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
