//! What to compute: given operands, a key file or a seeded key.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use cryptosim::{BigUint, Design, Job};
use cryptosim_catalog::spec::Spec;
use cryptosim_catalog::{crt, host};
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::{Private, RsaKey, SHORTEST_KEY};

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
    /// Decrypt with two half-size exponentiations, which the host recombines
    #[arg(long, conflicts_with_all = ["modulus", "exponent"])]
    crt: bool,
    /// Run the halves side by side on 2 processors, or in turn on 1
    #[arg(long, value_name = "N", default_value = "2", requires = "crt", value_parser = clap::value_parser!(u8).range(1..=2))]
    crt_processors: u8,
    /// Exponent bits H to run through [default: the exponent's length; K for a private one; the
    /// systolic array's width]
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

/// One operation, which is known to fit its design.
pub(crate) struct Task {
    pub(crate) op: Op,
    pub(crate) job: Job,
    /// With CRT, the half-size design.
    pub(crate) design: Design,
    pub(crate) crt: Option<Crt>,
}

/// A decryption in halves.
pub(crate) struct Crt {
    pub(crate) key: Private,
    pub(crate) halves: [Job; 2],
    pub(crate) processors: u8,
}

impl Task {
    /// What the hardware runs.
    pub(crate) fn exponentiations(&self) -> &[Job] {
        self.crt.as_ref().map_or(std::slice::from_ref(&self.job), |crt| &crt.halves)
    }
}

/// One or two tasks.
pub(crate) struct Plan {
    /// The design at its full size.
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
        ensure!(
            !self.crt || self.op != Some(Op::Encrypt),
            "--crt is a way to decrypt; leave it out, or use --op decrypt"
        );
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
        check(&plan.tasks[0].design, &plan.tasks[0].exponentiations()[0])?;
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
        let longest = if self.crt { crt::half_bits(bits, []) } else { bits };
        ensure!(
            self.op == Some(Op::Encrypt) || self.exponent_bits.is_none_or(|given| given >= longest),
            "a seeded private exponent has up to {longest} bits; use --exponent-bits {longest} or more, or --op encrypt"
        );
        let stand_in = if self.op == Some(Op::Decrypt) { ones(longest) } else { 7u32.into() };
        check(
            design,
            &self.sized(design, Op::Encrypt, Job::new(ones(bits), stand_in, BigUint::ZERO)?)?,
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
            if self.op.is_some() || key.private.is_none() && !self.crt {
                return Ok(tasks);
            }
            // The run will be held to this same value, so both jobs can be checked beforehand.
            base = base.modpow(&key.public_exponent, &key.modulus);
        }
        let private = key
            .private
            .as_ref()
            .context("the file holds only a public key; decryption needs the private key")?;
        let job = Job::new(key.modulus.clone(), private.d.clone(), base)?;
        tasks.push(if self.crt {
            self.crt_task(design, private, job)?
        } else {
            self.task(
                design,
                Op::Decrypt,
                job.with_exponent_bits(host::private_exponent_bits(design, &private.d))?,
            )?
        });
        Ok(tasks)
    }

    fn crt_task(&self, whole: &Design, key: &Private, job: Job) -> Result<Task> {
        ensure!(key.other_primes.is_empty(), "the key has more than two primes; leave out --crt");
        host::check_capacity(whole, job.modulus())?;
        let design = Spec::of(whole).build(crt::half_bits(whole.bits(), [&key.p, &key.q]))?;
        let mut halves = crt::jobs(&design, key, job.base())?;
        // The longer exponent goes first, so that a refusal names a length that holds both.
        for half in if key.dp > key.dq { [0, 1] } else { [1, 0] } {
            halves[half] = self.sized(&design, Op::Decrypt, halves[half].clone())?;
        }
        let crt = Crt { key: key.clone(), halves, processors: self.crt_processors };
        Ok(Task { op: Op::Decrypt, job, design, crt: Some(crt) })
    }

    fn task(&self, design: &Design, op: Op, job: Job) -> Result<Task> {
        Ok(Task { op, job: self.sized(design, op, job)?, design: *design, crt: None })
    }

    /// `job` with the H that was asked for, if it fits.
    fn sized(&self, design: &Design, op: Op, job: Job) -> Result<Job> {
        host::check_capacity(design, job.modulus())?;
        match self.exponent_bits {
            Some(exponent_bits) => job.with_exponent_bits(exponent_bits).context(op.name()),
            None => Ok(job),
        }
    }

    fn base_below(&self, base: Option<BigUint>, modulus: &BigUint) -> BigUint {
        let base = base.unwrap_or_else(|| Random::new(self.seed, "base", 0).below(modulus));
        if base >= *modulus {
            note("the base is not below the modulus, so it was reduced first");
        }
        base % modulus
    }
}
