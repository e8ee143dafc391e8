//! Clock by clock, against each twin under Verilator.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use cryptosim::{BigUint, Design, ecc};
use cryptosim_catalog::pka::Scheme;
use serde_json::Value;
use tempfile::TempDir;

use crate::measure::{Races, Verdict, cryptosim, hex, operands};
use crate::twin::{Twin, libraries, run, seeded_job, seeded_multiplication, seeded_protocol};

/// The search for schedules takes as long as ten point multiplications, so fewer would time start-up.
const MULTIPLICATIONS: usize = 48;

/// A design's heat. The targets are the least ratios to its twin.
pub(crate) struct Entry<'a> {
    pub(crate) flags: &'a str,
    pub(crate) unwatched: f64,
    pub(crate) watched: f64,
    /// The register that is read on every edge.
    pub(crate) probe: &'a str,
}

/// The work that all contenders do, `count` times over.
struct Work<'a> {
    twin: Twin,
    curve: &'a str,
    /// That of the signature engine.
    op: &'a str,
    numbers: [&'a BigUint; 3],
    count: usize,
}

pub(crate) fn exponentiator(entry: &Entry<'_>, design: Design, exponent_bits: usize) -> Verdict {
    let job = seeded_job(design.bits(), exponent_bits, 0);
    let line = format!("run --json {} {}", entry.flags, operands(&job));
    let ours = || {
        let report: Value = serde_json::from_str(&run(&mut cryptosim(&line))).unwrap();
        (hex(&report["runs"][0]["raw"]), report["runs"][0]["cycles"].as_u64().unwrap())
    };
    let numbers = [job.modulus(), job.exponent(), job.base()];
    race(
        entry,
        &Work { twin: Twin::new(&design, &job), curve: "", op: "", numbers, count: 1 },
        ours,
    )
}

/// Our side searches for its schedules and writes vectors too, where the twin is handed its program.
pub(crate) fn on_curve(entry: &Entry<'_>, curve: &str, bits: usize) -> Verdict {
    let (folder, (scalar, job)) = (TempDir::new().unwrap(), seeded_multiplication(curve));
    let ecc::Point::Affine(x, y) = ecc::Curve::named(curve).unwrap().generator().clone() else {
        unreachable!("a generator is finite")
    };
    let cases = format!("{scalar:#x},{x:#x},{y:#x}\n").repeat(MULTIPLICATIONS);
    fs::write(folder.path().join("cases.csv"), format!("scalar,x,y\n{cases}")).unwrap();
    let line = format!(
        "vectors {} --mode step --op scalar-mult --curve {curve} --operands cases.csv --out out --force",
        entry.flags
    );
    let ours = || {
        run(cryptosim(&line).current_dir(folder.path()));
        let vectors = fs::read_to_string(folder.path().join("out/vectors.jsonl")).unwrap();
        let last: Value =
            serde_json::from_str(vectors.lines().nth(MULTIPLICATIONS - 1).unwrap()).unwrap();
        let cycles = ["cycles", "precompute_cycles"].map(|name| last[name].as_u64().unwrap());
        (hex(&last["result_x"]) + (hex(&last["result_y"]) << bits), cycles[0] + cycles[1])
    };
    let twin = Twin::on_curve(&ecc::Design::new(bits, 2).unwrap(), &job);
    race(
        entry,
        &Work { twin, curve, op: "", numbers: [&scalar, &x, &y], count: MULTIPLICATIONS },
        ours,
    )
}

/// Key agreements on P-256. Our side assembles its program, and checks each answer against num-bigint.
pub(crate) fn agreeing(entry: &Entry<'_>, dsps: usize) -> Verdict {
    let (folder, curve) = (TempDir::new().unwrap(), ecc::Curve::named("P-256").unwrap());
    let job = seeded_protocol(dsps, Scheme::Ecdh(curve));
    let [scalar, x, y] = job.inputs() else { unreachable!("an agreement has three inputs") };
    let cases = format!("{scalar:#x},{x:#x},{y:#x}\n").repeat(MULTIPLICATIONS);
    fs::write(folder.path().join("cases.csv"), format!("scalar,x,y\n{cases}")).unwrap();
    let line = format!(
        "vectors {} --mode step --op ecdh --operands cases.csv --out out --force",
        entry.flags
    );
    let ours = || {
        run(cryptosim(&line).current_dir(folder.path()));
        let vectors = fs::read_to_string(folder.path().join("out/vectors.jsonl")).unwrap();
        let last: Value = serde_json::from_str(vectors.lines().last().unwrap()).unwrap();
        let shared = hex(&last["result_x"]) << job.design.program.config.word_bits();
        (shared + u8::from(last["valid"] == true), last["cycles"].as_u64().unwrap())
    };
    let twin = Twin::of_engine(&format!("--op ecdh --dsps {dsps}"), job.clone());
    let work =
        Work { twin, curve: "P-256", op: "ecdh", numbers: [scalar, x, y], count: MULTIPLICATIONS };
    race(entry, &work, ours)
}

