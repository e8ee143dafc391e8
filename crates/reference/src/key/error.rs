//! Refusals of key files.

use super::LONGEST_MODULUS;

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
    #[error(
        "its curve {curve} is not built in; if it is over a prime field, spell it out with `openssl ecparam{} -in FILE -param_enc explicit -out CURVE.pem`",
        input_form(*is_der)
    )]
    UnknownParameters { curve: String, is_der: bool },
    #[error("it holds a curve's parameters and no key; give it as --curve")]
    OnlyParameters,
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
        "it is in SSH2's format; convert a copy to OpenSSH's with `ssh-keygen -i -f FILE > KEY`"
    )]
    Ssh2,
    #[error(
        "it is in PuTTY's format; convert a copy with `puttygen FILE -O private-openssh -o KEY.pem`"
    )]
    Putty,
    #[error(
        "it is an OpenPGP key; export it in OpenSSH's format with `gpg --export-ssh-key ID > KEY`"
    )]
    OpenPgp,
    #[error(
        "it is a JSON Web Key (JWK); convert it to PEM with `node -p \"k=JSON.parse(fs.readFileSync(0));k=k.keys?.[0]??k;crypto[k.d?'createPrivateKey':'createPublicKey']({{key:k,format:'jwk'}}).export({{type:k.d?'pkcs8':'spki',format:'pem'}})\" < FILE > KEY.pem`"
    )]
    Jwk,
    #[error(
        "it is a PKCS #12 bundle; unpack it with `openssl pkcs12 -in FILE -nodes -out KEY.pem`"
    )]
    Pkcs12,
    #[error(
        "it is a PKCS #7 bundle; unpack it with `openssl pkcs7{} -print_certs -in FILE -out CERT.pem`",
        input_form(*is_der)
    )]
    Pkcs7 { is_der: bool },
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

/// Some of OpenSSL's commands take DER only when told.
fn input_form(is_der: bool) -> &'static str {
    if is_der { " -inform DER" } else { "" }
}
