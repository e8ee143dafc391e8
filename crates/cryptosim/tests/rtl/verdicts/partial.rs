//! A run of less than the whole set says so, and passes only at the user's wish.

use super::{QUIRKY, beside, quirky};
use crate::shell::assert_contains;

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_run_that_its_time_cuts_short_gives_no_verdict() {
    let shell = beside("tutorial");
    let test = "test montmul.v --top montmul --op montmul --exclude operand-unreduced --sim icarus \
                --time 0s --budget 0 --jobs 1 --junit report.xml --json";
    let (stdout, stderr) = shell.expect(2, test);
    assert_contains(&stderr, "add --partial");
    let report: serde_json::Value = serde_json::from_str(&stdout).unwrap();
    let skipped =
        report["coverage"]["planned"].as_u64().unwrap() - report["vectors"].as_u64().unwrap();
    assert!(report["passed"] == false && skipped > 600);
    let junit = shell.read("report.xml");
    assert_contains(&junit, &format!("failures=\"0\" errors=\"1\" skipped=\"{skipped}\""));
    assert_eq!(junit.matches("<skipped/>").count() as u64, skipped);

    let verdict = shell.text(&test.replace("--json", "--partial"));
    assert_contains(&verdict, "of the 1,985 directed ones");
    assert_contains(&shell.read("report.xml"), "errors=\"0\" skipped=");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn the_first_line_says_how_much_of_the_set_was_chosen() {
    let (shell, test) = (quirky(""), format!("{QUIRKY} --sim icarus --power-up x"));
    let whole = shell.json(&format!("{test} --budget 0"))["vectors"].as_u64().unwrap();
    let share = |ran| format!("right, but they hold only {ran} of the {whole} directed ones");
    for (choice, end) in [
        ("--budget 0", format!("all {whole} vectors are right")),
        ("--count 1000", "all 1,000 vectors are right".to_owned()),
        ("--count 7", share(7)),
        ("--start 7", share(whole - 7)),
        ("--include uniform --count 9", share(0)),
        ("--exclude directed --count 9", share(0)),
        ("--case modulus=9,a=1,b=2", "only the cases that you gave".to_owned()),
    ] {
        let report = shell.text(&format!("{test} {choice}"));
        let verdict = report.lines().find(|line| line.starts_with("PASS")).unwrap();
        assert!(verdict.ends_with(&end), "{choice}: {verdict}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Icarus Verilog"]
fn ctrl_c_reports_the_failures_so_far() {
    // The core leaves a mark once the first batches are surely over.
    let shell = quirky(
        "if (busy && a == b) result <= 1; if (a[7:0] == 123 && b[3:0] == 4) unset <= $fopen(\"far\", \"w\");",
    );
    let test = format!("{QUIRKY} --sim icarus --count 10000000 --junit report.xml --jobs 1");
    let report =
        shell.interrupt_when(signal_hook::consts::SIGINT, &test, || shell.path("far").exists());
    for part in ["FAIL: ", "Repeat it with:", "as the run was interrupted"] {
        assert_contains(&report, part);
    }
    assert_contains(&shell.read("report.xml"), "<failure ");
}
