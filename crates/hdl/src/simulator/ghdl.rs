//! GHDL. A run of no length prints the ports: one listing has their modes, another their types.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Build, Compiler, Elaborated, joined, write};
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::interface::{Direction, Interface, Port};
use crate::sources::is_identifier;
use crate::tool;

const PROGRAM: &str = "simulation";

/// Vendors' tools accept what the last two allow, so cores rely on it.
const DIALECT: [&str; 3] = ["--std=08", "-fsynopsys", "-frelaxed"];

/// The mcode back end compiles in memory at each run. The others link a program.
fn links(compiler: &Compiler<'_>) -> bool {
    !compiler.versions.contains("mcode") && !compiler.versions.contains("JIT")
}

fn words(verb: &str, library: &Path) -> Vec<OsString> {
    let words = ["ghdl", verb].into_iter().chain(DIALECT).map(OsString::from);
    words.chain([joined("--workdir=", library)]).collect()
}

fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// Imports the files, so that GHDL itself finds their order, and analyses what `top` needs.
fn compile(
    compiler: &Compiler<'_>,
    top: &str,
    bench: Option<PathBuf>,
    library: &Path,
) -> Result<()> {
    let mut import = command(&words("-i", library));
    import.args(&compiler.sources.files).args(bench);
    tool::run(import)?;
    let mut make = command(&words("-m", library));
    if links(compiler) {
        make.arg("-o").arg(library.join(PROGRAM));
    }
    make.arg(top);
    tool::run(make).map(drop)
}

fn run_words(compiler: &Compiler<'_>, build: &Build<'_>, library: &Path) -> Vec<OsString> {
    let (top, generics) = compiler.top(build);
    let mut words = match links(compiler) {
        true => vec![library.join(PROGRAM).into()],
        false => [words("-r", library), vec![top.into()]].concat(),
    };
    words.extend(generics.iter().map(|(name, value)| format!("-g{name}={value}").into()));
    words.extend(["--unbuffered", "--ieee-asserts=disable", "--max-stack-alloc=0"].map(Into::into));
    words
}

pub(super) fn elaborate(compiler: &Compiler<'_>, folder: &Path) -> Result<Elaborated> {
    compile(compiler, &compiler.sources.top, None, folder)?;
    let mut list = command(&run_words(compiler, &Build::ALONE, folder));
    list.args(["--disp-tree=port", "--dump-rti", "--stop-time=0ns", "--assert-level=none"]);
    let interface = interface(&tool::run(list)?).ok_or(Error::Unlisted { tool: "ghdl" })?;
    Ok(Elaborated { interface, read: Vec::new() })
}

pub(super) fn build(compiler: &Compiler<'_>, build: &Build<'_>, key: Key) -> Result<Vec<OsString>> {
    const BENCH: &str = "bench.vhd";
    // A library remembers where its sources are, so the bench first gets a place that lasts.
    let place = |bench: &str| {
        let key = Key::default().with(bench);
        compiler.cache.entry(&key, |folder| write(folder, BENCH, bench)).map(|it| it.join(BENCH))
    };
    let (bench, (top, _)) = (build.bench.map(place).transpose()?, compiler.top(build));
    let library = compiler.cache.entry(&key, |folder| compile(compiler, top, bench, folder))?;
    Ok([run_words(compiler, build, &library), vec!["--assert-level=error".into()]].concat())
}

fn interface(listing: &str) -> Option<Interface> {
    let mut interface = Interface { ignores_case: true, ..Interface::default() };
    // The top's own ports are the only ones at the margin of the tree.
    for line in listing.lines() {
        let branch = line.strip_prefix("+-").or(line.strip_prefix("`-"));
        if let Some((name, mode)) = branch.and_then(|it| it.split_once(" [port ")) {
            let direction = match mode {
                "in]" => Direction::Input,
                "out]" | "buffer]" => Direction::Output,
                _ => Direction::Both,
            };
            interface.ports.push(Port::new(name, direction, 0));
        }
        let package = line.strip_prefix("work.").and_then(|it| it.strip_suffix(" [package]"));
        interface.packages.extend(package.filter(|it| is_identifier(it)).map(str::to_owned));
    }
    let mut lines = listing.lines().skip_while(|line| !line.contains("ghdl_rtik_entity"));
    lines.next()?;
    for line in lines.take_while(|line| line.starts_with("  ")) {
        let Some((head, declaration)) = line.split_once("; ") else { continue };
        let Some((name, rest)) = declaration.split_once(": ") else { continue };
        let Some((subtype, value)) = rest.split_once(" := ") else { continue };
        if head.contains("ghdl_rtik_generic") {
            interface.parameters.insert(name.to_owned(), value.parse().ok());
        } else if let Some(port) = interface.ports.iter_mut().find(|port| port.name == name) {
            let mark = subtype.split([' ', '(']).next().filter(|it| is_identifier(it))?;
            let digits = value.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
            port.bits = match digits {
                _ if ["bit", "bit_vector", "character", "string"].contains(&mark) => 0,
                Some(digits) => digits.len(),
                None => usize::from(value.starts_with('\'')),
            };
            port.type_mark = digits.map(|_| mark.to_owned());
        }
    }
    Some(interface)
}
