//! `cryptosim mutate`.

use serde_json::Value;

use super::{TUTORIAL, mended};
use crate::shell::assert_contains;
use crate::verdicts::beside;

const SMALL: &str = "--param W=16 --param WORDS=2 --sim icarus";

/// The survivors on the line that has `text`.
fn survivors(report: &Value, text: &str) -> u64 {
    let line = report["survivors"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["text"].as_str().unwrap().contains(text));
    line.map_or(0, |it| it["mutants"].as_u64().unwrap())
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn uniform_vectors_leave_the_borrow_to_the_deep_ones() {
    let (shell, mutate) = (mended(), format!("mutate {TUTORIAL} {SMALL}"));
    let deep = shell.json(&format!("{mutate} --hunt 0"));
    let uniform = shell.json(&format!("{mutate} --include uniform --count 1000 --hunt 2000"));
    assert!(survivors(&uniform, "borrow <= t_word") > 2 * survivors(&deep, "borrow <= t_word"));
    assert!(
        deep["caught"].as_u64() > uniform["caught"].as_u64() && deep["left_out"].as_u64() > Some(0)
    );

    // The hunt's file is a right test, and catches all that it is said to.
    let own = "--operands cryptosim-catchers.csv";
    assert!(uniform["hunt"]["caught"].as_u64() > Some(0));
    shell.text(&format!("test {TUTORIAL} {SMALL} {own}"));
    let again = shell.json(&format!("{mutate} {own} --hunt 0"));
    assert_eq!(again["vectors"], uniform["hunt"]["catchers"]);
    let line = uniform["survivors"]
        .as_array()
        .unwrap()
        .iter()
        .max_by_key(|it| it["hunted"].as_u64())
        .unwrap();
    assert!(line["hunted"].as_u64() > Some(0) && line["file"] == "montmul.v");
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn shards_threads_and_instruction_sets_give_the_same_counts() {
    let (shell, mutate) = (
        beside("buses"),
        "mutate --core buses.toml --top tlul --sim icarus --count 60 --mutants 1500",
    );
    let whole = shell.json(&format!("{mutate} --lcov whole.info"));
    let shards = [1, 2, 3].map(|it| shell.json(&format!("{mutate} --shard {it}/3 --jobs {it}")));
    for count in ["/mutants", "/caught", "/hunt/caught"] {
        let of = |report: &Value| report.pointer(count).unwrap().as_u64().unwrap();
        assert_eq!(shards.iter().map(of).sum::<u64>(), of(&whole), "{count}");
    }
    let portable = crate::twin::run(
        shell.command(&format!("{mutate} --json")).env("CRYPTOSIM_ISA", "portable"),
    );
    assert_eq!(serde_json::from_str::<Value>(&portable).unwrap(), whole);

    let (lcov, lines) = (shell.read("whole.info"), whole["survivors"].as_array().unwrap());
    assert_eq!(
        lcov.lines().filter(|it| it.starts_with("DA:") && it.ends_with(",0")).count(),
        lines.len()
    );
    assert!(lines.iter().all(|it| lcov.contains(&format!("\nDA:{},0\n", it["line"]))));
    assert_contains(&lcov, "SF:registers.v\n");
    shell.write("notes.txt", "mine");
    shell.refuses(&format!("{mutate} --lcov notes.txt"), "--force");
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn a_core_that_fails_its_test_gets_no_score() {
    let (_, error) = beside("tutorial").expect(1, &format!("mutate {TUTORIAL} {SMALL}"));
    assert_contains(&error, "wrong with no fault put in");
}
