//! A core of each style passes, and fails with a planted fault.

use serde_json::Value;

use super::{beside, failure, repeat, replace};
use crate::shell::number;

/// The clean core runs under the usual simulator, and the faulty one under `simulator`.
#[track_caller]
fn passes_then_fails(
    folder: &str,
    core: &str,
    simulator: &str,
    [file, clean, wrong]: [&str; 3],
) -> Value {
    let shell = beside(folder);
    let report = shell.json(&format!("test {core}"));
    assert!(report["passed"] == true && report["smallest"].is_null());
    assert!(
        report["vectors"].as_u64() > Some(200)
            && report["vectors"] == report["coverage"]["planned"]
    );
    replace(&shell, file, clean, wrong);
    let report = failure(&shell, &format!("test {core} --sim {simulator} --fail-fast"));
    assert!(shell.read("cryptosim-failure.vcd").contains("$enddefinitions"));
    let again = failure(&shell, repeat(&report));
    assert_eq!(again["smallest"]["found"], report["smallest"]["found"]);
    report["smallest"].clone()
}

#[test]
#[ignore = "needs Verilator"]
fn parallel_ports_need_no_file() {
    let core = "word_montmul.v --top word_montmul --op montmul --exclude operand-unreduced";
    let fault = ["word_montmul.v", "t_word >= n_word", "t_word > n_word"];
    let smallest = passes_then_fails("montmul", core, "verilator", fault);
    assert_eq!(
        ["modulus", "a", "b", "expected", "found"].map(|it| &smallest[it]),
        ["9", "3", "3", "0", "9"]
    );
}

#[test]
#[ignore = "needs Verilator"]
fn registers_on_a_plain_bus() {
    let fault = ["shift_modmul.v", "sum >= ", "sum > "];
    passes_then_fails("styles", "--core bus_modexp.toml", "verilator", fault);
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn registers_on_axi4_lite() {
    let fault = ["axi_modmul.v", "register == 3)", "register == 3 && s_axi_wdata != 0)"];
    passes_then_fails("styles", "--core axi_modmul.toml", "icarus", fault);

    // It takes a second read that it has no room to answer.
    let shell = beside("styles");
    replace(&shell, "axi_modmul.v", "writes, !s_axi_rvalid}", "writes, 1'b1}");
    replace(&shell, "axi_modmul.v", "if (s_axi_arready)", "if (!s_axi_rvalid)");
    let test = "test --core axi_modmul.toml --sim icarus --count 30";
    shell.text(&format!("{test} --manner polite"));
    failure(&shell, &format!("{test} --fail-fast"));
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn a_memory_outside_the_core() {
    let fault = ["memory_modsub.v", "word + 4'd1, sum[32]}", "word + 4'd1, sum[31:0] < left}"];
    passes_then_fails("styles", "--core memory_modsub.toml", "icarus", fault);
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn a_stream_of_words() {
    let fault = ["stream_modadd.v", "borrow && !carry", "borrow"];
    passes_then_fails("styles", "--core stream_modadd.toml", "icarus", fault);
}

#[test]
#[ignore = "needs GHDL"]
fn valid_and_ready_in_vhdl() {
    let fault = ["valid_modmul.vhd", "sum >= bound", "sum > bound"];
    let smallest = passes_then_fails("styles", "--core valid_modmul.toml", "ghdl", fault);
    assert_eq!(smallest["cause"], "plus-n");
    assert!(number(&smallest["modulus"]).bits() <= 4);
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn a_pipeline_whose_stages_mix_their_vectors() {
    let fault = ["pipeline_montmul.v", "n3 <= n2;", "n3 <= n1;"];
    let smallest = passes_then_fails("styles", "--core pipeline_montmul.toml", "icarus", fault);
    assert_eq!(smallest["only_before"].as_array().unwrap().len(), 1);
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_pipelines_latency_is_found() {
    let test = "test pipeline_montmul.v --top pipeline_montmul --op montmul --exclude out-of-domain --sim icarus";
    assert_eq!(beside("styles").json(test)["cycles"]["most"], 4);
}

#[test]
#[ignore = "needs Verilator"]
fn the_rings_twin_passes_the_deep_vectors() {
    let test =
        "test --core dsp_rsa.toml --arch dsp --dsps 3 --param DSPS=3 --param K=128 --mode step";
    assert!(beside("dsp").json(test)["cycles_compared"].as_u64() > Some(1000));
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_stored_core_file_that_leaves_the_window_out_means_one() {
    let shell = crate::shell::Shell::new();
    shell.text("rtl --arch dsp --bits 32 --dsps 1 --window 1 --out .");
    replace(&shell, "core.toml", ", window = 1", "");
    assert_eq!(
        shell.json("test --core core.toml --sim icarus --count 8 --power-up x")["cycles_compared"],
        8
    );
}

#[test]
#[ignore = "needs Verilator"]
fn the_twins_give_the_models_values_and_cycles_at_full_size() {
    for (folder, design) in [
        ("serial", "--arch serial --s 64"),
        ("serial", "--arch serial --s 256 --variant cilardo --param S=256 --param CILARDO=1"),
        ("carry_save", "--arch carry-save"),
        ("systolic", "--arch systolic"),
        ("dsp", "--arch dsp --window 4 --dsps 31 --param WINDOW=4 --param DSPS=31"),
    ] {
        let test = format!(
            "test --core {folder}_rsa.toml {design} --include random --count 2 --manner polite --power-up 1"
        );
        let report = beside(folder).json(&test);
        assert_eq!((&report["cycles_compared"], &report["field"]), (&2.into(), &"raw".into()));
        assert!(
            report["bits"].as_u64() >= Some(1023)
                && report["cycles"]["most"].as_u64() > Some(2_000_000)
        );
    }
}
