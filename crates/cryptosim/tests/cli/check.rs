//! Reading a core's results, and saying what is wrong with them.

use cryptosim::BigUint;
use serde_json::{Value, json};

use crate::shell::{Shell, assert_contains, number};

const CHECK: &str = "check vectors results";

fn each(vectors: &[Value], line: impl Fn(&Value) -> String) -> String {
    vectors.iter().map(line).collect()
}

fn verdict(shell: &Shell, results: &str) -> Value {
    shell.write("results", results);
    serde_json::from_str(&shell.expect(1, &format!("{CHECK} --json")).0).unwrap()
}

fn words(value: &BigUint) -> Vec<u32> {
    (value + (BigUint::from(1u32) << 128u32)).to_u32_digits()[..4].to_vec()
}

#[test]
fn results_read_the_same_however_they_were_written() {
    let shell = Shell::new();
    let vectors = shell.vectors("--arch serial --s 32 --op modexp --bits 128 --count 60");
    let write = |line: &dyn Fn(BigUint, &Value) -> String| {
        each(&vectors, |vector| line(number(&vector["result"]), &vector["cycles"]))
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
        shell.read("vectors/vectors.jsonl").lines().rev().map(|line| format!("{line}\n")).collect(),
    ];
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in timed.map(String::into_bytes).into_iter().chain([utf16]) {
        shell.write("results", file);
        assert_contains(
            &shell.text(CHECK),
            "PASS: all 60 values equal the field `result`, and 60 cycle counts",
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
        shell.write("results", file);
        assert_contains(&shell.text(&format!("{CHECK} {flags}")), "PASS: all 60");
    }
}

#[test]
fn a_sets_own_output_files_pass_in_every_data_format() {
    let shell = Shell::new();
    let layout = "--format readmemh,readmemb,lines,csv,nist --word-order msw-first --guard-words 1 --files in-out";
    shell.vectors(&format!(
        "--op modsub --bits 70 --word-bits 17 --count 256 {layout} --fields a,b,out=result"
    ));
    for extension in ["memh", "memb", "txt", "csv", "rsp"] {
        assert_contains(
            &shell.text(&format!("check vectors vectors/outputs.{extension}")),
            "PASS: all 256",
        );
    }
}

#[test]
fn the_usual_causes_are_named() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op montmul --bits 128 --include uniform --count 3");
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
        let failures = verdict(&shell, &results)["failures"].take();
        assert_contains(&shell.expect(1, CHECK).0, "The first is vector 1");
        assert_eq!(
            (failures.as_array().unwrap().len(), &failures[0]["index"], &failures[0]["cause"]),
            (1, &json!(1), &cause)
        );
    }
}

#[test]
fn the_report_names_the_first_vector_and_word_and_the_telling_tag() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op montmul --bits 128 --start 10");
    let overflows = |vector: &Value| number(&vector["raw"]).bits() > 128;
    let flip = |vector: &Value| BigUint::from(overflows(vector)) << 70u32;
    shell.write(
        "results",
        each(&vectors, |vector| format!("{:x}\n", number(&vector["result"]) ^ flip(vector))),
    );
    let report = shell.expect(1, &format!("{CHECK} --junit report.xml")).0;
    let (first, count) = (
        vectors.iter().position(overflows).unwrap(),
        vectors.iter().filter(|vector| overflows(vector)).count(),
    );
    assert_contains(
        &report,
        &format!("The first is vector {}, on line {}:", first + 10, first + 1),
    );
    assert_contains(&report, "word 2 is the lowest wrong one (bits 95:64)");
    assert_contains(&report, &format!("has all):\n raw-carries-out {count} of {count}"));
    assert_eq!(shell.read("report.xml").matches("<failure").count(), count);
}

#[test]
fn a_file_that_is_empty_short_or_long_fails() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op modadd --bits 128 --count 4");
    let whole = each(&vectors, |vector| format!("{}\n", vector["result"]));
    let split = each(&vectors, |vector| {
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
        let verdict = verdict(&shell, results);
        assert_eq!(
            [&verdict["passed"], &verdict["results"], &verdict["failures"]],
            [&json!(false), &json!(count), &json!([])]
        );
    }
}

#[test]
fn cycles_are_compared_and_a_constant_offset_is_recognised() {
    let shell = Shell::new();
    let vectors = shell.vectors("--arch serial --op montmul --bits 64");
    shell.write(
        "results",
        each(&vectors, |vector| {
            format!("{} {}\n", vector["raw"], vector["cycles"].as_u64().unwrap() - 1)
        }),
    );
    assert_contains(&shell.expect(1, CHECK).0, "every cycle count is off by -1");
    assert_contains(&shell.text(&format!("{CHECK} --cycle-offset -1")), "equal the field `raw`");
    assert_contains(
        &shell.expect(1, &format!("{CHECK} --cycle-offset -1 --expect result")).0,
        "the final subtraction is missing",
    );
}

