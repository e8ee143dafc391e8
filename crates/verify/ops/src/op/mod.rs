//! The operations. Each is one file here, and one line of the list below.

pub(crate) mod points;

use std::fmt;

use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Field, FieldSpec, Operation};

/// Makes the modules, the enum, its list and its match from one list, so that they cannot disagree.
macro_rules! operations {
    ($($variant:ident in $module:ident: $doc:literal,)+) => {
        $(mod $module;)+

        /// The operation under test. N is the modulus, and R the Montgomery radix.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Op {
            $(#[doc = $doc] $variant,)+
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
    Modexp in modexp: "`base` to the power `exponent`, mod N.",
    Montmul in montmul: "`a`·`b`·R⁻¹ mod N.",
    Modadd in modadd: "`a` + `b` mod N.",
    Modsub in modsub: "`a` − `b` mod N.",
    RsaCrt in rsa_crt: "`base` to the power of a private key's d, by the Chinese remainder theorem.",
    ScalarMult in scalar_mult: "`scalar` times the point (`x`, `y`).",
    PointAdd in point_add: "The sum of the points (`x`, `y`) and (`x2`, `y2`).",
    PointDouble in point_double: "Twice the point (`x`, `y`).",
    Modmul in modmul: "`a`·`b` mod N.",
    Reduce in reduce: "`a` mod N, for an `a` of twice the modulus capacity.",
    Modinv in modinv: "The inverse of `a`, mod N.",
    X25519 in x25519: "RFC 7748's X25519 of `scalar` and `u`, which are the integers before clamping.",
    Montred in montred: "`a`·R⁻¹ mod N, for an `a` of twice the modulus capacity.",
    EcdsaSign in ecdsa_sign: "The signature (`r`, `s`) of `digest`, with the private key `scalar` and a `nonce`.",
    EcdsaVerify in ecdsa_verify: "Whether (`r`, `s`) is a `valid` signature of `digest` under the key (`x`, `y`).",
    Ecdh in ecdh: "The x of `scalar` times the key (`x`, `y`), if both are `valid`.",
    Ed25519Sign in ed25519_sign: "The `public_key` of `seed`, and its `signature` of `message`.",
    Ed25519Verify in ed25519_verify: "Whether `signature` is `valid` for `message` under `public_key`.",
    RsaVerify in rsa_verify: "Whether `signature` is `valid` for `digest` under the key (N, `exponent`).",
}

/// The fields that any operation lists as its own.
pub(crate) fn listings() -> impl Iterator<Item = &'static FieldSpec> {
    ALL.iter().flat_map(|&op| describe(op).fields)
}

/// The outputs of an operation that leaves no correction by N to do.
fn reduced_answer(result: BigUint) -> [(Field, BigUint); 2] {
    [(Field::Raw, result.clone()), (Field::Result, result)]
}

/// The names of the operations that pass `test`, for a message.
pub fn names_where(test: impl Fn(&Operation) -> bool) -> String {
    let passing = ALL.iter().map(|&op| describe(op)).filter(|it| test(it));
    let mut names = Vec::from_iter(passing.map(|it| it.name));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last.to_owned() } else { format!("{} and {last}", names.join(", ")) }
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
