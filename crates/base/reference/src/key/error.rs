//! Refusals of key files.

use crate::rsa::LONGEST_MODULUS;

/// Why a file gives no usable key. Each message names the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    /// Nothing in the file is in a known format.
    #[error(
        "it holds no key or certificate; give a PKCS #1, SEC 1, PKCS #8, public-key or X.509 file, in PEM or DER"
    )]
    NoKey,
    /// The key is under a passphrase, which is never asked for.
    #[error("the key is encrypted; decrypt a copy with `openssl pkey -in FILE -out PLAIN.pem`")]
    Encrypted,
    /// An RSA key was wanted.
    #[error("it holds an elliptic-curve key; this needs an RSA key")]
    EllipticCurve,
    /// An elliptic-curve key was wanted.
    #[error("it holds an RSA key; this needs an elliptic-curve key")]
    Rsa,
    /// A key only names its curve, and the name is not one of ours.
    #[error(
        "its curve {0} is not built in; if it is over a prime field, spell it out with `openssl ec -in FILE -param_enc explicit`"
    )]
    UnknownCurve(String),
    /// A file of parameters does the same.
    #[error(
        "its curve {curve} is not built in; if it is over a prime field, spell it out with `openssl ecparam{} -in FILE -param_enc explicit -out CURVE.pem`",
        input_form(*is_der)
    )]
    UnknownParameters {
        /// Its usual name, or else its object identifier.
        curve: String,
        /// Whether the file is binary, which OpenSSL has to be told.
        is_der: bool,
    },
    /// A file of parameters was given where a key was wanted.
    #[error("it holds a curve's parameters and no key; give it as ‹curve›")]
    OnlyParameters,
    /// The curve is spelt out, and fails the checks of any other curve.
    #[error("its curve is not valid: {0}")]
    Curve(String),
    /// The key is for an algorithm that no design runs, such as Ed25519.
    #[error(
        "it holds a key for {0}; give one for RSA or for a curve y^2 = x^3 + ax + b over GF(p)"
    )]
    OtherAlgorithm(String),
    /// What `ssh-keygen` writes by default.
    #[error(
        "it is in OpenSSH's format; convert a copy with `ssh-keygen -p -m pem -f FILE`, or a public key with `ssh-keygen -e -m pem -f FILE`"
    )]
    OpenSsh,
    /// The public-key format of RFC 4716.
    #[error(
        "it is in SSH2's format; convert a copy to OpenSSH's with `ssh-keygen -i -f FILE > KEY`"
    )]
    Ssh2,
    /// A `.ppk` file.
    #[error(
        "it is in PuTTY's format; convert a copy with `puttygen FILE -O private-openssh -o KEY.pem`"
    )]
    Putty,
    /// An armoured key from GnuPG.
    #[error(
        "it is an OpenPGP key; export it in OpenSSH's format with `gpg --export-ssh-key ID > KEY`"
    )]
    OpenPgp,
    /// A key in the JSON of RFC 7517.
    #[error(
        "it is a JSON Web Key (JWK); convert it to PEM with `node -p \"k=JSON.parse(fs.readFileSync(0));k=k.keys?.[0]??k;crypto[k.d?'createPrivateKey':'createPublicKey']({{key:k,format:'jwk'}}).export({{type:k.d?'pkcs8':'spki',format:'pem'}})\" < FILE > KEY.pem`"
    )]
    Jwk,
    /// A `.p12` or `.pfx` file.
    #[error(
        "it is a PKCS #12 bundle; unpack it with `openssl pkcs12 -in FILE -nodes -out KEY.pem`"
    )]
    Pkcs12,
    /// A `.p7b` chain of certificates.
    #[error(
        "it is a PKCS #7 bundle; unpack it with `openssl pkcs7{} -print_certs -in FILE -out CERT.pem`",
        input_form(*is_der)
    )]
    Pkcs7 {
        /// Whether the file is binary, which OpenSSL has to be told.
        is_der: bool,
    },
    /// The format is known, and its decoder gave up for this reason.
    #[error("it is damaged ({0}); export the key again")]
    Damaged(String),
    /// The numbers decode, and do not make one key.
    #[error("the key is inconsistent: {0}; export or generate it again")]
    Inconsistent(&'static str),
    /// Taking the first private key could sign with the wrong one.
    #[error("it holds several different private keys; keep only the one to use")]
    SeveralKeys,
    /// No public key in the file matches its private key.
    #[error(
        "its certificate or public key does not belong to its private key; keep only the one to use"
    )]
    Unrelated,
    /// Refused before any arithmetic is done on it.
    #[error(
        "the key holds a number of {0} bits; the limit is {LONGEST_MODULUS}, so use a shorter key"
    )]
    TooLong(usize),
}

pub(super) fn damaged(error: impl std::fmt::Display) -> KeyError {
    KeyError::Damaged(error.to_string())
}

/// Some of OpenSSL's commands take DER only when told.
fn input_form(is_der: bool) -> &'static str {
    if is_der { " -inform DER" } else { "" }
}
