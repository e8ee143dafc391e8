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
    Order,
    Scalar,
    X,
    Y,
    Infinity,
    X2,
    Y2,
    Infinity2,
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
    ResultX,
    ResultY,
    ResultInfinity,
    Cycles,
    PrecomputeCycles,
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
    /// Counts and flags are JSON numbers, and decimal wherever a format has decimals.
    pub(crate) fn is_count(self) -> bool {
        use Field::*;
        matches!(self, Index | ExponentBits | Cycles | PrecomputeCycles | RBits | HalfRBits)
            || matches!(self, Infinity | Infinity2 | ResultInfinity)
    }

    /// Whether a core gives it, as opposed to taking it.
    pub(crate) fn is_output(self) -> bool {
        (Self::Mp..=Self::PrecomputeCycles).contains(&self)
    }

    /// What a core needs for `op`, the curve and the constants of the modulus aside.
    pub(crate) fn operands(op: Op) -> &'static [Self] {
        use Field::*;
        match op {
            Op::Modexp => &[Modulus, Base, Exponent],
            Op::Montmul | Op::Modadd | Op::Modsub => &[Modulus, A, B],
            Op::RsaCrt => &[Modulus, Base, P, Q, Dp, Dq, Qinv],
            Op::ScalarMult => &[Scalar, X, Y, Infinity],
            Op::PointAdd => &[X, Y, Infinity, X2, Y2, Infinity2],
            Op::PointDouble => &[X, Y, Infinity],
        }
    }

    /// The fields of a layout that does not choose its own.
    pub fn defaults(parameters: &Parameters) -> Vec<Self> {
        use Field::*;
        let on_curve = |inputs: &[Self], counts: &[Self]| {
            let counts = if parameters.design.is_some() { counts } else { &[] };
            [inputs, &[ResultX, ResultY, ResultInfinity], counts].concat()
        };
        match (parameters.op, parameters.design.is_some()) {
            (Op::ScalarMult, _) => on_curve(&[Scalar, X, Y, Infinity], &[Cycles, PrecomputeCycles]),
            (Op::PointAdd, _) => on_curve(&[X, Y, Infinity, X2, Y2, Infinity2], &[Cycles]),
            (Op::PointDouble, _) => on_curve(&[X, Y, Infinity], &[Cycles]),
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
