//! A job as the user names it.

use std::fmt;
use std::path::PathBuf;

use cryptosim_catalog::blinding::Blinding;
use cryptosim_text::{Refusal, refuse};

/// The seed, unless the user gives another.
pub const USUAL_SEED: u64 = 1;

/// The halves of a decryption run side by side, unless the user says otherwise.
pub const USUAL_CRT_PROCESSORS: u8 = 2;

/// The operands of an exponentiation, or the key that they come from. Numbers are in any spelling,
/// or `@FILE`.
#[derive(Clone, Default)]
pub struct JobRequest {
    /// An odd modulus, which goes with `exponent` in place of a key.
    pub modulus: Option<String>,
    /// The exponent that goes with `modulus`.
    pub exponent: Option<String>,
    /// The base, message or ciphertext; by default, from the seed.
    pub base: Option<String>,
    /// A file with an RSA or elliptic-curve key; by default, one is made from the seed.
    pub key: Option<PathBuf>,
    /// What to do with the key; by default encrypt, then decrypt if the key is private.
    pub op: Option<RsaOp>,
    /// Whether that is to sign or verify. A seeded key then has E = 65537, and H is the length of E.
    pub is_signature: bool,
    /// Whether to decrypt with two half-size exponentiations, which the host recombines.
    pub crt: bool,
    /// 2 runs those halves side by side, and 1 in turn.
    pub crt_processors: Option<u8>,
    /// The exponent bits H to run through, leading zeros too.
    pub exponent_bits: Option<usize>,
    /// The seed for the key, base or scalar that are not given.
    pub seed: Option<u64>,
}

/// What an exponentiation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RsaOp {
    /// It has a key's public exponent.
    Encrypt,
    /// It has a key's private exponent.
    Decrypt,
    /// Its exponent belongs to no key.
    Modexp,
}

impl fmt::Display for RsaOp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Encrypt => "encrypt",
            Self::Decrypt => "decrypt",
            Self::Modexp => "modexp",
        })
    }
}

impl JobRequest {
    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(USUAL_SEED)
    }

    pub(crate) fn given_for_rsa(&self) -> [(&'static str, bool); 5] {
        [
            ("modulus", self.modulus.is_some()),
            ("base", self.base.is_some()),
            ("op", self.op.is_some()),
            ("crt", self.crt),
            ("exponent_bits", self.exponent_bits.is_some()),
        ]
    }
}

/// What a report adds to its heading for a `blinding`, with these `names` for the secret and the base.
pub(crate) fn blinding_remark(blinding: Blinding, names: [&str; 2]) -> String {
    let names = names.into_iter().zip([blinding.secret, blinding.base]);
    let blinded: Vec<_> = names.filter_map(|(name, is_on)| is_on.then_some(name)).collect();
    if blinded.is_empty() {
        String::new()
    } else {
        format!("; the host blinds the {}", blinded.join(" and the "))
    }
}

/// Refuses the first of `parameters` that was given, since they are only for `owner`.
pub(crate) fn only_for(
    owner: &str,
    parameters: impl IntoIterator<Item = (&'static str, bool)>,
) -> Result<(), Refusal> {
    let given = parameters.into_iter().find(|&(_, is_given)| is_given);
    given.map_or(Ok(()), |(name, _)| Err(refuse!(Inapplicable, name, "‹{name}› is for {owner}")))
}
