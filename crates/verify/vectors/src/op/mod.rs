//! The operations. Each is one file, and [`describe`] is the only match over them.

mod modadd;
mod modexp;
mod modinv;
mod modmul;
mod modsub;
mod montmul;
mod operation;
mod point_add;
mod point_double;
mod points;
mod reduce;
mod rsa_crt;
mod scalar_mult;
mod x25519;

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use self::operation::{Operation, Structure};

/// Makes the enum, its list and its match from one list, so that they cannot disagree.
macro_rules! operations {
    ($($(#[$doc:meta])+ $variant:ident => $module:ident,)+) => {
        /// The operation under test. N is the modulus, and R the Montgomery radix.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Op {
            $($(#[$doc])+ $variant,)+
        }

        /// Every operation, in the order of the help.
        pub const ALL: &[Op] = &[$(Op::$variant),+];

        /// All that there is to know about `op`.
        pub fn describe(op: Op) -> &'static Operation {
            match op {
                $(Op::$variant => &$module::OPERATION,)+
            }
        }
    };
}

operations! {
    /// `base` to the power `exponent`, mod N.
    Modexp => modexp,
    /// `a`·`b`·R⁻¹ mod N.
    Montmul => montmul,
    /// `a` + `b` mod N.
    Modadd => modadd,
    /// `a` − `b` mod N.
    Modsub => modsub,
    /// `base` to the power of a private key's d, by the Chinese remainder theorem.
    RsaCrt => rsa_crt,
    /// `scalar` times the point (`x`, `y`).
    ScalarMult => scalar_mult,
    /// The sum of the points (`x`, `y`) and (`x2`, `y2`).
    PointAdd => point_add,
    /// Twice the point (`x`, `y`).
    PointDouble => point_double,
    /// `a`·`b` mod N.
    Modmul => modmul,
    /// `a` mod N, for an `a` of twice the modulus capacity.
    Reduce => reduce,
    /// The inverse of `a`, mod N.
    Modinv => modinv,
    /// RFC 7748's X25519 of `scalar` and `u`, which are the integers before clamping.
    X25519 => x25519,
}

/// The names of the operations that pass `test`, for a message.
pub(crate) fn names_where(test: impl Fn(&Operation) -> bool) -> String {
    let passing = ALL.iter().map(|&op| describe(op)).filter(|it| test(it));
    passing.map(|it| it.name).collect::<Vec<_>>().join(" and ")
}

/// Its name in flags and files, such as `rsa-crt`.
impl fmt::Display for Op {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(describe(*self).name)
    }
}

impl Serialize for Op {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Op {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let found = ALL.iter().copied().find(|&op| describe(op).name == name);
        found.ok_or_else(|| de::Error::custom(format_args!("unknown operation `{name}`")))
    }
}
