//! Signatures and key agreement, with every check that their standards ask for.

pub mod ecdsa;
pub mod ed25519;
mod flaw;
mod hash;
mod padding;

pub use self::flaw::Flaw;
pub use self::hash::Hash;
pub use self::padding::{Padding, Pss};

/// What a verifier makes of a signature.
#[derive(Debug, Default)]
pub struct Verdict {
    /// Why it is refused. There is none if it is valid.
    pub flaws: Vec<Flaw>,
    /// Whether the standard allows the other verdict too.
    pub is_open: bool,
}

impl From<Flaw> for Verdict {
    fn from(flaw: Flaw) -> Self {
        Self { flaws: vec![flaw], is_open: false }
    }
}

/// The `count` lowest bytes of `number`, the most significant first.
pub fn bytes(number: &num_bigint::BigUint, count: usize) -> Vec<u8> {
    let mut bytes = number.to_bytes_le();
    bytes.resize(count, 0);
    bytes.reverse();
    bytes
}
