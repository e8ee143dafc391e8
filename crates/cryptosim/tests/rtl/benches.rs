//! The example test benches, run as a user would. Each must pass, and must fail on a wrong vector.

use std::process::Command;

use cryptosim_simulators::Simulator;

use crate::shell::{Shell, assert_contains};
use crate::simulation::BenchFile;
use crate::twin::{rtl_folder, run};

/// Runs the bench on the set, then again with one digit of `file` changed at the end of `line`.
fn passes_then_fails(shell: &Shell, bench: impl Fn() -> Command, (file, line): (&str, usize)) {
    let count = shell.json_lines("vectors/vectors.jsonl").len();
    assert_contains(&run(&mut bench()), &format!("PASS: {count} vectors"));
    assert_eq!(shell.json("check vectors results.txt")["passed"], true);
    let mut lines: Vec<String> = shell.read(file).lines().map(str::to_owned).collect();
    let last = lines[line].pop();
    lines[line].push(if last == Some('0') { '1' } else { '0' });
    shell.write(file, lines.join("\n") + "\n");
    assert_fails(bench(), "FAIL: 1 of");
}

#[track_caller]
fn assert_fails(mut bench: Command, message: &str) {
    let output = bench.output().unwrap();
    assert!(!output.status.success());
    assert_contains(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), message);
}

#[test]
#[ignore = "needs Icarus Verilog and Verilator"]
fn the_modexp_bench_checks_the_twins_result_and_cycles() {
    for (simulator, arch, k, wrong_line) in [
        (Simulator::Icarus, "serial --s 8", 13, 5),
        (Simulator::Icarus, "carry-save", 13, 6),
        (Simulator::Icarus, "systolic", 7, 5),
        (Simulator::Verilator, "serial --s 64", 253, 6),
        (Simulator::Verilator, "carry-save", 128, 5),
        (Simulator::Verilator, "systolic", 64, 6),
    ] {
        let shell = Shell::new();
        shell.vectors(&format!("--arch {arch} --op modexp --bits {k} --count 256 --format lines"));
        let option = match arch.split_once(" --s ") {
            Some((_, s)) => ("S", s.parse().unwrap()),
            None => ("TWIN", if arch == "systolic" { 2 } else { 1 }),
        };
        let file = rtl_folder().join("benches/modexp_tb.v");
        let folders = ["serial", "carry_save", "systolic"].map(|twin| rtl_folder().join(twin));
        let bench =
            BenchFile { parameters: &[("K", k), option], ..BenchFile::new(&file, &folders) };
        passes_then_fails(
            &shell,
            bench.build(&shell, simulator),
            ("vectors/vectors.txt", wrong_line),
        );
        assert_contains(&shell.text("check vectors results.txt"), "and 256 cycle counts");
    }
}

#[test]
#[ignore = "needs Icarus Verilog and Verilator"]
fn the_montmul_bench_reads_readmemh() {
    for simulator in [Simulator::Icarus, Simulator::Verilator] {
        let shell = Shell::new();
        shell.vectors("--op montmul --bits 128 --word-bits 32 --format readmemh --exclude operand-unreduced --fields modulus,a,b,result,n_prime_word");
        let (file, folders) =
            (rtl_folder().join("benches/montmul_tb.v"), [rtl_folder().join("montmul")]);
        let bench = BenchFile::new(&file, &folders).build(&shell, simulator);
        passes_then_fails(&shell, bench, ("vectors/vectors.memh", 16));
    }
}

#[test]
#[ignore = "needs GHDL"]
fn the_vhdl_benches_read_the_package_and_the_text() {
    let shell = Shell::new();
    shell.vectors(
        "--op montmul --bits 269 --exclude operand-unreduced --count 256 --format vhdl,lines",
    );
    let source = |name: &str| rtl_folder().join("vhdl").join(name);
    for standard in ["93", "08"] {
        run(shell
            .tool(&format!("ghdl -a --std={standard} vectors/vectors.vhd"))
            .args(["montmul.vhd", "package_tb.vhd"].map(source)));
        let bench = |r_bits| {
            shell.tool(&format!("ghdl --elab-run --std={standard} package_tb -gR_BITS={r_bits}"))
        };
        assert_contains(&run(&mut bench(288)), "PASS: 256 vectors");
        assert_fails(bench(269), "FAIL: vector 0");
    }
    run(shell.tool("ghdl -a --std=08").arg(source("textio_tb.vhd")));
    let bench = || shell.tool("ghdl --elab-run --std=08 textio_tb -gK=269 -gR_BITS=288");
    passes_then_fails(&shell, bench, ("vectors/vectors.txt", 3));
}

#[test]
#[ignore = "needs Icarus Verilog and a python3 with cocotb"]
fn the_cocotb_bench_checks_the_twins_result_and_cycles() {
    let shell = Shell::new();
    let vectors = shell.vectors("--arch serial --s 8 --variant cilardo --op modexp --bits 16");
    let bench = || {
        let mut command = shell.tool("python3 -B");
        command
            .arg(rtl_folder().join("cocotb/modexp_bench.py"))
            .arg("vectors")
            .env("PYTHONDONTWRITEBYTECODE", "1");
        command
    };
    assert_contains(&run(&mut bench()), "TESTS=1 PASS=1 FAIL=0");
    for (field, wrong) in [("cycles", 1000.into()), ("raw", "0".into())] {
        let mut vector = vectors[0].clone();
        vector[field] = wrong;
        shell.write("vectors/vectors.jsonl", vector.to_string());
        assert_fails(bench(), "vector 0");
    }
}
