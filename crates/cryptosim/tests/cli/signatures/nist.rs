//! Operands in the shapes of NIST's own files, which have messages and many sections.

use cryptosim::vectors::Hash;
use cryptosim_ops::Value as Typed;
use serde_json::{Value, json};

use crate::shell::{Shell, assert_contains};

/// A signature of the message 00ab under each hash, on P-192.
fn signed(shell: &Shell, hash: Hash) -> Value {
    let digest = Typed::Bytes(hash.digest(&[0, 0xab]));
    let mut vector = shell
        .vectors(&format!("--op ecdsa-sign --curve P-192 --case scalar=1,nonce=77,digest={digest}"))
        .remove(0);
    let key =
        shell.vectors("--op scalar-mult --curve P-192 --point generator --case scalar=1").remove(0);
    (vector["x"], vector["y"]) = (key["x"].clone(), key["y"].clone());
    vector
}

#[test]
fn the_flags_choose_a_section_and_its_messages_are_hashed() {
    let shell = Shell::new();
    let (mut rsp, mut groups) = ("#  \"SigVer\" information\r\n\r\n".to_owned(), Vec::new());
    for (curve, name, hash) in [
        ("P-192", "1", Hash::Sha256),
        ("K-233", "256", Hash::Sha256),
        ("P-192", "384", Hash::Sha384),
        ("P-192", "256", Hash::Sha256),
    ] {
        let vector = signed(&shell, hash);
        let [x, y, r, s] = ["x", "y", "r", "s"].map(|it| vector[it].as_str().unwrap());
        rsp += &format!("[{curve},SHA-{name}]\r\n\r\n");
        for message in ["00ab", "ab"] {
            rsp += &format!(
                "Msg = {message}\r\nQx = {x}\r\nQy = {y}\r\nR = {r}\r\nS = {s}\r\nResult = P (0 )\r\n\r\n"
            );
        }
        let tests = ["00AB", "AB"]
            .map(|it| json!({"tcId": 1, "message": it, "qx": x, "qy": y, "r": r, "s": s}));
        groups.push(json!({"curve": curve, "hashAlg": format!("SHA2-{name}"), "tests": tests}));
    }
    shell.write("a.rsp", rsp);
    shell.write("a.json", json!([{"acvVersion": "1.0"}, {"testGroups": groups}]).to_string());
    for (file, (flag, digits)) in
        ["a.rsp", "a.json"].into_iter().flat_map(|it| [(it, ("", 96)), (it, ("--hash sha256", 64))])
    {
        let set = format!("--op ecdsa-verify --operands {file} {flag}");
        let vectors = shell.vectors(&format!("{set} --curve P-192"));
        assert_eq!(Vec::from_iter(vectors.iter().map(|it| &it["valid"])), [true, false], "{set}");
        assert_eq!(vectors[0]["digest"].as_str().unwrap().len(), digits);
        assert_contains(
            &shell.expect(0, &format!("vectors {set} --curve P-192 --out out --force")).1,
            "the cases with K-233",
        );
        shell.refuses(
            &format!("vectors {set} --curve P-256 --out other"),
            "check --curve, --hash and --padding",
        );
    }
}

#[test]
fn a_modulus_holds_for_the_records_after_it() {
    let shell = Shell::new();
    let vector = shell.vectors("--op rsa-verify --bits 512 --count 1").remove(0);
    let [n, digest, s] = ["modulus", "digest", "signature"].map(|it| vector[it].as_str().unwrap());
    let records = ["010001", "03"]
        .map(|e| format!("SHAAlg = SHA256\ne = {e}\nd = 0\nMsg = {digest}\nS = {s}\n\n"));
    shell.write(
        "a.rsp",
        format!(
            "# \"SigVer Component PKCS#1 Ver 1.5\"\n[mod = 512]\n\nn = {n}\n\np = 1\nq = 1\n\n{}",
            records.concat()
        ),
    );
    let vectors = shell.vectors("--op rsa-verify --operands a.rsp");
    assert_eq!(Vec::from_iter(vectors.iter().map(|it| &it["valid"])), [true, false]);
    shell.refuses(
        "vectors --op rsa-verify --operands a.rsp --padding pss --out other",
        "the cases with pkcs1v1.5",
    );
}
