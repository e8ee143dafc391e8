//! `cryptosim leakage` on a user's core.

use serde_json::Value;

use crate::shell::Shell;
use crate::verdicts::beside;

/// It adds under a mask that its adder never sees, if `MASKED` is set.
const ADDER: &str = "module adder #(parameter MASKED = 1) (
    input clk, rst, start, input [15:0] a, b, n, random, output reg done, output [15:0] result);
  reg [15:0] share, mask;
  wire [16:0] sum = a + b;
  assign result = share ^ mask;
  always @(posedge clk) begin
    done <= start && !rst;
    if (rst) share <= random;
    if (start) {share, mask} <= {sum >= n ? sum[15:0] - n : sum[15:0], 16'd0} ^ {2{MASKED ? random : 16'd0}};
    if (!MASKED && rst) share <= 0;
    if (rst) mask <= 0;
  end
endmodule";

fn names(report: &Value) -> Vec<&str> {
    report["registers"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn a_mask_hides_the_registers_and_not_the_gates_before_them() {
    let shell = Shell::new();
    shell.write("adder.v", ADDER);
    let measure = |flags| {
        shell.json(&format!(
            "leakage adder.v --top adder --op modadd --sim icarus --traces 4000 --seed 2 {flags}"
        ))
    };
    let plain = measure("--param MASKED=0");
    assert!(plain["leaks"] == true && plain["constant_time"] == true);
    assert_eq!((names(&plain), &plain["registers"][0]["line"]), (vec!["share"], &3.into()));
    shell.write("noisy.toml", "format = 1\ninputs = { random = 'noise' }");
    for masked in ["", "--core noisy.toml"].map(measure) {
        assert!(masked["leaks"] == false && names(&masked).is_empty());
    }
    assert_eq!(measure("--toggles nets")["leaks"], true);
    for control in
        ["--toggles nets --groups random-random", "--param MASKED=0 --groups fixed-fixed --noise 2"]
    {
        assert_eq!(measure(control)["leaks"], false);
    }
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn time_follows_the_secret_only_where_the_core_lets_it() {
    let shell = beside("");
    let varying = shell
        .json("leakage --core styles/bus_modexp.toml --sim icarus --traces 10 --power-window 50");
    let steady = shell
        .json("leakage --core signatures/crt_signer.toml --sim icarus --plots out --export out");
    assert!(varying["constant_time"] == false && steady["constant_time"] == true);
    assert!(
        steady["leaks"] == true
            && names(&steady).contains(&"mp")
            && !names(&steady).contains(&"place")
    );
    let traces =
        npyz::NpyFile::new(std::fs::File::open(shell.path("out/first.npy")).unwrap()).unwrap();
    assert_eq!(traces.shape(), [100, steady["samples"].as_u64().unwrap()]);
    for command in ["leakage", "faults"] {
        shell.refuses(&format!("{command} --core serial/serial_rsa.toml --param K=72 --sim icarus --exponent 0xfedcba98765432101"), "no secret of yours");
    }
}
