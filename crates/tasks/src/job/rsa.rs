//! From a request to a plan: finding the key, and choosing each exponentiation and its design.

use std::cmp::Reverse;

use cryptosim_catalog::{Choice, Design, Job, crt, host};
use cryptosim_ops::is_secret;
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::{RsaKey, SHORTEST_KEY};
use cryptosim_text::{refuse, require};
use num_bigint::BigUint;

use super::plan::{Calculation, Crt, Plan};
use super::request::{JobRequest, RsaOp, USUAL_CRT_PROCESSORS, only_for};
use crate::design::DesignRequest;
use crate::{Observer, Result, input};

const ONLY_PUBLIC: &str = "the file holds only a public key, or its private key is encrypted; \
    decryption needs the private key, as `openssl pkey -in FILE -out PLAIN.pem` writes it";

const USUAL_E: u32 = 65537;

impl JobRequest {
    /// `check` is given the first job. It sees a stand-in of the same size before a slow key search.
    pub(crate) fn plan(
        &self,
        design: &DesignRequest,
        check: impl Fn(&Design, &Job) -> Result<()>,
        observer: &mut dyn Observer,
    ) -> Result<Plan> {
        self.check_agreement()?;
        let design =
            &if self.only_encrypts() { design.for_public_exponents() } else { design.clone() };
        let base = self.base.as_deref().map(|base| input::number("base", base)).transpose()?;
        require!(
            !self.crt || !self.only_encrypts(),
            Inapplicable,
            "crt",
            "‹crt› is a way to decrypt; leave it out, or use ‹op› decrypt"
        );
        let is_demonstration = base.is_none() && self.modulus.is_none() && self.key.is_none();
        let mut plan = if let (Some(modulus), Some(exponent)) = (&self.modulus, &self.exponent) {
            let modulus = input::number("modulus", modulus)?;
            let exponent = input::number("exponent", exponent)?;
            let design = design.build(Some(&modulus), observer)?;
            let base = self.base_below(base, &modulus, observer);
            let is_secret = is_secret(&exponent);
            let job = Job::new(modulus, exponent, base)?;
            let calculations = vec![Calculation::whole(RsaOp::Modexp, job, design, is_secret)];
            let origin = "given operands".to_owned();
            Plan { design, calculations, key: None, origin, is_demonstration }
        } else {
            let (design, key, origin) = match &self.key {
                Some(path) => {
                    let key = input::rsa_key(path)?;
                    let design = design.build(Some(&key.modulus), observer)?;
                    (design, key, format!("key from {}", path.display()))
                }
                None => {
                    let design = design.build(None, observer)?;
                    let key = self.seeded_key(&design, &check, observer)?;
                    let origin =
                        format!("key from seed {}, E = {}", self.seed(), key.public_exponent);
                    (design, key, origin)
                }
            };
            let base = self.base_below(base, &key.modulus, observer);
            let calculations = self.key_calculations(&design, &key, base)?;
            Plan { design, calculations, key: Some(key), origin, is_demonstration }
        };
        host::check_fit(plan.design.bits(), plan.calculations[0].job.modulus())?;
        self.set_exponent_bits(
            plan.calculations.iter_mut().flat_map(Calculation::exponentiations_mut).collect(),
        )?;
        check(&plan.calculations[0].design, &plan.calculations[0].exponentiations()[0])?;
        Ok(plan)
    }

    /// Operands come together, and leave no room for a key.
    fn check_agreement(&self) -> Result<()> {
        let has_operands = self.modulus.is_some();
        require!(
            has_operands == self.exponent.is_some(),
            Missing,
            if has_operands { "exponent" } else { "modulus" },
            "give ‹modulus› and ‹exponent› together"
        );
        let of_key = [("key", self.key.is_some()), ("op", self.op.is_some()), ("crt", self.crt)];
        only_for("a key, not for ‹modulus›", of_key.into_iter().filter(|_| has_operands))?;
        require!(
            matches!(self.crt_processors, None | Some(1 | 2)),
            OutOfRange,
            "crt_processors",
            "‹crt_processors› is 1 or 2"
        );
        Ok(())
    }

