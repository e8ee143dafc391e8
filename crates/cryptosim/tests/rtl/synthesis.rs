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

#[test]
#[ignore = "needs Yosys and nextpnr"]
fn so_do_designs_on_the_other_families() {
    let designs = [
        ("ice40-up5k", "--bits 768 --dsps 2 --op verify", 0),
        // Each ring is predicted in whole tiles, and these two share one by halves.
        ("artix7-35t", "--bits 1536 --dsps 3 --s 20 --crt", 1),
    ];
    designs.par_iter().for_each(|&(device, design, shared_tiles)| {
        let (shell, design) = (Shell::new(), format!("--arch dsp {design} --bus apb"));
        shell.text(&format!("synth {design} --device {device} --out mine.toml"));
        let [own, predicted] = ["--timing mine.toml".to_owned(), format!("--device {device}")]
            .map(|table| shell.json(&format!("run {design} --mode fast {table}")));
        assert_eq!(own["area"]["basis"], "synthesised");
        assert_eq!(own["clock"].is_null(), device.starts_with("artix"));
        for (kind, over) in [("dsps", 0), ("brams", shared_tiles)] {
            let due = own["resources"][kind].as_u64().unwrap() + over;
            assert_eq!(predicted["resources"][kind], due, "{kind} on {device}");
        }
        let [own, predicted] = [own, predicted].map(|it| it["resources"]["luts"].as_f64().unwrap());
        assert!((predicted / own - 1.0).abs() < 0.15, "{own} {predicted}");
    });
}

#[test]
#[ignore = "needs Yosys, OpenSTA and the OSU cells"]
fn an_asic_has_an_area_in_gates_and_a_clock_that_follow_its_word() {
    let (shell, cells) = (Shell::new(), "/usr/share/qflow/tech/osu018/osu018_stdcells.lib");
    let report = shell
        .json(&format!("synth --arch serial --bits 29 --s 4,32 --liberty {cells} --out asic.toml"));
    let [narrow, wide] = [0, 1]
        .map(|it| ["area", "period_ns"].map(|key| report["designs"][it][key].as_f64().unwrap()));
    // Eight numbers of 32 bits are in flip-flops, each of four gates or more.
    assert!(
        narrow[0] > 1024.0 && wide[0] > narrow[0] && (0.5..10.0).contains(&wide[1]),
        "{report}"
    );
    let run = shell.json("run --arch serial --bits 29 --s 32 --timing asic.toml");
    assert!(
        run["area"]["unit"] == "GE"
            && run["area"]["value"] == wide[0]
            && run["clock"]["period_ns"] == wide[1]
    );

    shell.write("empty.lib", "library (none) { }");
    assert_contains(
        &shell.expect(2, "synth --arch serial --bits 29 --liberty empty.lib --out none.toml").1,
        "could not synthesise",
    );
}
