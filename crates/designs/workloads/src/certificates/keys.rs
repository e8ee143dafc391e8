//! The authority's key, and PKCS #1 v1.5 signatures under it.

use cryptosim_reference::prime::is_prime;
use cryptosim_reference::rsa::RsaKey;
use num_bigint::BigUint;
use sha2::{Digest, Sha256};

/// The DER that names SHA-256 before a digest.
const DIGEST_INFO: &[u8] =
    b"\x30\x31\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01\x05\x00\x04\x20";

/// The digest with its name and the least padding.
pub(super) const SHORTEST_BYTES: usize = DIGEST_INFO.len() + 32 + 11;

/// The key of `bits` bits on shipped safe primes, if there is one. Anyone can read its private half.
pub fn shipped_key(bits: usize) -> Option<RsaKey> {
    let lines = cryptosim_data::SAFE_PRIMES.lines().filter(|line| 8 * line.len() == bits);
    let mut primes = lines.filter_map(|line| BigUint::parse_bytes(line.as_bytes(), 16));
    RsaKey::from_primes(primes.next()?, primes.next()?, 65_537u32.into())
}

/// Shoup's proof of security needs them. The arithmetic does not.
pub fn has_safe_primes(key: &RsaKey) -> bool {
    key.private.iter().flat_map(|it| [&it.p, &it.q]).all(|prime| is_prime(&(prime >> 1u32)))
}

pub(super) fn bytes(key: &RsaKey) -> usize {
    key.modulus.bits().div_ceil(8) as usize
}

/// The number whose e-th root is the signature of `message`.
pub(super) fn encode(key: &RsaKey, message: &[u8]) -> BigUint {
    let padding = vec![0xff; bytes(key) - SHORTEST_BYTES + 8];
    BigUint::from_bytes_be(
        &[&[1], &padding[..], &[0], DIGEST_INFO, &Sha256::digest(message)].concat(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_keys_are_whole_and_on_safe_primes() {
        for bits in [1024, 2048] {
            let key = shipped_key(bits).unwrap();
            assert_eq!((key.modulus.bits(), key.inconsistency()), (bits as u64, None));
            assert!(has_safe_primes(&key));
        }
    }
}
