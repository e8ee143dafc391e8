use crate::shell::{Shell, key_file};

const RUN: &str = "run --arch serial --mode fast --key key --base 0x1234";

fn text(name: &str) -> String {
    String::from_utf8(key_file(name)).unwrap()
}

#[test]
fn a_key_gives_its_modulus_and_the_operations_that_it_allows() {
    let shell = Shell::new();
    for (name, operations) in [("pkcs8.der", 2), ("certificate.pem", 1)] {
        shell.write("key", key_file(name));
        let report = shell.json(RUN);
        assert_eq!(report["modulus"], text("modulus.txt").trim()[2..].to_lowercase());
        assert_eq!(report["runs"].as_array().unwrap().len(), operations);
    }
    shell.write("key", key_file("encrypted-pkcs1.pem"));
    shell.refuses(RUN, "encrypted; decrypt a copy");
}

#[test]
fn a_public_key_cannot_decrypt() {
    let shell = Shell::new();
    shell.write("key", key_file("certificate.pem"));
    shell.refuses(&format!("{RUN} --op decrypt"), "needs the private key");
    shell.refuses(&format!("{RUN} --crt"), "needs the private key");
}
