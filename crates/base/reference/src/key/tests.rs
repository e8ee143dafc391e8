//! RSA keys as OpenSSL writes them, and as people then save them.

use super::read_rsa;

fn key_file(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../cryptosim/tests/keys");
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

/// Its modulus must be the one that OpenSSL printed.
#[track_caller]
fn is_private(file: &[u8]) -> bool {
    let key = read_rsa(file).unwrap();
    assert_eq!(format!("{:#x}", key.modulus), text("modulus.txt").trim().to_lowercase());
    key.private.is_some()
}

fn text(name: &str) -> String {
    String::from_utf8(key_file(name)).unwrap()
}

#[test]
fn every_container_gives_the_same_key() {
    for name in ["pkcs1.pem", "pkcs1.der", "pkcs8.pem", "pkcs8.der"] {
        assert!(is_private(&key_file(name)), "{name}");
    }
    for name in
        ["public.pem", "public.der", "pkcs1-public.pem", "certificate.pem", "certificate.der"]
    {
        assert!(!is_private(&key_file(name)), "{name}");
    }
}

#[test]
fn a_key_reads_the_same_however_it_was_saved() {
    let (key, certificate) = (text("pkcs8.pem"), text("certificate.pem"));
    let utf16 = format!("\u{feff}{key}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let der_and_newline = [key_file("pkcs8.der"), b"\r\n".to_vec()].concat();
    let texts = [
        key.replace('\n', "\r\n"),
        key.replace('\n', "\r"),
        key.replace('\n', " "),
        key.replace('\n', "\n    "),
        format!("KEY=\"{}\"", key.replace('\n', "\\n")),
        format!("\u{feff}{key}"),
        format!("Bag Attributes\n  localKeyID: 01 02\n{key}and a remark after it"),
        format!("{certificate}{key}"),
        format!("{key}{certificate}{}", text("pkcs1.pem")),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain([utf16, der_and_newline]) {
        assert!(is_private(&file));
    }
}

#[test]
fn an_unusable_key_is_refused_with_its_cause() {
    let mut flipped = key_file("pkcs1.der");
    flipped[40] ^= 0x10;
    let pem = text("pkcs8.pem");
    for (file, message) in [
        (key_file("encrypted-pkcs1.pem"), "encrypted; decrypt a copy"),
        (key_file("encrypted-pkcs8.der"), "encrypted; decrypt a copy"),
        (key_file("ec.pem"), "elliptic-curve"),
        (key_file("ec-pkcs8.der"), "elliptic-curve"),
        (flipped, "inconsistent: the modulus is not the product"),
        (key_file("pkcs1.der")[..100].to_vec(), "damaged"),
        (pem[..200].into(), "no END line"),
        (pem.replacen("MII", "M?I", 1).into(), "not Base64"),
        ((text("pss.pem") + &pem).into(), "several different private keys"),
        ((text("pss.pem") + &text("certificate.pem")).into(), "does not belong"),
        ("ssh-rsa AAAA".into(), "ssh-keygen"),
        (Vec::new(), "no key or certificate"),
    ] {
        let refusal = read_rsa(&file).err().expect(message).to_string();
        assert!(refusal.contains(message), "{refusal}");
    }
}
