//! The user's own cases: `--operands`, `--point` and `--exponent`.

use std::collections::BTreeSet;

use cryptosim::BigUint;
use serde_json::Value;

use crate::shell::{Shell, assert_contains, number};

const MODMUL: &str = "--op modmul --modulus 65521 --operands cases";

fn column(vectors: &[Value], field: &str) -> Vec<u64> {
    vectors.iter().map(|vector| u64::try_from(number(&vector[field])).unwrap()).collect()
}

#[test]
fn every_layout_is_read_as_it_was_written_or_refused() {
    let (shell, read) = (Shell::new(), "--op modmul --modulus 251 --operands");
    // In hexadecimal, the second case looks like the header.
    for cases in ["0x41 0x10\n0x23 0x99", "0xfa 0xe\n0xa 0xb\n0x10 0x11"] {
        shell.write("cases", cases);
        let original = shell.vectors(&format!("{read} cases"));
        for (layout, file) in [
            ("csv --hex-prefix off", "vectors.csv"),
            ("csv --hex-prefix off --pad off --fields a,b", "vectors.csv"),
            ("lines --separator , --pad off --fields a,b", "vectors.txt"),
            ("lines --separator ; --comments on --fields a,b", "vectors.txt"),
        ] {
            shell.text(&format!("vectors {read} cases --format {layout} --out set --force"));
            let again = format!("{read} set/{file}");
            shell.refuses(&format!("vectors --out new {again}"), "--operands-radix hex");
            assert_eq!(
                shell.vectors(&format!("{again} --operands-radix hex")),
                original,
                "{layout}"
            );
        }
    }
    shell.vectors("--op modinv --curve P-256 --count 2 --format readmemh --fields a");
    let split = "--op modinv --curve P-256 --operands vectors/vectors.memh --operands-radix hex";
    shell.refuses(&format!("vectors --out new {split}"), "split into words");
}

#[test]
fn the_manifest_holds_the_cases_and_a_set_can_lend_its_own() {
    let shell = Shell::new();
    shell.write("cases", "modulus,base\n3233,65\n1000,7\n");
    let vectors = shell.vectors("--op modexp --exponent 17 --operands cases --format lines");
    assert_eq!(column(&vectors, "result"), [2790, 207]);
    std::fs::remove_file(shell.path("cases")).unwrap();
    shell.text("vectors --from vectors --out again");
    for name in ["vectors.jsonl", "vectors.txt", "manifest.json"] {
        assert_eq!(shell.read(&format!("again/{name}")), shell.read(&format!("vectors/{name}")));
    }
    let lent = shell.vectors("--op modexp --operands again/vectors.jsonl");
    assert_eq!(column(&lent, "result"), [2790, 207]);
}

#[test]
fn what_is_left_unread_is_named() {
    let shell = Shell::new();
    shell.write("cases", "a,b,result\n3,5,16\n");
    let (_, notes) = shell.expect(0, &format!("vectors --out new {MODMUL}"));
    assert_contains(&notes, "left unread: column \"result\"");
}

#[test]
fn a_pinned_exponent_is_in_every_vector() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op modexp --bits 32 --exponent 65537");
    for vector in &vectors {
        let [n, base, result] = ["modulus", "base", "result"].map(|field| number(&vector[field]));
        assert_eq!(vector["exponent"], "10001");
        assert_eq!(result, base.modpow(&BigUint::from(65537u32), &n));
    }
    assert!(vectors.len() > 50);
    shell.text("vectors --from vectors --out again");
    shell.refuses("vectors --out new --op modadd --exponent 3", "no exponent to pin");
    shell.refuses("vectors --out new --op modexp --exponent 17 --exponent-bits 4", "5 bits");
    shell.refuses("vectors --out new --op modexp --exponent 3 --generator 1", "generator");
}

#[test]
fn a_pinned_point_gets_fresh_scalars() {
    let shell = Shell::new();
    let flags = "--op scalar-mult --curve secp160r1 --start 1000 --count 20";
    let vectors = shell.vectors(&format!("{flags} --point generator"));
    let distinct = |field| vectors.iter().map(|it| number(&it[field])).collect::<BTreeSet<_>>();
    assert_eq!([distinct("x").len(), distinct("scalar").len()], [1, 20]);

    let [x, y] = ["x", "y"].map(|field| number(&vectors[0][field]));
    assert_eq!(shell.vectors(&format!("{flags} --point {x},{y:#x}")), vectors);
    shell.text("vectors --from vectors --out again");
    shell.refuses(&format!("vectors --out new {flags} --point {x},1"), "is not on secp160r1");
    shell.refuses("vectors --out new --op modexp --point 1,2", "no point to pin");
    shell.refuses("vectors --out new --op x25519 --point 1,2", "by its u alone");
}

#[test]
fn a_refusal_names_the_file_its_line_and_the_flag_that_cures_it() {
    let shell = Shell::new();
    shell.write("cases", "a,b\n041,010\n");
    let refusal = "cases as operands: line 2: a could be decimal";
    shell.refuses(&format!("vectors --out new {MODMUL}"), refusal);
    assert_eq!(column(&shell.vectors(&format!("{MODMUL} --operands-radix dec")), "result"), [410]);
}
