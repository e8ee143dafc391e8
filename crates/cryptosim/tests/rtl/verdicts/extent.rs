//! How far a run goes: a budget after the directed vectors, a shard of them, or every input.

use super::{beside, failure};
use crate::shell::{Shell, assert_contains};

const TEST: &str = "test tiny.v --top tiny --op modmul --modulus 251";

/// A multiplier that is one too high where `condition` holds.
fn small(condition: &str) -> Shell {
    let shell = Shell::new();
    let body = format!("wire [15:0] p = a * b; assign result = p % 251 + ({condition});");
    shell.write(
        "tiny.v",
        format!("module tiny (input [7:0] a, b, output [7:0] result); {body} endmodule"),
    );
    shell
}

#[test]
#[ignore = "needs Verilator"]
fn a_quick_core_gets_drawn_vectors_up_to_the_budget() {
    let shell = small("a == 77 && b > 99 && b < 120");
    let report = shell.json(&format!("{TEST} --budget 0"));
    assert!(report["passed"] == true && report["coverage"]["counts"]["random"] == 0);
    let report = failure(&shell, &format!("{TEST} --junit report.xml"));
    assert!(report["smallest"]["a"] == "4d" && report["vectors"].as_u64() > Some(10_000));
    assert!(shell.read("report.xml").matches("<testcase").count() < 1000);
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn every_input_is_a_proof_or_shows_the_one_that_is_wrong() {
    let test = format!("{TEST} --exhaustive --no-wave");
    let shell = small("a == 252 && b == 77");
    assert_contains(
        &shell.text(&format!("{test} --exclude operand-unreduced")),
        "all 63,001 inputs of the domain are right. That is a proof",
    );
    let smallest = &failure(&shell, &test)["smallest"];
    assert_eq!([&smallest["a"], &smallest["b"]], ["fc", "4d"]);
    assert_eq!(
        failure(&small("a == 9 && b == 77 ? 1'bx : 1'b0"), &format!("{test} --sim icarus"))["smallest"]
            ["cause"],
        "unknown-digits"
    );
}

#[test]
#[ignore = "needs Verilator"]
fn a_proof_takes_signs_and_bounds() {
    let (shell, test) = (
        beside("forms"),
        "test --core signed_montred.toml --signed-bits 18 --exhaustive --no-wave",
    );
    assert_eq!(shell.json(test)["coverage"]["exhaustive"]["ran"], 1 << 18);
    super::replace(
        &shell,
        "signed_montred.v",
        "exact[31:16]",
        "exact[31:16] + (a == -77777 ? 6658 : 0)",
    );
    assert_eq!(failure(&shell, test)["smallest"]["cause"], "beyond-bound");
    let wide = "test pipeline_montmul.v --top pipeline_montmul --op montmul --exhaustive";
    assert_contains(
        &beside("styles").expect(2, wide).1,
        "the domain has more than 4,294,967,296 cases",
    );
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn the_shards_run_each_vector_once_and_stand_alone() {
    let (shell, mut names) = (small("0"), Vec::new());
    for number in 1..=3 {
        let report = shell.text(&format!("{TEST} --sim icarus --power-up x --manner polite --count 40 --shard {number}/3 --junit report.xml"));
        assert_contains(&report, &format!("vectors are right, which are shard {number} of 3"));
        let junit = shell.read("report.xml");
        assert!(!junit.contains("<skipped"));
        names.extend(
            junit
                .split("name=\"vector ")
                .skip(1)
                .map(|it| it.split('"').next().unwrap().parse::<u32>().unwrap()),
        );
    }
    assert!(names.into_iter().eq(0..40));
    assert_contains(
        &shell.expect(2, &format!("{TEST} --sim icarus --count 2 --shard 1/3")).1,
        "there are only 2 to share",
    );
}
