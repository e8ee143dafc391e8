//! Scripts keep working: each command's JSON and exit status are as they were stored.
//!
//! A line of `snapshots.jsonl` is a list of commands that run in one folder. Add a line for a new
//! command, and a field where one is added; change nothing that stands.

use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use crate::shell::{Shell, key_file};

/// The first place where `found` is not `stored`, the order of fields included.
fn difference(stored: &Value, found: &Value) -> Option<String> {
    match (stored, found) {
        (Value::Object(stored), Value::Object(found)) if stored.keys().eq(found.keys()) => stored
            .iter()
            .find_map(|(key, value)| Some(format!(".{key}{}", difference(value, &found[key])?))),
        (Value::Object(stored), Value::Object(found)) => {
            let [stored, found] = [stored, found].map(|object| object.keys().collect::<Vec<_>>());
            Some(format!(" has the fields {found:?}, not {stored:?}"))
        }
        (Value::Array(stored), Value::Array(found)) if stored.len() == found.len() => {
            let mut pairs = stored.iter().zip(found).enumerate();
            pairs.find_map(|(at, (stored, found))| {
                Some(format!("[{at}]{}", difference(stored, found)?))
            })
        }
        _ => (stored != found)
            .then(|| format!(" is {:.200}, not {:.200}", found.to_string(), stored.to_string())),
    }
}

fn differences(line: &str) -> Vec<String> {
    let shell = Shell::new();
    for name in ["pkcs8.pem", "public.pem", "ec.pem"] {
        shell.write(name, key_file(name));
    }
    let steps: Vec<Value> = serde_json::from_str(line).unwrap();
    let run = |step: &Value| {
        let command = step["command"].as_str().unwrap();
        let output = shell.command(command).arg("--json").output().unwrap();
        if step["status"] != output.status.code().unwrap() {
            return Some(format!(
                "{command}: {}: {}",
                output.status,
                String::from_utf8_lossy(&output.stderr)
            ));
        }
        let found = if output.stdout.is_empty() {
            Value::Null
        } else {
            serde_json::from_slice(&output.stdout).unwrap()
        };
        Some(format!("{command}: {}", difference(&step["json"], &found)?))
    };
    steps.iter().filter_map(run).collect()
}

fn assert_unchanged(slow: bool) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cryptosim/tests/snapshots.jsonl");
    let stored = std::fs::read_to_string(path).unwrap();
    let is_slow = |line: &str| {
        ["--figure", ":\"report ", "reproduce groen"].iter().any(|it| line.contains(it))
    };
    let lines: Vec<&str> = stored.lines().filter(|line| is_slow(line) == slow).collect();
    assert!(lines.len() >= 3);
    let differences: Vec<String> = lines.into_par_iter().flat_map(differences).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn quick_commands_give_their_stored_json_and_exit_status() {
    assert_unchanged(false);
}

#[test]
#[ignore = "takes half a minute"]
fn slow_commands_give_their_stored_json_and_exit_status() {
    assert_unchanged(true);
}

/// Each line is a released manifest: both algorithms and both memories on 1 to 5 multipliers.
#[test]
#[ignore = "searches for the schedules of twenty processors"]
fn every_elliptic_curve_processor_regenerates_its_stored_cycles() {
    let manifests = include_str!("../ecc-manifests.jsonl");
    assert_eq!(manifests.lines().count(), 20);
    manifests.par_lines().for_each(|manifest| {
        let shell = Shell::new();
        shell.write("manifest.json", manifest);
        shell.text("vectors --from manifest.json --out out");
    });
}