#[test]
fn unreadable_results_and_damaged_sets_are_refused() {
    let shell = Shell::new();
    shell.vectors("--op modadd --bits 64 --count 4");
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
        shell.write("results", results);
        shell.refuses(&format!("{CHECK} --junit report.xml"), message);
    }
    shell.refuses("check vectors missing", "cannot read missing");
    shell.refuses("check . results", "manifest.json");

    let set = shell.read("vectors/vectors.jsonl");
    shell.write("results", &set);
    shell.write("vectors/vectors.jsonl", set.replace('\n', "\r\n"));
    shell.text(CHECK);
    shell.refuses(&format!("{CHECK} --junit ./results"), "it is an input");
    shell.refuses(&format!("{CHECK} --junit vectors/manifest.json"), "it is an input");
    shell.write("vectors/vectors.jsonl", set.split_once('\n').unwrap().1);
    shell.refuses(CHECK, "not the file that the manifest describes");
}

fn column(vectors: &[Value], field: &str) -> String {
    each(vectors, |vector| format!("{}\n", vector[field]))
}

#[test]
fn the_file_is_diagnosed_as_a_whole() {
    let shell = Shell::new();
    let pinned = "--bits 64 --modulus 0xd3c21bcecceda101 --include random --count 20";
    let other = shell.vectors(&format!("--op montmul {pinned} --r-bits 66"));
    let vectors = shell.vectors(&format!("--op montmul {pinned}"));
    let (right, n) = (column(&vectors, "result"), number(&vectors[0]["modulus"]));
    let with_other_r = each(&vectors, |vector| {
        format!(
            "{:x}\n",
            number(&vector["a"]) * number(&vector["b"]) * number(&other[0]["r_inv"]) % &n
        )
    });
    for (results, diagnosis) in [
        ("5\n".repeat(20), json!({"kind": "constant", "value": "5"})),
        (format!("0\n{right}"), json!({"kind": "shifted", "by": -1})),
        (right.split_once('\n').unwrap().1.to_owned(), json!({"kind": "shifted", "by": 1})),
        (column(&vectors, "a"), json!(null)),
        (with_other_r, json!({"kind": "wrong-r", "r_bits": 66, "set_r_bits": 64})),
    ] {
        assert_eq!(verdict(&shell, &results)["diagnosis"], diagnosis);
    }
    assert_contains(&shell.expect(1, CHECK).0, "--r-bits 66");
    shell.write("results", column(&other, "r2_mod_n"));
    assert_contains(&shell.expect(1, &format!("{CHECK} --expect r2_mod_n")).0, "--r-bits 66");

    // A core with 3 bits more in R, given the set's R² mod N for its base.
    let vectors = shell.vectors(&format!("--op modexp {pinned}"));
    let sixty_fourth = BigUint::from(64u32).modinv(&n).unwrap();
    let results = each(&vectors, |vector| {
        format!(
            "{:x}\n",
            (number(&vector["base"]) * &sixty_fourth).modpow(&number(&vector["exponent"]), &n)
        )
    });
    assert_eq!(verdict(&shell, &results)["diagnosis"]["r_bits"], 67);
}

#[test]
fn the_simplest_failure_comes_first_with_its_operands() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op modadd --bits 64");
    let wrong = each(&vectors, |vector| format!("{:x}\n", number(&vector["result"]) + 5u32));
    let verdict = verdict(&shell, &wrong);
    let size = |it: &Value| {
        ["modulus", "a", "b"].map(|field| number(&it[field]).bits()).iter().sum::<u64>()
    };
    let simplest = &verdict["simplest"];
    assert_eq!(size(&simplest["operands"]), vectors.iter().map(size).min().unwrap());
    assert_eq!(verdict["failures"][7]["operands"]["b"], vectors[7]["b"]);
    let report = shell.expect(1, CHECK).0;
    assert!(report.find("The simplest is").unwrap() < report.find("The first is").unwrap());
    assert_contains(
        &report,
        &format!("modulus {}\n", simplest["operands"]["modulus"].as_str().unwrap()),
    );
}

#[test]
fn any_field_can_be_expected_and_a_pass_says_what_it_leaves_open() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op montmul --bits 64 --count 256");
    for field in ["r2_mod_n", "n_prime_word", "r_bits"] {
        shell.write("results", column(&vectors, field));
        assert_contains(&shell.text(&format!("{CHECK} --expect {field}")), field);
    }
    shell.refuses(&format!("{CHECK} --expect scalar"), "no number called scalar");

    let line = |vector: &Value| {
        format!("{{\"raw\": {}, \"cycles\": {}}}\n", vector["raw"], vector["index"])
    };
    shell.write("results", each(&vectors, line));
    let (report, notes) = shell.expect(0, CHECK);
    let unreduced = vectors.iter().filter(|vector| vector["raw"] != vector["result"]).count();
    assert_contains(&notes, &format!("{unreduced} of the 256 values are not the reduced answer"));
    assert_contains(&report, "from 0 to 255 cycles");
    assert_eq!(shell.json(CHECK)["cycles"], json!({"least": 0, "most": 255}));
}

#[test]
fn a_refusal_leaves_no_passing_report() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op modadd --bits 64 --count 4");
    shell.write("results", column(&vectors, "result"));
    shell.write("damaged", "12\n<hello>\n");
    for refused in
        ["check vectors damaged", "check nowhere results", "check vectors results --radix 7"]
    {
        shell.text(&format!("{CHECK} --junit report.xml"));
        assert_contains(&shell.read("report.xml"), "failures=\"0\" errors=\"0\"");
        shell.expect(2, &format!("{refused} --junit report.xml"));
        assert_contains(&shell.read("report.xml"), "errors=\"1\"");
    }
}
