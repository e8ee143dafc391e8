//! The protocol's SHA-1 values, as RFC 2945 and RFC 5054 define them.

use num_bigint::BigUint;
use sha1::{Digest, Sha1};

use super::group::Group;

/// The versions differ in the multiplier k and the scrambler u.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// RFC 2945, as in Groen et al.
    Three,
    /// RFC 5054, with the session key and the proofs of RFC 2945.
    SixA,
}

pub(super) fn sha1(parts: &[&[u8]]) -> Vec<u8> {
    Sha1::digest(parts.concat()).to_vec()
}

/// SHA_Interleave: the hashes of the even and of the odd bytes, byte by byte.
pub fn interleave(bytes: &[u8]) -> Vec<u8> {
    let trimmed = &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..];
    let (_, pairs) = trimmed.as_rchunks::<2>();
    let [even, odd] =
        [0, 1].map(|side| sha1(&[&pairs.iter().map(|pair| pair[side]).collect::<Vec<_>>()]));
    even.into_iter().zip(odd).flat_map(<[u8; 2]>::from).collect()
}

fn padded(group: &Group, value: &BigUint) -> Vec<u8> {
    let bytes = value.to_bytes_be();
    [vec![0; group.n.to_bytes_be().len().saturating_sub(bytes.len())], bytes].concat()
}

/// x, the exponent that the password stands for.
pub(super) fn private_key(salt: &[u8], user: &str, password: &[u8]) -> BigUint {
    BigUint::from_bytes_be(&sha1(&[salt, &sha1(&[user.as_bytes(), b":", password])]))
}

/// k, which keeps a false host from testing two passwords in one log-on.
pub(super) fn multiplier(version: Version, group: &Group) -> BigUint {
    match version {
        Version::Three => 1u32.into(),
        Version::SixA => {
            BigUint::from_bytes_be(&sha1(&[&group.n.to_bytes_be(), &padded(group, &group.g)]))
        }
    }
}

/// u, which keeps a thief of the verifier from logging on with it.
pub(super) fn scrambler(version: Version, group: &Group, [a, b]: [&BigUint; 2]) -> BigUint {
    match version {
        Version::Three => BigUint::from_bytes_be(&sha1(&[&b.to_bytes_be()])[..4]),
        Version::SixA => BigUint::from_bytes_be(&sha1(&[&padded(group, a), &padded(group, b)])),
    }
}

/// The client's proof M and the host's answer to it.
pub(super) fn proofs(
    group: &Group,
    user: &str,
    salt: &[u8],
    publics: [&BigUint; 2],
    key: &[u8],
) -> [Vec<u8>; 2] {
    let [n, g] = [&group.n, &group.g].map(|number| sha1(&[&number.to_bytes_be()]));
    let mixed: Vec<u8> = n.iter().zip(g).map(|(n, g)| n ^ g).collect();
    let [a, b] = publics.map(BigUint::to_bytes_be);
    let proof = sha1(&[&mixed, &sha1(&[user.as_bytes()]), salt, &a, &b, key]);
    [proof.clone(), sha1(&[&a, &proof, key])]
}
