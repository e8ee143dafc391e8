//! The exponentiations that a job comes to.

use cryptosim_catalog::{Design, Job};
use cryptosim_reference::rsa::{Private, RsaKey};

use super::request::RsaOp;

/// An encryption, a decryption or a plain exponentiation, which is known to fit its design.
pub(crate) struct Calculation {
    pub(crate) op: RsaOp,
    pub(crate) job: Job,
    /// With CRT, the half-size design.
    pub(crate) design: Design,
    pub(crate) crt: Option<Crt>,
}

/// A decryption in halves.
pub(crate) struct Crt {
    pub(crate) key: Private,
    pub(crate) halves: [Job; 2],
    pub(crate) processors: usize,
}

impl Calculation {
    /// What the hardware runs.
    pub(crate) fn exponentiations(&self) -> &[Job] {
        self.crt.as_ref().map_or(std::slice::from_ref(&self.job), |crt| &crt.halves)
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
