//! A block on a bus, as the user names it.

use cryptosim_catalog::Choice;
use cryptosim_catalog::block::{Block, Bus, Rsa, part};
use cryptosim_ops::scheme::Hash;
use cryptosim_text::require;

use crate::Result;
use crate::design::DesignRequest;
use crate::job::{KeyOp, USUAL_CRT_PROCESSORS, only_for};

/// What a block is to do.
#[derive(Clone, Copy)]
pub(crate) struct BlockRequest {
    pub(crate) bus: Bus,
    pub(crate) op: Option<KeyOp>,
    pub(crate) hash: Option<Hash>,
    /// With CRT, the rings that share the halves.
    pub(crate) rings: Option<usize>,
}

/// The rings of a block with these flags.
pub(crate) fn rings(crt: bool, processors: Option<u8>) -> Option<usize> {
    crt.then(|| processors.unwrap_or(USUAL_CRT_PROCESSORS).into())
}

impl BlockRequest {
    /// Around the `choice` which was made from `design`.
    pub(crate) fn build(self, design: &DesignRequest, choice: Choice) -> Result<Block> {
        part(choice.arch())?;
        if design.is_pka() {
            only_for("‹arch› dsp", [("crt", self.rings.is_some())])?;
            return Ok(Block::engine(&design.engine(choice, self.op, self.hash)?, self.bus));
        }
        only_for("‹arch› pka", [("curve", design.curve.is_some())])?;
        self.around_rings(choice, design.bits(None)?)
    }

    /// For RSA keys of `bits` bits.
    pub(crate) fn around_rings(self, choice: Choice, bits: usize) -> Result<Block> {
        KeyOp::refuse_of_engine(self.op)?;
        require!(
            self.op != Some(KeyOp::Encrypt),
            Inapplicable,
            "op",
            "a block gives only a verdict on what a public key makes of a number; use ‹op› verify, or leave out ‹bus›"
        );
        let task = if self.op == Some(KeyOp::Verify) {
            only_for("signing; leave it out, or ‹op› verify", [("crt", self.rings.is_some())])?;
            Rsa::Verify(self.hash.unwrap_or(Hash::Sha256))
        } else {
            only_for(
                "‹op› verify, as a signer's host pads the digest",
                [("hash", self.hash.is_some())],
            )?;
            self.rings.map_or(Rsa::Sign, Rsa::SignByCrt)
        };
        Ok(Block::rsa(choice, bits, task, self.bus)?)
    }
}
