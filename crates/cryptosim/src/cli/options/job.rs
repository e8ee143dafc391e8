//! What to compute: given operands, a key file or a seeded key.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use cryptosim::{BigUint, Design, Job};
use cryptosim_catalog::host;
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::{RsaKey, SHORTEST_KEY};

use super::DesignArgs;
use crate::console::note;
use crate::input::{self, count};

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
    /// An RSA key: PKCS #1, PKCS #8, public key or X.509, in PEM or DER
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// What to do with the key [default: encrypt, then decrypt if the key is private]
    #[arg(long, ignore_case = true)]
    op: Option<Op>,
    /// Exponent bits H to run through [default: the exponent's length, or K for a private one]
    #[arg(long, value_name = "H", value_parser = count::<usize>)]
    exponent_bits: Option<usize>,
    /// Seed for the key and base that are not given
    #[arg(long, default_value = "1", value_parser = count::<u64>)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Op {
    Encrypt,
    Decrypt,
    #[value(skip)]
    Modexp,
}

impl Op {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Encrypt => "encrypt",
            Self::Decrypt => "decrypt",
            Self::Modexp => "modexp",
        }
    }
}

/// One exponentiation to run.
pub(crate) struct Task {
    pub(crate) op: Op,
    pub(crate) job: Job,
}

/// A design and one or two tasks that are known to fit it.
pub(crate) struct Plan {
    pub(crate) design: Design,
    pub(crate) tasks: Vec<Task>,
    pub(crate) key: Option<RsaKey>,
    /// Where the operands came from, in words.
    pub(crate) origin: String,
    /// Whether the seed chose everything, so that nobody needs the numbers in full.
    pub(crate) is_demonstration: bool,
}

impl JobArgs {
    /// `check` is given the first job. It sees a stand-in of the same size before a slow key search.
    pub(crate) fn plan(
        &self,
        design: &DesignArgs,
        check: impl Fn(&Design, &Job) -> Result<()>,
    ) -> Result<Plan> {
        let base = self.base.as_deref().map(|base| input::number("--base", base)).transpose()?;
        let is_demonstration = base.is_none() && self.modulus.is_none() && self.key.is_none();
        let plan = if let (Some(modulus), Some(exponent)) = (&self.modulus, &self.exponent) {
            let modulus = input::number("--modulus", modulus)?;
            let exponent = input::number("--exponent", exponent)?;
            let design = design.build(Some(&modulus))?;
            let base = self.base_below(base, &modulus);
            let tasks = vec![self.task(&design, Op::Modexp, Job::new(modulus, exponent, base)?)?];
            Plan { design, tasks, key: None, origin: "given operands".into(), is_demonstration }
        } else {
            let (design, key, origin) = match &self.key {
                Some(path) => {
                    let key = input::rsa_key(path)?;
                    (design.build(Some(&key.modulus))?, key, format!("key from {}", path.display()))
                }
                None => {
                    let design = design.build(None)?;
                    (
                        design,
                        self.seeded_key(&design, &check)?,
                        format!("key from seed {}, E = 7", self.seed),
                    )
                }
            };
            let tasks = self.key_tasks(&design, &key, self.base_below(base, &key.modulus))?;
            Plan { design, tasks, key: Some(key), origin, is_demonstration }
        };
        check(&plan.design, &plan.tasks[0].job)?;
        Ok(plan)
    }

    fn seeded_key(
        &self,
        design: &Design,
        check: impl Fn(&Design, &Job) -> Result<()>,
    ) -> Result<RsaKey> {
        let bits = design.bits();
        ensure!(
            bits >= SHORTEST_KEY,
            "a seeded RSA key needs --bits {SHORTEST_KEY} or more; below that, give --modulus and --exponent"
        );
        ensure!(
            self.op == Some(Op::Encrypt) || self.exponent_bits.is_none_or(|given| given >= bits),
            "a seeded private exponent has up to {bits} bits; use --exponent-bits {bits} or more, or --op encrypt"
        );
        let stand_in = if self.op == Some(Op::Decrypt) { ones(bits) } else { 7u32.into() };
        check(
            design,
            &self.task(design, Op::Encrypt, Job::new(ones(bits), stand_in, BigUint::ZERO)?)?.job,
        )?;
        if bits > 4096 {
            note(format_args!(
                "finding the primes of a {bits}-bit key may take minutes; --key is instant"
            ));
        }
        Ok(RsaKey::generate(bits, &mut Random::new(self.seed, "key", 0)))
    }

    fn key_tasks(&self, design: &Design, key: &RsaKey, mut base: BigUint) -> Result<Vec<Task>> {
        let mut tasks = Vec::new();
        if self.op != Some(Op::Decrypt) {
            let job = Job::new(key.modulus.clone(), key.public_exponent.clone(), base.clone())?;
            tasks.push(self.task(design, Op::Encrypt, job)?);
            if self.op.is_some() || key.private.is_none() {
                return Ok(tasks);
            }
            // The run will be held to this same value, so both jobs can be checked beforehand.
            base = base.modpow(&key.public_exponent, &key.modulus);
        }
        let missing = "the file holds only a public key; --op decrypt needs the private key";
        let d = &key.private.as_ref().context(missing)?.d;
        let job = Job::new(key.modulus.clone(), d.clone(), base)?;
        let job = job.with_exponent_bits(host::private_exponent_bits(design, d))?;
        tasks.push(self.task(design, Op::Decrypt, job)?);
        Ok(tasks)
    }

    fn task(&self, design: &Design, op: Op, mut job: Job) -> Result<Task> {
        host::check_capacity(design, job.modulus())?;
        if let Some(exponent_bits) = self.exponent_bits {
            job = job.with_exponent_bits(exponent_bits).context(op.name())?;
        }
        Ok(Task { op, job })
    }

    fn base_below(&self, base: Option<BigUint>, modulus: &BigUint) -> BigUint {
        let base = base.unwrap_or_else(|| Random::new(self.seed, "base", 0).below(modulus));
        if base >= *modulus {
            note("the base is not below the modulus, so it was reduced first");
        }
        base % modulus
    }
}
