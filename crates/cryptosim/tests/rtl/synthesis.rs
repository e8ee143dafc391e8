//! What `rtl` writes, in simulators and in synthesis.

use std::process::Command;

use rayon::prelude::*;
use serde_json::Value;

use crate::shell::{Shell, assert_contains, manual};
use crate::twin::run;

/// One of each twin, with no parameter at its default.
const DESIGNS: [&str; 5] = [
    "serial --bits 45 --s 8 --variant cilardo",
    "carry-save --bits 21",
    "systolic --bits 24",
    "dsp --bits 150 --s 9 --dsps 2 --depth 2 --window 2",
    "ecc --curve toy.toml --multipliers 3 --algorithm ladder",
];

/// A shell in whose folder `out` the design is, and the report.
fn written(design: &str) -> (Shell, Value) {
    let (shell, page) = (Shell::new(), manual("ecc.md"));
    shell.write("toy.toml", page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap());
    let report = shell.json(&format!("rtl --arch {design} --out out"));
    (shell, report)
}

fn inside(shell: &Shell, line: &str) -> Command {
    let mut command = shell.tool(line);
    command.current_dir(shell.path("out"));
    command
}

fn sources(report: &Value) -> Vec<&str> {
    report["sources"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn every_written_design_passes_its_bench_and_its_core_file() {
    DESIGNS.par_iter().for_each(|design| {
        let (shell, report) = written(design);
        let bench = report["bench"].as_str().unwrap();
        run(inside(&shell, "iverilog -g2012").arg(bench).args(sources(&report)));
        assert_contains(&run(&mut inside(&shell, "vvp a.out")), "PASS: 8 vectors");
        assert_contains(&shell.text("check out/vectors out/results.txt"), "and 8 cycle counts");
        // Most of these twins give N in place of 0.
        let cases = match design.starts_with("ecc") {
            true => "--count 12",
            false => "--case modulus=9,base=3,exponent=2 --case modulus=3233,base=65,exponent=17",
        };
        let verdict = shell.text(&format!("test --core out/core.toml --sim icarus {cases}"));
        assert_contains(&verdict, "PASS: all");

        // The last field of a line is a count of cycles.
        let vectors = shell.read("out/vectors/vectors.txt");
        shell.write("out/vectors/vectors.txt", vectors.trim_end().to_owned() + "1\n");
        let output = inside(&shell, "vvp a.out").output().unwrap();
        assert_contains(&String::from_utf8_lossy(&output.stdout), "FAIL: 1 of 8");
    });
}

#[test]
#[ignore = "needs Yosys"]
fn every_twin_passes_yosys_with_its_memories_and_multipliers_mapped() {
    let cells = ["TRELLIS_DPR16X4", "TRELLIS_FF", "TRELLIS_DPR16X4", "MULT18X18D", "DP16KD"];
    DESIGNS.par_iter().zip(cells).for_each(|(design, cell)| {
        let (shell, report) = written(design);
        let log = run(&mut inside(&shell, "yosys synth.ys"));
        assert!(!log.contains("Latch inferred") && !log.contains("logic loop"), "{design}");
        let netlist: Value = serde_json::from_str(&shell.read("out/netlist.json")).unwrap();
        let cells = netlist["modules"][report["top"].as_str().unwrap()]["cells"].as_object();
        assert!(cells.unwrap().values().any(|it| it["type"] == cell), "{design} has no {cell}");
    });
}

#[test]
#[ignore = "needs Yosys and nextpnr"]
fn a_small_ring_places_and_routes_as_the_shipped_table_predicts() {
    let (shell, design) = (Shell::new(), "--arch dsp --bits 768 --dsps 2 --window 2");
    let report = shell.json(&format!("synth {design} --device ecp5-25k --out mine.csv"));
    let (measured, run) = (&report["designs"][0], format!("run {design} --op verify"));
    let [own, predicted] = ["--timing mine.csv", "--device ecp5-25k"]
        .map(|table| shell.json(&format!("{run} {table}")));
    assert_eq!(own["clock"]["basis"], "synthesised");
    assert_eq!(own["clock"]["limited_by"], measured["critical"]);
    assert_eq!(own["clock"]["period_ns"], measured["period_ns"]);
    assert_eq!(own["resources"], measured["resources"]);

    let error = |path: &str| {
        let [own, predicted] =
            [&own, &predicted].map(|it| it.pointer(path).unwrap().as_f64().unwrap());
        (predicted / own - 1.0).abs()
    };
    assert_eq!(error("/resources/dsps"), 0.0);
    assert!(
        error("/resources/luts") < 0.15 && error("/clock/period_ns") < 0.2,
        "{own} {predicted}"
    );
}
