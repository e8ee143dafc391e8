//! `diff`, lock-step and `test`, against what Verilator takes without them.

use std::process::Command;
use std::time::Instant;

use cryptosim::{Design, Job, Variant};
use serde_json::Value;
use tempfile::TempDir;

use crate::commands::peak_memory;
use crate::measure::{CRYPTOSIM, Verdict, best_of, hex, operands, wall_time};
use crate::twin::{Twin, rtl_folder, run, seeded_job};

/// Both sides go through the page cache.
pub(crate) fn diff_against_dumping() -> Verdict {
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
    let [theirs, ours] = best_of(
        5,
        wall_time,
        [&dump, &|| drop(run(Command::new(CRYPTOSIM).args(line.split(' '))))],
    );
    let (gigabytes, (memory, is_small)) =
        (wave.metadata().unwrap().len() as f64 / 1e9, peak_memory(&line, 200.0));
    (
        format!("{gigabytes:.2} GB in {ours:.2} s, Verilator wrote it in {theirs:.2} s; {memory}"),
        gigabytes >= 1.0 && ours < theirs && is_small,
    )
}

pub(crate) fn lockstep_against_verilator() -> Verdict {
    let (design, job) =
        (Design::serial(1024, 64, Variant::Saggese).unwrap(), seeded_job(1024, 128, 0));
    let folders = [(); 2].map(|()| TempDir::new().unwrap());
    let alone = Twin::new(&design, &job).verilate(folders[0].path());
    let watched = Twin::new(&design, &job).in_lockstep().verilate(folders[1].path());
    assert_eq!(run(&mut watched()), run(&mut alone()));
    let [ours, theirs] =
        best_of(40, wall_time, [&|| drop(run(&mut watched())), &|| drop(run(&mut alone()))]);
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
pub(crate) fn test_against_loop(bits: usize) -> Verdict {
    let (folder, design) =
        (TempDir::new().unwrap(), Design::serial(bits, 64, Variant::Saggese).unwrap());
    let cryptosim = |line: &str| {
        let mut command = Command::new(CRYPTOSIM);
        command.args(line.split(' ')).args(["--json", "--op", "modexp", "--arch", "serial"]);
        command.args(["--bits", &bits.to_string(), "--exclude", "exponent-long"]);
        command.current_dir(folder.path()).env("CRYPTOSIM_CACHE", "cache");
        command
    };
    run(&mut cryptosim("vectors --out set"));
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
        let report: Value =
            serde_json::from_str(&run(&mut test(" --power-up 1 --manner polite --budget 0")))
                .unwrap();
        assert_eq!(report["cycles_compared"], twins.len());
    };
    let [ours, theirs] = best_of(2, wall_time, [&on_all_cores, &|| drop(run(&mut verilated()))]);
    let start = Instant::now();
    run(test(" --power-up 1 --manner polite --budget 0 --jobs 1").env("RAYON_NUM_THREADS", "1"));
    let (alone, ratio, count) = (start.elapsed().as_secs_f64(), ours / theirs, twins.len());
    let usual = wall_time(&|| drop(run(&mut test(""))));
    (
        format!(
            "{count} vectors in {ours:.1} s, the loop {theirs:.1} s: {ratio:.2}x the time, target at most 1.3x; on one thread {alone:.1} s, {:.2}x; with the defaults {usual:.1} s",
            alone / theirs
        ),
        ratio <= 1.3,
    )
}
