//! Which generator a command gets, and how its vectors follow each other.

use serde_json::Value;

use super::two_to;
use crate::shell::{Shell, assert_contains, manual, number};

const SET: &str = "--op montmul --bits 96 --word-bits 32";

#[test]
fn the_newest_generator_serves_unless_another_is_named() {
    let shell = Shell::new();
    for (flags, generator) in [("", 3), ("--deep", 3), ("--generator 1", 1), ("--generator 2", 2)] {
        let command = format!("vectors {SET} {flags} --out out --force --json");
        let (json, notes) = shell.expect(0, &command);
        let manifest: Value = serde_json::from_str(&json).unwrap();
        assert_eq!((&manifest["generator"], notes.as_str()), (&generator.into(), ""), "{flags}");
        assert_eq!(manifest.get("algorithms").is_some(), generator > 1);
    }
    for (flags, message) in [
        ("--op montmul --generator 4", "choose --generator from 1 to 3"),
        ("--op montmul --generator 1 --deep", "leave out --deep or --generator"),
        ("--op modmul --generator 1", "generator 1"),
        ("--op modadd --modulus 1000 --generator 1", "even"),
        ("--op montmul --deep --modulus 1000", "even"),
        (
            "--op montmul --deep --bits 32 --modulus 0xfffffffb --include raw-equals-n --exclude out-of-domain",
            "no vector has the tags",
        ),
    ] {
        shell.refuses(&format!("vectors {flags} --out refused"), message);
    }
}

#[test]
fn a_special_prime_is_recognised_and_its_runs_of_ones_are_multiplied() {
    let flags = "vectors --op modmul --curve P-256 --word-bits 64 --out out";
    let shell = Shell::new();
    assert_contains(&shell.text(flags), "The modulus is a Solinas prime");
    let manifest: Value = serde_json::from_str(&shell.read("out/manifest.json")).unwrap();
    let rows = manifest["algorithms"].as_array().unwrap();
    for family in
        ["Solinas", "Barrett", "long division", "operand scanning", "product scanning", "squaring"]
    {
        let row = rows.iter().find(|row| row["algorithm"] == family).unwrap();
        assert!(row["reached"].as_u64() > row["not_found"].as_u64().map(|it| 3 * it), "{row}");
    }
    let is_run =
        |it: &Value| [number(&it["a"]), number(&it["b"])] == [two_to(160), two_to(192) - 1u32];
    assert!(shell.json_lines("out/vectors.jsonl").iter().any(is_run));
}

#[test]
fn one_vector_does_not_construct_the_rest() {
    let shell = Shell::new();
    let (json, notes) =
        shell.expect(0, "vectors --deep --op modexp --bits 4096 --count 1 --out out --json");
    let manifest: Value = serde_json::from_str(&json).unwrap();
    assert!(manifest["counts"]["directed_available"].is_null());
    assert_contains(&notes, "--count cuts the directed vectors short");
}

#[test]
fn the_summary_gives_the_coverage_that_the_manual_shows() {
    let page = manual("deep.md");
    let block = |start| page.split(start).nth(1).unwrap().split("```").next().unwrap();
    let command = block("```sh\ncryptosim ").lines().next().unwrap();
    let shown = block("```text\n");
    assert_contains(shown, "impossible, as no carry can come into the word");
    let summary = Shell::new().text(command);
    assert!(shown.split("...\n").all(|part| summary.contains(part)), "{summary}");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs util-linux's script, for a terminal"]
fn a_terminal_sees_progress_while_the_keys_are_sought() {
    let program = env!("CARGO_BIN_EXE_cryptosim");
    let line = format!(
        "stty cols 100; '{program}' vectors --deep --op rsa-crt --bits 4096 --count 1 --out out"
    );
    let shell = Shell::new();
    let mut script = shell.tool("script --quiet --return --command");
    let output = script.args([&line, "/dev/null"]).env("TERM", "xterm").output().unwrap();
    assert!(output.status.success());
    assert_contains(&String::from_utf8_lossy(&output.stdout), "preparing [");
}
