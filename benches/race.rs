//! Races `cryptosim run` against each twin under Verilator, and `fast` against num-bigint.
//!
//! `cargo bench --bench race [FILTER]` needs Verilator, g++ and GNU time. A single job runs on one
//! thread on each side.
//! The sides take turns and each keeps its best time, so a noisy machine treats them alike.
#![allow(clippy::print_stdout)]

#[path = "../crates/cryptosim/tests/rtl/twin.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod twin;

use std::cell::LazyCell;
use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use cryptosim::{BigUint, Design, Job, Mode, Variant, ecc};
use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::system::{Cores, System, batch};
use cryptosim_catalog::{Exponentiation, Run};
use rayon::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

use crate::twin::{Twin, rtl_folder, run, seeded_job, seeded_multiplication};

const CRYPTOSIM: &str = env!("CARGO_BIN_EXE_cryptosim");

/// The best seconds of each of two contenders.
fn best_of(rounds: usize, contenders: [&dyn Fn(); 2]) -> [f64; 2] {
    let mut best = [f64::INFINITY; 2];
    for (side, contender) in (0..rounds).flat_map(|_| contenders.iter().enumerate()) {
        let start = Instant::now();
        contender();
        best[side] = best[side].min(start.elapsed().as_secs_f64());
    }
    best
}

fn exponentiator_against_verilator(flags: &str, design: Design, target: f64) -> (String, bool) {
    let job = seeded_job(design.bits(), design.bits(), 0);
    let line = format!("run --json {flags} {}", operands(&job));
    let answer = |run: &Value| (hex(&run["raw"]), run["cycles"].as_u64().unwrap());
    step_against_verilator(&line, &Twin::new(&design, &job), answer, target)
}

/// Our side searches for its schedules too, where the twin is handed its program.
fn ecc_against_verilator(curve: &str, bits: usize) -> (String, bool) {
    let (design, (scalar, job)) =
        (ecc::Design::new(bits, 2).unwrap(), seeded_multiplication(curve));
    let line = format!("run --json --arch ecc --curve {curve} --scalar {scalar}");
    let answer = |run: &Value| {
        let cycles = ["cycles", "precompute_cycles"].map(|name| run[name].as_u64().unwrap());
        (hex(&run["result"]["x"]) + (hex(&run["result"]["y"]) << bits), cycles[0] + cycles[1])
    };
    step_against_verilator(&line, &Twin::on_curve(&design, &job), answer, 3.0)
}

fn hex(digits: &Value) -> BigUint {
    BigUint::parse_bytes(digits.as_str().unwrap().as_bytes(), 16).unwrap()
}

/// Whole processes on both sides: start-up, parsing and our check against num-bigint all count.
fn step_against_verilator(
    line: &str,
    twin: &Twin,
    answer: impl Fn(&Value) -> (BigUint, u64),
    target: f64,
) -> (String, bool) {
    let folder = TempDir::new().unwrap();
    let verilated = twin.verilate(folder.path());
    let ours = || run(Command::new(CRYPTOSIM).args(line.split(' ')));
    let (raw, cycles) = twin.answer(&run(&mut verilated()));
    let report: Value = serde_json::from_str(&ours()).unwrap();
    assert_eq!(answer(&report["runs"][0]), (raw, cycles));

    let [ours, theirs] = best_of(7, [&|| drop(ours()), &|| drop(run(&mut verilated()))]);
    let [our_rate, their_rate] = [ours, theirs].map(|seconds| cycles as f64 / seconds / 1e6);
    let ratio = theirs / ours;
    (
        format!(
            "{our_rate:.1} M cycles/s, Verilator {their_rate:.1} M: {ratio:.1}x, target at least {target}x"
        ),
        ratio >= target,
    )
}

fn fast_against_modpow(design: Design, target: f64) -> (String, bool) {
    let job = seeded_job(design.bits(), design.bits(), 0);
    against_modpow(
        || drop(black_box(Exponentiation::new(&design, &job).unwrap().output(Mode::Fast))),
        &job,
        target,
    )
}

