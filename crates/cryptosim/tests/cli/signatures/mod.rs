//! Whole operations through `vectors` and `check`.

mod faults;
mod models;
mod nist;

use std::collections::BTreeSet;
use std::path::Path;

use cryptosim::ecc::Curve;
use cryptosim_reference::signature::{bytes, ecdsa};
use rayon::prelude::*;
use serde_json::Value;

use crate::shell::{Shell, assert_contains, key_file, manual, number};

const SETS: [&str; 7] = [
    "--op ecdsa-sign --curve P-192",
    "--op ecdsa-verify --curve P-192",
    "--op ecdh --curve P-192",
    "--op ed25519-sign",
    "--op ed25519-verify",
    "--op rsa-verify --bits 1024",
    "--op rsa-verify --bits 1025 --padding pss",
];

fn tags(vector: &Value) -> impl Iterator<Item = &str> {
    vector["tags"].as_array().unwrap().iter().map(|it| it.as_str().unwrap())
}

/// The first failure that `check` finds in these `lines`, if there is one.
fn first_failure(shell: &Shell, flags: &str, lines: impl Iterator<Item = String>) -> Option<Value> {
    shell.write("results.txt", String::from_iter(lines.map(|it| it + "\n")));
    let output =
        shell.command(&format!("check vectors results.txt --json {flags}")).output().unwrap();
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    report["failures"].get(0).cloned()
}

#[test]
fn the_first_forty_vectors_have_every_tag_and_the_manual_names_each() {
    SETS.par_iter().for_each(|set| {
        let (shell, page) = (Shell::new(), manual("signatures.md"));
        let vectors = shell.vectors(set);
        let [first, all] =
            [&vectors[..40], &vectors].map(|it| BTreeSet::from_iter(it.iter().flat_map(tags)));
        assert_eq!(first, all, "{set}");
        assert!(
            all.iter().all(|tag| *tag == "directed" || page.contains(&format!("`{tag}`"))),
            "{all:?}"
        );
        for vector in vectors.iter().filter(|it| !tags(it).any(|tag| tag == "either")) {
            assert_eq!(
                vector["valid"] == false,
                tags(vector).any(|it| it == "refused"),
                "{vector}"
            );
        }
        shell.text("check vectors vectors/vectors.jsonl");
    });
}

#[test]
fn every_curve_has_valid_and_refused_cases() {
    let shell = Shell::new();
    shell.write("toy.toml", "p = 23\na = 1\nb = 4\ngx = 0\ngy = 2\nn = 29\nh = 1");
    let curves = Vec::from_iter(
        Curve::built_in()
            .map(Curve::name)
            .filter(|it| !it.starts_with("brainpoolP2"))
            .chain(["toy.toml"]),
    );
    for (curve, op) in
        curves.iter().flat_map(|it| ["ecdsa-sign", "ecdsa-verify", "ecdh"].map(|op| (it, op)))
    {
        let vectors = shell.vectors(&format!("--op {op} --curve {curve} --count 40"));
        assert!(
            vectors[0]["valid"] == true && vectors.iter().any(|it| it["valid"] == false),
            "{op} on {curve}"
        );
        let has_outsider = vectors.iter().flat_map(tags).any(|it| it == "key-outside-group");
        assert_eq!(has_outsider, *curve == "BLS12-381" && op != "ecdsa-sign");
    }
}

#[test]
fn every_layout_takes_them_and_they_come_back_as_operands() {
    SETS.par_iter().for_each(|set| {
        let shell = Shell::new();
        let first = shell.vectors(&format!(
            "{set} --count 40 --format readmemh,readmemb,lines,verilog,vhdl,c,csv,rsp,acvp"
        ));
        for file in ["jsonl", "csv", "rsp", "json"] {
            shell.write(&format!("own.{file}"), shell.read(&format!("vectors/vectors.{file}")));
        }
        for file in ["jsonl", "csv", "rsp", "json"] {
            let answers = |it: &Value| {
                ["valid", "digest", "message", "r", "signature", "result_x"]
                    .map(|field| it[field].clone())
            };
            let again = shell.vectors(&format!("{set} --operands own.{file}"));
            assert!(again.iter().map(answers).eq(first.iter().map(answers)), "{set} from {file}");
        }
    });
}

#[test]
fn a_failure_names_the_missing_check() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op ecdsa-verify --curve P-192 --count 40");
    let is_lax = |it: &Value| it["valid"] == true || tags(it).any(|tag| tag == "s-unreduced");
    let verdicts = vectors.iter().map(|it| u8::from(is_lax(it)).to_string());
    assert_eq!(first_failure(&shell, "", verdicts).unwrap()["cause"], "missing-check");
    let report = shell.expect(1, "check vectors results.txt").0;
    assert_contains(
        &report,
        "does not check that s is below the order of the base point; if software does, add --exclude s-unreduced",
    );
    assert_eq!(
        first_failure(&shell, "", vectors.iter().map(|_| "valid = 0".into())).unwrap()["cause"],
        "needless-refusal"
    );
}

