//! What `test` refuses before it needs a simulator. The RTL tests have the rest.

use crate::shell::{Shell, assert_contains, manual};

const TEST: &str = "test core.v --top core --op montmul";

fn with_source() -> Shell {
    let shell = Shell::new();
    shell.write("core.v", "module core; endmodule\n");
    shell
}

/// What a command says where no simulator is installed.
fn without_simulators(shell: &Shell, arguments: &str) -> String {
    let output = shell.command(arguments).env("PATH", shell.path("")).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_missing_simulator_comes_with_its_package() {
    let shell = with_source();
    shell.write("core.vhd", "");
    for (arguments, message) in [
        (TEST.to_owned(), "cannot find verilator or iverilog on the PATH"),
        (format!("{TEST} --sim icarus"), "`apt install iverilog`"),
        ("test core.vhd --top core --op montmul".to_owned(), "`apt install ghdl`"),
    ] {
        assert_contains(&without_simulators(&shell, &arguments), message);
    }
}

#[test]
fn bad_flags_name_their_cure() {
    let shell = with_source();
    shell.write("core.vhd", "");
    shell.refuses("test --top core --op montmul", "name the core's source files");
    shell.refuses("test core.v --op montmul", "name the top module with --top");
    shell.refuses("test core.v --top core", "say what the core computes with --op");
    shell.refuses("test core.v --top a;b --op montmul", "is not the name of a module");
    for (flags, message) in [
        ("absent.v", "cannot use absent.v"),
        ("core.vhd", "mix Verilog and VHDL"),
        ("--sim ghdl", "does not read this language"),
        ("--param W", "write NAME=VALUE"),
        ("--param W=1..2 --keep kept", "a bench has one value of each parameter"),
        ("--param A=1..99 --param B=1..99", "at most 256 sets"),
        ("--time soon", "such as 30s"),
        ("--timeout 0", "--timeout must be from 1"),
        ("--jobs 0", "--jobs must be from 1"),
        ("--wave out.fst", "end the name of --wave in .vcd"),
        ("--junit core.v", "it is an input"),
    ] {
        shell.refuses(&format!("{TEST} {flags}"), message);
    }
}

#[test]
fn a_bad_core_file_is_refused_by_line() {
    let shell = with_source();
    for (text, message) in [
        ("format = 2\nnovelty = 1", "it has format 2"),
        ("\nclok = 'clk'", "line 2: unknown field `clok`"),
        ("recipe = [\n{ write = 1 }]", "this step needs a `value`"),
        ("recipe = [{ poll = 1, mask = 1, words = 2 }]", "`words` does not go with"),
        ("op = 'multiply'", "\"multiply\" is none of modexp, montmul"),
        ("op = 'MontMul'\nsources = ['rtl/*.v']", "no file matches rtl/*.v"),
    ] {
        shell.write("core.toml", text);
        shell.refuses("test --core core.toml --top core --op montmul", message);
    }
}

#[test]
fn the_manuals_core_files_are_read() {
    let page = ["cores.md", "projects.md"].map(manual).concat();
    let files: Vec<_> =
        page.split("```").filter_map(|block| block.strip_prefix("toml\n")).collect();
    assert!(files.len() >= 4);
    for file in files {
        cryptosim_bench::core_file::CoreFile::parse(file).unwrap();
    }
}

#[test]
fn cases_may_stand_on_the_command_line() {
    let shell = Shell::new();
    let vectors = shell.vectors(
        "--op modexp --case modulus=9,base=3,exponent=2 --case base=2,exponent=3,modulus=0xb",
    );
    assert_eq!(vectors.iter().map(|it| &it["result"]).collect::<Vec<_>>(), ["0", "8"]);
    let refuses = |cases: &str, message| {
        shell.refuses(&format!("vectors --out out --op modinv {cases}"), message)
    };
    refuses("--case modulus=9,a=2 --case modulus=9,a=3", "--case 2: ");
    refuses("--case modulus=9", "--case 1: there is no a");
    refuses("--case modulus=9,c=2", "\"c=2\" is not FIELD=VALUE");
}

#[test]
fn a_bad_list_is_refused_by_file_and_line() {
    let shell = with_source();
    shell.write("top.f", "core.v\n-f inner.f\n");
    for (line, message) in [
        ("absent.v", "there is no file"),
        ("${CRYPTOSIM_UNSET}/core.v", "the variable \"CRYPTOSIM_UNSET\" is not set"),
        ("-f top.f", "the list"),
        ("+define+A;B", ""),
    ] {
        shell.write("inner.f", format!("// a comment\n{line}\n"));
        shell.refuses("test -f top.f --top core --op montmul", &format!("inner.f:2: {message}"));
    }
}
