//! `workload srp`, and the faster arrays on the command line.

use serde_json::json;

use crate::shell::{Shell, assert_contains};

/// 2^127 - 1.
const GROUP: &str = "N = '0x7fffffffffffffffffffffffffffffff'\ng = 3\n";

fn with_group() -> Shell {
    let shell = Shell::new();
    shell.write("group.toml", GROUP);
    shell
}

#[test]
fn both_protocols_log_on_alike_in_both_modes_and_reject_a_wrong_password() {
    let shell = with_group();
    for flags in [
        "",
        "--protocol 6a --radix 4 --window 3",
        "--arch serial",
        "--arch carry-save --protocol 6A",
    ] {
        let line = format!("workload srp --group group.toml {flags}");
        let [step, fast] =
            ["step", "fast"].map(|mode| shell.json(&format!("{line} --mode {mode}")));
        assert!(step["accepted"] == true && step["steps"] == fast["steps"]);
        assert_contains(&shell.expect(1, &format!("{line} --wrong-password")).0, "REJECTED");
    }
}

#[test]
fn the_password_reads_the_same_however_it_was_saved_and_is_never_shown() {
    let shell = with_group();
    let reports = ["tr0ub4dor", "\u{feff}tr0ub4dor\r\n", "another\n"].map(|password| {
        shell.write("password", password);
        drop(std::fs::remove_dir_all(shell.path("out")));
        let (output, notes) = shell
            .expect(0, "workload srp --group group.toml --password-file password --out out --json");
        assert!(
            ![&output, &notes, &shell.read("out/manifest.json")]
                .iter()
                .any(|it| it.contains("tr0ub"))
        );
        output
    });
    assert!(reports[0] == reports[1] && reports[0] != reports[2]);
}

#[test]
fn the_exchange_is_a_set_of_vectors_like_any_other() {
    let shell = with_group();
    let report = shell.json("workload srp --group group.toml --out out --format lines");
    let vectors = shell.json_lines("out/vectors.jsonl");
    assert_eq!((vectors.len(), &vectors[1]["result"]), (7, &report["a_public"]));
    assert_contains(&shell.text("check out out/vectors.jsonl"), "PASS: all 7");
    shell.text("vectors --from out --out again");
}

#[test]
fn the_faster_arrays_work_with_vectors_and_waveforms() {
    let shell = Shell::new();
    for options in ["--radix 4", "--window 3", "--arrays 2", "--radix 16 --window 4 --arrays 2"] {
        let design = format!("--arch systolic --bits 23 {options}");
        for op in ["modexp", "montmul", "rsa-crt"] {
            let [step, fast] = ["step", "fast"]
                .map(|mode| shell.vectors(&format!("{design} --op {op} --count 60 --mode {mode}")));
            assert_eq!(step, fast);
        }
        shell.text(&format!("run {design} --op encrypt --wave out.fst --trace cycle"));
        assert_eq!(
            shell.json(&format!("diff {design} --op encrypt --against out.fst"))["missing"],
            json!([])
        );
    }
}

#[test]
fn impossible_options_and_forged_values_are_refused() {
    let shell = with_group();
    shell.write("composite.toml", "g = 2\nn = 3233");
    shell.write("toy.toml", "n = 2039\ng = 7");
    for (line, message) in [
        ("workload srp --group toy.toml --wrong-password --seed 16", "too small to tell"),
        ("run --arch systolic --radix 20 --window 4", "--radix 16 --window 4 --arrays 1"),
        ("run --arch systolic --window 0 --arrays 3", "--radix 2 --window 1 --arrays 2"),
        ("run --arch serial --radix 4", "--arch systolic"),
        ("vectors --arch systolic --window 2 --op modexp --steps product --out out", "--window 1"),
        ("workload srp --forge-a 0", "the host refuses the log-on, as A is 0 mod N"),
        (
            "workload srp --group group.toml --forge-b 0xfffffffffffffffffffffffffffffffe",
            "B is 0 mod N",
        ),
        ("workload srp --group composite.toml", "line 2: n is composite"),
        ("workload srp --group 1000", "1536"),
        ("workload srp --arch ecc", "--arch serial"),
    ] {
        shell.refuses(line, message);
    }
}
