//! The named values of a vector.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

/// A value of a vector. It displays as its name in files, such as `r2_mod_n`.
// A JSON line lists them in this order, so a new one must move none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Field {
    /// The vector's place in its sequence.
    Index,
    /// How it was made, and the corners that it reaches.
    Tags,
    /// N, or a curve's p.
    Modulus,
    /// The first operand, or a curve's coefficient of x.
    A,
    /// The second operand, or a curve's constant term.
    B,
    /// The order n of a curve's base point.
    Order,
    /// The k of k·P.
    Scalar,
    /// The u-coordinate of a point of Curve25519, or of its twist.
    U,
    /// The x of the point P.
    X,
    /// The y of P.
    Y,
    /// 1 if P is the point at infinity.
    Infinity,
    /// The x of the second point, Q.
    X2,
    /// The y of Q.
    Y2,
    /// 1 if Q is the point at infinity.
    Infinity2,
    /// What is raised to a power.
    Base,
    /// That power; with a private key, its d.
    Exponent,
    /// H, the bits of the exponent that a core runs through.
    ExponentBits,
    /// A key's public exponent.
    E,
    /// A key's first prime.
    P,
    /// A key's second prime.
    Q,
    /// d mod (p − 1).
    Dp,
    /// d mod (q − 1).
    Dq,
    /// q⁻¹ mod p.
    Qinv,
    // The outputs start here.
    /// The result mod p.
    Mp,
    /// The result mod q.
    Mq,
    /// The result mod p as a design gives it.
    RawP,
    /// The result mod q as a design gives it.
    RawQ,
    /// The answer, below N.
    Result,
    /// The answer before its last correction by N.
    Raw,
    /// The x of the point that results.
    ResultX,
    /// The y of that point.
    ResultY,
    /// 1 if the result is the point at infinity.
    ResultInfinity,
    /// A design's clocks, as the manifest's convention counts them.
    Cycles,
    /// The clocks before those, which build a point's tables.
    PrecomputeCycles,
    // The outputs end here.
    /// log₂R.
    RBits,
    /// R mod N.
    RModN,
    /// R² mod N.
    R2ModN,
    /// R⁻¹ mod N.
    RInv,
    /// −N⁻¹ modulo one word.
    NPrimeWord,
    /// −N⁻¹ mod R.
    NPrime,
    /// log₂R for the halves of a key.
    HalfRBits,
    /// The square of that R, mod p.
    R2ModP,
    /// The square of that R, mod q.
    R2ModQ,
}

impl Field {
    /// Counts and flags are JSON numbers, and decimal wherever a format has decimals.
    pub fn is_count(self) -> bool {
        use Field::*;
        matches!(self, Index | ExponentBits | Cycles | PrecomputeCycles | RBits | HalfRBits)
            || self.is_flag()
    }

    /// Whether it marks a point as infinity.
    pub fn is_flag(self) -> bool {
        matches!(self, Self::Infinity | Self::Infinity2 | Self::ResultInfinity)
    }

    /// Whether a core gives it, as opposed to taking it.
    pub fn is_output(self) -> bool {
        (Self::Mp..=Self::PrecomputeCycles).contains(&self)
    }

    /// Whether it is a Montgomery constant of N.
    pub fn needs_odd_modulus(self) -> bool {
        (Self::RModN..=Self::NPrime).contains(&self)
    }

    /// The names of `fields`, for a message.
    pub fn list<'a>(fields: impl IntoIterator<Item = &'a Self>) -> String {
        fields.into_iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl FromStr for Field {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.trim().to_lowercase().replace('-', "_").into_deserializer())
    }
}
