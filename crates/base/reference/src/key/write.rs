//! A public key for other tools.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use der::Encode;
use der::asn1::{BitStringRef, UintRef};
use spki::SubjectPublicKeyInfoRef;

use crate::rsa::RsaKey;

/// The `PUBLIC KEY` block of `key`.
pub fn public_pem(key: &RsaKey) -> String {
    let [modulus, exponent] = [&key.modulus, &key.public_exponent].map(|it| it.to_bytes_be());
    let encode = || {
        let numbers = [UintRef::new(&modulus)?, UintRef::new(&exponent)?].to_der()?;
        let subject_public_key = BitStringRef::from_bytes(&numbers)?;
        SubjectPublicKeyInfoRef { algorithm: pkcs1::ALGORITHM_ID, subject_public_key }.to_der()
    };
    let der = encode().expect("a key is far shorter than DER's limit");
    let lines: String = der.chunks(48).map(|line| STANDARD.encode(line) + "\n").collect();
    format!("-----BEGIN PUBLIC KEY-----\n{lines}-----END PUBLIC KEY-----\n")
}
