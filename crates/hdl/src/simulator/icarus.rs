//! Icarus Verilog. The program that it compiles is text, and lists the ports.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Build, Compiler, Elaborated, joined, read, write};
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::interface::{Direction, Interface, Port};
use crate::tool;

const PROGRAM: &str = "simulation.vvp";
const FILES_READ: &str = "files.txt";
const BENCH: &str = "bench.v";

fn compile(compiler: &Compiler<'_>, build: &Build<'_>, folder: &Path) -> Result<()> {
    let (sources, (top, parameters)) = (&compiler.sources, compiler.top(build));
    let mut command = Command::new("iverilog");
    command.arg(if compiler.is_old_verilog { "-g2005" } else { "-g2012" });
    command.args(["-s", top, "-Y.sv", "-o"]).arg(folder.join(PROGRAM));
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
    tool::run(command).map(drop)
}

pub(super) fn elaborate(compiler: &Compiler<'_>, folder: &Path) -> Result<Elaborated> {
    compile(compiler, &Build::ALONE, folder)?;
    let interface = interface(&read(folder, PROGRAM)?, &compiler.sources.top);
    Ok(Elaborated {
        interface: interface.ok_or(Error::Unlisted { tool: "iverilog" })?,
        read: read(folder, FILES_READ)?.lines().map(PathBuf::from).collect(),
    })
}

pub(super) fn build(compiler: &Compiler<'_>, build: &Build<'_>, key: Key) -> Result<Vec<OsString>> {
    let entry = compiler.cache.entry(&key, |folder| compile(compiler, build, folder))?;
    // With -N, $stop ends the run in place of waiting for a command.
    Ok(vec!["vvp".into(), "-N".into(), entry.join(PROGRAM).into()])
}

fn interface(program: &str, top: &str) -> Option<Interface> {
    // A scope within another names its parent after a second comma.
    let heading = format!(".scope module, \"{top}\" \"{top}\"");
    let is_root = |line: &str| line.contains(&heading) && line.matches(',').count() == 1;
    let mut lines = program.lines().skip_while(|line| !is_root(line));
    lines.next()?;
    let mut interface = Interface::default();
    for line in lines.take_while(|line| !line.contains(" .scope ")) {
        let name = line.split('"').nth(1);
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [".port_info", _, direction, bits, ..] => {
                let direction = match direction {
                    "/INPUT" => Direction::Input,
                    "/OUTPUT" => Direction::Output,
                    _ => Direction::Both,
                };
                interface.ports.push(Port::new(name?, direction, bits.parse().ok()?));
            }
            // A 1 in place of the 0 marks a localparam.
            [_, kind, _, "0", .., value] if kind.starts_with(".param/") => {
                let digits = value.split(['<', '>']).nth(1);
                let value = digits.and_then(|digits| u64::from_str_radix(digits, 2).ok());
                interface.parameters.insert(name?.to_owned(), value);
            }
            _ => {}
        }
    }
    Some(interface)
}
