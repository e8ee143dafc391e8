//! The signature engine through the program.

use cryptosim_reference::signature::{Hash, ecdsa, ed25519};
use serde_json::{Value, json};

use crate::shell::{Shell, assert_contains, key_file, number};

fn run(shell: &Shell, flags: &str) -> Value {
    shell.json(&format!("run --arch pka {flags}"))["runs"][0].take()
}

fn digits(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn it_gives_every_directed_vector_its_answer() {
    let shell = Shell::new();
    for flags in [
        "--op ecdsa-sign --mode step",
        "--op ecdsa-verify --mode step --curve secp160r1 --dsps 32",
        "--op ecdh --curve brainpoolP160r1 --dsps 18",
        "--op x25519 --dsps 32",
        "--op ed25519-verify",
    ] {
        // A set is refused if the design and num-bigint differ on any vector.
        let vectors = shell.vectors(&format!("--arch pka {flags}"));
        assert!(
            vectors.len() > 200 && vectors.iter().all(|it| it["cycles"] == vectors[0]["cycles"])
        );
        assert!(vectors[0]["cycles"].as_u64() > Some(40_000), "{flags}");
    }
}

#[test]
fn a_key_signs_a_file_and_its_certificate_verifies_that() {
    let shell = Shell::new();
    shell.write("key.pem", key_file("ec.pem"));
    shell.write("certificate.pem", key_file("ec-certificate.pem"));
    shell.write("firmware", "the firmware");
    let signed = run(&shell, "--op sign --key key.pem --message firmware");
    assert_eq!(
        json!([signed["scalar"], signed["nonce"], signed["valid"]]),
        json!([null, null, true])
    );
    let verify = |file: &str| {
        let signature = format!("{:#x},{:#x}", number(&signed["r"]), number(&signed["s"]));
        let flags =
            format!("--op verify --key certificate.pem --message {file} --signature {signature}");
        run(&shell, &flags)["valid"].take()
    };
    assert_eq!([verify("firmware"), verify("key.pem")], [true, false]);

    // No seed has a part in the nonce, or the signature would give the key away.
    let shown = run(&shell, "--op sign --key key.pem --message firmware --seed 2 --show-private");
    let (curve, digest) =
        (cryptosim::ecc::Curve::named("P-256").unwrap(), Hash::Sha256.digest(b"the firmware"));
    assert_eq!(
        number(&shown["nonce"]),
        ecdsa::deterministic_nonce(&curve, &number(&shown["scalar"]), &digest)
    );
    assert_eq!(shown["r"], signed["r"]);
    let text = shell.text("run --arch pka --key key.pem");
    assert!(!text.contains(shown["scalar"].as_str().unwrap()) && !text.contains("nonce"));
    shell.refuses("run --arch pka --key key.pem --op sign --trace", "--show-private");
    shell.refuses("run --arch pka --key key.pem --wave out.vcd", "reveals the key's scalar");
    shell.refuses("run --arch pka --key certificate.pem", "cannot sign");
    shell.refuses("run --arch pka --key key.pem --nonce 5", "gives its key away");
    shell.refuses("run --arch pka --nonce 0x123456789abcdef", "gives its key away");
    for flags in ["--scalar 5", "--op verify --point 1,2", "--op ecdh --scalar 5 --point G"] {
        shell.refuses(&format!("run --arch pka --key key.pem {flags}"), "place of --key");
    }
    shell.refuses("run --arch pka --key key.pem --curve Ed25519", "last 32 bytes");
}

#[test]
fn both_sides_agree_on_a_key_and_a_point_off_the_curve_is_refused() {
    let shell = Shell::new();
    let shared = |curve: &str, output: &str, [own, peer]: [&str; 2], base: &str| {
        let flags = |scalar, point: &str| {
            format!("--op ecdh --curve {curve} --scalar {scalar} --point {point}")
        };
        let public = number(&run(&shell, &flags(peer, base))[output]);
        run(&shell, &flags(own, &format!("{public:#x}")))[output].take()
    };
    let [one, other] = [["12345678", "87654321"], ["87654321", "12345678"]];
    assert_eq!(shared("25519", "result", one, "9"), shared("25519", "result", other, "9"));
    let refused = run(&shell, "--op ecdh --scalar 5 --point 1,2");
    assert_eq!(json!([refused["valid"], refused["result_x"]]), json!([false, "0"]));
}

#[test]
fn ed25519_takes_byte_strings() {
    let (shell, [key, signature]) = (Shell::new(), ed25519::sign(&[7; 32], b"the firmware"));
    shell.write("firmware", "the firmware");
    let flags =
        format!("--curve Ed25519 --point {} --signature {}", digits(&key), digits(&signature));
    let report = run(&shell, &format!("{flags} --message firmware"));
    assert_eq!(json!([report["valid"], report["public_key"]]), json!([true, digits(&key)]));
    shell.refuses(&format!("run --arch pka {flags}"), "--message");
}

#[test]
fn both_modes_trace_the_same_values_on_the_same_cycles() {
    let shell = Shell::new();
    let trace = |mode| {
        shell.json(&format!(
            "run --arch pka --bits 160 --dsps 8 --trace --cycles ..3000 --mode {mode}"
        ))
    };
    let [stepped, fast] = ["step", "fast"].map(|mode| trace(mode)["trace"].take());
    assert_eq!(stepped, fast);
    assert_contains(&stepped.to_string(), "$index = $entry");
}

#[test]
fn its_own_waveform_is_found_equal_and_that_of_another_job_is_not() {
    let (shell, flags) = (Shell::new(), "--arch pka --bits 160 --op ecdh --cycles ..300");
    shell.text(&format!("run {flags} --wave out.vcd"));
    shell.text(&format!("diff {flags} --against out.vcd"));
    shell.expect(1, &format!("diff {flags} --against out.vcd --seed 2"));
}

#[test]
fn flags_that_do_not_apply_are_refused() {
    let shell = Shell::new();
    for (line, cause) in [
        ("run --arch pka --op ecdh --nonce 5", "ecdh takes no --nonce"),
        ("run --arch pka --op encrypt", "sign, verify or ecdh"),
        ("run --arch pka --curve 25519 --op sign", "does not sign"),
        ("run --arch pka --op verify --signature 1,2", "--key or --point"),
        ("run --arch pka --digest abc", "two hexadecimal digits"),
        ("run --arch pka --dsps 12", "the nearest has --dsps 9"),
        ("run --arch pka --bits 200 --curve P-256", "holds only 200"),
        ("run --arch pka --blind scalar", "--blind"),
        ("run --arch serial --op ecdh", "--arch pka"),
        ("run --arch ecc --digest ab", "--arch pka"),
        ("rtl --arch dsp --op ecdh --out out", "--arch pka"),
        ("rtl --arch pka --op ecdh --hash sha384 --out out", "takes no digest"),
        ("vectors --arch pka --op scalar-mult --out out", "has no scalar-mult"),
        ("vectors --arch ecc --op ecdh --out out", "has no ecdh"),
        ("vectors --arch dsp --op x25519 --out out", "has no x25519"),
        ("explore --security 128 --arch ecc,dsp", "no whole operation"),
        ("explore --security 128 --bits 2048", "leave out --bits"),
        ("explore --op ecdh --arch dsp", "--arch pka alone"),
    ] {
        shell.refuses(line, cause);
    }
}

#[test]
fn a_level_of_security_ranks_its_keys_on_one_chip() {
    let shell = Shell::new();
    let best = |flags: &str| {
        let report = shell.json(&format!("explore {flags} --s 17"));
        let rows = report["best"].as_array().unwrap();
        assert!(rows.iter().all(|it| it["device"] == rows[0]["device"]));
        assert!(rows.is_sorted_by_key(|it| it["ops_per_second"].as_f64().map(|rate| -rate)));
        Vec::from_iter(rows.iter().map(|it| it["task"].as_str().unwrap().to_owned()))
    };
    assert_eq!(best("--security 128 --op sign"), ["P-256 signatures", "RSA-3072 signatures"]);
    assert_eq!(best("--security 128 --op verify").len(), 3);
    let agreements = shell.json("explore --device ecp5-85k --op ecdh");
    assert!(agreements["best"][0]["ops_per_second"].as_f64() > Some(3000.0));
}
