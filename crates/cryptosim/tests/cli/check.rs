//! The flags and the reports of `check`.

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
    shell.write("results", "12\nhello\n");
    shell.refuses(
        &format!("{CHECK} --junit report.xml"),
        "line 2: \"hello\" is not a base-16 number",
    );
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

#[test]
fn each_flag_of_a_reading_is_passed_on_and_results_may_be_piped() {
    let shell = Shell::new();
    let vectors = shell.vectors("--generator 1 --arch serial --op montmul --bits 64 --count 4");
    let write = |line: &dyn Fn(u64) -> String| {
        shell
            .write("results", each(&vectors, |it| line(number(&it["result"]).try_into().unwrap())));
    };
    write(&|value| format!("z = {}\nz = {}\n", value >> 40, value % (1 << 40)));
    shell.text(&format!("{CHECK} --name z --radix dec --split 40 --word-order msw-first"));

    shell.write("results", shell.read("vectors/vectors.jsonl"));
    let file = std::fs::File::open(shell.path("results")).unwrap();
    let output = shell.command("check vectors -").stdin(file).output().unwrap();
    assert!(output.status.success());
    let pass = "PASS: all 4 values equal the field `result`, and 4 cycle counts";
    assert_contains(&String::from_utf8_lossy(&output.stdout), pass);
}
