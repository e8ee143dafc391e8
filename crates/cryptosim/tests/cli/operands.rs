//! The user's own cases: `--operands`, `--point` and `--exponent`.

use std::collections::BTreeSet;

use cryptosim::BigUint;
use serde_json::Value;

use crate::shell::{Shell, assert_contains, case_file, number};

const MODMUL: &str = "--op modmul --modulus 65521 --operands cases";

fn column(vectors: &[Value], field: &str) -> Vec<u64> {
    vectors.iter().map(|vector| u64::try_from(number(&vector[field])).unwrap()).collect()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 = "\u{feff}a\tb\r\n3\t5\r\n1000\t255\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let texts = [
        "a,b\n3,5\n1000,255\n",
        "3 5\n1000   0xff",
        "3,5\r1_000,8'hff\r",
        "\u{feff}B; A;\r\n5; 3;\r\n;;\r\n255; 1000;\r\n",
        "sep=;\na;b\n3;5\n1000;255\n",
        "Cases from the lab\n\nname,a,b\n\"small, odd\",3,5\nlarge,\"1000\",\"255\"\n",
        "# a b\n3 5 # small\n// larger\n1000 255\n",
        "a,b\n3,5\na,b\n1000,255\n",
        "modulus,a,b\n65521,3,5\n0xfff1,1000,255\n",
        "{\"a\": 3, \"b\": \"5\"}\n\n{\"b\": \"0xff\", \"a\": 1000, \"note\": [1]}\n",
        "[\n  {\n    \"a\": 3,\n    \"b\": 5\n  },\n  {\"a\": 1000, \"b\": 255}\n]\n",
        "// from jq\n{\n  \"a\": 3,\n  \"b\": 5\n}\n{\n  \"a\": 1000,\n  \"b\": 255\n}\n",
    ];
    let shell = Shell::new();
    for bytes in texts.map(Vec::from).into_iter().chain([utf16.collect()]) {
        shell.write("cases", &bytes);
        let vectors = shell.vectors(MODMUL);
        let found = ["a", "b", "result"].map(|field| column(&vectors, field));
        let expected = [[3, 1000], [5, 255], [15, 255_000 % 65521]];
        assert_eq!(found, expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn digits_that_a_set_may_have_written_need_their_radix() {
    let (shell, flags) = (Shell::new(), "--op modmul --operands cases");
    let case = |flags: &str| {
        let vectors = shell.vectors(flags);
        ["modulus", "a", "b", "result"].map(|field| column(&vectors, field)[0])
    };
    let (decimal, hexadecimal) = ([97, 41, 10, 22], [0x97, 0x41, 0x10, 0x86]);
    let texts = [
        "modulus,a,b,result\n97,41,10,86\n",
        "index;modulus;a;b\n0;97;41;10\n",
        "modulus,a,b,out\n97,41,10,8f\n",
        "0097 0041 0010\n",
        "# 7: random uniform\n97,41,10\n",
        "[{\"modulus\": \"97\", \"a\": \"41\", \"b\": \"10\"}]",
    ];
    let files = ["operands/bare_hex.csv", "operands/projected.jsonl"].map(case_file);
    for bytes in files.into_iter().chain(texts.map(Vec::from)) {
        shell.write("cases", bytes);
        shell.refuses(&format!("vectors --out new {flags}"), "add --operands-radix hex or");
        assert_eq!(case(&format!("{flags} --operands-radix hex")), hexadecimal);
        assert_eq!(case(&format!("{flags} --operands-radix dec")), decimal);
    }
    let texts = [
        "modulus,a,b\n97,41,10\n",
        "index,modulus,a,b\n0,0x61,41,10\n",
        r#"{"index":0,"tags":["random"],"r_bits":8,"modulus":"61","a":41,"b":10}"#,
    ];
    for bytes in texts.map(Vec::from).into_iter().chain([case_file("operands/array.json")]) {
        shell.write("cases", bytes);
        assert_eq!(case(flags), decimal);
    }
    shell.write("cases", "fa e\na b\n10 11\n");
    shell.refuses(&format!("vectors --out new {MODMUL}"), "add --operands-radix hex or");
    let long = (BigUint::from(1u32) << 255u32) - 19u32;
    shell.write("cases", format!(r#"{{"modulus": "{long}", "a": "41", "b": "10"}}"#));
    assert_eq!(number(&shell.vectors(flags)[0]["result"]), 410u32.into());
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
fn a_bad_line_is_refused_with_its_place_and_cause() {
    let shell = Shell::new();
    for (flags, text, cause) in [
        (MODMUL, "a,b\n1,2\n\n3,x7\n", "line 4: b:"),
        (MODMUL, "a,b\n#DIV/0!,2\n3,4\n", "line 2: a:"),
        (MODMUL, "1\t2\n#N/A\t#N/A\n", "line 2: a:"),
        (MODMUL, "1\t#REF!\n", "line 1: b:"),
        (MODMUL, "a,b\n1,2\n3,-4\n", "line 3: b:"),
        (MODMUL, "a,b\n1,2\n3\n", "line 3: it has 1 value, and the table has 2 columns"),
        (MODMUL, "a,b\n1,2\n1,000,4\n", "line 3: it has 3 values"),
        (MODMUL, "a,c\n1,2\n", "line 1: there is no b"),
        (MODMUL, "a,b,a\n1,2,3\n", "line 1: a is given twice"),
        (MODMUL, "a,b\n\"1,2\n3,4\n", "line 2: a quote is not closed"),
        (MODMUL, "{\"a\":1,\"b\":2}\n{\"a\":1,\n", "line 2:"),
        (MODMUL, "[{\"a\":1,\"b\":2},\n\n{\"a\":1}]", "line 3: there is no b"),
        (MODMUL, "[\n[1,2]]", "line 2: it is no object"),
        (MODMUL, "a,b\n", "it has no cases"),
        (MODMUL, "1 2\n# wide\n65536 1\n", "line 3: a has 17 bits"),
        (MODMUL, "modulus,a,b\n7,1,2\n", "line 2: the case has another modulus"),
        ("--op montmul --operands cases", "11 1 2\n10 1 2\n", "line 2:"),
        ("--op modinv --modulus 15 --operands cases", "2\n0\n", "line 2: a has no inverse"),
        (
            "--op modinv --modulus 15 --operands cases --count 1",
            "2\n4\n6\n",
            "line 3: a has no inverse",
        ),
        ("--op point-double --curve P-256 --operands cases", "x,y\n1,2\n", "line 2:"),
    ] {
        shell.write("cases", text);
        let command = format!("vectors --out new {flags}");
        shell.refuses(&command, cause);
        shell.refuses(&command, "cases");
    }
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
