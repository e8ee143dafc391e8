//! The SHA-2 hashes.

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256, Sha384, Sha512};

/// What makes a digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Hash {
    /// SHA-256.
    Sha256,
    /// SHA-384.
    Sha384,
    /// SHA-512.
    Sha512,
}

impl Hash {
    /// From the shortest.
    pub const ALL: [Self; 3] = [Self::Sha256, Self::Sha384, Self::Sha512];

    /// The shortest whose digests have at least `bits`, or else the longest.
    pub fn holding(bits: usize) -> Self {
        Self::ALL.into_iter().find(|it| 8 * it.bytes() >= bits).unwrap_or(Self::Sha512)
    }

    /// The length of a digest.
    pub fn bytes(self) -> usize {
        32 + 16 * self as usize
    }

    /// The digest of `message`.
    pub fn digest(self, message: &[u8]) -> Vec<u8> {
        match self {
            Self::Sha256 => Sha256::digest(message).to_vec(),
            Self::Sha384 => Sha384::digest(message).to_vec(),
            Self::Sha512 => Sha512::digest(message).to_vec(),
        }
    }

    pub(super) fn hmac(self, key: &[u8], message: &[u8]) -> Vec<u8> {
        fn with<M: KeyInit + Mac>(key: &[u8], message: &[u8]) -> Vec<u8> {
            let mac = M::new_from_slice(key).expect("HMAC takes a key of any length");
            mac.chain_update(message).finalize().into_bytes().to_vec()
        }
        match self {
            Self::Sha256 => with::<Hmac<Sha256>>(key, message),
            Self::Sha384 => with::<Hmac<Sha384>>(key, message),
            Self::Sha512 => with::<Hmac<Sha512>>(key, message),
        }
    }

    /// The DER that stands before a digest in PKCS #1: the hash's identifier, and the digest's length.
    pub fn digest_info(self) -> Vec<u8> {
        const NIST_HASHES: [u8; 8] = [0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02];
        let (length, number) = (self.bytes() as u8, self as u8 + 1);
        [&[0x30, length + 17, 0x30, 13, 6, 9][..], &NIST_HASHES, &[number, 5, 0, 4, length]]
            .concat()
    }
}

/// As in `SHA-256`.
impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "SHA-{}", 8 * self.bytes())
    }
}
