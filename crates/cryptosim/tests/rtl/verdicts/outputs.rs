//! What a test leaves behind: a bench, builds, and reports.

use cryptosim_simulators::Simulator;

use super::{QUIRKY, among_cases, beside, failure, quirky, replace};
use crate::shell::{Shell, assert_contains};
use crate::simulation::BenchFile;
use crate::twin::run;

/// The kept `bench` passes in the folder `kept`, and fails on a changed answer.
fn stands_alone(shell: &Shell, bench: impl Fn() -> std::process::Command) {
    let answers = shell.read("kept/expected.txt");
    let count = answers.lines().count();
    assert!(count > 100, "it lacks its disturbed jobs");
    assert_contains(
        &run(bench().current_dir(shell.path("kept"))),
        &format!("PASS: {count} vectors"),
    );
    let rotated = answers.lines().cycle().skip(1).take(count).map(|line| format!("{line}\n"));
    shell.write("kept/expected.txt", rotated.collect::<String>());
    let output = bench().current_dir(shell.path("kept")).output().unwrap();
    assert!(!output.status.success());
    assert_contains(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), "FAIL: ");
}

#[test]
#[ignore = "needs Verilator, Icarus Verilog and GHDL"]
fn a_kept_bench_runs_without_cryptosim() {
    let shell = beside("styles");
    for simulator in [Simulator::Icarus, Simulator::Verilator] {
        shell.text("test --core axi_modmul.toml --sim icarus --count 30 --keep kept --force");
        let (file, folders) = (shell.path("kept/cryptosim_bench.v"), [shell.path("")]);
        stands_alone(&shell, BenchFile::new(&file, &folders).build(&shell, simulator));
    }
    shell.refuses("test --core axi_modmul.toml --keep kept", "kept is not empty");

    let shell = beside("styles");
    shell.text("test --core valid_modmul.toml --count 30 --keep kept");
    run(shell
        .tool("ghdl -a --std=08 ../valid_modmul.vhd cryptosim_bench.vhd")
        .current_dir(shell.path("kept")));
    stands_alone(&shell, || shell.tool("ghdl --elab-run --std=08 cryptosim_bench"));
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn force_spares_files_that_are_not_a_benchs() {
    let shell = quirky("");
    shell.write("vectors.txt", "mine");
    let (_, stderr) = shell.expect(2, &format!("{QUIRKY} --sim icarus --keep . --force"));
    assert_contains(&stderr, "vectors.txt is in the way");
    assert_eq!(shell.read("vectors.txt"), "mine");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn only_changed_sources_are_built_again() {
    let shell = quirky("`include \"quirk.vh\"\n");
    let builds = |status| {
        let mut command = shell.command(&format!("{QUIRKY} --sim icarus --count 8 --no-wave"));
        assert_eq!(
            command.env("CRYPTOSIM_CACHE", "cache").output().unwrap().status.code(),
            Some(status)
        );
        shell.list("cache").len()
    };
    shell.write("quirk.vh", "\n");
    let first = builds(0);
    assert_eq!(builds(0), first);
    shell.write("quirk.vh", "result <= 1;\n");
    assert_eq!(builds(1), first + 1);
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn a_new_file_that_hides_an_included_one_is_noticed() {
    for simulator in ["verilator", "icarus"] {
        let shell = among_cases();
        let test = format!(
            "test stale/top.v -I inc --top dut --op modadd --no-wave --no-shrink --sim {simulator}"
        );
        std::fs::create_dir_all(shell.path("inc/sub")).unwrap();
        shell.text(&test);
        shell.write("inc/sub/offset.vh", "`define OFFSET 1\n");
        failure(&shell, &test);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Icarus Verilog"]
fn a_build_that_a_full_disk_cuts_short_is_not_kept() {
    let shell = quirky("");
    std::fs::create_dir(shell.path("full")).unwrap();
    // As on a full disk, the bench's program loses its end and the compiler says nothing.
    shell.write(
        "full/iverilog",
        r#"#!/bin/sh
        PATH=${PATH#*:} iverilog "$@" || exit
        case "$*" in *bench.v*) for word; do case $word in *.vvp) truncate -s 4096 "$word"; esac; done; esac"#,
    );
    crate::secrets::chmod(&shell.path("full/iverilog"), 0o755);
    let test = |folder: &str| {
        let path = format!("{}:{}", shell.path(folder).display(), std::env::var("PATH").unwrap());
        let mut command = shell.command(&format!("{QUIRKY} --sim icarus --count 8"));
        command.env("CRYPTOSIM_CACHE", "cache").env("PATH", path).output().unwrap()
    };
    let refusal = test("full");
    assert_eq!((refusal.status.code(), shell.list("cache").len()), (Some(2), 0));
    assert_contains(&String::from_utf8_lossy(&refusal.stderr), "cache is full");
    assert!(test("roomy").status.success());
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn no_report_replaces_a_file_that_the_simulator_reads() {
    let shell = Shell::new();
    shell.write("width.vh", "`define K 32\n");
    shell.write(
        "wide.v",
        "module wide (input [31:0] a, b, output [63:0] p); assign p = a * b; endmodule\n",
    );
    shell.write(
        "core.v",
        "`include \"width.vh\"
         module core (input [`K-1:0] a, b, modulus, output [`K-1:0] result);
           wire [63:0] p; wide w (a, b, p); assign result = p % modulus;
         endmodule",
    );
    shell.write("core.toml", "top = 'core'\nop = 'modmul'\nsources = 'core.v'\n");
    for (simulator, source) in [
        ("verilator", "wide.v"),
        ("verilator", "width.vh"),
        ("icarus", "wide.v"),
        ("icarus", "width.vh"),
    ] {
        let (test, before) = (
            format!("test --core core.toml --sim {simulator} --junit {source}"),
            shell.read(source),
        );
        shell.refuses(&test, "--force");
        shell.refuses(&format!("{test} --force"), "it is an input");
        assert_eq!(shell.read(source), before);
    }
    shell.text("test --core core.toml");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn the_verdict_is_the_same_on_any_number_of_cores() {
    let shell = quirky("if (busy && last[15] && a[0]) result <= 0;");
    let [one, five] =
        [1, 5].map(|jobs| failure(&shell, &format!("{QUIRKY} --sim icarus --jobs {jobs}")));
    assert_eq!(one, five);
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_run_that_is_cut_says_how_far_it_came() {
    let shell = beside("styles");
    let test = "test --core bus_modexp.toml --sim icarus --count 100000 --time 0.5 --partial";
    let report = shell.json(test);
    assert!(report["vectors"].as_u64() < Some(100_000) && report["coverage"]["cut"] == "time");
    replace(&shell, "bus_modexp.toml", "value = \"base\"", "value = \"exponent\"");
    shell.write(
        "report.xml",
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"cryptosim modexp\"/>",
    );
    assert_contains(
        &shell.expect(2, &format!("{test} --junit report.xml")).1,
        "no input takes modexp's base",
    );
    assert_contains(&shell.read("report.xml"), "errors=\"1\"");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_failure_of_one_of_our_designs_comes_with_the_command_that_finds_its_first_wrong_cycle() {
    let shell = Shell::new();
    shell.text("rtl --arch serial --bits 40 --s 16 --out rtl");
    let unit = "rtl/serial_unit.v";
    replace(&shell, unit, "carry <= adder_carry;", "carry <= adder_carry && !(&left);");
    let report = failure(&shell, "test --core rtl/core.toml --count 30 --fail-fast --sim icarus");
    let command = report["smallest"]["compare"].as_str().unwrap();
    let (found, _) = shell.expect(1, command.strip_prefix("cryptosim ").unwrap());
    assert_contains(&found, ".carry differs on cycle");
}
