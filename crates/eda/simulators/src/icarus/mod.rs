//! Icarus Verilog. The program that it compiles is text, and lists the ports.

mod program;

use std::path::{Path, PathBuf};
use std::process::Command;

use cryptosim_tool as tool;

pub(super) use self::program::Program;
use crate::cache::Key;
use crate::compiler::{Build, Compiler, Elaborated, joined, read, write};
use crate::error::{Error, Result};

const PROGRAM: &str = "simulation.vvp";
const FILES_READ: &str = "files.txt";
const BENCH: &str = "bench.v";

fn compile(compiler: &Compiler<'_>, build: &Build<'_>, folder: &Path) -> Result<Program> {
    let (sources, (top, parameters)) = (&compiler.sources, compiler.top(build));
    let mut command = Command::new("iverilog");
    command.arg(if compiler.is_old_verilog { "-g2005" } else { "-g2012" });
    command.args(["-s", top, "-Y.sv", "-o"]).arg(folder.join(PROGRAM));
    // A bench has instances of the other tops.
    command.args(
        sources.core.other_tops.iter().filter(|_| build.bench.is_none()).flat_map(|it| ["-s", it]),
    );
    command.arg(joined("-Mall=", &folder.join(FILES_READ)));
    command.args(sources.folders.iter().flat_map(|it| [joined("-I", it), joined("-y", it)]));
    command.args(sources.defines.iter().map(|definition| format!("-D{definition}")));
    command.args(parameters.iter().map(|(name, value)| format!("-P{top}.{name}={value}")));
    // The bench goes first, so that a source without a time scale takes the bench's.
    if let Some(bench) = build.bench {
        write(folder, BENCH, bench)?;
        command.arg(folder.join(BENCH));
    }
    command.args(&sources.files);
    tool::run(command)?;
    // The compiler does not notice a write that fails.
    let program = Program::parse(read(folder, PROGRAM)?);
    program.ok_or_else(|| Error::NoRoom(compiler.cache.root.clone()))
}

pub(crate) fn elaborate(compiler: &Compiler<'_>, folder: &Path) -> Result<Elaborated> {
    let interface = compile(compiler, &Build::ALONE, folder)?.interface(&compiler.sources.core.top);
    Ok(Elaborated {
        interface: interface.ok_or(Error::Unlisted("iverilog"))?,
        read: read(folder, FILES_READ)?.lines().map(PathBuf::from).collect(),
        ..Elaborated::default()
    })
}

/// Gives the program's file, and its contents.
pub(crate) fn build(
    compiler: &Compiler<'_>,
    build: &Build<'_>,
    key: Key,
) -> Result<(PathBuf, Program)> {
    let entry = compiler.built(&key, |folder| compile(compiler, build, folder).map(drop))?;
    let program = Program::parse(read(&entry, PROGRAM)?);
    Ok((entry.join(PROGRAM), program.ok_or(Error::Unlisted("iverilog"))?))
}

pub(crate) fn command(program: &Path) -> Command {
    let mut command = Command::new("vvp");
    // With -N, $stop ends the run in place of waiting for a command.
    command.arg("-N").arg(program);
    command
}
