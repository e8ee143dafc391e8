//! Answers without clocks: batches against GMP, and `fast` mode against num-bigint.

use std::fs::{self, File};
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use cryptosim::{Design, Job, Mode, Variant, ecc};
use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::system::{Cores, System, batch};
use cryptosim_catalog::{Exponentiation, Run};
use cryptosim_kernel::Isa;
use serde_json::Value;
use tempfile::TempDir;

use crate::measure::{Races, Verdict, best_of, cryptosim, wall_time};
use crate::twin::{run, seeded_job, seeded_multiplication};

/// Whole processes by CPU time. Ours draws, tags, checks and writes the vectors; the script is
/// handed their operands.
pub(crate) fn vectors_against_gmp(isa: Isa, bits: usize, count: usize) -> Verdict {
    let folder = TempDir::new().unwrap();
    let generate = |design: &str| {
        let line = format!(
            "vectors --generator 1 --op modexp --bits {bits} --count {count} --out out --force {design}"
        );
        run(cryptosim(&line).current_dir(folder.path()).env(Isa::VARIABLE, isa.name()));
    };
    generate("");
    let (mut operands, mut results) = (String::new(), String::new());
    for line in fs::read_to_string(folder.path().join("out/vectors.jsonl")).unwrap().lines() {
        let vector: Value = serde_json::from_str(line).unwrap();
        let digits = |field: &str| vector[field].as_str().unwrap();
        operands += &(["base", "exponent", "modulus"].map(digits).join(" ") + "\n");
        results += &format!("{}\n", digits("result"));
    }
    fs::write(folder.path().join("operands"), operands).unwrap();
    let script = || {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/race/gmp_loop.py");
        let operands = File::open(folder.path().join("operands")).unwrap();
        let mut python = Command::new("python3");
        assert!(run(python.arg(path).env_remove("PYTHONUNBUFFERED").stdin(operands)) == results);
    };
    let races = Races::run([&script, &|| generate(""), &|| generate("--arch serial")]);
    let [gmp, plain, on_design] = [0, 1, 2].map(|side| races.median(|seconds| seconds[side]));
    let (gain, cost) = (races.median(|it| it[0] / it[1]), races.median(|it| it[2] / it[1]));
    let target = match isa.name() {
        "avx512" => 2.0,
        "avx2" => 0.9,
        _ => 0.0,
    };
    let figures = format!(
        "{count} in {plain:.2} s, gmpy2 {gmp:.2} s: {gain:.2}x as fast, target {target}x; with --arch {on_design:.2} s, {cost:.2}x the time, target at most 1.5x"
    );
    (figures, gain >= target && cost <= 1.5)
}

pub(crate) fn fast_against_modpow(design: Design, target: f64) -> Verdict {
    let job = seeded_job(design.bits(), design.bits(), 0);
    against_modpow(
        || drop(black_box(Exponentiation::new(&design, &job).unwrap().output(Mode::Fast))),
        &job,
        target,
    )
}

/// Loading and the precomputation count. The first round finds the schedules, which are then kept.
pub(crate) fn fast_p256_against_modpow(algorithm: ecc::Algorithm) -> Verdict {
    let design = ecc::Design::new(256, 2).unwrap().with_algorithm(algorithm);
    let (_, job) = seeded_multiplication("P-256");
    let jump = || drop(black_box(Loaded::new(&design, &job).unwrap().jump(|_| ())));
    against_modpow(jump, &seeded_job(1024, 1024, 0), 10.0)
}

fn against_modpow(jump: impl Fn(), job: &Job, target: f64) -> Verdict {
    let modpow = || drop(black_box(job.base().modpow(job.exponent(), job.modulus())));
    let [ours, theirs] = best_of(300, wall_time, [&jump, &modpow]).map(|seconds| seconds * 1e3);
    let ratio = ours / theirs;
    (
        format!(
            "{ours:.3} ms, modpow {theirs:.3} ms: {ratio:.2}x the time, target at most {target}x"
        ),
        ratio <= target,
    )
}

/// The engine works in lanes and checks a sample. The bare side checks each of its runs.
pub(crate) fn engine_against_bare() -> Verdict {
    let (design, job) =
        (Design::serial(1024, 64, Variant::Saggese).unwrap(), seeded_job(1024, 1024, 0));
    let system = System::new(design, Cores::Exactly(15), 4, None).unwrap();
    let engine = || {
        drop(
            batch::run(
                &system,
                std::slice::from_ref(&job),
                batch::Load::of(1000),
                Mode::Fast,
                drop,
            )
            .unwrap(),
        )
    };
    let bare = || (0..1000).for_each(|_| drop(black_box(design.run(&job, Mode::Fast).unwrap())));
    let [ours, theirs] = best_of(5, wall_time, [&engine, &bare]);
    let ratio = ours / theirs;
    (
        format!("{ours:.2} s, bare {theirs:.2} s: {ratio:.2}x the time, target at most 0.4x"),
        ratio <= 0.4,
    )
}
