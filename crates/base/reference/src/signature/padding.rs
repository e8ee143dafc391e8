//! RSA signatures by RFC 8017. A *block* is what a signature comes to under the public key.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Flaw, Hash, Verdict, bytes};

/// How a digest becomes a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Padding {
    /// PKCS #1 v1.5.
    #[default]
    Pkcs1,
    /// PSS, with MGF1 on the same hash.
    Pss,
}

const LEAST_FILLER: usize = 8;
const TRAILER: u8 = 0xbc;

impl Padding {
    /// The shortest modulus that has room for a digest of `hash`.
    pub fn least_bits(self, hash: Hash) -> usize {
        match self {
            Self::Pkcs1 => 8 * (hash.bytes() + hash.digest_info().len() + LEAST_FILLER + 2) + 1,
            Self::Pss => 8 * (hash.bytes() + 1) + 2,
        }
    }

    /// The block of PKCS #1 v1.5 in so many `bytes`, which have room for it.
    pub fn pkcs1_block(digest: &[u8], bytes: usize) -> Vec<u8> {
        let name = Hash::holding(8 * digest.len()).digest_info();
        let filler = vec![0xff; bytes - digest.len() - name.len() - 3];
        [&[0, 1][..], &filler, &[0], &name, digest].concat()
    }

    /// The verdict on `signature` under the key (`n`, `e`). The length of `digest` tells its hash.
    pub fn verify(self, [n, e]: [&BigUint; 2], digest: &[u8], signature: &BigUint) -> Verdict {
        let (hash, bits) = (Hash::holding(8 * digest.len()), n.bits() as usize);
        let block = signature.modpow(e, n);
        match self {
            _ if signature >= n => Flaw::SignatureUnreduced.into(),
            _ if bits < self.least_bits(hash) => Flaw::Mismatch.into(),
            Self::Pkcs1 => verify_pkcs1(&bytes(&block, bits.div_ceil(8)), digest),
            Self::Pss => Pss::new(hash, bits).verify(&block, digest),
        }
    }
}

fn verify_pkcs1(block: &[u8], digest: &[u8]) -> Verdict {
    let due = Padding::pkcs1_block(digest, block.len());
    let name_start = 3 + due[2..].iter().take_while(|&&it| it == 0xff).count();
    let (digest_start, payload) = (due.len() - digest.len(), &due[name_start - 1..]);
    let filler = block[2..].iter().take_while(|&&it| it == 0xff).count();
    let differs = |start, end| block[start..end] != due[start..end];
    if block == due {
        Verdict::default()
    } else if block[..2] == due[..2] && block[2 + filler..].starts_with(payload) {
        Flaw::TrailingBytes.into()
    } else if differs(digest_start, due.len()) {
        Flaw::Mismatch.into()
    } else if differs(0, name_start) {
        Flaw::PaddingWrong.into()
    } else {
        Flaw::HashNameWrong.into()
    }
}

/// The sizes of PSS on one modulus. A block is masked data, a seal, and a trailer byte.
pub struct Pss {
    hash: Hash,
    /// Of a block. It is one less than those of the modulus.
    bits: usize,
    /// The bytes of the data: zeros, a 1, and the salt.
    pub data_bytes: usize,
    /// Those of the usual salt: as many as a digest has, if they fit.
    pub salt_bytes: usize,
}

impl Pss {
    /// For a modulus of at least [`Padding::least_bits`].
    pub fn new(hash: Hash, modulus_bits: usize) -> Self {
        let bits = modulus_bits - 1;
        let data_bytes = bits.div_ceil(8) - hash.bytes() - 1;
        Self { hash, bits, data_bytes, salt_bytes: hash.bytes().min(data_bytes - 1) }
    }

    /// The data that holds `salt`.
    pub fn data(&self, salt: &[u8]) -> Vec<u8> {
        [&vec![0; self.data_bytes - salt.len() - 1][..], &[1], salt].concat()
    }

    /// What binds a digest to its salt.
    pub fn seal(&self, digest: &[u8], salt: &[u8]) -> Vec<u8> {
        self.hash.digest(&[&[0; 8], digest, salt].concat())
    }

    /// The block of these two.
    pub fn block(&self, data: &[u8], seal: &[u8]) -> Vec<u8> {
        [&self.masked(data, seal), seal, &[TRAILER]].concat()
    }

    /// It unmasks too.
    fn masked(&self, data: &[u8], seal: &[u8]) -> Vec<u8> {
        let mask = (0u32..).flat_map(|it| self.hash.digest(&[seal, &it.to_be_bytes()].concat()));
        let mut masked = Vec::from_iter(data.iter().zip(mask).map(|(byte, mask)| byte ^ mask));
        masked[0] &= 0xff >> (self.bits.next_multiple_of(8) - self.bits);
        masked
    }

    /// A verifier may insist on the usual length of the salt, or take any.
    fn verify(&self, number: &BigUint, digest: &[u8]) -> Verdict {
        let block = bytes(number, self.bits.div_ceil(8));
        let (masked, seal) = block[..block.len() - 1].split_at(self.data_bytes);
        let data = self.masked(masked, seal);
        let is_framed = number.bits() <= self.bits as u64 && block.ends_with(&[TRAILER]);
        let mark = data.iter().position(|&it| it != 0).filter(|&it| data[it] == 1);
        match mark.map(|it| &data[it + 1..]) {
            Some(salt) if is_framed && self.seal(digest, salt) == seal => {
                Verdict { flaws: Vec::new(), is_open: salt.len() != self.salt_bytes }
            }
            _ if self.seal(digest, &data[data.len() - self.salt_bytes..]) == seal => {
                Flaw::PaddingWrong.into()
            }
            _ => Flaw::Mismatch.into(),
        }
    }
}
