//! Which generator a command gets, and how its vectors follow each other.

use serde_json::Value;

use crate::shell::{Shell, assert_contains, manual};
use crate::vectors::has;

const SET: &str = "--op montmul --bits 96 --word-bits 32";

fn reached(manifest: &Value) -> u64 {
    let rows = manifest["algorithms"].as_array().unwrap();
    rows.iter().map(|row| row["reached"].as_u64().unwrap()).sum()
}

#[test]
fn the_newest_generator_serves_unless_another_is_named() {
    let shell = Shell::new();
    for (flags, generator) in [("", 2), ("--deep", 2), ("--generator 1", 1), ("--generator 2", 2)] {
        let command = format!("vectors {SET} {flags} --out out --force --json");
        let (json, notes) = shell.expect(0, &command);
        let manifest: Value = serde_json::from_str(&json).unwrap();
        assert_eq!((&manifest["generator"], notes.as_str()), (&generator.into(), ""), "{flags}");
        assert_eq!(manifest.get("algorithms").is_some(), generator == 2);
    }
    for (flags, message) in [
        ("--op montmul --generator 3", "choose --generator from 1 to 2"),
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
fn any_slice_is_part_of_one_sequence_that_ends_in_patterned_and_uniform_vectors() {
    let shell = Shell::new();
    let directed = shell.vectors(&format!("--deep {SET}"));
    let all = shell.vectors(&format!("--deep {SET} --count {}", directed.len() + 40));
    assert_eq!(all[..directed.len()], directed);
    for (start, count) in [(0, 1), (2, 20), (100, 30), (directed.len() - 5, 30)] {
        let slice = shell.vectors(&format!("--deep {SET} --start {start} --count {count}"));
        assert_eq!(slice, all[start..start + count]);
    }
    for tag in ["patterned", "uniform"] {
        let is_of_kind = |it: &&Value| has(it, "random") && has(it, tag);
        assert_eq!(all.iter().filter(is_of_kind).count(), 20);
    }
}

#[test]
fn those_that_add_most_come_first() {
    let shell = Shell::new();
    let set = |flags: &str| shell.json(&format!("vectors --deep {SET} {flags} --out out --force"));
    let whole = set("");
    let count = whole["parameters"]["count"].as_u64().unwrap();
    let [head, tail] =
        [0, count - count / 4].map(|start| set(&format!("--start {start} --count {}", count / 4)));
    assert_eq!(head["corners"]["left_out"], whole["corners"]["left_out"]);
    assert!(10 * reached(&head) > 9 * reached(&whole) && reached(&tail) < reached(&head));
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
    assert!(summary.contains(shown), "{summary}");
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
