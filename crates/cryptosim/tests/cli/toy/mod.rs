//! A new design is one description and one arm, and a new operation is one file and one line. With
//! those added to a copy of the sources, every command takes them.

mod design;
mod operation_use;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cryptosim_kernel::{Operands, Settings};
use serde_json::Value;
use tempfile::TempDir;

const ARM: &str = r#"
#[path = "toy.rs"]
mod toy;

designs! {
    Toy => (toy::DESCRIPTION, Family::Exponentiator(toy::build)),"#;

#[test]
fn the_toy_exponentiates() {
    let toy = design::build(12, Settings::new(design::DESCRIPTION.parameters, |_| None));
    let [modulus, base, exponent, r_squared] = [3233, 65, 17, (1 << 28) % 3233].map(u64::into);
    let (result, cycles) =
        toy.jump(Operands { modulus, base, exponent, exponent_bits: 5, r_squared }).finish();
    assert_eq!((result, cycles.total()), (2790.into(), 20));
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

fn replace(file: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(old), "{file:?} lacks {old}");
    fs::write(file, text.replacen(old, new, 1)).unwrap();
}

/// Shares our own target folder, so that other people's crates are not compiled again. Another
/// program name and profile keep it from replacing anything there.
fn build_with_the_toys(sources: &Path) -> PathBuf {
    for name in ["Cargo.toml", "Cargo.lock", "README.md", "benches", "crates", "data", "examples"] {
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name), &sources.join(name));
    }
    fs::write(sources.join("crates/designs/catalog/src/toy.rs"), include_str!("design.rs"))
        .unwrap();
    replace(&sources.join("crates/designs/catalog/src/arch.rs"), "\ndesigns! {", ARM);

    let operations = sources.join("crates/verify/ops/src/op");
    fs::write(operations.join("toy.rs"), include_str!("operation.rs")).unwrap();
    replace(
        &operations.join("mod.rs"),
        "\noperations! {",
        "\noperations! { Toy in toy: \"A toy.\",",
    );

    let manifest = sources.join("Cargo.toml");
    replace(&manifest, "[[bin]]\nname = \"cryptosim\"", "[[bin]]\nname = \"with-toy\"");
    let programs = Path::new(env!("CARGO_BIN_EXE_cryptosim")).parent().unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    // Other people's crates have no overflow checks anyway.
    cargo.args(["--config", "profile.dev.overflow-checks=false"]);
    let text = fs::read_to_string(&manifest).unwrap();
    let names = text.lines().filter_map(|line| Some(line.split_once(" = { path")?.0));
    cargo.args(names.map(|name| format!("--config=profile.dev.package.{name}.opt-level=0")));
    cargo.args(["build", "--offline", "--bin", "with-toy", "--target-dir"]);
    let output = cargo.arg(programs.parent().unwrap()).current_dir(sources).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    programs.with_file_name("debug").join("with-toy")
}

#[test]
#[ignore = "compiles a copy of the sources, and needs Icarus Verilog"]
fn a_design_and_an_operation_are_each_added_in_one_file_and_one_line() {
    let folder = TempDir::new().unwrap();
    let program = build_with_the_toys(folder.path());
    every_command_takes_the_design(&program, folder.path());
    operation_use::it_gets_layouts_check_and_test(&program);
}

fn every_command_takes_the_design(program: &Path, folder: &Path) {
    let report = |line: &str| -> Value {
        let mut command = Command::new(program);
        let output = command.args(line.split(' ')).arg("--json").current_dir(folder).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    };

    let job = "--arch toy --lag 3 --modulus 3233 --exponent 17 --base 65";
    let run = report(&format!("run {job} --wave toy.vcd"));
    assert_eq!((&run["lag"], &run["runs"][0]["cycles"]), (&3.into(), &30.into()));
    assert_eq!(run["runs"][0]["result"], "ae6");
    report(&format!("diff {job} --against toy.vcd"));

    let sweep = report("explore --arch toy --bits 64 --crt no --lag 1,4");
    let lags: Vec<_> = sweep["rows"].as_array().unwrap().iter().map(|row| &row["lag"]).collect();
    assert_eq!(lags, [1, 4]);

    for op in ["montmul", "modexp"] {
        let set = report(&format!("vectors --arch toy --op {op} --bits 32 --out {op}"));
        assert_eq!(set["parameters"]["design"].to_string(), r#"{"arch":"toy","lag":2}"#);
        report(&format!("vectors --from {op} --out {op}-again"));
        report(&format!("check {op} {op}-again/vectors.jsonl"));
    }
    assert!(report("template --arch toy")["template"].as_str().unwrap().contains("multiplier"));
}
