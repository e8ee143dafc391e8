//! Whole commands against limits of time and memory.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

use crate::measure::{CRYPTOSIM, Verdict, hex};
use crate::twin::run;

/// A whole process on all cores, which must give at least `least` rows.
pub(crate) fn batch_time(line: &str, least: usize, limit_seconds: f64) -> Verdict {
    let start = Instant::now();
    let output = run(Command::new(CRYPTOSIM).args(line.split(' ')).arg("--json"));
    let (seconds, report) =
        (start.elapsed().as_secs_f64(), serde_json::from_str::<Value>(&output).unwrap());
    let rows =
        report["rows"].as_array().unwrap().iter().filter(|row| row["mode"].is_string()).count();
    (
        format!(
            "{rows} computed rows in {seconds:.2} s, target at least {least} in under {limit_seconds} s"
        ),
        rows >= least && seconds < limit_seconds,
    )
}

pub(crate) fn peak_memory(line: &str, limit_mb: f64) -> Verdict {
    peak_memory_in(TempDir::new().unwrap().path(), line, 0, limit_mb)
}

/// The command must exit with `status`.
fn peak_memory_in(folder: &Path, line: &str, status: i32, limit_mb: f64) -> Verdict {
    let mut command = Command::new("time");
    command.args(["-q", "-f", "%M", "-o", "peak", CRYPTOSIM]).args(line.split_whitespace());
    let output = command.current_dir(folder).stdout(Stdio::null()).output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{line}: {output:?}");
    let kibibytes = std::fs::read_to_string(folder.join("peak")).unwrap();
    let peak = kibibytes.trim().parse::<f64>().unwrap() * 1024.0 / 1e6;
    (format!("{peak:.1} MB, target under {limit_mb} MB"), peak < limit_mb)
}

/// A whole process on all cores, from its start to its last file.
pub(crate) fn deep_set(flags: &str, limit_seconds: f64) -> Verdict {
    let (folder, start) = (TempDir::new().unwrap(), Instant::now());
    let line = format!("vectors {flags} --out out");
    let (memory, is_small) = peak_memory_in(folder.path(), &line, 0, 200.0);
    let seconds = start.elapsed().as_secs_f64();
    let vectors = BufReader::new(File::open(folder.path().join("out/vectors.jsonl")).unwrap());
    (
        format!(
            "{} in {seconds:.2} s, target under {limit_seconds} s; {memory}",
            vectors.lines().count()
        ),
        seconds < limit_seconds && is_small,
    )
}

/// A proof of a one-line multiplier, with its build.
pub(crate) fn every_pair() -> Verdict {
    let (folder, start) = (TempDir::new().unwrap(), Instant::now());
    let source = "module line (input [11:0] a, b, output [11:0] result); assign result = 12'(24'(a) * b % 3329); endmodule";
    std::fs::write(folder.path().join("line.v"), source).unwrap();
    let line = "test line.v --top line --op modmul --modulus 3329 --exclude operand-unreduced --exhaustive --json";
    let output = run(Command::new(CRYPTOSIM).args(line.split(' ')).current_dir(folder.path()));
    let (seconds, report) =
        (start.elapsed().as_secs_f64(), serde_json::from_str::<Value>(&output).unwrap());
    let ran = &report["coverage"]["exhaustive"]["ran"];
    (format!("{ran} in {seconds:.1} s, target under 30 s"), *ran == 3329 * 3329 && seconds < 30.0)
}

/// A million products in `set`, with files of right and of wrong results.
pub(crate) fn million_results() -> TempDir {
    let folder = TempDir::new().unwrap();
    let line = "vectors --generator 1 --op montmul --bits 64 --modulus 0xffffffffffffffc5 --count 1000000 --out set";
    run(Command::new(CRYPTOSIM).args(line.split(' ')).current_dir(folder.path()));
    let create = |name| BufWriter::new(File::create(folder.path().join(name)).unwrap());
    let [mut right, mut wrong] = ["right.txt", "wrong.txt"].map(create);
    for line in BufReader::new(File::open(folder.path().join("set/vectors.jsonl")).unwrap()).lines()
    {
        let result = hex(&serde_json::from_str::<Value>(&line.unwrap()).unwrap()["result"]);
        writeln!(right, "{result:016x}").unwrap();
        writeln!(wrong, "result = {:016x}", result + 5u32).unwrap();
    }
    folder
}

pub(crate) fn check_memory(folder: &Path, results: &str, flags: &str, status: i32) -> Verdict {
    let start = Instant::now();
    let (memory, met) =
        peak_memory_in(folder, &format!("check set {results} {flags}"), status, 50.0);
    let megabytes = folder.join(results).metadata().unwrap().len() / 1_000_000;
    (format!("{megabytes} MB in {:.1} s; {memory}", start.elapsed().as_secs_f64()), met)
}
