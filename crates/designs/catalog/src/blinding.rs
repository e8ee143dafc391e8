//! Countermeasures that cost no hardware: the host randomises a job, and undoes that afterwards.

use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::Private;
use num_bigint::BigUint;

use crate::ecc::{self, Curve, Point};
use crate::number::length;
use crate::{Design, Error, Job};

/// A blinded exponent or scalar is this much longer than the group's order.
const SPARE_BITS: usize = 64;

/// What the host randomises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Blinding {
    /// The exponent or the scalar gains a random multiple of the group's order.
    pub secret: bool,
    /// The base is multiplied by r^E, or a random point is added to the point.
    pub base: bool,
}

/// What an exponentiation's blinding needs to know of its key.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    /// A multiple of every base's order.
    pub order: &'a BigUint,
    /// E, which undoes the private exponent.
    pub public_exponent: &'a BigUint,
}

/// A job as the hardware gets it.
pub struct Blinded<J, Correction> {
    /// What it runs.
    pub job: J,
    /// The host multiplies the result by this, or adds this to it.
    pub correction: Correction,
}

/// φ(N).
pub fn order(key: &Private) -> BigUint {
    [&key.p, &key.q].into_iter().chain(&key.other_primes).map(|prime| prime - 1u32).product()
}

impl Blinding {
    /// Whether the host does anything.
    pub fn is_on(self) -> bool {
        self != Self::default()
    }

    /// The bits that it adds to a full-length secret.
    pub fn spare_bits(self) -> usize {
        if self.secret { SPARE_BITS } else { 0 }
    }

    /// Every blinded value has the same length, so that its length shows nothing.
    fn blind(self, secret: &BigUint, order: &BigUint, random: &mut Random) -> BigUint {
        if !self.secret {
            return secret.clone();
        }
        let least = (BigUint::from(1u32) << (length(order) + SPARE_BITS - 1)) / order + 1u32;
        secret % order + (&least + random.below(&(&least - 3u32))) * order
    }

    /// A job that takes no fewer cycles than `job` does when blinded. It needs no key.
    pub fn longest(self, design: &Design, job: &Job) -> Result<Job, Error> {
        if !self.secret {
            return Ok(job.clone());
        }
        let exponent = ones(design.exponent_bits(job) + SPARE_BITS);
        Job::new(job.modulus().clone(), exponent, job.base().clone())
    }

    /// A private-key `job` on `design`.
    pub fn exponentiation(
        self,
        design: &Design,
        job: &Job,
        Group { order, public_exponent }: Group<'_>,
        random: &mut Random,
    ) -> Result<Blinded<Job, BigUint>, Error> {
        let (modulus, exponent) = (job.modulus(), self.blind(job.exponent(), order, random));
        let (mask, correction) = loop {
            let mask = if self.base { random.below(modulus) } else { BigUint::from(1u32) };
            if let Some(inverse) = mask.modinv(modulus) {
                break (mask, inverse);
            }
        };
        let exponent_bits = (design.exponent_bits(job) + self.spare_bits()).max(length(&exponent));
        let base = job.base() * mask.modpow(public_exponent, modulus);
        let mut blinded =
            Job::new(modulus.clone(), exponent, base)?.with_exponent_bits(exponent_bits)?;
        blinded.crt_fields.clone_from(&job.crt_fields);
        Ok(Blinded { job: blinded, correction })
    }

    /// `scalar` times `point`. Also gives the scalar that the hardware gets.
    pub fn multiplication(
        self,
        curve: &Curve,
        (scalar, point): (&BigUint, &Point),
        random: &mut Random,
    ) -> Result<(Blinded<ecc::Job, Point>, BigUint), Error> {
        let blinded = self.blind(scalar, &(curve.order() * curve.cofactor()), random);
        let mask = match self.base {
            true => curve.multiply(&random.below(curve.order()), curve.generator()),
            false => Point::Infinity,
        };
        let job = ecc::Job::multiply(curve, blinded.clone(), curve.add(point, &mask))?;
        Ok((Blinded { job, correction: curve.negate(&curve.multiply(scalar, &mask)) }, blinded))
    }
}

impl Blinded<Job, BigUint> {
    /// The result of the `plain` job from the hardware's, which is held against num-bigint.
    pub fn unblind(&self, plain: &Job, result: &BigUint) -> Result<BigUint, Error> {
        let result = result * &self.correction % plain.modulus();
        let is_right = result == plain.base().modpow(plain.exponent(), plain.modulus());
        is_right.then_some(result).ok_or(Error::WrongResult)
    }
}

impl Blinded<ecc::Job, Point> {
    /// The same on a `curve`.
    pub fn unblind(&self, curve: &Curve, plain: &ecc::Job, result: &Point) -> Result<Point, Error> {
        let result = curve.add(result, &self.correction);
        (result == ecc::host::expected(plain)).then_some(result).ok_or(Error::WrongResult)
    }
}