/// Loading and the precomputation count. The first round finds the schedules, which are then kept.
fn fast_p256_against_modpow(algorithm: ecc::Algorithm) -> (String, bool) {
    let design = ecc::Design::new(256, 2).unwrap().with_algorithm(algorithm);
    let (_, job) = seeded_multiplication("P-256");
    let jump = || drop(black_box(Loaded::new(&design, &job).unwrap().jump(|_| ())));
    against_modpow(jump, &seeded_job(1024, 1024, 0), 10.0)
}

fn against_modpow(jump: impl Fn(), job: &Job, target: f64) -> (String, bool) {
    let modpow = || drop(black_box(job.base().modpow(job.exponent(), job.modulus())));
    let [ours, theirs] = best_of(300, [&jump, &modpow]).map(|seconds| seconds * 1e3);
    let ratio = ours / theirs;
    (
        format!(
            "{ours:.3} ms, modpow {theirs:.3} ms: {ratio:.2}x the time, target at most {target}x"
        ),
        ratio <= target,
    )
}

/// Whole processes on all cores against bare `modpow`s on all cores. With a design, the check
/// against num-bigint is those same `modpow`s, so their time is taken off.
fn vectors_against_modpow(design: &str) -> (String, bool) {
    let folder = TempDir::new().unwrap();
    let line = format!("vectors --op modexp --bits 1024 --count 10000 --out . --force {design}");
    let generate = || {
        drop(run(Command::new(CRYPTOSIM).args(line.split_whitespace()).current_dir(folder.path())))
    };
    generate();
    let operands = |line: &str| {
        let vector: Value = serde_json::from_str(line).unwrap();
        ["base", "exponent", "modulus"].map(|field| hex(&vector[field]))
    };
    let jobs: Vec<_> = std::fs::read_to_string(folder.path().join("vectors.jsonl"))
        .unwrap()
        .lines()
        .map(operands)
        .collect();
    let modpow = || {
        jobs.par_iter()
            .for_each(|[base, exponent, modulus]| drop(black_box(base.modpow(exponent, modulus))))
    };
    let [whole, theirs] = best_of(3, [&generate, &modpow]);
    let ours = if design.is_empty() { whole } else { whole - theirs };
    let ratio = ours / theirs;
    (
        format!(
            "{ours:.2} s ({whole:.2} s in all), modpow {theirs:.2} s: {ratio:.2}x the time, target at most 2x"
        ),
        ratio <= 2.0,
    )
}

/// Both sides check every result against num-bigint.
fn engine_against_bare() -> (String, bool) {
    let (design, job) =
        (Design::serial(1024, 64, Variant::Saggese).unwrap(), seeded_job(1024, 1024, 0));
    let system = System::new(design, Cores::Exactly(15), 4, None).unwrap();
    let engine = || {
        drop(
            batch::run(
                &system,
                std::slice::from_ref(&job),
                batch::Load { requests: 1000, seed: 1 },
                Mode::Fast,
                drop,
            )
            .unwrap(),
        )
    };
    let bare = || (0..1000).for_each(|_| drop(black_box(design.run(&job, Mode::Fast).unwrap())));
    let [ours, theirs] = best_of(5, [&engine, &bare]);
    let ratio = ours / theirs;
    (
        format!("{ours:.2} s, bare {theirs:.2} s: {ratio:.2}x the time, target at most 2x"),
        ratio <= 2.0,
    )
}

