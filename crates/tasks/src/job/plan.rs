//! The exponentiations that a job comes to.

use cryptosim_catalog::blinding::{self, Blinded, Blinding, Group};
use cryptosim_catalog::{Design, Error, Job};
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::{Private, RsaKey};
use num_bigint::BigUint;

use super::request::RsaOp;

/// An encryption, a decryption or a plain exponentiation, which is known to fit its design.
pub(crate) struct Calculation {
    pub(crate) op: RsaOp,
    pub(crate) job: Job,
    /// With CRT, the half-size design.
    pub(crate) design: Design,
    pub(crate) crt: Option<Crt>,
    /// Whether its exponent is a secret of the user's.
    pub(crate) is_secret: bool,
}

/// A decryption in halves.
pub(crate) struct Crt {
    pub(crate) key: Private,
    pub(crate) halves: [Job; 2],
    pub(crate) processors: usize,
}

impl Calculation {
    pub(super) fn whole(op: RsaOp, job: Job, design: Design, is_secret: bool) -> Self {
        Self { op, job, design, crt: None, is_secret }
    }

    /// What the hardware runs, unless the host blinds it.
    pub(crate) fn exponentiations(&self) -> &[Job] {
        self.crt.as_ref().map_or(std::slice::from_ref(&self.job), |crt| &crt.halves)
    }

    /// Each of them as the host blinds it, if this is a decryption with `key`.
    pub(crate) fn blinded(
        &self,
        blinding: Blinding,
        key: Option<&RsaKey>,
        seed: u64,
    ) -> Result<Vec<Blinded<Job, BigUint>>, Error> {
        let key = key.filter(|_| self.op == RsaOp::Decrypt && blinding.is_on());
        let Some(RsaKey { public_exponent, private: Some(private), .. }) = key else {
            return Ok(Vec::new());
        };
        let blind = |(job, index): (&Job, u64)| {
            let order =
                if self.crt.is_some() { job.modulus() - 1u32 } else { blinding::order(private) };
            let group = Group { order: &order, public_exponent };
            blinding.exponentiation(
                &self.design,
                job,
                group,
                &mut Random::new(seed, "blinding", index),
            )
        };
        self.exponentiations().iter().zip(0..).map(blind).collect()
    }

    pub(super) fn exponentiations_mut(&mut self) -> &mut [Job] {
        self.crt.as_mut().map_or(std::slice::from_mut(&mut self.job), |crt| &mut crt.halves)
    }
}

/// One or two calculations.
pub(crate) struct Plan {
    /// The design at its full size.
    pub(crate) design: Design,
    pub(crate) calculations: Vec<Calculation>,
    pub(crate) key: Option<RsaKey>,
    /// Where the operands came from, in words.
    pub(crate) origin: String,
    /// Whether the seed chose everything, so that nobody needs the numbers in full.
    pub(crate) is_demonstration: bool,
}

impl Plan {
    /// A note on which exponentiation is first, if there are several.
    pub(crate) fn followed(&self, what_follows: &str) -> Option<String> {
        if self.calculations.len() > 1 {
            Some(format!(
                "{what_follows} the encryption; add ‹op› decrypt to follow the decryption"
            ))
        } else {
            self.calculations[0].crt.as_ref().map(|_| format!("{what_follows} the half modulo p"))
        }
    }
}