#[test]
fn a_recomputed_r_refuses_by_being_any_other_number() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op ecdsa-verify --curve P-192 --count 40");
    let answers = |refusal: u32| {
        vectors.iter().map(move |it| {
            if it["valid"] == true {
                format!("{:x}", number(&it["r"]))
            } else {
                refusal.to_string()
            }
        })
    };
    assert_eq!(first_failure(&shell, "--expect result", answers(7)), None);
    assert!(
        tags(&first_failure(&shell, "--expect result", answers(0)).unwrap())
            .any(|it| it == "r-zero")
    );
}

#[test]
fn either_verdict_is_right_where_the_standard_allows_both() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op ed25519-verify --count 100");
    assert!(vectors.iter().flat_map(tags).any(|it| it == "either"));
    for choice in [false, true] {
        let verdict = |it: &Value| {
            if tags(it).any(|tag| tag == "either") { choice } else { it["valid"] == true }
        };
        assert_eq!(
            first_failure(&shell, "", vectors.iter().map(|it| format!("valid = {}", verdict(it)))),
            None
        );
    }
}

#[test]
fn a_signer_with_its_own_nonces_is_verified() {
    let (shell, curve) = (Shell::new(), Curve::named("P-192").unwrap());
    let vectors = shell.vectors("--op ecdsa-sign --curve P-192 --nonce own --count 60");
    let cause = |period: u32, slip: u32| {
        let sign = |(vector, place): (&Value, u32)| {
            let secrets = [&number(&vector["scalar"]), &(place % period + 2).into()];
            let [r, s] = ecdsa::sign(&curve, secrets, &bytes(&number(&vector["digest"]), 32))
                .unwrap_or_default();
            format!("r = {r:x}, s = {:x}", &s + slip * u32::from(s.bits() > 0))
        };
        first_failure(&shell, "", vectors.iter().zip(0..).map(sign)).map(|it| it["cause"].clone())
    };
    assert_eq!(
        [cause(99, 0), cause(50, 0), cause(99, 1)],
        [None, Some("repeated-nonce".into()), Some("bad-signature".into())]
    );
}

#[test]
fn bad_choices_name_their_cure() {
    let shell = Shell::new();
    shell.write("key.pem", key_file("pkcs8.pem"));
    let modulus = number(&shell.vectors("--op rsa-verify --key key.pem --count 3")[0]["modulus"]);
    for (flags, message) in [
        (
            "--op modmul --hash sha256",
            "--hash applies to --op ecdsa-sign, ecdsa-verify and rsa-verify only",
        ),
        ("--op ecdh --curve P-256 --padding pss", "--padding applies to"),
        ("--op ecdh --curve Ed25519", "needs a Weierstrass curve"),
        ("--op ecdh --curve P-256 --point generator", "leave out --point"),
        ("--op ecdh --curve P-256 --generator 2", "choose a later one"),
        ("--op rsa-verify --bits 512 --hash sha512", "needs a modulus of 745 bits"),
        ("--op rsa-verify --bits 512 --exponent 4", "is odd"),
        (&format!("--op rsa-verify --modulus {modulus}"), "only the private key can make cases"),
        ("--op ed25519-sign --message-bytes 5000", "from 0 to 4096"),
        ("--op ed25519-sign --case seed=00,message=", "seed must be a string of 32 bytes"),
        ("--op modmul --bits 64 --format acvp", "is for signatures and ecdh"),
    ] {
        shell.refuses(&format!("vectors {flags} --out other"), message);
    }
}

#[test]
#[ignore = "needs Python with the package cryptography"]
fn openssl_agrees_on_every_directed_vector() {
    let script =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cryptosim/tests/cli/signatures/peer.py");
    let on_curves = ["P-256", "secp256k1 --hash sha512", "P-384 --hash sha256"]
        .map(|it| format!("--op ecdsa-verify --curve {it}"));
    let others = [
        "--op ecdsa-sign --curve P-256",
        "--op ecdsa-sign --curve P-521 --nonce rfc6979",
        "--op ecdh --curve P-256",
        "--op ecdh --curve brainpoolP256r1",
        "--op ed25519-sign",
        "--op ed25519-verify",
        "--op rsa-verify",
        "--op rsa-verify --bits 3072 --hash sha384 --padding pss",
        "--op rsa-verify --bits 1025 --hash sha512 --padding pss",
    ];
    for set in on_curves.iter().map(String::as_str).chain(others) {
        let shell = Shell::new();
        let count = shell.vectors(set).len();
        let output = shell.tool("python3").arg(&script).arg("vectors").output().unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            format!("{count} agree\n"),
            "{set}: {output:?}"
        );
    }
}