/// Both sides go through the page cache.
fn diff_against_dumping() -> (String, bool) {
    const CYCLES: u64 = 720_000;
    let (design, job) =
        (Design::serial(1024, 64, Variant::Saggese).unwrap(), seeded_job(1024, 1024, 0));
    let folder = TempDir::new().unwrap();
    let (verilated, wave) =
        (Twin::new(&design, &job).traced().verilate(folder.path()), folder.path().join("out.vcd"));
    let line = format!(
        "diff --arch serial {} --cycles ..{CYCLES} --against {}",
        operands(&job),
        wave.display()
    );
    let dump = || drop(run(verilated().arg(format!("+cycles={CYCLES}"))));
    let [theirs, ours] =
        best_of(5, [&dump, &|| drop(run(Command::new(CRYPTOSIM).args(line.split(' '))))]);
    let (gigabytes, (memory, is_small)) =
        (wave.metadata().unwrap().len() as f64 / 1e9, peak_memory(&line, 200.0));
    (
        format!("{gigabytes:.2} GB in {ours:.2} s, Verilator wrote it in {theirs:.2} s; {memory}"),
        gigabytes >= 1.0 && ours < theirs && is_small,
    )
}

fn lockstep_against_verilator() -> (String, bool) {
    let (design, job) =
        (Design::serial(1024, 64, Variant::Saggese).unwrap(), seeded_job(1024, 128, 0));
    let folders = [(); 2].map(|()| TempDir::new().unwrap());
    let alone = Twin::new(&design, &job).verilate(folders[0].path());
    let watched = Twin::new(&design, &job).in_lockstep().verilate(folders[1].path());
    assert_eq!(run(&mut watched()), run(&mut alone()));
    let [ours, theirs] = best_of(40, [&|| drop(run(&mut watched())), &|| drop(run(&mut alone()))]);
    let ratio = ours / theirs;
    (
        format!(
            "{ours:.3} s, Verilator alone {theirs:.3} s: {ratio:.2}x the time, target at most 3x"
        ),
        ratio <= 3.0,
    )
}

/// The whole command with its build at hand, against a C++ loop on one thread that is handed the
/// vectors and checks none. The command is timed as users run it, and then held to one thread.
fn test_against_loop(bits: usize) -> (String, bool) {
    let (folder, design) =
        (TempDir::new().unwrap(), Design::serial(bits, 64, Variant::Saggese).unwrap());
    let cryptosim = |line: &str| {
        let mut command = Command::new(CRYPTOSIM);
        command.args(line.split(' ')).args(["--json", "--op", "modexp", "--arch", "serial"]);
        command.args(["--bits", &bits.to_string(), "--exclude", "exponent-long"]);
        command.current_dir(folder.path()).env("CRYPTOSIM_CACHE", "cache");
        command
    };
    run(&mut cryptosim("vectors --deep --out set"));
    let vectors = std::fs::read_to_string(folder.path().join("set/vectors.jsonl")).unwrap();
    let twins = vectors.lines().map(|line| {
        let vector: Value = serde_json::from_str(line).unwrap();
        let [modulus, exponent, base] = ["modulus", "exponent", "base"].map(|it| hex(&vector[it]));
        let length = vector["exponent_bits"].as_u64().unwrap() as usize;
        Twin::new(
            &design,
            &Job::new(modulus, exponent, base).unwrap().with_exponent_bits(length).unwrap(),
        )
    });
    let twins: Vec<Twin> = twins.collect();
    let verilated = twins[0].verilate(folder.path());
    std::fs::write(folder.path().join("jobs.txt"), twins.iter().map(Twin::job).collect::<String>())
        .unwrap();

    let core = rtl_folder().join("serial/serial_rsa.toml");
    let test = |flags: &str| {
        let mut command = cryptosim(&format!("test --param K={bits}{flags}"));
        command.arg("--core").arg(&core);
        command
    };
    run(&mut test(" --count 1"));
    let on_all_cores = || {
        let report: Value = serde_json::from_str(&run(&mut test(""))).unwrap();
        assert_eq!(report["cycles_compared"], twins.len());
    };
    let [ours, theirs] = best_of(2, [&on_all_cores, &|| drop(run(&mut verilated()))]);
    let start = Instant::now();
    run(test(" --jobs 1").env("RAYON_NUM_THREADS", "1"));
    let (alone, ratio, count) = (start.elapsed().as_secs_f64(), ours / theirs, twins.len());
    (
        format!(
            "{count} vectors in {ours:.1} s, the loop {theirs:.1} s: {ratio:.2}x the time, target at most 1.3x; on one thread {alone:.1} s, {:.2}x",
            alone / theirs
        ),
        ratio <= 1.3,
    )
}

