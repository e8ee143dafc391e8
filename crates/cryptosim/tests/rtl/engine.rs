//! The signature engine's twin against its model, and under `cryptosim test`.

use cryptosim::ecc::Curve;
use cryptosim_catalog::pka::Scheme;
use cryptosim_simulators::Simulator;

use crate::registers;
use crate::shell::{Shell, assert_contains};
use crate::twin::{Twin, rtl_folder, run, seeded_protocol};

const TOY: &str = "signatures/curve.toml";

/// Each size of word, with one lane and with two.
pub(crate) fn small_cases() -> Vec<Twin> {
    let curve =
        || Curve::parse(&std::fs::read_to_string(rtl_folder().join(TOY)).unwrap(), "toy").unwrap();
    let cases = [
        (1, "ecdh", Scheme::Ecdh(curve())),
        (8, "sign", Scheme::Sign(curve(), 32)),
        (9, "ecdh", Scheme::Ecdh(curve())),
        (32, "verify", Scheme::Verify(curve(), 32)),
    ];
    let twin = |(dsps, op, scheme)| {
        let flags = format!("--curve {TOY} --op {op} --dsps {dsps}");
        Twin::of_engine(&flags, seeded_protocol(dsps, scheme))
    };
    cases.map(twin).into()
}

/// Each holds its own program under the same names, so each has a simulation to itself.
#[test]
#[ignore = "needs Icarus Verilog"]
fn every_register_agrees_on_every_cycle() {
    for twin in small_cases() {
        registers::compare(Simulator::Icarus, &[twin], "");
    }
}

#[test]
#[ignore = "needs Verilator"]
fn it_passes_the_test_at_full_size() {
    for (flags, count) in [("--op verify --dsps 16", 40), ("--curve Ed25519 --dsps 32", 12)] {
        let shell = Shell::new();
        shell.text(&format!("rtl --arch pka {flags} --out engine"));
        let report =
            shell.json(&format!("test --core engine/core.toml --count {count} --power-up 1"));
        assert_eq!(report["passed"], true, "{flags}");
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn its_bench_checks_answers_and_cycles() {
    let shell = Shell::new();
    let curve = rtl_folder().join(TOY);
    shell.text(&format!("rtl --arch pka --curve {} --dsps 2 --count 2 --out .", curve.display()));
    let sources = ["accumulator", "address", "engine", "memory", "multiplier", "sequencer", "tree"];
    run(shell
        .tool("iverilog -g2012 bench/protocol_tb.v")
        .args(sources.map(|it| format!("pka_{it}.v"))));
    assert_contains(&run(&mut shell.tool("vvp a.out")), "PASS: 2 vectors");
    assert_eq!(shell.json("check vectors results.txt")["passed"], true);
    shell.write(
        "vectors/vectors.txt",
        shell.read("vectors/vectors.txt").trim_end().to_owned() + "0\n",
    );
    let output = shell.tool("vvp a.out").output().unwrap();
    assert_contains(&String::from_utf8_lossy(&output.stdout), "FAIL: 1 of 2");
}
