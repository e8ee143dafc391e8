//! Faults that are not in the arithmetic.

use serde_json::json;

use super::{QUIRKY, beside, failure, quirky, repeat, replace};
use crate::shell::assert_contains;

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_hang_fails_and_the_run_goes_on() {
    let shell = quirky("if (a == 1 && b == 0) done <= 0;");
    let report = failure(&shell, &format!("{QUIRKY} --sim icarus --junit report.xml"));
    let failures = report["failures"].as_array().unwrap();
    assert!(failures.iter().all(|it| it["kind"] == "hung" && it["operands"]["a"] == "1"));
    assert_eq!(report["vectors"], report["coverage"]["planned"]);
    assert_eq!(
        (&report["smallest"]["kind"], &report["smallest"]["found"]),
        (&json!("hung"), &json!(null))
    );
    assert_eq!(shell.read("report.xml").matches("no answer within").count(), failures.len());
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_core_that_never_answers_is_told_apart() {
    let test = format!("{QUIRKY} --sim icarus --timeout 50");
    let shell = quirky("done <= 0;");
    assert_contains(&shell.expect(2, &format!("{test} --write-core core.toml")).1, "only guessed");
    let stated = format!("{test} --core core.toml");
    assert_contains(&shell.expect(1, &stated).0, "The core answered no vector");
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn unknown_bits_fail_even_with_two_states() {
    let shell =
        quirky("if (busy && unset[0]) result[0] <= 0; if (busy && unset[1]) result[4] <= 1'bx;");
    replace(&shell, "quirky.v", "wire [16:0] sum = a + b;", "wire [16:0] sum = a + b + unset[2];");
    for simulator in ["icarus", "verilator"] {
        let report = failure(&shell, &format!("{QUIRKY} --sim {simulator} --no-wave"));
        assert_eq!(report["failures"][0]["cause"], "unknown-digits", "{simulator}");
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_failure_that_needs_the_vector_before_is_reported_as_that() {
    let shell = quirky("if (busy && last[15]) result <= 0;");
    let report = failure(&shell, &format!("{QUIRKY} --sim icarus"));
    assert_eq!(report["smallest"]["only_after"].as_array().unwrap().len(), 1);
    assert_eq!(repeat(&report).matches("--case").count(), 2);
    assert_contains(&shell.expect(1, repeat(&report)).0, "fails only after 1 other vector");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn the_cycles_show_a_time_that_depends_on_the_operands() {
    let cycles = |quirk| quirky(quirk).json(&format!("{QUIRKY} --sim icarus"))["cycles"].clone();
    assert_eq!(cycles(""), json!({"least": 1, "most": 1}));
    assert_eq!(cycles("if (busy && a[0]) {slow, done} <= 2'b10;"), json!({"least": 1, "most": 2}));
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn failures_outside_the_usual_domain_come_with_the_flag_that_excludes_them() {
    let (shell, test) = (quirky(""), "test quirky.v --top quirky --op modadd --sim icarus");
    let report = failure(&shell, test);
    assert_eq!(report["outside_domain"]["failed"], report["failed"]);
    assert_eq!(report["outside_domain"]["exclude"], json!(["operand-unreduced"]));
    assert_contains(&shell.expect(1, test).0, "add:\n --exclude operand-unreduced");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn r_is_found_and_a_product_that_stops_early_still_fails() {
    let shell = beside("tutorial");
    let test = "test montmul.v --top montmul --op montmul --param WORDS=1 --exclude out-of-domain --sim icarus --count 20";
    replace(&shell, "montmul.v", "a_i[i] ?", "i < K && a_i[i] ?");
    let source = shell.read("montmul.v");
    shell.write("montmul.v", source.replace("i == K - 1", "i == K + 3"));
    assert_eq!(shell.json(test)["r_bits"], 36);
    assert_eq!(failure(&shell, &format!("{test} --r-bits 32"))["diagnosis"]["r_bits"], 36);
    shell.write("montmul.v", source.replace("i == K - 1", "i == K - 2"));
    assert_contains(&shell.expect(1, test).1, "below the modulus");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_done_that_never_rises_does_not_pass_under_any_name() {
    for name in ["mul_done", "result_vld", "irq"] {
        let shell = quirky("done <= 0;");
        shell.write(
            "quirky.v",
            shell.read("quirky.v").replace("done", name).replace("start", "ap_start"),
        );
        let (stdout, stderr) = shell.expect(2, &format!("{QUIRKY} --sim icarus --timeout 50"));
        assert_contains(&(stdout + &stderr), name);
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_done_that_never_falls_must_have_its_result_at_once() {
    let test = format!("{QUIRKY} --sim icarus");
    failure(&quirky("done <= 1;"), &test);
    let at_once = "done <= 1; if (start) result <= sum >= modulus ? sum - modulus : sum;";
    assert_eq!(quirky(at_once).json(&test)["cycles"]["most"], 0);
}

#[test]
#[ignore = "needs Verilator"]
fn an_unknown_bit_in_a_rare_case_fails_with_two_states() {
    for case in ["sum == modulus", "sum == modulus + 1"] {
        let shell = quirky(&format!("if (busy && {case}) result[0] <= 1'bx;"));
        let report = failure(&shell, &format!("{QUIRKY} --no-wave --no-shrink"));
        assert_eq!(report["failures"][0]["cause"], "unknown-digits", "{case}");
    }
}
