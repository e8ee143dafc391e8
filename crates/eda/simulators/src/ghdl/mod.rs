//! GHDL. A run of no length prints the ports: one listing has their modes, another their types.

pub(crate) mod power_up;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cryptosim_bench::{Direction, Interface, Port, is_identifier};
use cryptosim_tool as tool;

use crate::cache::Key;
use crate::compiler::{Build, Compiler, Elaborated, joined, write};
use crate::error::{Error, Result, at};
use crate::executable::Complaint;

const PROGRAM: &str = "simulation";

/// Vendors' tools accept what the middle two allow, so cores rely on it. A component that is bound to
/// no entity would be simulated as an empty one.
const DIALECT: [&str; 4] = ["--std=08", "-fsynopsys", "-frelaxed", "--warn-error=binding"];

/// With this option, GHDL names each process that it runs, after that text.
pub(crate) const TRACE: [&str; 2] = ["--trace-processes", "run process "];

/// How the IEEE's and Synopsys's packages say that they took an unknown bit for a number.
const METAVALUE_WARNINGS: [&str; 2] = ["metavalue detected", "in an arithmetic operand"];

/// The mcode back end compiles in memory at each run. The others link a program.
fn links(compiler: &Compiler<'_>) -> bool {
    !compiler.versions.contains("mcode") && !compiler.versions.contains("JIT")
}

fn words(verb: &str, library: &Path) -> Vec<OsString> {
    let words = ["ghdl", verb].into_iter().chain(DIALECT).map(OsString::from);
    words.chain([joined("--workdir=", library)]).collect()
}

pub(crate) fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// Imports the `files`, so that GHDL itself finds their order, and analyses what `top` needs.
fn compile(compiler: &Compiler<'_>, top: &str, files: &[PathBuf], library: &Path) -> Result<()> {
    let mut import = command(&words("-i", library));
    import.args(files);
    tool::run(import)?;
    let mut make = command(&words("-m", library));
    if links(compiler) {
        make.arg("-o").arg(library.join(PROGRAM));
    }
    make.arg(top);
    Ok(tool::run(make).map(drop)?)
}

fn run_words(compiler: &Compiler<'_>, build: &Build<'_>, library: &Path) -> Vec<OsString> {
    let (top, generics) = compiler.top(build);
    let mut words = match links(compiler) {
        true => vec![library.join(PROGRAM).into()],
        false => [words("-r", library), vec![top.into()]].concat(),
    };
    words.extend(generics.iter().map(|(name, value)| format!("-g{name}={value}").into()));
    // Whether a failed assertion counts depends on the reset, so GHDL goes on after each.
    words.extend(["--unbuffered", "--assert-level=none", "--max-stack-alloc=0"].map(Into::into));
    words
}

/// Each run reads the sources again, perhaps from another folder.
fn originals(compiler: &Compiler<'_>) -> Result<Vec<PathBuf>> {
    compiler.sources.files.iter().map(|file| std::path::absolute(file).map_err(at(file))).collect()
}

pub(crate) fn elaborate(compiler: &Compiler<'_>, folder: &Path) -> Result<Elaborated> {
    compile(compiler, &compiler.sources.core.top, &originals(compiler)?, folder)?;
    let mut sought = BTreeSet::new();
    let interface = loop {
        let mut list = command(&run_words(compiler, &Build::ALONE, folder));
        list.args(["--disp-tree=port", "--dump-rti", "--stop-time=0ns"]);
        compiler.data.run_beside(&mut list);
        // The listing comes before time 0, at which a core whose inputs are open may well fail.
        let (status, said) = tool::output(list)?;
        match (said.lines().find_map(missing_file), interface(&said)) {
            (Some(name), _) => compiler.data.supply(name, &mut sought)?,
            (None, Some(interface)) => break interface,
            (None, None) if status.success() => return Err(Error::Unlisted("ghdl")),
            (None, None) => {
                return Err(Error::Tool(tool::Error::Failed { tool: "ghdl".to_owned(), said }));
            }
        }
    };
    Ok(Elaborated { interface, ..Elaborated::default() })
}

/// A built library.
pub(crate) struct Program {
    /// What runs it, and the first arguments.
    pub(super) words: Vec<OsString>,
    /// The path of each copy of a source, and that of the source as the user knows it.
    copies: Vec<(String, String)>,
    /// Whether any signal takes a power-up state.
    pub(super) has_states: bool,
}

