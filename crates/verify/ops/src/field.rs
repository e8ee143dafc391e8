//! The names of a vector's values.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{FieldSpec, Kind, Role, Width, op};

/// Makes the enum from a table of the fields that operations share, with their usual widths.
macro_rules! fields {
    ($($(#[$doc:meta])+ $variant:ident = $name:literal: $width:ident,)+) => {
        /// A value of a vector. It displays as its name in files, such as `r2_mod_n`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Field {
            $($(#[$doc])+ $variant,)+
            /// A field that an operation brings of its own. Parse its name to get it.
            Named(Name),
        }

        impl Field {
            const SHARED: &[Self] = &[$(Self::$variant),+];

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                    Self::Named(Name(name)) => name,
                }
            }

            pub(crate) const fn usual_width(self) -> Width {
                match self {
                    $(Self::$variant => Width::$width,)+
                    Self::Named(_) => Width::Modulus,
                }
            }
        }
    };
}

// A JSON line lists them in this order, so a new one must move none.
fields! {
    /// The vector's place in its sequence.
    Index = "index": Tally,
    /// How it was made, and the corners that it reaches.
    Tags = "tags": Text,
    /// N, or a curve's p.
    Modulus = "modulus": Modulus,
    /// The first operand, or a curve's coefficient of x.
    A = "a": Modulus,
    /// The second operand, or a curve's constant term.
    B = "b": Modulus,
    /// The order n of a curve's base point.
    Order = "order": Order,
    /// The k of k·P.
    Scalar = "scalar": Scalar,
    /// The u-coordinate of a point of Curve25519, or of its twist.
    U = "u": Modulus,
    /// The x of the point P.
    X = "x": Modulus,
    /// The y of P.
    Y = "y": Modulus,
    /// 1 if P is the point at infinity.
    Infinity = "infinity": Flag,
    /// The x of the second point, Q.
    X2 = "x2": Modulus,
    /// The y of Q.
    Y2 = "y2": Modulus,
    /// 1 if Q is the point at infinity.
    Infinity2 = "infinity2": Flag,
    /// What is raised to a power.
    Base = "base": Modulus,
    /// That power; with a private key, its d.
    Exponent = "exponent": Exponent,
    /// H, the bits of the exponent that a core runs through.
    ExponentBits = "exponent_bits": Length,
    /// A key's public exponent.
    E = "e": Modulus,
    /// A key's first prime.
    P = "p": Half,
    /// A key's second prime.
    Q = "q": Half,
    /// d mod (p − 1).
    Dp = "dp": Half,
    /// d mod (q − 1).
    Dq = "dq": Half,
    /// q⁻¹ mod p.
    Qinv = "qinv": Half,
    // The outputs start here.
    /// The result mod p.
    Mp = "mp": HalfResult,
    /// The result mod q.
    Mq = "mq": HalfResult,
    /// The result mod p as a design gives it.
    RawP = "raw_p": HalfResult,
    /// The result mod q as a design gives it.
    RawQ = "raw_q": HalfResult,
    /// The answer, below N.
    Result = "result": Modulus,
    /// The answer before its last correction by N.
    Raw = "raw": Modulus,
    /// The x of the point that results.
    ResultX = "result_x": Modulus,
    /// The y of that point.
    ResultY = "result_y": Modulus,
    /// 1 if the result is the point at infinity.
    ResultInfinity = "result_infinity": Flag,
    /// A design's clocks, as the manifest's convention counts them.
    Cycles = "cycles": Tally,
    /// The clocks before those, which build a point's tables.
    PrecomputeCycles = "precompute_cycles": Tally,
    // The outputs end here.
    /// log₂R.
    RBits = "r_bits": Length,
    /// R mod N.
    RModN = "r_mod_n": Modulus,
    /// R² mod N.
    R2ModN = "r2_mod_n": Modulus,
    /// R⁻¹ mod N.
    RInv = "r_inv": Modulus,
    /// −N⁻¹ modulo one word.
    NPrimeWord = "n_prime_word": Word,
    /// −N⁻¹ mod R.
    NPrime = "n_prime": Radix,
    /// log₂R for the halves of a key.
    HalfRBits = "half_r_bits": Length,
    /// The square of that R, mod p.
    R2ModP = "r2_mod_p": Half,
    /// The square of that R, mod q.
    R2ModQ = "r2_mod_q": Half,
}

/// The name of a [`Field::Named`].
// The second reference keeps a field, which is the key of every value, two words long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(&'static &'static str);

/// Every field that a file may name, and their names.
static KNOWN: LazyLock<(Vec<Field>, Vec<&str>)> = LazyLock::new(|| {
    let mut fields = Vec::from_iter(op::listings().map(|spec| spec.field));
    fields.extend(Field::SHARED);
    fields.sort();
    fields.dedup();
    fields.into_iter().map(|field| (field, field.name())).unzip()
});

impl Field {
    /// An operation's own field. Its `name` is in lower case, with `_` between words.
    pub(crate) const fn named(name: &'static &'static str) -> Self {
        Self::Named(Name(name))
    }

    /// The first thing that an operation says of it, if it is a named one.
    fn listing(self, fits: fn(&FieldSpec) -> bool) -> Option<&'static FieldSpec> {
        let Self::Named(_) = self else { return None };
        op::listings().find(|spec| spec.field == self && fits(spec))
    }

    /// Whether it is true or false, as the mark of a point at infinity is.
    pub fn is_flag(self) -> bool {
        Kind::of(self) == Kind::Flag
    }

    /// Whether a core gives it, as opposed to taking it. A named field may be the output of one
    /// operation and an operand of another, and then counts as an output.
    pub fn is_output(self) -> bool {
        (Self::Mp..=Self::PrecomputeCycles).contains(&self)
            || self.listing(|it| it.role == Role::Output).is_some()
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

impl Kind {
    /// That of `field` in the first operation that has it.
    pub fn of(field: Field) -> Self {
        field.listing(|_| true).map_or(field.usual_width(), |spec| spec.width).kind()
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Field {
    type Err = de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.trim().to_lowercase().replace('-', "_").into_deserializer())
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(ByName)
    }
}

/// It finds a field without a copy of its name, as `check` reads millions.
struct ByName;

impl de::Visitor<'_> for ByName {
    type Value = Field;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the name of a field")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Field, E> {
        let (fields, names) = &*KNOWN;
        let place = names.iter().position(|it| *it == name);
        place.map(|place| fields[place]).ok_or_else(|| E::unknown_variant(name, names))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_is_read_back_from_its_name() {
        for &field in &KNOWN.0 {
            assert_eq!(field.to_string().parse(), Ok(field));
            assert_eq!(serde_json::from_value::<Field>(field.name().into()).unwrap(), field);
        }
        assert_eq!(" R2-mod-N ".parse(), Ok(Field::R2ModN));
        let refusal = "barrett_mu".parse::<Field>().unwrap_err().to_string();
        assert!(refusal.contains("expected one of `index`, `tags`, `modulus`"), "{refusal}");
    }
}
