//! What gates cannot be, and what they leave apart.

use crate::shell::{Shell, assert_contains};

const MUTATE: &str =
    "mutate core.v --top core --op modadd --sim icarus --exclude out-of-domain --count 50";

/// A shell with an adder whose result is `kept`, which `logic` makes of the `sum` from line 5 on.
fn with(logic: &str) -> Shell {
    let shell = Shell::new();
    let source = format!(
        "module core(input clk, rst, start, input [7:0] a, b, n, output reg done, output [7:0] result);
           wire [8:0] whole = a + b;
           wire [7:0] sum = whole >= n ? whole - n : whole;
           always @(posedge clk) done <= start && !rst;
           {logic}
           assign result = kept;
         endmodule
         (* blackbox *) module box(input [7:0] i, output [7:0] o); endmodule"
    );
    shell.write("core.v", source);
    shell
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn each_obstacle_has_its_name_and_its_line() {
    for (logic, message) in [
        ("reg [7:0] kept; always @* if (start) kept = sum;", "kept, at core.v:5, is a latch"),
        ("wire [7:0] kept = start ? sum : kept;", "at core.v:5, is in a combinational loop"),
        (
            "wire [7:0] kept; box inner(sum, kept);",
            "inner, at core.v:5, is an instance of the black box box",
        ),
        (
            "reg [7:0] kept; wire gated = clk & start; always @(posedge gated) kept <= sum;",
            "kept, at core.v:5, has a clock that is made",
        ),
        (
            "wire [8191:0] vast = {1024{a}} * {1024{b}}; wire [7:0] kept = sum ^ ^vast;",
            "vast, at core.v:5, takes the netlist past",
        ),
        (
            "reg [7:0] words[0:999999]; always @(posedge clk) words[a] <= sum; wire [7:0] kept = words[a];",
            "words, at core.v:5, takes the memories past",
        ),
    ] {
        with(logic).refuses(MUTATE, message);
    }
    with("`ifdef SYNTHESIS wire [7:0] kept = a; `else wire [7:0] kept = sum; `endif")
        .refuses(MUTATE, "does not synthesise as it simulates");
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn what_no_output_depends_on_is_counted_apart() {
    let shell = with(
        "reg [7:0] kept; always @(negedge clk) kept <= sum;\nreg idle; always @* if (start) idle = 0; wire odd = ^a;",
    );
    let report = shell.json(MUTATE);
    assert_eq!(report["unused"].as_array().unwrap().len(), 1);
    assert!(report["unused"][0]["line"] == 6 && report["unused"][0]["mutants"] == 14);
    assert_contains(&shell.text(MUTATE), "14 more mutants in logic that no output depends on");
}

#[test]
#[ignore = "needs Yosys with read_slang, and Icarus Verilog"]
fn both_readers_take_tables_carry_chains_and_odd_paths() {
    // Only read_slang takes a name in another module.
    for (from, reader) in [("sum", "read_verilog"), ("inner.o", "read_slang")] {
        let shell = with(&format!(
            "`include \"ones.vh\"
             wire [7:0] passed; pass inner(sum, passed);
             reg [7:0] same[4:259]; initial $readmemh(\"same.hex\", same);
             wire [8:0] chain = {{chain[7:0] | {from}, 1'b0}};
             wire [7:0] kept = same[{from} + 4] & {{8{{chain[8]}}}} & `ONES;"
        ));
        std::fs::create_dir(shell.path("a b")).unwrap();
        shell.write(
            "a b/core.v",
            shell.read("core.v")
                + "\nmodule pass(input [7:0] i, output [7:0] o); assign o = i; endmodule",
        );
        shell.write("a b/ones.vh", "`define ONES `FULL\n");
        shell.write("same.hex", String::from_iter((0..256).map(|it| format!("{it:02x}\n"))));
        let mut command = shell.command(&MUTATE.replace("core.v", "-D FULL=8'hff"));
        let report = crate::twin::run(command.arg(shell.path("a b/core.v")));
        assert!(report.contains(reader) || report.contains("read_slang"), "{report}");
    }
}
