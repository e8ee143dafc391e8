//! What to compute: given operands, a key file or a seeded key.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValue;
use cryptosim_tasks::job::{JobRequest, RsaOp, USUAL_CRT_PROCESSORS, USUAL_SEED};

use crate::values::{choice, count};

#[derive(Args)]
#[command(next_help_heading = "Job")]
pub(crate) struct JobArgs {
    /// An odd modulus
    #[arg(long, value_name = "N", requires = "exponent", conflicts_with_all = ["key", "op"], allow_negative_numbers = true)]
    modulus: Option<String>,
    /// The exponent
    #[arg(long, value_name = "E", requires = "modulus", conflicts_with_all = ["key", "op"], allow_negative_numbers = true)]
    exponent: Option<String>,
    /// The base, message or ciphertext [default: from the seed]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    base: Option<String>,
    /// An RSA or elliptic-curve key: PKCS #1, SEC 1, PKCS #8, public key or X.509, in PEM or DER
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// What to do with the key [default: encrypt, then decrypt if the key is private]
    #[arg(long, ignore_case = true, value_parser = choice([
        ((RsaOp::Encrypt, false), PossibleValue::new("encrypt").help("With the public exponent; a seeded key's is 7")),
        ((RsaOp::Decrypt, false), PossibleValue::new("decrypt").help("With the private exponent")),
        ((RsaOp::Encrypt, true), PossibleValue::new("verify").help("As encrypt, but as explore counts it: a seeded key's exponent is 65537")),
        ((RsaOp::Decrypt, true), PossibleValue::new("sign").help("As decrypt, with that key")),
    ]))]
    op: Option<(RsaOp, bool)>,
    /// Decrypt with two half-size exponentiations, which the host recombines
    #[arg(long, conflicts_with_all = ["modulus", "exponent"])]
    crt: bool,
    /// Run the halves side by side on 2 processors, or in turn on 1
    #[arg(long, value_name = "N", default_value_t = USUAL_CRT_PROCESSORS, requires = "crt", value_parser = clap::value_parser!(u8).range(1..=2))]
    crt_processors: u8,
    /// Exponent bits H to run through [default: the exponent's length; K for a private one; the
    /// systolic array's width]
    #[arg(long, value_name = "H", value_parser = count::<usize>)]
    exponent_bits: Option<usize>,
    /// Seed for the key, base or scalar that are not given
    #[arg(long, default_value_t = USUAL_SEED, value_parser = count::<u64>)]
    seed: u64,
}

impl JobArgs {
    pub(crate) fn request(&self) -> JobRequest {
        JobRequest {
            modulus: self.modulus.clone(),
            exponent: self.exponent.clone(),
            base: self.base.clone(),
            key: self.key.clone(),
            op: self.op.map(|(op, _)| op),
            is_signature: self.op.is_some_and(|(_, is_signature)| is_signature),
            crt: self.crt,
            crt_processors: Some(self.crt_processors),
            exponent_bits: self.exponent_bits,
            seed: Some(self.seed),
        }
    }
}