    fn seeded_key(
        &self,
        design: &Design,
        check: impl Fn(&Design, &Job) -> Result<()>,
        observer: &mut dyn Observer,
    ) -> Result<RsaKey> {
        let bits = design.bits();
        require!(
            bits >= SHORTEST_KEY,
            OutOfRange,
            "bits",
            "a seeded RSA key needs ‹bits› {SHORTEST_KEY} or more; below that, give ‹modulus› and ‹exponent›"
        );
        let decrypting = if self.crt { half_design(design, [])? } else { *design };
        let longest = decrypting.bits();
        require!(
            self.only_encrypts() || self.exponent_bits.is_none_or(|given| given >= longest),
            OutOfRange,
            "exponent_bits",
            "a seeded private exponent has up to {longest} bits; use ‹exponent_bits› {longest} or more, or ‹op› encrypt"
        );
        let (first, exponent) = if self.only_decrypts() {
            (&decrypting, ones(longest))
        } else {
            (design, if self.is_signature() { USUAL_E } else { 7 }.into())
        };
        let mut stand_in = Job::new(ones(first.bits()), exponent, BigUint::ZERO)?;
        self.set_exponent_bits(vec![&mut stand_in])?;
        check(first, &stand_in)?;
        if bits > 4096 {
            observer.note(&format!(
                "finding the primes of a {bits}-bit key may take minutes; ‹key› is instant"
            ));
        }
        let mut random = Random::new(self.seed(), "key", 0);
        loop {
            let key = RsaKey::generate(bits, &mut random);
            let Some(primes) = key.private.as_ref().filter(|_| self.is_signature()) else {
                return Ok(key);
            };
            if let Some(key) =
                RsaKey::from_primes(primes.p.clone(), primes.q.clone(), USUAL_E.into())
            {
                return Ok(key);
            }
        }
    }

    fn key_calculations(
        &self,
        design: &Design,
        key: &RsaKey,
        mut base: BigUint,
    ) -> Result<Vec<Calculation>> {
        let mut calculations = Vec::new();
        if !self.only_decrypts() {
            let mut job = Job::new(key.modulus.clone(), key.public_exponent.clone(), base.clone())?;
            if self.is_signature() {
                job = job.with_exponent_bits(host::length(&key.public_exponent))?;
            }
            calculations.push(Calculation::whole(RsaOp::Encrypt, job, *design, false));
            if self.op.is_some() || key.private.is_none() && !self.crt {
                return Ok(calculations);
            }
            // The run will be held to this same value, so both jobs can be checked beforehand.
            base = base.modpow(&key.public_exponent, &key.modulus);
        }
        let private =
            key.private.as_ref().ok_or_else(|| refuse!(Unusable, "key", "{ONLY_PUBLIC}"))?;
        let job =
            crt::with_fields(Job::new(key.modulus.clone(), private.d.clone(), base)?, private);
        let job = job.with_exponent_bits(host::private_exponent_bits(design, &private.d))?;
        let mut calculation = Calculation::whole(RsaOp::Decrypt, job, *design, self.key.is_some());
        if self.crt {
            require!(
                private.other_primes.is_empty(),
                Inapplicable,
                "crt",
                "the key has more than two primes; leave out ‹crt›"
            );
            calculation.design = half_design(design, [&private.p, &private.q])?;
            let halves = crt::jobs(&calculation.design, private, calculation.job.base())?;
            let processors = self.crt_processors.unwrap_or(USUAL_CRT_PROCESSORS).into();
            calculation.crt = Some(Crt { key: private.clone(), halves, processors });
        }
        calculations.push(calculation);
        Ok(calculations)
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

    fn base_below(
        &self,
        base: Option<BigUint>,
        modulus: &BigUint,
        observer: &mut dyn Observer,
    ) -> BigUint {
        let base = base.unwrap_or_else(|| Random::new(self.seed(), "base", 0).below(modulus));
        if base >= *modulus {
            observer.note("the base is not below the modulus, so it was reduced first");
        }
        base % modulus
    }
}

fn half_design<'a>(
    whole: &Design,
    primes: impl IntoIterator<Item = &'a BigUint>,
) -> Result<Design> {
    Ok(Choice::of(whole).build(crt::half_bits(whole.bits(), primes))?)
}
