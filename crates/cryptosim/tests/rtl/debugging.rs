//! `diff` and the C interface on real simulators.

use std::path::Path;

use cryptosim::{BigUint, Design, Job, Variant};
use cryptosim_reference::montgomery::r_squared;
use cryptosim_simulators::Simulator;
use serde_json::Value;

use crate::faults;
use crate::registers::compile;
use crate::shell::{Shell, assert_contains};
use crate::simulation::BenchFile;
use crate::twin::{Twin, libraries, rtl_folder, run, seeded_job};

/// What the scoreboard example watches.
const WATCHED: &str = "q,carry,left,right,sum";

fn flags(job: &Job) -> String {
    format!("--modulus {} --exponent {} --base {}", job.modulus(), job.exponent(), job.base())
}

/// The cycle and the signal of the first difference.
fn first(shell: &Shell, arguments: &str) -> Option<(u64, String)> {
    let output = shell.command(&format!("diff --json {arguments}")).output().unwrap();
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let mismatch = report["first_mismatch"].as_object();
    assert_eq!(output.status.code(), Some(mismatch.is_some().into()));
    mismatch.map(|it| (it["cycle"].as_u64().unwrap(), it["signal"].as_str().unwrap().to_owned()))
}

#[test]
#[ignore = "needs Verilator"]
fn diff_and_the_scoreboard_name_the_same_cycle_and_signal_for_every_fault() {
    const K: u64 = 29;
    const M: u64 = 8;
    const H: u64 = 130;
    let (shell, design) = (Shell::new(), Design::serial(K as usize, 4, Variant::Saggese).unwrap());
    let job = Job::new(
        0x1f0f_f0fbu32.into(),
        (BigUint::from(1u32) << (H - 1)) + 0x1005u32,
        0x0a00_ff07u32.into(),
    )
    .unwrap();
    faults::plant(faults::SERIAL, &rtl_folder().join("serial"), &shell.path("faulty"));
    let faulty = || Twin { folder: shell.path("faulty"), ..Twin::new(&design, &job) };
    let dumping = faulty().traced().verilate(&shell.path("dumping"));
    let scoreboard = faulty().in_lockstep().verilate(&shell.path("scoreboard"));

    let against = format!("--arch serial --s 4 {} --against dumping/out.vcd", flags(&job));
    let mut found = Vec::new();
    for number in 0..=faults::SERIAL.len() {
        let fault = format!("+fault={number}");
        run(dumping().args([&fault, "+cycles=40000"]));
        let log = String::from_utf8(scoreboard().arg(&fault).output().unwrap().stdout).unwrap();
        let named = log.split_once("cryptosim: ").map(|(_, message)| {
            let words: Vec<&str> = message.split([' ', ':']).collect();
            (words[4].parse().unwrap(), words[0].to_owned())
        });
        assert_eq!(
            first(&shell, &format!("{against} --signals {WATCHED}")),
            named,
            "{fault}\n{log}"
        );
        found.push((named, first(&shell, &against)));
    }
    assert_eq!(found[0], (None, None));
    assert!(found.iter().filter(|both| both.0.is_some()).count() >= 15, "{found:#?}");

    // From the paper's phases: 2M + 2 cycles before each loop, and K + 3 passes of M in it.
    let product = 2 * M + 2 + (K + 3) * M;
    for (what, cycle, signal) in [
        ("the drain is one cycle short", 2 * M + 1, "control.state"),
        ("one iteration too few", product - M, "control.state"),
        ("one exponent bit too few", 0, "control.last_product"),
        ("the product counter is too narrow", 128 * product, "control.product"),
    ] {
        let number = 1 + faults::SERIAL.iter().position(|fault| fault.what == what).unwrap();
        assert_eq!(found[number].1, Some((cycle, signal.to_owned())), "{what}");
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn wide_signals_and_products_are_read_from_vcd_and_fst() {
    let (shell, job) = (Shell::new(), seeded_job(2100, 2, 0));
    let simulate = compile(
        &shell,
        Simulator::Icarus,
        &[Twin::new(&Design::carry_save(2100).unwrap(), &job)],
        "",
    );
    for format in ["-vcd", "-fst"] {
        run(simulate().arg(format));
        let report =
            shell.text(&format!("diff --arch carry-save {} --against out.vcd", flags(&job)));
        assert_contains(&report, "Scope \"top.case0.twin\"");
        assert!(!report.contains("Not in the waveform"), "{report}");
    }

    // A core with another word size has our products on other cycles.
    let job = seeded_job(30, 9, 0);
    let twin = Twin::new(&Design::serial(30, 8, Variant::Cilardo).unwrap(), &job);
    run(&mut compile(&shell, Simulator::Icarus, &[twin], "")());
    let line =
        format!("diff --arch carry-save {} --against out.vcd --valid product_valid", flags(&job));
    for unit in ["z", "p"] {
        assert_contains(
            &shell.text(&format!("{line} --result {unit}.u")),
            &format!("PASS: 11 products of {unit} agree"),
        );
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_later_job_may_start_on_what_the_one_before_left() {
    let shell = Shell::new();
    let vectors = shell.vectors(
        "--arch serial --s 8 --bits 13 --op modexp --include random --count 4 --format lines",
    );
    let bench = std::fs::read_to_string(rtl_folder().join("benches/modexp_tb.v")).unwrap();
    shell.write("modexp_tb.v", bench.replace("endmodule", "initial $dumpvars;\nendmodule"));
    let (file, folders) = (shell.path("modexp_tb.v"), [rtl_folder().join("serial")]);
    let bench = BenchFile { parameters: &[("K", 13), ("S", 8)], ..BenchFile::new(&file, &folders) };
    run(&mut bench.build(&shell, Simulator::Icarus)());
    for (job, vector) in [(2, 1), (4, 3), (3, 1)] {
        let [n, e, x] =
            ["modulus", "exponent", "base"].map(|name| vectors[vector][name].as_str().unwrap());
        let line = format!(
            "--arch serial --s 8 --modulus 0x{n} --exponent 0x{e} --base 0x{x} --against dump.vcd --job {job}"
        );
        assert_eq!(
            first(&shell, &format!("{line} --signals z,p,product,result_word")).is_none(),
            job == vector + 1,
            "job {job}"
        );
    }
}

#[test]
#[ignore = "needs GHDL"]
fn a_vhdl_core_is_compared_by_product() {
    let (shell, job) = (Shell::new(), seeded_job(2052, 4, 0));
    let literal = |value: &BigUint| format!("x\"{value:0513x}\"");
    let [n, x, r2] = [job.modulus(), job.base(), &r_squared(job.modulus(), 2054)].map(literal);
    shell.write("tb.vhd", format!(
        "library ieee; use ieee.std_logic_1164.all;
        entity tb is end; architecture sim of tb is signal clk, start : std_logic; begin
        dut : entity work.modexp generic map (2052, 4) port map (clk, start, {n}, {x}, {r2}, \"1011\", open, open, open);
        start <= 'Z', '1' after 22 ns, '0' after 32 ns;
        process begin for i in 1 to 30 loop
        clk <= '0'; wait for 5 ns; clk <= '1'; wait for 5 ns; end loop; wait; end process; end;"
    ));
    let sources = ["montmul", "modexp"].map(|name| rtl_folder().join(format!("vhdl/{name}.vhd")));
    run(shell.tool("ghdl -a").args(sources).arg("tb.vhd"));
    run(&mut shell.tool("ghdl --elab-run tb --vcd=out.vcd --fst=out.fst --ieee-asserts=disable"));
    for file in ["out.vcd", "out.fst"] {
        let line = |exponent| {
            let operands =
                format!("--modulus {} --base {} --exponent {exponent}", job.modulus(), job.base());
            format!("diff --arch serial {operands} --against {file} --valid valid --result product")
        };
        assert_contains(&shell.text(&line(11)), "PASS: 10 products of p then z");
        // The core skips the multiplication for bit 2.
        assert_contains(&shell.expect(1, &line(15)).0, "FAIL: product 3 of unit p is wrong");
    }
}

#[test]
#[ignore = "needs gcc"]
fn the_c_example_links_to_either_library() {
    let (shell, root, folder) = (Shell::new(), Path::new(env!("CARGO_MANIFEST_DIR")), libraries());
    for library in ["libcryptosim_ffi.a", "libcryptosim_ffi.so"] {
        let mut compile = shell.tool("gcc -std=c99 -Wall -Wextra -Werror -I");
        run(compile
            .args([
                root.join("crates/ffi/include"),
                root.join("examples/step_and_probe.c"),
                folder.join(library),
            ])
            .arg("-lm"));
        assert_contains(
            &run(&mut shell.tool("env ./a.out")),
            "4: 65\ndone: 1 after 257 cycles; the result is 2790\ncode 2: no signal",
        );
    }
}
