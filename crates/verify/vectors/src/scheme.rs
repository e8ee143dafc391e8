//! The parameters of signatures.

use cryptosim_catalog::host::length;
use cryptosim_ops::scheme::{EITHER, Hash, MOST_MESSAGE_BYTES, NONCE, Nonce, Padding};
use cryptosim_ops::{Op, Operation, Width, describe, names_where};
use cryptosim_reference::curve::Curve;
use cryptosim_reference::prime::is_prime;
use cryptosim_text::require;

use crate::{Error, Parameters};

impl Parameters {
    /// The one that they name, or else the shortest that holds the order of the curve.
    pub fn hash(&self) -> Hash {
        self.hash
            .unwrap_or_else(|| Hash::holding(self.curve.as_ref().map_or(0, |it| length(&it.n.0))))
    }

    /// The curve of a signer that draws its own nonces, and so may give any valid signature.
    pub fn free_signer(&self) -> Option<Curve> {
        (self.nonce == Some(Nonce::Own)).then(|| self.checked_curve().ok()?.0)?
    }

    /// Whether a vector may have two right verdicts.
    pub fn has_open_verdicts(&self) -> bool {
        let may_be_open = self.op == Op::Ed25519Verify || self.padding == Some(Padding::Pss);
        may_be_open && self.exclude.iter().all(|tag| tag != EITHER)
    }

    pub(crate) fn check_scheme(&self) -> Result<(), Error> {
        type Test = fn(&Operation) -> bool;
        let choices: [(_, _, Test); 4] = [
            ("hash", self.hash.is_some(), |it| it.has_width(Width::Digest)),
            ("padding", self.padding.is_some(), |it| it.name == describe(Op::RsaVerify).name),
            ("nonce", self.nonce.is_some(), |it| it.has_operand(NONCE)),
            ("message_bytes", self.message_bytes.is_some(), |it| it.has_width(Width::Message)),
        ];
        let (op, operation) = (self.op, describe(self.op));
        for (parameter, is_given, applies) in choices {
            require!(
                !is_given || applies(operation),
                Inapplicable,
                parameter,
                "‹{parameter}› applies to ‹op› {} only; leave it out",
                names_where(applies)
            );
        }
        require!(
            self.message_bytes <= Some(MOST_MESSAGE_BYTES),
            OutOfRange,
            "message_bytes",
            "choose ‹message_bytes› from 0 to {MOST_MESSAGE_BYTES}"
        );
        if let Some(curve) = self.curve.as_ref().filter(|_| operation.can_refuse()) {
            require!(
                curve.b.is_some() && is_prime(&curve.n.0) && length(&curve.n.0) > 3,
                Inapplicable,
                "curve",
                "‹op› {op} needs a Weierstrass curve whose base point has a prime order above 7"
            );
            require!(
                self.pinned.is_empty(),
                Inapplicable,
                "point",
                "‹op› {op} works out a key for each case; leave out ‹point›, or give ‹operands›"
            );
        }
        Ok(())
    }
}