fn operands(job: &Job) -> String {
    format!("--modulus {} --exponent {} --base {}", job.modulus(), job.exponent(), job.base())
}

/// A whole process on all cores, which must give at least `least` rows.
fn batch_time(line: &str, least: usize, limit_seconds: f64) -> (String, bool) {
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

fn peak_memory(line: &str, limit_mb: f64) -> (String, bool) {
    peak_memory_in(TempDir::new().unwrap().path(), line, 0, limit_mb)
}

/// The command must exit with `status`.
fn peak_memory_in(folder: &Path, line: &str, status: i32, limit_mb: f64) -> (String, bool) {
    let mut command = Command::new("time");
    command.args(["-q", "-f", "%M", "-o", "peak", CRYPTOSIM]).args(line.split_whitespace());
    let output = command.current_dir(folder).stdout(Stdio::null()).output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{line}: {output:?}");
    let kibibytes = std::fs::read_to_string(folder.join("peak")).unwrap();
    let peak = kibibytes.trim().parse::<f64>().unwrap() * 1024.0 / 1e6;
    (format!("{peak:.1} MB, target under {limit_mb} MB"), peak < limit_mb)
}

/// A whole process on all cores, from its start to its last file.
fn deep_set(flags: &str, limit_seconds: f64) -> (String, bool) {
    let (folder, start) = (TempDir::new().unwrap(), Instant::now());
    let line = format!("vectors --deep {flags} --out out");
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

/// A million products in `set`, with files of right and of wrong results.
fn million_results() -> TempDir {
    let folder = TempDir::new().unwrap();
    let line =
        "vectors --op montmul --bits 64 --modulus 0xffffffffffffffc5 --count 1000000 --out set";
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

fn check_memory(folder: &Path, results: &str, flags: &str, status: i32) -> (String, bool) {
    let start = Instant::now();
    let (memory, met) =
        peak_memory_in(folder, &format!("check set {results} {flags}"), status, 50.0);
    let megabytes = folder.join(results).metadata().unwrap().len() / 1_000_000;
    (format!("{megabytes} MB in {:.1} s; {memory}", start.elapsed().as_secs_f64()), met)
}

fn main() -> ExitCode {
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut missed = false;
    let mut heat = |name: &str, measure: &dyn Fn() -> (String, bool)| {
        if name.contains(&filter) {
            let (figures, met) = measure();
            println!("{name:<34}{figures}{}", if met { "" } else { "  MISSED" });
            missed |= !met;
        }
    };
    let serial = |word_bits| Design::serial(1024, word_bits, Variant::Saggese).unwrap();
    for (s, target) in [(32, 5.0), (64, 5.0), (256, 3.0)] {
        let flags = format!("--arch serial --s {s}");
        heat(&format!("step serial S={s}"), &|| {
            exponentiator_against_verilator(&flags, serial(s), target)
        });
    }
    let (carry_save, systolic) =
        (Design::carry_save(1024).unwrap(), Design::systolic(1023).unwrap());
    heat("step carry-save", &|| {
        exponentiator_against_verilator("--arch carry-save", carry_save, 10.0)
    });
    heat("step systolic", &|| exponentiator_against_verilator("--arch systolic", systolic, 30.0));
    for dsps in [1, 8, 31] {
        let (flags, design) =
            (format!("--arch dsp --dsps {dsps}"), Design::dsp(2048, 17, dsps, 3, 1).unwrap());
        heat(&format!("step dsp n={dsps}"), &|| {
            exponentiator_against_verilator(&flags, design, 5.0)
        });
    }
    for (design, target) in [(serial(64), 1.5), (carry_save, 2.0), (systolic, 2.0)] {
        heat(&format!("fast {}", design.name()), &|| fast_against_modpow(design, target));
    }
    for (curve, bits) in [("secp160r1", 160), ("P-256", 256)] {
        heat(&format!("step ecc {curve}"), &|| ecc_against_verilator(curve, bits));
    }
    for algorithm in [ecc::Algorithm::LimLee, ecc::Algorithm::Ladder] {
        heat(&format!("fast ecc P-256 {algorithm:?}"), &|| fast_p256_against_modpow(algorithm));
    }
    heat("fast engine, 1000 requests", &engine_against_bare);
    for requests in [1_000, 100_000] {
        let line = format!("run --arch engine --mix 3,17 --requests {requests}");
        heat(&format!("memory, engine, {requests} requests"), &|| peak_memory(&line, 20.0));
    }
    heat("batch: reproduce", &|| batch_time("reproduce", 70, 20.0));
    let sweep = "explore --arch serial,carry-save,systolic,accelerator,engine,ecc --bits 1024,2048,3072,4096 --cores 1..8";
    heat("batch: explore", &|| batch_time(sweep, 1000, 10.0));
    heat("batch: explore a chip", &|| {
        batch_time("explore --device ecp5-85k --bits 2048", 100, 1.0)
    });
    heat("debug by diff", &diff_against_dumping);
    heat("debug in lock-step", &lockstep_against_verilator);
    heat("test the serial twin", &|| test_against_loop(1024));
    heat("vectors for any core", &|| vectors_against_modpow(""));
    heat("vectors for serial", &|| vectors_against_modpow("--arch serial"));
    for count in [1_000, 100_000] {
        let line = format!(
            "vectors --op montmul --bits 1024 --modulus 0x{} --format readmemh --count {count} --out out",
            "f".repeat(256)
        );
        heat(&format!("memory, {count} vectors"), &|| peak_memory(&line, 20.0));
    }
    for op in ["montmul", "modmul", "reduce", "modinv", "modexp", "rsa-crt"] {
        for (bits, limit_seconds) in [(256, 5.0), (4096, 30.0)] {
            let flags = format!("--op {op} --bits {bits}");
            heat(&format!("deep {op}, {bits} bits"), &|| deep_set(&flags, limit_seconds));
        }
    }
    for op in ["montmul", "modmul", "scalar-mult", "point-add", "point-double"] {
        heat(&format!("deep {op}, P-256"), &|| deep_set(&format!("--op {op} --curve P-256"), 5.0));
    }
    heat("deep x25519", &|| deep_set("--op x25519", 5.0));
    heat("deep modadd, 16384 bits", &|| deep_set("--op modadd --bits 16384", 5.0));
    for op in ["montmul", "modexp"] {
        let flags = format!("--op {op} --bits 4096 --count 1");
        heat(&format!("deep {op}, 4096 bits, 1 vector"), &|| deep_set(&flags, 0.5));
    }
    let million = LazyCell::new(million_results);
    for (name, results, flags, status) in [
        ("right", "right.txt", "", 0),
        ("all wrong", "wrong.txt", "", 1),
        ("all wrong, --json", "wrong.txt", "--json --junit report.xml", 1),
        ("JSON Lines", "set/vectors.jsonl", "", 0),
    ] {
        heat(&format!("check 10^6, {name}"), &|| {
            check_memory(million.path(), results, flags, status)
        });
    }
    heat("memory, 10^9 cycles", &|| peak_memory("run --arch serial --bits 4096", 20.0));
    for format in ["vcd", "fst"] {
        let line = format!("run --arch serial --op decrypt --cycles ..2000000 --wave out.{format}");
        heat(&format!("memory, 2*10^6 cycles of {format}"), &|| peak_memory(&line, 100.0));
    }
    ExitCode::from(u8::from(missed))
}
