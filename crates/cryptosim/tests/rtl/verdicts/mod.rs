//! `cryptosim test`, on cores that are right, wrong and unruly.

mod buses;
mod cases;
mod extent;
mod forms;
mod guards;
mod outputs;
mod partial;
mod ports;
#[cfg(unix)]
mod privacy;
mod protocol;
mod quirks;
mod signatures;
mod styles;
mod tutorial;

use std::path::Path;

use serde_json::Value;

use crate::shell::Shell;
use crate::twin::{rtl_folder, run};

/// A shell with the files of a folder of `examples/rtl`.
pub(crate) fn beside(folder: &str) -> Shell {
    copied(&rtl_folder().join(folder))
}

/// A shell with the files and folders of one under `tests/cases`.
fn among(folder: &str) -> Shell {
    copied(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cryptosim/tests/cases").join(folder))
}

fn copied(folder: &Path) -> Shell {
    let shell = Shell::new();
    run(shell.tool("cp -R").arg(folder.join(".")).arg("."));
    shell
}

fn among_cases() -> Shell {
    among("cores")
}

#[track_caller]
pub(crate) fn replace(shell: &Shell, file: &str, clean: &str, changed: &str) {
    let source = shell.read(file);
    assert_eq!(source.matches(clean).count(), 1, "{clean:?} in {file}");
    shell.write(file, source.replace(clean, changed));
}

/// The report of a test that must fail.
#[track_caller]
fn failure(shell: &Shell, arguments: &str) -> Value {
    let report: Value =
        serde_json::from_str(&shell.expect(1, &format!("{arguments} --json")).0).unwrap();
    assert_eq!(report["passed"], false);
    report
}

/// The smallest failure of a test while `file` has one change.
#[track_caller]
fn failure_with(shell: &Shell, [file, clean, changed]: [&str; 3], arguments: &str) -> Value {
    let source = shell.read(file);
    replace(shell, file, clean, changed);
    let report = failure(shell, &format!("{arguments} --fail-fast --no-wave"));
    shell.write(file, source);
    report["smallest"].clone()
}

/// The command in a report that repeats its smallest failure.
fn repeat(report: &Value) -> &str {
    report["smallest"]["repeat"].as_str().unwrap().strip_prefix("cryptosim ").unwrap()
}

/// Tests `quirky.v`.
const QUIRKY: &str = "test quirky.v --top quirky --op modadd --exclude operand-unreduced";

/// An adder that answers two clocks after `start`, with `quirk` as the last statement of each edge.
fn quirky(quirk: &str) -> Shell {
    let source = format!(
        "module quirky (input clk, input rst_n, input start, input [15:0] a, b, modulus,
                        output reg [15:0] result, output reg done);
           reg busy, slow;
           reg [15:0] unset, last;
           wire [16:0] sum = a + b;
           always @(posedge clk) begin
             {{busy, slow, done}} <= rst_n ? {{start, 1'b0, busy || slow}} : 0;
             if (busy) {{last, result}} <= {{a, 16'(sum >= modulus ? sum - modulus : sum)}};
             if (!rst_n) last <= 0;
             {quirk}
           end
         endmodule"
    );
    let shell = Shell::new();
    shell.write("quirky.v", source);
    shell
}
