//! Files of the user's own cases.

use std::fs;
use std::path::Path;

use cryptosim_ops::Op;
use cryptosim_tasks::vectors::{OwnRequest, Request, execute};
use cryptosim_text::spelling::Radix;
use num_bigint::BigUint;
use serde_json::Value;
use tempfile::TempDir;

fn request(op: Op, modulus: Option<&str>) -> Request {
    let mut request = Request { op: Some(op), ..Request::default() };
    request.core.modulus = modulus.map(str::to_owned);
    request
}

fn modmul() -> Request {
    request(Op::Modmul, Some("65521"))
}

/// The vectors of the file `cases`, or the refusal, which leaves nothing behind.
fn read(mut request: Request, cases: &[u8]) -> Result<Vec<Value>, String> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("cases");
    fs::write(&path, cases).unwrap();
    (request.own.operands, request.out) = (Some(path), folder.path().join("set"));
    if let Err(refusal) = execute(&request, &mut ()) {
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        return Err(refusal.to_string());
    }
    let lines = fs::read_to_string(request.out.join("vectors.jsonl")).unwrap();
    Ok(lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[track_caller]
fn refuses(request: Request, cases: &[u8], cause: &str) {
    let refusal = read(request, cases).unwrap_err();
    assert!(refusal.contains(cause) && refusal.contains("cases as operands"), "{refusal}");
}

fn column(vectors: &[Value], field: &str) -> Vec<u64> {
    vectors.iter().map(|it| u64::from_str_radix(it[field].as_str().unwrap(), 16).unwrap()).collect()
}

fn case_file(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tasks/operands/cases").join(name))
        .unwrap()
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
    for bytes in texts.map(Vec::from).into_iter().chain([utf16.collect()]) {
        let vectors = read(modmul(), &bytes).unwrap();
        let found = ["a", "b", "result"].map(|field| column(&vectors, field));
        let expected = [[3, 1000], [5, 255], [15, 255_000 % 65521]];
        assert_eq!(found, expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn digits_that_a_set_may_have_written_need_their_radix() {
    let with = |operands_radix| {
        let own = OwnRequest { operands_radix, ..OwnRequest::default() };
        Request { own, ..request(Op::Modmul, None) }
    };
    let case = |radix, bytes: &[u8]| {
        let vectors = read(with(radix), bytes).unwrap();
        ["modulus", "a", "b", "result"].map(|field| column(&vectors, field)[0])
    };
    let doubt = "add ‹operands_radix› hex or";
    let (decimal, hexadecimal) = ([97, 41, 10, 22], [0x97, 0x41, 0x10, 0x86]);
    let texts = [
        "modulus,a,b,result\n97,41,10,86\n",
        "index;modulus;a;b\n0;97;41;10\n",
        "modulus,a,b,out\n97,41,10,8f\n",
        "0097 0041 0010\n",
        "# 7: random uniform\n97,41,10\n",
        "[{\"modulus\": \"97\", \"a\": \"41\", \"b\": \"10\"}]",
    ];
    let files = ["bare_hex.csv", "projected.jsonl"].map(case_file);
    for bytes in files.into_iter().chain(texts.map(Vec::from)) {
        refuses(with(None), &bytes, doubt);
        assert_eq!(case(Some(Radix::Hex), &bytes), hexadecimal);
        assert_eq!(case(Some(Radix::Dec), &bytes), decimal);
    }
    let texts = [
        "modulus,a,b\n97,41,10\n",
        "index,modulus,a,b\n0,0x61,41,10\n",
        r#"{"index":0,"tags":["random"],"r_bits":8,"modulus":"61","a":41,"b":10}"#,
    ];
    for bytes in texts.map(Vec::from).into_iter().chain([case_file("array.json")]) {
        assert_eq!(case(None, &bytes), decimal);
    }
    refuses(modmul(), b"fa e\na b\n10 11\n", doubt);
    let long = (BigUint::from(1u32) << 255u32) - 19u32;
    let text = format!(r#"{{"modulus": "{long}", "a": "41", "b": "10"}}"#);
    assert_eq!(column(&read(with(None), text.as_bytes()).unwrap(), "result"), [410]);
}

#[test]
fn a_bad_line_is_refused_with_its_place_and_cause() {
    let modinv = || request(Op::Modinv, Some("15"));
    let mut first_only = modinv();
    first_only.set.count = Some(1);
    let mut doubling = request(Op::PointDouble, None);
    doubling.core.design.curve = Some("P-256".into());
    for (request, text, cause) in [
        (modmul(), "a,b\n1,2\n\n3,x7\n", "line 4: b:"),
        (modmul(), "a,b\n#DIV/0!,2\n3,4\n", "line 2: a:"),
        (modmul(), "1\t2\n#N/A\t#N/A\n", "line 2: a:"),
        (modmul(), "1\t#REF!\n", "line 1: b:"),
        (modmul(), "a,b\n1,2\n3,-4\n", "line 3: b:"),
        (modmul(), "a,b\n1,2\n3\n", "line 3: it has 1 value, and the table has 2 columns"),
        (modmul(), "a,b\n1,2\n1,000,4\n", "line 3: it has 3 values"),
        (modmul(), "a,c\n1,2\n", "line 1: there is no b"),
        (modmul(), "a,b,a\n1,2,3\n", "line 1: a is given twice"),
        (modmul(), "a,b\n\"1,2\n3,4\n", "line 2: a quote is not closed"),
        (modmul(), "{\"a\":1,\"b\":2}\n{\"a\":1,\n", "line 2:"),
        (modmul(), "[{\"a\":1,\"b\":2},\n\n{\"a\":1}]", "line 3: there is no b"),
        (modmul(), "[\n[1,2]]", "line 2: it is no object"),
        (modmul(), "a,b\n", "it has no cases"),
        (modmul(), "1 2\n# wide\n65536 1\n", "line 3: a has 17 bits"),
        (modmul(), "modulus,a,b\n7,1,2\n", "line 2: the case has another modulus"),
        (request(Op::Montmul, None), "11 1 2\n10 1 2\n", "line 2:"),
        (modinv(), "2\n0\n", "line 2: a has no inverse"),
        (first_only, "2\n4\n6\n", "line 3: a has no inverse"),
        (doubling, "x,y\n1,2\n", "line 2:"),
    ] {
        refuses(request, text.as_bytes(), cause);
    }
}
