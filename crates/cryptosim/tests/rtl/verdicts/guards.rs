//! What gives no verdict must say why, and never pass.

use std::time::Duration;

use super::{QUIRKY, quirky, replace};
use crate::shell::{Shell, assert_contains};

#[track_caller]
fn is_refused(shell: &Shell, arguments: &str, message: &str) {
    let (stdout, stderr) = shell.expect(2, arguments);
    assert_contains(&stderr, message);
    assert!(!stdout.contains("PASS"), "{stdout}");
}

#[test]
#[ignore = "needs Verilator, Icarus Verilog and GHDL"]
fn a_compile_error_is_shown_as_the_simulator_gave_it() {
    let shell = quirky("result <= nowhere;");
    is_refused(&shell, QUIRKY, "%Error: quirky.v:10:");
    is_refused(&shell, &format!("{QUIRKY} --sim icarus"), "quirky.v:10: error:");
    shell.write("core.vhd", "entity core is\nend wrong;\n");
    is_refused(&shell, "test core.vhd --top core --op modadd", "core.vhd:2:");
    // Old simulators leave a stray parameter to us; new ones name it themselves.
    for simulator in ["verilator", "icarus"] {
        is_refused(&quirky(""), &format!("{QUIRKY} --param STRAY=8 --sim {simulator}"), "STRAY");
    }
}

#[test]
#[ignore = "needs Verilator and Icarus Verilog"]
fn a_core_that_ends_the_simulation_does_not_pass() {
    for (simulator, task, message) in [
        ("verilator", "$finish", "the simulation ended early, on modulus"),
        ("verilator", "$stop", "check at quirky.v:10 failed, on modulus"),
        ("icarus", "$finish", "the simulation ended early, on modulus"),
        ("icarus", "$stop", "check at quirky.v:10 failed, on modulus"),
        ("icarus", "$error", "check at quirky.v:10 failed, on modulus"),
    ] {
        let shell = quirky(&format!("if (busy && a == 0) {task};"));
        is_refused(&shell, &format!("{QUIRKY} --sim {simulator}"), message);
    }
    let forger = quirky("if (busy) $display(\"cryptosim: end\"); if (done) $finish;");
    is_refused(&forger, &format!("{QUIRKY} --sim icarus"), "the simulation ended early");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_loop_with_no_delay_is_named() {
    let shell = quirky("while (busy && a == 0) unset = ~unset;");
    is_refused(&shell, &format!("{QUIRKY} --sim icarus --jobs 1"), "a loop with no delay");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_port_that_fits_nothing_is_asked_for() {
    let (shell, test) = (quirky("if (mode != 2) result <= 0;"), format!("{QUIRKY} --sim icarus"));
    replace(&shell, "quirky.v", "input start,", "input start, input [1:0] mode,");
    shell.refuses(&test, "cannot tell what drives mode of quirky");
    std::fs::create_dir(shell.path("cores")).unwrap();
    is_refused(
        &shell,
        &format!("{test} --write-core cores/quirky.toml"),
        "[inputs] of cores/quirky.toml",
    );
    is_refused(&shell, "test --core cores/quirky.toml --sim icarus", "what drives mode");
    replace(&shell, "cores/quirky.toml", "mode = \"?\"", "mode = 2");
    assert_contains(&shell.text("test --core cores/quirky.toml --sim icarus"), "PASS");
    shell.refuses(&format!("{test} --write-core cores/quirky.toml"), "may hold your edits");
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn text_from_a_core_file_does_not_become_code() {
    let shell = quirky("");
    for (line, message) in [
        ("clock = 'clk); initial $system(\"touch x\"); //'", "has no port"),
        ("inputs = { a = '0; initial $finish' }", "neither a number nor an input"),
        ("inputs = { 'a[0]; $finish; //]' = 1 }", "is no part of"),
        ("parameters = { W = '\"); $finish; //' }", "must be a number"),
        ("parameters = { 'W(1)) x; //' = 1 }", "is not a parameter's name"),
        ("defines = ['A=`include \"x\"']", "cannot define"),
        ("includes = ['$(touch x)']", "cannot use $(touch x)"),
    ] {
        shell.write("core.toml", line);
        shell.refuses(&format!("{QUIRKY} --sim icarus --core core.toml"), message);
    }
}

#[test]
#[ignore = "needs Verilator, Icarus Verilog and GHDL"]
fn paths_may_have_spaces() {
    let shell = super::beside("styles");
    std::fs::create_dir(shell.path("my cores")).unwrap();
    for name in shell.list(".").iter().filter(|name| name.contains('.')) {
        std::fs::rename(shell.path(name), shell.path(&format!("my cores/{name}"))).unwrap();
    }
    replace(&shell, "my cores/stream_modadd.v", "borrow && !carry", "borrow");
    for (core, simulator, status) in [
        ("stream_modadd", "verilator", 1),
        ("stream_modadd", "icarus", 1),
        ("valid_modmul", "ghdl", 0),
    ] {
        let mut command = shell.command(&format!("test --sim {simulator} --count 40 --core"));
        command
            .arg(format!("my cores/{core}.toml"))
            .args(["--wave", &format!("my {simulator}.vcd")]);
        let output = command.env("CRYPTOSIM_CACHE", shell.path("my cache")).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        if status == 1 {
            assert_contains(
                &String::from_utf8_lossy(&output.stdout),
                "--core 'my cores/stream_modadd.toml'",
            );
            assert!(shell.read(&format!("my {simulator}.vcd")).contains("in_modulus"));
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Icarus Verilog"]
fn ctrl_c_leaves_no_simulator_running() {
    let shell = quirky("while (busy) unset = ~unset;");
    let folder = shell.path("").canonicalize().unwrap();
    let simulators = || {
        let processes = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        let is_ours = |process: &std::path::PathBuf| {
            let line = std::fs::read_to_string(process.join("cmdline")).unwrap_or_default();
            line.contains("+live=1") && process.join("cwd").read_link().is_ok_and(|it| it == folder)
        };
        processes.filter(is_ours).count()
    };
    shell.interrupt_when(signal_hook::consts::SIGINT, &format!("{QUIRKY} --sim icarus"), || {
        simulators() > 0
    });
    let has_ended = (0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        simulators() == 0
    });
    assert!(has_ended);
}
