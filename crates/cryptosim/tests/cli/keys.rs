use crate::shell::{Shell, key_file};

const RUN: &str = "run --arch serial --mode fast --key key --base 0x1234";

fn text(name: &str) -> String {
    String::from_utf8(key_file(name)).unwrap()
}

/// The operations that the file allows. Its modulus must be the one that OpenSSL printed.
#[track_caller]
fn operations(file: impl AsRef<[u8]>) -> usize {
    let shell = Shell::new();
    shell.write("key", file);
    let report = shell.json(RUN);
    assert_eq!(report["modulus"], text("modulus.txt").trim()[2..].to_lowercase());
    report["runs"].as_array().unwrap().len()
}

#[test]
fn every_container_gives_the_same_key() {
    for name in ["pkcs1.pem", "pkcs1.der", "pkcs8.pem", "pkcs8.der"] {
        assert_eq!(operations(key_file(name)), 2, "{name}");
    }
    for name in
        ["public.pem", "public.der", "pkcs1-public.pem", "certificate.pem", "certificate.der"]
    {
        assert_eq!(operations(key_file(name)), 1, "{name}");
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
        assert_eq!(operations(file), 2);
    }
}

#[test]
fn decryption_undoes_encryption_with_any_rsa_key() {
    for (name, bits) in [("pkcs1.der", 512), ("pss.pem", 512), ("three-primes.pem", 1024)] {
        let shell = Shell::new();
        shell.write("key", key_file(name));
        let cipher = shell.json(&format!("{RUN} --op encrypt"))["runs"][0]["result"].take();
        let decrypt = format!(
            "run --arch serial --key key --op decrypt --base 0x{}",
            cipher.as_str().unwrap()
        );
        let run = shell.json(&decrypt)["runs"][0].take();
        assert_eq!(
            (run["result"].as_str(), run["exponent_bits"].as_u64()),
            (Some("1234"), Some(bits))
        );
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
        let shell = Shell::new();
        shell.write("key", file);
        shell.refuses(RUN, message);
    }
}

#[test]
fn a_public_key_cannot_decrypt() {
    let shell = Shell::new();
    shell.write("key", key_file("certificate.pem"));
    shell.refuses(&format!("{RUN} --op decrypt"), "needs the private key");
    shell.refuses(&format!("{RUN} --crt"), "needs the private key");
}
