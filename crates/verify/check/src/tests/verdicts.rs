//! What a verdict says of right and wrong answers.

use cryptosim_ops::Field;
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::{Written, number};

fn each(vectors: &[Value], line: impl Fn(&Value) -> String) -> String {
    vectors.iter().map(line).collect()
}

fn column(vectors: &[Value], field: &str) -> String {
    each(vectors, |vector| format!("{}\n", vector[field]))
}

fn words(value: &BigUint) -> Vec<u32> {
    (value + (BigUint::from(1u32) << 128u32)).to_u32_digits()[..4].to_vec()
}

#[test]
fn results_read_the_same_however_they_were_written() {
    let set = Written::on_design("modexp", 128, 60);
    let vectors = &set.vectors;
    let write = |line: &dyn Fn(BigUint, &Value) -> String| {
        each(vectors, |vector| line(number(&vector["result"]), &vector["cycles"]))
    };
    let plain = write(&|value, cycles| format!("{value:x} {cycles}\n"));
    let timed = [
        plain.trim_end().to_owned(),
        plain.replace('\n', "\r"),
        format!(
            "\u{feff}// results\r\n\r\n{}",
            write(&|value, cycles| format!("  0X{value:040X}\t{cycles} # ok\r\n\r\n"))
        ),
        format!(
            "/* two\nlines */ -- VHDL\n{}",
            write(&|value, cycles| format!("x\"{value:x}\", {cycles}\n"))
        ),
        write(&|value, cycles| format!("128'h{value:x};{cycles}\n")),
        write(&|value, cycles| format!("{value:0128b} {cycles:>20}\n")),
        format!(
            "VCD info: dumpfile opened\n{}",
            write(&|value, cycles| format!("t=5: Result = {value:x}, cycles={cycles}\n"))
        ),
        format!(
            "My core\n\"Cycles\";Note;RESULT\n;;\n{}",
            write(&|value, cycles| format!("{cycles};;\"0x{value:x}\"\n"))
        ),
        write(&|value, cycles| {
            format!(
                "# vector #3 -- /a//b: result: {value:x} cycles = {cycles} (expected result = 0)\n"
            )
        }),
        format!("result,cycle\n{}", write(&|value, cycles| format!("{value:x},{cycles}.0\n"))),
        vectors.iter().rev().map(|line| format!("{line}\n")).collect(),
    ];
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in timed.map(String::into_bytes).into_iter().chain([utf16]) {
        let verdict = set.passes(file, "");
        assert_eq!(
            (verdict.field, verdict.results, verdict.cycles_compared),
            (Field::Result, 60, 60)
        );
    }

    let dump =
        |word: fn(&u32) -> String| write(&|value, _| words(&value).iter().map(word).collect());
    for (file, flags) in [
        (format!("// 0x00000000\n@0\n{}", dump(|word| format!("{word:08x}\n"))), ""),
        (dump(|word| format!("{word:032b}\n")), ""),
        (dump(|word| format!("{word:08x}\n")) + &"xxxxxxxx\n".repeat(60), ""),
        (dump(|word| format!("{:04x}\n{:04x}\n", word & 0xffff, word >> 16)), ""),
        (dump(|word| format!("{word:x} ")), "--split 32"),
        (
            write(&|value, _| {
                words(&value).iter().rev().map(|word| format!("{word:x}\n")).collect()
            }),
            "--word-order msw-first",
        ),
        (
            write(&|value, _| {
                format!("{:x}\n{:x}\n", &value % (BigUint::from(1u32) << 100u32), &value >> 100u32)
            }),
            "--split 100",
        ),
        (write(&|value, _| format!("{value}\n")), "--radix dec"),
    ] {
        assert_eq!(set.passes(file, flags).results, 60);
    }
}

#[test]
fn the_usual_causes_are_named() {
    let set = Written::new("montmul", 128, 3, json!({"include": ["random"]}));
    let vectors = &set.vectors;
    let [right, n, r_inv] = ["result", "modulus", "r_inv"].map(|field| number(&vectors[1][field]));
    let top = BigUint::from(1u32) << 128u32;
    let rearranged = |change: fn(u32) -> u32, reverse: bool| {
        let mut words: Vec<u32> = words(&right).into_iter().map(change).collect();
        words[..if reverse { 4 } else { 0 }].reverse();
        format!("{:x}", BigUint::new(words))
    };
    for (wrong, cause) in [
        (rearranged(|word| word, true), json!("words-reversed")),
        (rearranged(u32::swap_bytes, true), json!("bytes-reversed")),
        (rearranged(u32::swap_bytes, false), json!("bytes-swapped-in-words")),
        (rearranged(u32::reverse_bits, true), json!("bits-reversed")),
        (format!("{:x}", &right + &n), json!("plus-n")),
        (format!("{:x}", (&right + &n) % &top), json!("plus-n")),
        (format!("{:x}", &right + &top - &n), json!("minus-n")),
        (format!("{:x}", &right * &top % &n), json!("times-r")),
        (format!("{:x}", &right * r_inv % &n), json!("over-r")),
        (format!("{:x}", &right + (1u128 << 64)), json!("carry")),
        (format!("{:x}XXzz", &right >> 16u32), json!("unknown-digits")),
        (format!("{:x}", number(&vectors[0]["result"])), json!("stale")),
        (right.to_string(), json!("decimal")),
        ("0".to_owned(), json!("zero")),
        ("12345".to_owned(), json!(null)),
        ("5".repeat(70_000), json!(null)),
    ] {
        let results = format!("{}\n{wrong}\n{}\n", vectors[0]["result"], vectors[2]["result"]);
        let failures = set.fails(&results, "")["failures"].take();
        assert_eq!(set.compare(&results, "").unwrap().verdict.first.unwrap().index, 1);
        assert_eq!(
            (failures.as_array().unwrap().len(), &failures[0]["index"], &failures[0]["cause"]),
            (1, &json!(1), &cause)
        );
    }
}

