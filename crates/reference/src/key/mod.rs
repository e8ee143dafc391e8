//! Key files: PKCS #1, SEC 1, PKCS #8, public keys and X.509, in PEM or DER.

mod asn1;
mod ec;
mod pem;
mod write;

pub use self::ec::EcKey;
pub use self::write::public_pem;
use crate::rsa::RsaKey;

/// The longest modulus that any design takes. Checking a longer key would take minutes.
pub const LONGEST_MODULUS: usize = 16_384;

/// Why a file gives no usable key. Each message names the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum KeyError {
    #[error(
        "it holds no key or certificate; give a PKCS #1, SEC 1, PKCS #8, public-key or X.509 file, in PEM or DER"
    )]
    NoKey,
    #[error("the key is encrypted; decrypt a copy with `openssl pkey -in FILE -out PLAIN.pem`")]
    Encrypted,
    #[error("it holds an elliptic-curve key; this needs an RSA key")]
    EllipticCurve,
    #[error("it holds an RSA key; this needs an elliptic-curve key")]
    Rsa,
    #[error(
        "its curve {0} is not built in; if it is over a prime field, spell it out with `openssl ec -in FILE -param_enc explicit`"
    )]
    UnknownCurve(String),
    #[error("its curve is not valid: {0}")]
    Curve(String),
    #[error(
        "it holds a key for {0}; give one for RSA or for a curve y^2 = x^3 + ax + b over GF(p)"
    )]
    OtherAlgorithm(String),
    #[error(
        "it is in OpenSSH's format; convert a copy with `ssh-keygen -p -m pem -f FILE`, or a public key with `ssh-keygen -e -m pem -f FILE`"
    )]
    OpenSsh,
    #[error(
        "it is a PKCS #12 bundle; unpack it with `openssl pkcs12 -in FILE -nodes -out KEY.pem`"
    )]
    Pkcs12,
    #[error(
        "it is a PKCS #7 bundle; unpack it with `openssl pkcs7 -print_certs -in FILE -out CERT.pem`"
    )]
    Pkcs7,
    #[error("it is damaged ({0}); export the key again")]
    Damaged(String),
    #[error("the key is inconsistent: {0}; export or generate it again")]
    Inconsistent(&'static str),
    #[error("it holds several different private keys; keep only the one to use")]
    SeveralKeys,
    #[error(
        "its certificate or public key does not belong to its private key; keep only the one to use"
    )]
    Unrelated,
    #[error(
        "the key holds a number of {0} bits; the limit is {LONGEST_MODULUS}, so use a shorter key"
    )]
    TooLong(usize),
}

#[derive(Clone, PartialEq)]
enum Key {
    Rsa(RsaKey),
    Ec(EcKey),
}

/// Reads the RSA key in a file: its private key if it has one, else its first public key.
pub fn read_rsa(file: &[u8]) -> Result<RsaKey, KeyError> {
    let Key::Rsa(key) = read(file)? else { return Err(KeyError::EllipticCurve) };
    key.inconsistency().map_or(Ok(key), |reason| Err(KeyError::Inconsistent(reason)))
}

/// [`read_rsa`] for an elliptic-curve key.
pub fn read_ec(file: &[u8]) -> Result<EcKey, KeyError> {
    let Key::Ec(key) = read(file)? else { return Err(KeyError::Rsa) };
    Ok(key)
}

fn read(file: &[u8]) -> Result<Key, KeyError> {
    let text = cryptosim_text::decode(file);
    let items: Vec<asn1::Item> = if asn1::is_der(file) {
        vec![asn1::decode(file)]
    } else {
        pem::key_blocks(&text)?.iter().map(|der| asn1::decode(der)).collect()
    };
    // A chain may hold issuers of any algorithm, so only the chosen item has to be usable.
    let (private, public): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| item.is_private);
    let key = match private.first().or(public.first()) {
        Some(item) => item.key.clone()?,
        None if text.trim_start().starts_with("ssh-") => return Err(KeyError::OpenSsh),
        None if file.starts_with(&[0x30, 0x82]) => asn1::decode(file).key?,
        None => return Err(KeyError::NoKey),
    };
    if private.iter().any(|item| item.key.as_ref() != Ok(&key)) {
        return Err(KeyError::SeveralKeys);
    }
    let belongs = |item: &asn1::Item| match (&item.key, &key) {
        (Ok(Key::Rsa(other)), Key::Rsa(key)) => {
            other.modulus == key.modulus && other.public_exponent == key.public_exponent
        }
        (Ok(Key::Ec(other)), Key::Ec(key)) => {
            other.curve == key.curve && other.public == key.public
        }
        (other, _) => matches!(other, Err(KeyError::Damaged(_))),
    };
    if !public.is_empty() && !public.iter().any(belongs) {
        return Err(KeyError::Unrelated);
    }
    Ok(key)
}