impl Program {
    /// A `line` of its output, naming the user's own files.
    pub(crate) fn restored(&self, line: String) -> String {
        let named = self.copies.iter().find(|(copy, _)| line.contains(copy));
        named.map_or_else(|| line.clone(), |(copy, source)| line.replace(copy, source))
    }
}

pub(crate) fn build(compiler: &Compiler<'_>, build: &Build<'_>, key: Key) -> Result<Program> {
    let (mut files, mut copies, mut has_states) = (originals(compiler)?, Vec::new(), false);
    if let Some(bench) = build.bench {
        // A library remembers where its sources are, so each copy first gets a place that lasts.
        let place = |name: &str, contents: &[u8]| {
            let key = Key::default().with(name).with(contents);
            compiler
                .cache
                .entry(&key, |folder| write(folder, name, contents))
                .map(|it| it.join(name))
        };
        for file in &mut files {
            let source = fs::read(&*file).map_err(at(file))?;
            let filled = power_up::filled(&source);
            if filled != source {
                let copy = place(&file.file_name().unwrap_or_default().to_string_lossy(), &filled)?;
                copies.push((copy.display().to_string(), file.display().to_string()));
                (*file, has_states) = (copy, true);
            }
        }
        files.push(place("power_up.vhd", power_up::PACKAGE.as_bytes())?);
        // Named here, the package is elaborated first, and reads its line before the bench reads any.
        files
            .push(place("bench.vhd", format!("use work.cryptosim_power_up;\n{bench}").as_bytes())?);
    }
    let (key, (top, _)) = (key.with(format!("{files:?}")), compiler.top(build));
    let library = compiler.built(&key, |folder| compile(compiler, top, &files, folder))?;
    let mut words = run_words(compiler, build, &library);
    words.push("--backtrace-severity=warning".into());
    Ok(Program { words, copies, has_states })
}

/// What `line` reports, as in `core.vhd:3:72:@15ns:(assertion error): text`.
pub(crate) fn complaint(line: &str) -> Option<Complaint> {
    if let Some(name) = missing_file(line) {
        return Some(Complaint::MissingFile(name.to_owned()));
    }
    let (position, rest) = line.split_once(":@")?;
    let (place, column) = position.rsplit_once(':')?;
    let (kind, message) = rest.split_once(":(")?.1.split_once("):")?;
    column.parse::<u32>().ok()?;
    // The core may have left its own line unfinished before the source's absolute path.
    let place =
        place.find(" /").filter(|_| !place.starts_with('/')).map_or(place, |at| &place[at + 1..]);
    let is_library = place.contains("/ieee") || place.contains("/synopsys");
    match kind.rsplit_once(' ')? {
        // At time 0 every check is made, on signals that are not yet set. So none counts for that alone.
        (_, "error" | "failure") => {
            Some(Complaint::Check { place: place.to_owned(), is_initial: false })
        }
        ("assertion", "warning")
            if is_library && METAVALUE_WARNINGS.iter().any(|it| message.contains(it)) =>
        {
            Some(Complaint::Metavalue)
        }
        _ => None,
    }
}

fn missing_file(line: &str) -> Option<&str> {
    let (program, name) = line.split_once(":error: cannot open file \"")?;
    name.strip_suffix('"').filter(|_| !program.contains(":@"))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ghdls_own_prefix_makes_a_complaint() {
        let failed = Complaint::Check { place: "a b.vhd:3".into(), is_initial: false };
        assert_eq!(complaint("a b.vhd:3:72:@1ns:(assertion error): no"), Some(failed));
        let psl = Complaint::Check { place: "/a.vhd:3".into(), is_initial: false };
        assert_eq!(complaint("unfinished /a.vhd:3:7:@9ns:(psl assertion error): no"), Some(psl));
        let unknown =
            "../ieee/n.vhdl:30:7:@1ns:(assertion warning): TO_INTEGER: metavalue detected";
        assert_eq!(complaint(unknown), Some(Complaint::Metavalue));
        for harmless in [
            "a.vhd:3:7:@1ns:(report note): b.vhd:1:1:@1ns:(assertion error): quoted",
            "a.vhd:3:7:@1ns:(report note): ghdl:error: cannot open file \"rom.hex\"",
            "../ieee/n.vhdl:30:7:@1ns:(assertion warning): TO_UNSIGNED: vector truncated",
            "a.vhd:3:7:@1ns:(assertion warning): metavalue detected",
            "(assertion error)",
        ] {
            assert_eq!(complaint(harmless), None, "{harmless}");
        }
    }
}