#[test]
fn a_file_that_is_empty_short_or_long_fails() {
    let set = Written::new("modadd", 128, 4, json!({}));
    let vectors = &set.vectors;
    let whole = each(vectors, |vector| format!("{}\n", vector["result"]));
    let split = each(vectors, |vector| {
        words(&number(&vector["result"])).iter().map(|word| format!("{word:08x}\n")).collect()
    });
    for (results, count) in [
        ("", 0),
        ("// nothing\n", 0),
        (whole.split_once('\n').unwrap().0, 1),
        (&format!("{whole}0"), 5),
        (&split[..9 * 15], 3),
        (&format!("{split}0"), 5),
    ] {
        let verdict = set.fails(results, "");
        assert_eq!(
            [&verdict["passed"], &verdict["results"], &verdict["failures"]],
            [&json!(false), &json!(count), &json!([])]
        );
    }
}

#[test]
fn the_file_is_diagnosed_as_a_whole() {
    let pinned = |op, r_bits| {
        let own = json!({"modulus": "d3c21bcecceda101", "include": ["random"], "r_bits": r_bits});
        Written::new(op, 64, 20, own)
    };
    let (other, set) = (pinned("montmul", 66).vectors, pinned("montmul", 64));
    let vectors = &set.vectors;
    let (right, n) = (column(vectors, "result"), number(&vectors[0]["modulus"]));
    let with_other_r = each(vectors, |vector| {
        format!(
            "{:x}\n",
            number(&vector["a"]) * number(&vector["b"]) * number(&other[0]["r_inv"]) % &n
        )
    });
    for (results, diagnosis) in [
        ("5\n".repeat(20), json!({"kind": "constant", "value": "5"})),
        (format!("0\n{right}"), json!({"kind": "shifted", "by": -1})),
        (right.split_once('\n').unwrap().1.to_owned(), json!({"kind": "shifted", "by": 1})),
        (column(vectors, "a"), json!(null)),
        (with_other_r.clone(), json!({"kind": "wrong-r", "r_bits": 66, "set_r_bits": 64})),
    ] {
        assert_eq!(set.fails(&results, "")["diagnosis"], diagnosis);
    }
    for (results, flags) in [(with_other_r, ""), (column(&other, "r2_mod_n"), "--expect r2_mod_n")]
    {
        let diagnosis = set.compare(results, flags).unwrap().verdict.diagnosis.unwrap();
        assert!(diagnosis.to_string().contains("‹r_bits› 66"), "{diagnosis}");
    }

    // A core with 3 bits more in R, given the set's R² mod N for its base.
    let set = pinned("modexp", 64);
    let vectors = &set.vectors;
    let sixty_fourth = BigUint::from(64u32).modinv(&n).unwrap();
    let results = each(vectors, |vector| {
        format!(
            "{:x}\n",
            (number(&vector["base"]) * &sixty_fourth).modpow(&number(&vector["exponent"]), &n)
        )
    });
    assert_eq!(set.fails(&results, "")["diagnosis"]["r_bits"], 67);
}

#[test]
fn unreadable_results_are_refused_with_their_line() {
    let set = Written::new("modadd", 64, 4, json!({}));
    for (results, message) in [
        ("12\nhello\n", "line 2: \"hello\" is not a base-16 number"),
        ("1 2 3", "line 1 has more than"),
        ("1 ff", "not a cycle count"),
        ("1 5\n2\n3 5\n4 5", "line 2 has no cycle count"),
        ("result = 1, got = 2", "several values that could be the core's"),
        ("dut_result = 1, expected result = 2", "line 1"),
        ("result,actual\n1,2", "several columns"),
        ("index,result\n0,1\n0,2", "index 1 is due"),
        ("@1 5\n@0 6", "does not rise"),
    ] {
        set.refuses(results, message);
    }
}
