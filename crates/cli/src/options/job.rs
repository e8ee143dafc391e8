//! What to compute: given operands, a key file or a seeded key.

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use cryptosim_catalog::spec::Spec;
use cryptosim_catalog::{Design, Job};
use cryptosim_catalog::{crt, host};
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::{Private, RsaKey, SHORTEST_KEY};
use num_bigint::BigUint;

use super::DesignArgs;
use crate::console::note;
use crate::values::count;
use cryptosim_tasks::input;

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
    pub(crate) key: Option<PathBuf>,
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
    /// Seed for the key, base or scalar that are not given
    #[arg(long, default_value = "1", value_parser = count::<u64>)]
    pub(crate) seed: u64,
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

    fn exponentiations_mut(&mut self) -> &mut [Job] {
        self.crt.as_mut().map_or(std::slice::from_mut(&mut self.job), |crt| &mut crt.halves)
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

impl Plan {
    /// A note on which exponentiation is first, if there are several.
    pub(crate) fn followed(&self, what_follows: &str) -> Option<String> {
        if self.tasks.len() > 1 {
            Some(format!(
                "{what_follows} the encryption; add --op decrypt to follow the decryption"
            ))
        } else {
            self.tasks[0].crt.as_ref().map(|_| format!("{what_follows} the half modulo p"))
        }
    }
}

impl JobArgs {
    pub(crate) fn given_for_rsa(&self) -> [(&'static str, bool); 5] {
        [
            ("--modulus", self.modulus.is_some()),
            ("--base", self.base.is_some()),
            ("--op", self.op.is_some()),
            ("--crt", self.crt),
            ("--exponent-bits", self.exponent_bits.is_some()),
        ]
    }

    /// `check` is given the first job. It sees a stand-in of the same size before a slow key search.
    pub(crate) fn plan(
        &self,
        design: &DesignArgs,
        check: impl Fn(&Design, &Job) -> Result<()>,
    ) -> Result<Plan> {
        let base = self.base.as_deref().map(|base| input::number("base", base)).transpose()?;
        ensure!(
            !self.crt || self.op != Some(Op::Encrypt),
            "--crt is a way to decrypt; leave it out, or use --op decrypt"
        );
        let is_demonstration = base.is_none() && self.modulus.is_none() && self.key.is_none();
        let mut plan = if let (Some(modulus), Some(exponent)) = (&self.modulus, &self.exponent) {
            let modulus = input::number("modulus", modulus)?;
            let exponent = input::number("exponent", exponent)?;
            let design = design.build(Some(&modulus))?;
            let base = self.base_below(base, &modulus);
            let tasks = vec![Task {
                op: Op::Modexp,
                job: Job::new(modulus, exponent, base)?,
                design,
                crt: None,
            }];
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
        host::check_fit(plan.design.bits(), plan.tasks[0].job.modulus())?;
        self.set_exponent_bits(
            plan.tasks.iter_mut().flat_map(Task::exponentiations_mut).collect(),
        )?;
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
        let decrypting = if self.crt { half_design(design, [])? } else { *design };
        let longest = decrypting.bits();
        ensure!(
            self.op == Some(Op::Encrypt) || self.exponent_bits.is_none_or(|given| given >= longest),
            "a seeded private exponent has up to {longest} bits; use --exponent-bits {longest} or more, or --op encrypt"
        );
        let (first, exponent) = if self.op == Some(Op::Decrypt) {
            (&decrypting, ones(longest))
        } else {
            (design, 7u32.into())
        };
        let mut stand_in = Job::new(ones(first.bits()), exponent, BigUint::ZERO)?;
        self.set_exponent_bits(vec![&mut stand_in])?;
        check(first, &stand_in)?;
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
            tasks.push(Task { op: Op::Encrypt, job, design: *design, crt: None });
            if self.op.is_some() || key.private.is_none() && !self.crt {
                return Ok(tasks);
            }
            // The run will be held to this same value, so both jobs can be checked beforehand.
            base = base.modpow(&key.public_exponent, &key.modulus);
        }
        let private = key
            .private
            .as_ref()
            .context("the file holds only a public key, or its private key is encrypted; decryption needs the private key, as `openssl pkey -in FILE -out PLAIN.pem` writes it")?;
        let job = Job::new(key.modulus.clone(), private.d.clone(), base)?;
        let job = job.with_exponent_bits(host::private_exponent_bits(design, &private.d))?;
        let mut task = Task { op: Op::Decrypt, job, design: *design, crt: None };
        if self.crt {
            ensure!(
                private.other_primes.is_empty(),
                "the key has more than two primes; leave out --crt"
            );
            task.design = half_design(design, [&private.p, &private.q])?;
            let halves = crt::jobs(&task.design, private, task.job.base())?;
            task.crt = Some(Crt { key: private.clone(), halves, processors: self.crt_processors });
        }
        tasks.push(task);
        Ok(tasks)
    }

    /// Gives every job the H that was asked for. The longest exponent goes first, so that a
    /// refusal names a length that holds them all.
    fn set_exponent_bits(&self, mut jobs: Vec<&mut Job>) -> Result<()> {
        let Some(exponent_bits) = self.exponent_bits else { return Ok(()) };
        jobs.sort_by_key(|job| Reverse(job.exponent().bits()));
        for job in jobs {
            *job = job.clone().with_exponent_bits(exponent_bits)?;
        }
        Ok(())
    }

    fn base_below(&self, base: Option<BigUint>, modulus: &BigUint) -> BigUint {
        let base = base.unwrap_or_else(|| Random::new(self.seed, "base", 0).below(modulus));
        if base >= *modulus {
            note("the base is not below the modulus, so it was reduced first");
        }
        base % modulus
    }
}

fn half_design<'a>(
    whole: &Design,
    primes: impl IntoIterator<Item = &'a BigUint>,
) -> Result<Design> {
    Ok(Spec::of(whole).build(crt::half_bits(whole.bits(), primes))?)
}
