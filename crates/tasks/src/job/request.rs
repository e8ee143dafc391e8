//! A job as the user names it.

use std::fmt;
use std::path::PathBuf;

use clap::builder::PossibleValue;
use cryptosim_catalog::blinding::Blinding;
use cryptosim_text::{Refusal, refuse};

use crate::flags::{choice, count};

/// The seed, unless the user gives another.
pub(crate) const USUAL_SEED: u64 = 1;

/// The halves of a decryption run side by side, unless the user says otherwise.
pub(crate) const USUAL_CRT_PROCESSORS: u8 = 2;

/// The operands of an exponentiation, or the key that they come from. Numbers are in any spelling,
/// or `@FILE`.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Job")]
pub struct JobRequest {
    /// An odd modulus
    #[arg(long, value_name = "N", requires = "exponent", conflicts_with_all = ["key", "op"], allow_negative_numbers = true)]
    pub modulus: Option<String>,
    /// The exponent
    #[arg(long, value_name = "E", requires = "modulus", conflicts_with_all = ["key", "op"], allow_negative_numbers = true)]
    pub exponent: Option<String>,
    /// The base, message or ciphertext [default: from the seed]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub base: Option<String>,
    /// An RSA or elliptic-curve key: PKCS #1, SEC 1, PKCS #8, public key or X.509, in PEM or DER
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// What to do with the key [default: encrypt, then decrypt if the key is private; for pka, sign]
    #[arg(long, ignore_case = true)]
    pub op: Option<KeyOp>,
    /// Decrypt with two half-size exponentiations, which the host recombines, or with --bus the block
    #[arg(long, conflicts_with_all = ["modulus", "exponent"])]
    pub crt: bool,
    /// Run the halves side by side on 2 processors, or in turn on 1
    #[arg(long, value_name = "N", default_value = "2", requires = "crt", value_parser = clap::value_parser!(u8).range(1..=2))]
    pub crt_processors: Option<u8>,
    /// Exponent bits H to run through [default: the exponent's length; K for a private one; the
    /// systolic array's width]
    #[arg(long, value_name = "H", value_parser = count::<usize>)]
    pub exponent_bits: Option<usize>,
    /// Seed for the key, base or scalar that are not given
    #[arg(long, default_value = "1", value_parser = count::<u64>)]
    pub seed: Option<u64>,
}

/// What to do with a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum KeyOp {
    /// With the public exponent; a seeded key's is 7
    Encrypt,
    /// With the private exponent
    Decrypt,
    /// Check a signature. For RSA it is encrypt as explore counts it: a seeded key's exponent is 65537
    #[value(alias = "ecdsa-verify")]
    Verify,
    /// Make one. For RSA it is decrypt, with that key
    #[value(alias = "ecdsa-sign")]
    Sign,
    /// Agree on a key, on the signature engine
    Ecdh,
    /// The same on Curve25519
    #[value(hide = true)]
    X25519,
    /// Check a signature on Ed25519
    #[value(hide = true)]
    Ed25519Verify,
}

impl KeyOp {
    /// Refuses what only the signature engine does, for another design.
    pub(crate) fn refuse_of_engine(op: Option<Self>) -> Result<(), Refusal> {
        let name = match op {
            Some(Self::Ecdh) => "ecdh",
            Some(Self::X25519) => "x25519",
            Some(Self::Ed25519Verify) => "ed25519-verify",
            Some(Self::Encrypt | Self::Decrypt | Self::Verify | Self::Sign) | None => return Ok(()),
        };
        Err(refuse!(Inapplicable, "op", "‹op› {name} is for ‹arch› pka"))
    }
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

    /// Whether the user asks for the key's public half alone.
    pub(crate) fn only_encrypts(&self) -> bool {
        matches!(self.op, Some(KeyOp::Encrypt | KeyOp::Verify))
    }

    /// Whether they ask for its private half alone.
    pub(crate) fn only_decrypts(&self) -> bool {
        matches!(self.op, Some(KeyOp::Decrypt | KeyOp::Sign))
    }

    /// A seeded key then has E = 65537, and H is the length of E.
    pub(super) fn is_signature(&self) -> bool {
        matches!(self.op, Some(KeyOp::Verify | KeyOp::Sign))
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

/// What the host randomises in a decryption or a point multiplication.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct BlindingRequest {
    /// Have the host randomise these before each private-key job
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = choice([
        (Blinding { secret: true, base: false }, PossibleValue::new("exponent").help("Add a random multiple of the group's order, which makes it 64 bits longer")),
        (Blinding { secret: true, base: false }, PossibleValue::new("scalar").help("The same on a curve")),
        (Blinding { secret: false, base: true }, PossibleValue::new("base").alias("point").help("Multiply it by r^E, or on a curve add a random point")),
    ]))]
    pub blind: Vec<Blinding>,
}

impl BlindingRequest {
    /// All that the list names.
    pub(crate) fn all(&self) -> Blinding {
        let any = |part: fn(&Blinding) -> bool| self.blind.iter().any(part);
        Blinding { secret: any(|it| it.secret), base: any(|it| it.base) }
    }

    /// What a report adds to its heading, with these `names` for the secret and the base.
    pub(crate) fn remark(&self, names: [&str; 2]) -> String {
        let Blinding { secret, base } = self.all();
        let names = names.into_iter().zip([secret, base]);
        let blinded: Vec<_> = names.filter_map(|(name, is_on)| is_on.then_some(name)).collect();
        match blinded[..] {
            [] => String::new(),
            _ => format!("; the host blinds the {}", blinded.join(" and the ")),
        }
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
