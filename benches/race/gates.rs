//! A core's gates in lanes, against Verilator on the same gates and on the RTL.

use std::fs;
use std::path::Path;
use std::process::Command;

use clap::{Args, FromArgMatches};
use cryptosim_bench::{BUFFERED, Instance, Language, NAME};
use cryptosim_gates::Damage;
use cryptosim_tasks::test::{Request, rig};
use serde_json::Value;
use tempfile::TempDir;

use crate::measure::{Races, Verdict, cryptosim, wall_time};
use crate::twin::{rtl_folder, run};

/// Of the lanes' rate to Verilator's on the same gates.
const TARGET: f64 = 100.0;

/// The cycles of one run on the gates under Verilator, and on the RTL.
const CYCLES: [u64; 2] = [100_000, 4_000_000];

/// A core of `examples/rtl`, with the parameters that its sources have.
pub(crate) struct Core {
    pub(crate) sources: &'static str,
    pub(crate) flags: &'static str,
    pub(crate) faults: u64,
}

/// The bench in `folder` around these `sources`, compiled for speed.
fn verilated(
    folder: &Path,
    name: &str,
    sources: impl IntoIterator<Item = impl AsRef<Path>>,
) -> impl Fn() -> Command {
    let mut build = Command::new("verilator");
    build.args("--cc --exe --build -j 2 --prefix Vbench -O3 --x-assign fast --x-initial fast --no-timing -Wno-fatal -Wno-lint -Wno-style".split(' '));
    build.args([
        "-DCRYPTOSIM_DRIVES_THE_CLOCK",
        "--top-module",
        NAME,
        "--Mdir",
        name,
        "bench.v",
        "-CFLAGS",
        "-O3 -march=native",
    ]);
    build
        .args(["-MAKEFLAGS", "OPT_FAST=-O3 OPT_GLOBAL=-O3"])
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/race/gates.cpp"));
    for source in sources {
        build
            .arg(format!("-I{}", source.as_ref().parent().unwrap().display()))
            .arg(source.as_ref());
    }
    run(build.current_dir(folder));
    let (program, jobs) = (folder.join(name).join("Vbench"), folder.join(format!("{name}.txt")));
    move || {
        let mut command = Command::new(&program);
        command
            .args([BUFFERED, "+live=1", "+bench_vectors=1000000000"])
            .stdin(fs::File::open(&jobs).unwrap());
        command
    }
}

/// The whole of `cryptosim faults`, by CPU time and with its simulator's build at hand. Verilator runs the same
/// bench with no fault, on jobs that are made for it and that nobody judges.
pub(crate) fn against_verilator(Core { sources, flags, faults }: &Core) -> Verdict {
    let (folder, examples) = (TempDir::new().unwrap(), format!("{}/", rtl_folder().display()));
    let (sources, flags) = (
        Vec::from_iter(sources.split(' ').map(|it| rtl_folder().join(it))),
        flags.replace('@', &examples),
    );
    let parser = Request::augment_args(clap::Command::new("test"));
    let request = Request::from_arg_matches(
        &parser.get_matches_from(["test"].into_iter().chain(flags.split(' '))),
    );
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    let gates = rig::open(&request.unwrap(), &mut (), |rig, _| {
        let (trial, top, (edition, other_tops, parameters)) =
            (rig.harness.trial, rig.subject.setup.top, Default::default());
        write("gates.v", rig.harness.netlist.verilog(&top, Damage::None));
        write(
            "bench.v",
            trial.bench().source(
                &Instance { top, language: Language::Verilog, edition, other_tops, parameters },
                trial.pace(),
            ),
        );
        let lines =
            Vec::from_iter(trial.probes().map(|it| {
                trial.bench().job_lines(it.0, Default::default(), trial.idle()).unwrap()
            }));
        for (name, cycles) in ["gates.txt", "rtl.txt"].into_iter().zip(CYCLES) {
            let jobs =
                lines.iter().cloned().cycle().take(cycles.div_ceil(trial.pace().usual) as usize);
            write(name, trial.bench().idle_line(trial.idle())? + &String::from_iter(jobs));
        }
        Ok(rig.subject.gates)
    });
    let (on_gates, on_rtl) = (
        verilated(folder.path(), "gates", [folder.path().join("gates.v")]),
        verilated(folder.path(), "rtl", &sources),
    );
    let ours = || run(&mut cryptosim(&format!("faults {flags} --faults {faults} --json")));
    let edges = |mut command| run(&mut command).lines().last().unwrap().parse::<f64>().unwrap();
    let cycles = [
        serde_json::from_str::<Value>(&ours()).unwrap()["simulated_cycles"].as_f64().unwrap(),
        edges(on_gates()),
        edges(on_rtl()),
    ];
    let races = Races::run([&|| drop(ours()), &|| drop(run(&mut on_gates())), &|| {
        drop(run(&mut on_rtl()))
    }]);
    let [over_gates, over_rtl] =
        [1, 2].map(|other| races.median(|it| cycles[0] / it[0] / (cycles[other] / it[other])));
    let (gates, rate) = (gates.unwrap(), races.median(|it| cycles[0] / it[0] / 1e6));
    (
        format!(
            "{gates} gates, {rate:.1} M cycles/s: {over_gates:.0}x Verilator on the gates, target {TARGET}x; {over_rtl:.1}x on the RTL"
        ),
        over_gates >= TARGET,
    )
}

/// The tutorial's core with its fix, in a folder that is also its cache.
pub(crate) fn mended_tutorial() -> TempDir {
    let (folder, source) = (
        TempDir::new().unwrap(),
        fs::read_to_string(rtl_folder().join("tutorial/montmul.v")).unwrap(),
    );
    let mended =
        source.replace("t_word < n_word;", "t_word < n_word || t_word == n_word && borrow;");
    fs::write(folder.path().join("montmul.v"), mended).unwrap();
    folder
}

/// From an empty cache, and then again.
pub(crate) fn mutate_tutorial() -> Verdict {
    let folder = mended_tutorial();
    let mutate = || {
        let mut command = cryptosim("mutate montmul.v --top montmul --op montmul");
        drop(run(command.current_dir(folder.path()).env("CRYPTOSIM_CACHE", "cache")));
    };
    let [cold, warm] = [(); 2].map(|()| wall_time(&mutate));
    (
        format!("{cold:.1} s, target 20 s; {warm:.1} s with the simulator's build at hand"),
        cold <= 20.0,
    )
}
