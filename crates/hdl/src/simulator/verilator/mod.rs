//! Verilator. It lists the ports as XML or JSON, and writes C++ that `make` compiles.

mod json;
mod netlist;
mod xml;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Build, Clock, Compiler, Elaborated, joined, read, write};
use crate::cache::Key;
use crate::error::{Error, Result, at};
use crate::tool;

const PROGRAM: &str = "Vsimulation";
const CLOCK_LOOP: &str = include_str!("clock.cpp");

/// Bits that would be unknown get their value when the program starts, so that it can be varied.
const TRANSLATE: &str = "--cc --exe --prefix Vsimulation -O3 --x-assign unique --x-initial unique \
    --unroll-count 1024 --unroll-stmts 1000000";

const TRACE: &str = "--trace --trace-max-width 65536 --trace-max-array 1024";

fn command(compiler: &Compiler<'_>, build: &Build<'_>, folder: &Path) -> Result<Command> {
    let (sources, (top, parameters)) = (&compiler.sources, compiler.top(build));
    let mut command = Command::new("verilator");
    command.args("-Wno-fatal -Wno-lint -Wno-style --no-MMD --timescale 1ns/1ps".split(' '));
    command.arg(if build.clock == Clock::Own { "--timing" } else { "--no-timing" });
    command.args(compiler.is_old_verilog.then_some("+1364-2005ext+v"));
    command.args(["--top-module", top, "--Mdir"]).arg(folder);
    command.args(sources.folders.iter().map(|folder| joined("-I", folder)));
    command.args(sources.defines.iter().map(|definition| format!("-D{definition}")));
    command.args(parameters.iter().map(|(name, value)| format!("-G{name}={value}")));
    if let Some(bench) = build.bench {
        write(folder, "bench.sv", bench)?;
        command.arg("-DCRYPTOSIM_DRIVES_THE_CLOCK").arg(folder.join("bench.sv"));
    }
    command.args(&sources.files);
    Ok(command)
}

pub(super) fn elaborate(compiler: &Compiler<'_>, folder: &Path) -> Result<Elaborated> {
    // A bench that makes its own clock must be listed too, so delays and waits are allowed here.
    let list = |format: &str, outputs: &[&str]| {
        let mut list = command(compiler, &Build { clock: Clock::Own, ..Build::ALONE }, folder)?;
        list.arg(format);
        for output in outputs {
            list.arg(format!("--{output}")).arg(folder.join(output));
        }
        tool::run(list)?;
        outputs.iter().map(|output| read(folder, output)).collect::<Result<Vec<_>>>()
    };
    let netlist = match list("--xml-only", &["xml-output"]) {
        Err(Error::Compile { said, .. }) if said.contains("Invalid option: --xml-only") => {
            let texts = list("--json-only", &["json-only-output", "json-only-meta-output"])?;
            json::read(&texts[0], &texts[1], &compiler.sources.top)
        }
        listed => xml::read(&listed?[0]),
    };
    netlist.map(netlist::Netlist::elaborated).ok_or(Error::Unlisted { tool: "verilator" })
}

pub(super) fn build(compiler: &Compiler<'_>, build: &Build<'_>, key: Key) -> Result<Vec<OsString>> {
    let key = key.with(TRANSLATE).with(CLOCK_LOOP);
    let entry = compiler.cache.entry(&key, |entry| {
        let workplace = compiler.cache.workplace()?;
        compile(compiler, build, workplace.path())?;
        fs::rename(workplace.path().join(PROGRAM), entry.join(PROGRAM)).map_err(at(entry))
    })?;
    Ok(vec![entry.join(PROGRAM).into()])
}

fn compile(compiler: &Compiler<'_>, build: &Build<'_>, folder: &Path) -> Result<()> {
    let mut translate = command(compiler, build, folder)?;
    translate.args(TRANSLATE.split_whitespace());
    translate.args(TRACE.split(' ').filter(|_| build.has_waves));
    match build.clock {
        Clock::Own => translate.arg("--main"),
        Clock::Driven => {
            write(folder, "clock.cpp", CLOCK_LOOP)?;
            // `make` finds it in its own folder, whose path may have spaces.
            translate.arg("clock.cpp")
        }
    };
    tool::run(translate)?;

    // Verilator's own library takes longer to compile than most cores, and is the same for all.
    let library = Key::default().with(&compiler.versions);
    let library = library.with(format!("{:?} {}", build.clock, build.has_waves));
    compiler.cache.find(&library).map_or(Ok(()), |entry| copy_library(&entry, folder))?;
    let jobs = std::thread::available_parallelism().map_or(1, usize::from);
    let mut make = Command::new("make");
    // Its makefile refuses a folder with spaces by the name alone. A waveform is short, so its
    // program is built for a quick compile.
    make.args(["-s", "-f", "Vsimulation.mk", "CURDIR=.", "OPT_GLOBAL=-O2", &format!("-j{jobs}")]);
    make.arg(if build.has_waves { "OPT_FAST=-O0" } else { "OPT_FAST=-O3" });
    make.env_remove("MAKEFLAGS").current_dir(folder);
    tool::run(make)?;
    compiler.cache.entry(&library, |entry| copy_library(folder, entry)).map(drop)
}

fn copy_library(from: &Path, to: &Path) -> Result<()> {
    for entry in fs::read_dir(from).map_err(at(from))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("verilated") && name.ends_with(".o") {
            // A copy that kept the old time would be compiled again.
            write(to, &name, fs::read(entry.path()).map_err(at(from))?)?;
        }
    }
    Ok(())
}
