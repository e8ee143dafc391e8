//! The named values of a vector.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::{Op, Parameters};

/// A value of a vector. The manual defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Field {
    Index,
    Tags,
    Modulus,
    A,
    B,
    Base,
    Exponent,
    ExponentBits,
    E,
    P,
    Q,
    Dp,
    Dq,
    Qinv,
    Mp,
    Mq,
    RawP,
    RawQ,
    Result,
    Raw,
    Cycles,
    RBits,
    RModN,
    R2ModN,
    RInv,
    NPrimeWord,
    NPrime,
    HalfRBits,
    R2ModP,
    R2ModQ,
}

impl Field {
    /// Counts are JSON numbers, and decimal wherever a format has decimals.
    pub(crate) fn is_count(self) -> bool {
        matches!(
            self,
            Self::Index | Self::ExponentBits | Self::Cycles | Self::RBits | Self::HalfRBits
        )
    }

    /// Whether a core gives it, as opposed to taking it.
    pub(crate) fn is_output(self) -> bool {
        matches!(
            self,
            Self::Result | Self::Raw | Self::Cycles | Self::Mp | Self::Mq | Self::RawP | Self::RawQ
        )
    }

    /// The fields of a layout that does not choose its own.
    pub fn defaults(parameters: &Parameters) -> Vec<Self> {
        use Field::*;
        match (parameters.op, parameters.design.is_some()) {
            (Op::Modexp, false) => vec![Modulus, Base, Exponent, Result],
            (Op::Modexp, true) => vec![Modulus, Base, R2ModN, Exponent, ExponentBits, Raw, Cycles],
            (Op::Montmul, true) => vec![Modulus, A, B, Raw, Cycles],
            (Op::Montmul | Op::Modadd | Op::Modsub, _) => vec![Modulus, A, B, Result],
            (Op::RsaCrt, false) => vec![Modulus, Base, P, Q, Dp, Dq, Qinv, Result],
            (Op::RsaCrt, true) => vec![Modulus, Base, P, Q, Dp, Dq, Qinv, Result, Cycles],
        }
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