/// Builds `edges.c` in `folder`, and gives the command that does the `work` and reads a signal.
fn edge_by_edge(
    folder: &Path,
    flags: &str,
    work: &Work<'_>,
    cycles: u64,
) -> impl Fn(&str) -> Command {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    run(Command::new("gcc")
        .args(["-O2", "-Wall", "-Werror", "-o", "edges", "-I"])
        .args([root.join("crates/ffi/include"), root.join("benches/race/edges.c")])
        .arg(libraries().join("libcryptosim_ffi.a"))
        .args(["-lm", "-lpthread", "-ldl"])
        .current_dir(folder));
    let words = work.numbers.iter().map(|it| it.bits().div_ceil(32) as usize).fold(1, usize::max);
    let bytes =
        work.numbers.map(|it| it.to_bytes_le().into_iter().chain([0; 2048]).take(4 * words));
    fs::write(folder.join("numbers"), Vec::from_iter(bytes.into_iter().flatten())).unwrap();
    move |signal| {
        let mut command = Command::new(folder.join("edges"));
        command.args([flags, work.curve, &work.count.to_string(), &cycles.to_string(), signal]);
        command
            .args([&words.to_string(), work.op])
            .stdin(File::open(folder.join("numbers")).unwrap());
        command
    }
}

/// Whole processes on all sides: start-up, parsing and our check against num-bigint all count.
fn race(entry: &Entry<'_>, work: &Work<'_>, ours: impl Fn() -> (BigUint, u64)) -> Verdict {
    let folder = TempDir::new().unwrap();
    let verilated = work.twin.verilate(folder.path());
    let (raw, cycles) = work.twin.answer(&run(&mut verilated()));
    assert_eq!(ours(), (raw, cycles));
    fs::write(folder.path().join("jobs.txt"), work.twin.job().repeat(work.count)).unwrap();
    let edges = edge_by_edge(folder.path(), entry.flags, work, cycles);

    let races = Races::run([
        &|| drop(run(&mut verilated())),
        &|| drop(ours()),
        &|| drop(run(&mut edges(""))),
        &|| drop(run(&mut edges(entry.probe))),
    ]);
    let millions = (cycles * work.count as u64) as f64 / 1e6;
    let rate = [0, 1, 2, 3].map(|side| races.median(|seconds| millions / seconds[side]));
    let ratio = [0, 1, 2, 3].map(|side| races.median(|seconds| seconds[0] / seconds[side]));
    let Entry { unwatched, watched, probe, .. } = *entry;
    let figures = format!(
        "Verilator {:.1} M cycles/s; unwatched {:.1} M, {:.1}x, target {unwatched}x; an edge a call {:.1} M, {:.1}x, target {watched}x; reading {probe} too {:.1} M, {:.1}x",
        rate[0], rate[1], ratio[1], rate[2], ratio[2], rate[3], ratio[3]
    );
    (figures, ratio[1] >= unwatched && ratio[2] >= watched)
}

/// The faster arrays have no twin, so the plain array is their yardstick.
pub(crate) fn faster_against_plain() -> Verdict {
    let line = format!("run --json --arch systolic {}", operands(&seeded_job(1023, 4096, 0)));
    let cycles = |flags: &str| {
        let report = run(&mut cryptosim(&format!("{line} {flags}")));
        serde_json::from_str::<Value>(&report).unwrap()["runs"][0]["cycles"].as_f64().unwrap()
    };
    let flags = ["", "--radix 16 --window 4 --arrays 2"];
    let millions = flags.map(|flags| cycles(flags) / 1e6);
    let races = Races::run([&|| _ = cycles(flags[0]), &|| _ = cycles(flags[1])]);
    let [plain, faster] = [0, 1].map(|side| races.median(|seconds| millions[side] / seconds[side]));
    let share = races.median(|seconds| millions[1] / millions[0] * seconds[0] / seconds[1]);
    (
        format!("{faster:.1} M cycles/s, the plain array {plain:.1} M: {share:.2}x, target 0.25x"),
        share >= 0.25,
    )
}

/// A power trace of every edge, written to a file, against the twin with no tracing at all.
pub(crate) fn traced(flags: &str, design: Design) -> Verdict {
    let (folder, job) = (TempDir::new().unwrap(), seeded_job(design.bits(), design.bits(), 0));
    let twin = Twin::new(&design, &job);
    let verilated = twin.verilate(folder.path());
    let (_, cycles) = twin.answer(&run(&mut verilated()));
    let ours = |name: &str| {
        let line = format!("run {flags} {} --power {name}", operands(&job));
        run(cryptosim(&line).current_dir(folder.path()));
    };
    let races =
        Races::run([&|| drop(run(&mut verilated())), &|| ours("out.npy"), &|| ours("out.csv")]);
    let rate = [0, 1, 2].map(|side| races.median(|seconds| cycles as f64 / 1e6 / seconds[side]));
    let [array, text] = [1, 2].map(|side| races.median(|seconds| seconds[0] / seconds[side]));
    let figures = format!(
        "Verilator {:.1} M cycles/s; to .npy {:.1} M, {array:.1}x, target 2x; to .csv {:.1} M, {text:.1}x",
        rate[0], rate[1], rate[2]
    );
    (figures, array >= 2.0)
}
