//! The C interface beside a simulator, and a netlist's waveform in both formats.

use std::path::{Path, PathBuf};

use crate::shell::{Shell, TOY, assert_contains};
use crate::twin::{libraries, run};

fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn case(name: &str) -> PathBuf {
    source("crates/cryptosim/tests/cases/waves").join(name)
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_netlists_bits_are_one_register_in_both_formats() {
    let shell = Shell::new();
    run(shell.tool("iverilog -o netlist").arg(case("netlist_bits.v")));
    for format in ["-vcd", "-fst"] {
        run(shell.tool("vvp netlist").arg(format));
        let line =
            format!("{} --against netlist.wave --cycles ..1", TOY.replacen("run", "diff", 1));
        assert_eq!(shell.json(&line)["compared"][0], "control.e");
    }
}

#[test]
#[ignore = "needs Verilator"]
fn a_call_that_fails_leaves_the_simulator_an_empty_string() {
    let shell = Shell::new();
    run(shell
        .tool("verilator --binary -Wno-fatal --top-module list_signals")
        .args([source("crates/ffi/include/cryptosim_pkg.sv"), case("list_signals.sv")])
        .arg(libraries().join("libcryptosim_ffi.a")));
    let printed = |flag| run(shell.tool("env obj_dir/Vlist_signals").arg(flag));
    assert_contains(&printed("+unloaded"), "code 2\n0 signals; path after the failure has 0 bytes");
    assert_contains(&printed("+loaded"), "35 signals; path after the failure has 0 bytes");
}

#[test]
#[ignore = "needs Verilator, gcc and g++"]
fn the_header_may_stand_before_or_after_verilators() {
    let shell = Shell::new();
    shell.write(
        "top.sv",
        "module top; import cryptosim_pkg::*;
        import \"DPI-C\" function int cryptosim_compare(input chandle model, input bit [99:0] values);
        endmodule",
    );
    run(shell
        .tool("verilator --cc --dpi-hdr-only -Wno-fatal --top-module top")
        .arg(source("crates/ffi/include/cryptosim_pkg.sv"))
        .arg("top.sv"));
    assert_contains(&shell.read("obj_dir/Vtop__Dpi.h"), "void** model");
    let root = run(&mut shell.tool("verilator --getenv VERILATOR_ROOT"));
    let library = libraries().join("libcryptosim_ffi.so");
    let [ours, theirs] =
        ["cryptosim.h", "obj_dir/Vtop__Dpi.h"].map(|it| format!("#include \"{it}\"\n"));
    for includes in [format!("{ours}{theirs}"), format!("{theirs}{ours}"), ours] {
        let program = r#"int main(void) {
            CryptosimModel *typed = 0;
            void *handle = 0;
            if (cryptosim_create("--arch serial", &typed) || cryptosim_create("--arch ecc", &handle)) return 1;
            if (!typed || !handle || cryptosim_step(typed, 1) != CRYPTOSIM_INVALID) return 2;
            cryptosim_free(typed);
            cryptosim_free(handle);
            return 0;
        }"#;
        shell.write("main.c", includes + program);
        for compiler in ["gcc -std=c99", "g++"] {
            run(shell
                .tool(&format!(
                    "{compiler} -Wall -Wextra -Werror main.c -I{}/include/vltstd -I",
                    root.trim()
                ))
                .args([&source("crates/ffi/include"), &library]));
            run(&mut shell.tool("env ./a.out"));
        }
    }
}
