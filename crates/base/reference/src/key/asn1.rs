//! One DER structure to one key. The structure's shape tells its kind, so labels do not matter.

use der::asn1::{AnyRef, ObjectIdentifier, UintRef};
use der::{Decode, Encode, Tag, Tagged};
use num_bigint::BigUint;
use pkcs1::{RsaPrivateKeyRef, RsaPublicKeyRef};
use pkcs8::PrivateKeyInfoRef;
use spki::SubjectPublicKeyInfoRef;
use x509_cert::certificate::{CertificateInner, Raw};
use x509_cert::request::CertReq;

use super::ec::{self, EcKey};
use super::error::{KeyError, damaged};
use crate::rsa::{LONGEST_MODULUS, Private, RsaKey};

#[derive(Clone, PartialEq)]
pub(super) enum Key {
    Rsa(RsaKey),
    Ec(EcKey),
}

/// One block of a key file.
pub(super) struct Item {
    pub(super) is_private: bool,
    pub(super) key: Result<Key, KeyError>,
}

/// Whether `file` is one DER sequence or identifier, with at most a line break after it.
pub(super) fn is_der(file: &[u8]) -> bool {
    let whole = |(first, rest): (AnyRef<'_>, &[u8])| {
        matches!(first.tag(), Tag::Sequence | Tag::ObjectIdentifier) && rest.trim_ascii().is_empty()
    };
    AnyRef::from_der_partial(file).is_ok_and(whole)
}

/// Whether `der` is a curve on its own, named or spelt out.
pub(super) fn is_parameters(der: &[u8]) -> bool {
    use Tag::{Integer, OctetString, Sequence};
    let tags = Vec::<AnyRef<'_>>::from_der_partial(der)
        .map(|(fields, _)| fields.iter().map(Tagged::tag).collect::<Vec<_>>());
    matches!(tags.as_deref(), Ok([Integer, Sequence, Sequence, OctetString, Integer, ..]))
        || AnyRef::from_der_partial(der).is_ok_and(|(it, _)| it.tag() == Tag::ObjectIdentifier)
}

pub(super) fn decode(bytes: &[u8]) -> Item {
    use Tag::{BitString, Integer, OctetString, Sequence};
    let private = |key| Item { is_private: true, key };
    let public = |key| Item { is_private: false, key };
    // A trusted certificate has more data after the certificate itself.
    let (fields, der) = match Vec::<AnyRef<'_>>::from_der_partial(bytes) {
        Ok((fields, rest)) => (fields, &bytes[..bytes.len() - rest.len()]),
        Err(error) => return private(Err(damaged(error))),
    };
    match fields.iter().map(Tagged::tag).collect::<Vec<_>>()[..] {
        [Integer, Integer] => public(pkcs1_public(der)),
        [Sequence, BitString] => public(public_key_info(der)),
        [Sequence, Sequence, BitString] => public(certificate(der)),
        [Integer, Integer, Integer, Integer, Integer, Integer] => {
            private(Err(KeyError::OtherAlgorithm("DSA".into())))
        }
        [Integer, Integer, ..] => private(pkcs1_private(der)),
        [Integer, Sequence, OctetString, ..] => private(pkcs8(der)),
        [Integer, Sequence, ..] => private(Err(KeyError::Pkcs12)),
        [Integer, OctetString, ..] => private(ec::private(None, der).map(Key::Ec)),
        [Sequence, OctetString] => private(Err(KeyError::Encrypted)),
        [Tag::ObjectIdentifier, _] => public(Err(KeyError::Pkcs7 { is_der: true })),
        _ => public(Err(KeyError::NoKey)),
    }
}

fn certificate(der: &[u8]) -> Result<Key, KeyError> {
    let info = match CertificateInner::<Raw>::from_der(der) {
        Ok(certificate) => certificate.tbs_certificate().subject_public_key_info().to_der(),
        Err(error) => CertReq::from_der(der).map_err(|_| damaged(error))?.info.public_key.to_der(),
    };
    public_key_info(&info.map_err(damaged)?)
}

fn public_key_info(der: &[u8]) -> Result<Key, KeyError> {
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(damaged)?;
    let key = info.subject_public_key.raw_bytes();
    if is_rsa(info.algorithm.oid)? {
        pkcs1_public(key)
    } else {
        ec::public(info.algorithm.parameters, key).map(Key::Ec)
    }
}

fn pkcs8(der: &[u8]) -> Result<Key, KeyError> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(damaged)?;
    let key = info.private_key.as_bytes();
    if is_rsa(info.algorithm.oid)? {
        pkcs1_private(key)
    } else {
        ec::private(info.algorithm.parameters, key).map(Key::Ec)
    }
}

/// Whether the algorithm is RSA, as opposed to a curve y² = x³ + ax + b.
fn is_rsa(algorithm: ObjectIdentifier) -> Result<bool, KeyError> {
    let identifier = algorithm.to_string();
    let other = match identifier.as_str() {
        // rsaEncryption, RSAES-OAEP and RSASSA-PSS.
        "1.2.840.113549.1.1.1" | "1.2.840.113549.1.1.7" | "1.2.840.113549.1.1.10" => {
            return Ok(true);
        }
        "1.2.840.10045.2.1" => return Ok(false),
        "1.3.101.110" => "X25519",
        "1.3.101.111" => "X448",
        "1.3.101.112" => "Ed25519",
        "1.3.101.113" => "Ed448",
        "1.2.840.10040.4.1" => "DSA",
        other => other,
    };
    Err(KeyError::OtherAlgorithm(other.into()))
}

fn pkcs1_public(der: &[u8]) -> Result<Key, KeyError> {
    let key = RsaPublicKeyRef::from_der(der).map_err(damaged)?;
    Ok(Key::Rsa(RsaKey {
        modulus: number(key.modulus)?,
        public_exponent: number(key.public_exponent)?,
        private: None,
    }))
}

fn pkcs1_private(der: &[u8]) -> Result<Key, KeyError> {
    let key = RsaPrivateKeyRef::from_der(der).map_err(damaged)?;
    let other_primes = key.other_prime_infos.iter().flatten().map(|info| number(info.prime));
    Ok(Key::Rsa(RsaKey {
        modulus: number(key.modulus)?,
        public_exponent: number(key.public_exponent)?,
        private: Some(Private {
            d: number(key.private_exponent)?,
            p: number(key.prime1)?,
            q: number(key.prime2)?,
            dp: number(key.exponent1)?,
            dq: number(key.exponent2)?,
            qinv: number(key.coefficient)?,
            other_primes: other_primes.collect::<Result<_, _>>()?,
        }),
    }))
}

fn number(integer: UintRef<'_>) -> Result<BigUint, KeyError> {
    let value = BigUint::from_bytes_be(integer.as_bytes());
    match value.bits() as usize {
        bits if bits > LONGEST_MODULUS => Err(KeyError::TooLong(bits)),
        _ => Ok(value),
    }
}
