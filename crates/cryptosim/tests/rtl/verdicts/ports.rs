//! Ports that are no plain vectors, several clocks, and projects with a file list.

use super::{beside, copied, failure_with, replace};
use crate::shell::assert_contains;
use crate::twin::rtl_folder;

const STRUCTS: &str =
    "test structs.sv --top structs --op modadd --exclude operand-unreduced --power-up 1";

#[test]
#[ignore = "needs Verilator"]
fn interfaces_may_have_tasks_for_a_test_bench() {
    let (shell, test) = (beside("ports"), "test --core interfaces.toml --power-up 1");
    let greedy = ["interfaces.sv", "!answer.valid || answer.ready", "1"];
    assert_eq!(failure_with(&shell, greedy, test)["rule"], "dropped-valid");
    let task = "task automatic rest(); @(posedge ready); endtask\nendinterface";
    replace(&shell, "interfaces.sv", "endinterface", task);
    assert_eq!(shell.json(test)["passed"], true);
}

#[test]
#[ignore = "needs Verilator"]
fn structs_arrays_and_masks_need_no_file() {
    let shell = beside("ports");
    assert_contains(&shell.text(STRUCTS), "random = random");
    // A mask that stood still would hide this.
    let late = ["structs.sv", "masked ^ mask}", "masked ^ random}"];
    assert_eq!(failure_with(&shell, late, STRUCTS)["kind"], "value");
}

#[test]
#[ignore = "needs GHDL"]
fn records_in_vhdl_93_with_a_library() {
    let (shell, test) = (beside("ports"), "test --core records.toml --count 60");
    assert_eq!(shell.json(test)["passed"], true);
    assert_eq!(
        failure_with(&shell, ["records.vhd", "a < job", "a <= job"], test)["cause"],
        "plus-n"
    );
    shell.refuses(&format!("{test} --vhdl 2008"), "records.vhd:13");
    replace(&shell, "records.vhd", "job.n", "job.modulus");
    shell.refuses(test, "modulus");
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn a_file_list_with_a_second_top_and_two_clocks() {
    let shell = copied(&rtl_folder());
    let cycles = |simulator: &str| {
        let test = format!(
            "test --core ports/two_clocks.toml --sim {simulator} --count 30 --power-up zeros"
        );
        shell.json(&test)["cycles"].clone()
    };
    let quick = cycles("icarus");
    assert_eq!(cycles("verilator"), quick);
    replace(&shell, "ports/two_clocks.toml", "3.7ns", "40MHz");
    assert!(cycles("icarus")["least"].as_u64() > quick["most"].as_u64().map(|it| 4 * it));
}
