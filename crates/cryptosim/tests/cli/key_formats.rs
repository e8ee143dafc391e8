//! Key files that hold more than a key, less than one, or one in a foreign format.

use std::path::Path;

use base64::Engine;

use crate::shell::{Shell, key_file};

const RSA: &str = "run --arch serial --mode fast --key file --base 5";
const CURVE: &str = "run --arch ecc --mode fast --scalar 5 --curve";

fn case(name: &str) -> String {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cryptosim/tests/cases/keys");
    std::fs::read_to_string(cases.join(name)).unwrap()
}

fn holding(file: impl AsRef<[u8]>) -> Shell {
    let shell = Shell::new();
    shell.write("file", file);
    shell
}

fn pem(label: &str, der: &[u8]) -> String {
    let digits = base64::prelude::BASE64_STANDARD.encode(der);
    format!("-----BEGIN {label}-----\n{digits}\n-----END {label}-----\n")
}

#[test]
fn a_certificate_serves_beside_an_encrypted_key() {
    let both = case("cert-then-encrypted-key.pem");
    let (certificate, key) = both.split_at(both.rfind("-----BEGIN").unwrap());
    let encrypt = |file: &str| holding(file).json(&format!("{RSA} --op encrypt"))["runs"].take();
    let expected = encrypt(certificate)[0]["result"].take();
    assert!(expected.is_string());
    for file in [both.clone(), format!("{key}{certificate}")] {
        assert_eq!(encrypt(&file)[0]["result"], expected);
        holding(file).refuses(&format!("{RSA} --op decrypt"), "private key is encrypted");
    }
}

#[test]
fn a_foreign_format_is_named_with_its_cure() {
    let ssh = case("ssh-ecdsa.pub");
    // A `ContentInfo` for signed data, with nothing in it.
    let pkcs7 = b"\x30\x0f\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02\xa0\x02\x30\x00";
    for (file, message) in [
        (format!("# mine\nno-pty {ssh}"), "OpenSSH's format; convert"),
        (ssh, "ssh-keygen -e -m pem"),
        (case("rsa.jwk"), "JSON Web Key (JWK); convert it to PEM with `node"),
        ("---- BEGIN SSH2 PUBLIC KEY ----\nAAAA".into(), "ssh-keygen -i"),
        ("PuTTY-User-Key-File-3: ssh-rsa\n".into(), "puttygen"),
        (pem("PGP PUBLIC KEY BLOCK", b"key"), "OpenPGP"),
        (pem("PKCS7", pkcs7), "openssl pkcs7 -print_certs"),
        (case("sm2-parameters.pem"), "give it as --curve"),
    ] {
        holding(file).refuses(RSA, message);
    }
    holding(pkcs7).refuses(RSA, "openssl pkcs7 -inform DER -print_certs");
}

#[test]
fn a_curve_may_be_ec_parameters_or_a_key() {
    let result = |shell: Shell, curve: &str| {
        shell.json(&format!("{CURVE} {curve}"))["runs"][0]["result"].take()
    };
    // The base point of SM2, which is 1 times itself.
    let sm2 = holding(case("sm2-parameters.pem")).json("run --arch ecc --scalar 1 --curve file");
    assert_eq!(
        sm2["runs"][0]["result"]["x"],
        "32c4ae2c1f1981195f9904466a39c9948fe30bbff2660be1715a4589334c74c7"
    );

    let p256 = b"\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07";
    let expected = result(Shell::new(), "P-256");
    assert!(expected["x"].is_string());
    for file in [p256.to_vec(), pem("EC PARAMETERS", p256).into()] {
        assert_eq!(result(holding(file), "file"), expected);
    }
    let with_key = holding(key_file("ec.pem")).json("run --arch ecc --key file --curve file");
    assert!(with_key["runs"][0]["result"]["x"].is_string());

    let named = b"\x06\x08\x2a\x81\x1c\xcf\x55\x01\x82\x2d";
    let file = format!("{CURVE} file");
    holding(pem("SM2 PARAMETERS", named))
        .refuses(&file, "SM2 (1.2.156.10197.1.301) is not built in");
    holding(named).refuses(&file, "openssl ecparam -inform DER -in FILE -param_enc explicit");
    holding(key_file("pkcs1.pem")).refuses(&file, "holds an RSA key");
}
