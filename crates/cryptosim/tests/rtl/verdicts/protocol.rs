//! Faults of control, and right cores with unusual habits. `protocol/cases.tsv` has the outcome of each.

use serde_json::{Value, json};

use super::{among, beside, failure, repeat, replace};
use crate::shell::{Shell, assert_contains, manual};
use crate::simulation::BenchFile;
use crate::twin::run;

/// Power-up states have tests of their own, and would take most of the time.
const QUICKLY: &str = "--no-wave --power-up 1";

/// Every `parts`th row from `first`. The command in a failure's report fails too, and a core with a
/// `FIXED` switch has a right twin.
fn have_their_outcomes(first: usize, parts: usize) {
    let shell = among("cores/protocol");
    for line in shell.read("cases.tsv").lines().skip(1 + first).step_by(parts) {
        let [status, saying, arguments] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("{line}")
        };
        let test = format!("test {arguments} --sim icarus {QUICKLY}");
        let (report, _) = shell.expect(status.parse().unwrap(), &test);
        assert_contains(&format!("{arguments}\n{report}"), saying);
        if let Some((_, rest)) = report.split_once("Repeat it with:\n  cryptosim ") {
            shell.expect(1, rest.lines().next().unwrap());
        }
        let source = arguments.split(' ').next().filter(|it| !it.starts_with('-'));
        if source.is_some_and(|it| shell.read(it).contains("FIXED")) && status != "0" {
            shell.text(&format!("{test} -D FIXED"));
        }
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn the_even_cases_have_their_outcomes() {
    have_their_outcomes(0, 2);
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn the_odd_cases_have_their_outcomes() {
    have_their_outcomes(1, 2);
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_failure_is_shrunk_to_the_plainest_manner_and_can_be_repeated() {
    let shell = among("cores/protocol");
    let test = "test vr_drops_result.v --top dut --op modmul --sim icarus --count 8 --power-up 1";
    let page = manual("protocol.md");
    let sample = page.split("```text\n").nth(1).and_then(|it| it.split("```").next()).unwrap();
    let printed = shell.expect(1, test).0;
    assert!(printed.contains(sample), "{printed}");
    assert_contains(&shell.read("cryptosim-failure.vcd"), "out_ready");
    let report = failure(&shell, test);
    assert_eq!(report["smallest"]["manners"], json!(["stall=1"]));
    assert_eq!(failure(&shell, repeat(&report))["smallest"]["cycle"], report["smallest"]["cycle"]);
    shell.text(&format!("{test} --manner polite"));
    shell.refuses(&format!("{test} --manner late-data=1"), "no pins for the manner late-data");
    assert_contains(&shell.expect(2, &format!("{test} --promise stalls")).1, "needs an enable");
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn the_verdict_is_the_same_under_any_simulator_and_on_any_number_of_threads() {
    let shell = among("cores/protocol");
    for core in [
        "axi_aw_before_w.v --core axi.toml",
        "sd_back_to_back.v --top dut --op modmul --promise back-to-back",
    ] {
        let [first, second] = ["--sim verilator --jobs 1", "--sim icarus --jobs 3"].map(|how| {
            let mut report = failure(&shell, &format!("test {core} {how} {QUICKLY} --seed 5"));
            report["smallest"]["repeat"].take();
            ["failures", "smallest", "promises", "exercised"].map(|it| report[it].take())
        });
        assert_eq!(first, second);
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn promises_are_found_out_and_a_core_file_may_require_them() {
    let shell = among("cores/protocol");
    let test =
        format!("test sd_not_latched.v --top dut --op modmul --sim icarus --count 40 {QUICKLY}");
    let found = json!({"latched-inputs": false, "back-to-back": true, "ignores-early-start": true, "stalls": Value::Null});
    assert_eq!(shell.json(&test)["promises"], found);
    shell.write("core.toml", "promises = 'latched-inputs'");
    assert_eq!(failure(&shell, &format!("{test} --core core.toml"))["promises"], found);
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn apb_has_its_strobes_low_in_a_read() {
    let shell = among("cores/protocol");
    replace(&shell, "bus/apb.v", "2'b11", "2'b10");
    shell.text(&format!(
        "test --core bus/apb.toml --plusarg strict --exclude out-of-domain --sim icarus {QUICKLY}"
    ));
}

#[test]
#[ignore = "needs GHDL"]
fn a_vhdl_bench_stalls_too_and_so_does_a_kept_one() {
    let shell = beside("styles");
    replace(&shell, "valid_modmul.vhd", "answering and out_ready = '1'", "answering");
    let report =
        failure(&shell, &format!("test --core valid_modmul.toml --count 8 --keep kept {QUICKLY}"));
    assert_eq!(report["smallest"]["rule"], "dropped-valid");
    run(shell
        .tool("ghdl -a --std=08 ../valid_modmul.vhd cryptosim_bench.vhd")
        .current_dir(shell.path("kept")));
    fails_alone(
        &shell,
        shell.tool("ghdl --elab-run --std=08 cryptosim_bench"),
        "out_valid falls before",
    );
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_kept_bench_tries_the_promises_that_were_named() {
    let shell = among("cores/protocol");
    std::fs::rename(shell.path("sd_back_to_back.v"), shell.path("dut.v")).unwrap();
    failure(
        &shell,
        &format!(
            "test dut.v --top dut --op modmul --sim icarus --count 8 --promise back-to-back --keep kept {QUICKLY}"
        ),
    );
    let (file, folders) = (shell.path("kept/cryptosim_bench.v"), [shell.path("")]);
    let bench =
        BenchFile::new(&file, &folders).build(&shell, cryptosim_simulators::Simulator::Icarus);
    fails_alone(&shell, bench(), "cryptosim: hung");
}

#[track_caller]
fn fails_alone(shell: &Shell, mut bench: std::process::Command, saying: &str) {
    let output = bench.current_dir(shell.path("kept")).output().unwrap();
    assert!(!output.status.success());
    assert_contains(&String::from_utf8_lossy(&output.stdout), saying);
}
