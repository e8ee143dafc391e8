//! GHDL. A run of no length lists the ports.

mod listing;
pub(crate) mod power_up;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cryptosim_bench::{Edition, is_identifier};
use cryptosim_tool as tool;
use itertools::Itertools;

use crate::cache::Key;
use crate::compiler::{Build, Compiler, Elaborated, joined, write};
use crate::error::{Error, Result, at};
use crate::executable::Complaint;
use crate::sources::{Sources, text_of};

const PROGRAM: &str = "simulation";

/// Vendors' tools accept what the first three allow, so cores rely on it. A component that is bound to
/// no entity would be simulated as an empty one.
const DIALECT: [&str; 5] =
    ["-fsynopsys", "-fexplicit", "-frelaxed", "-Wno-shared", "--warn-error=binding"];

const STANDARD_LIBRARIES: [&str; 3] = ["std", "ieee", "work"];

/// With this option, GHDL names each process that it runs, after that text.
pub(crate) const TRACE: [&str; 2] = ["--trace-processes", "run process "];

/// How the IEEE's and Synopsys's packages say that they took an unknown bit for a number.
const METAVALUE_WARNINGS: [&str; 2] = ["metavalue detected", "in an arithmetic operand"];

/// The mcode back end compiles in memory at each run. The others link a program.
fn links(compiler: &Compiler<'_>) -> bool {
    !compiler.versions.contains("mcode") && !compiler.versions.contains("JIT")
}

/// The name of the library of the core's own files. Sources that call it by a name that no other library
/// has, as well as `work`, get that.
fn own_library(sources: &Sources) -> String {
    let clause = |line: &str| {
        Some(line.trim_start().strip_prefix("library ")?.split(';').next()?.to_owned())
    };
    let texts = sources.all_files().map(|file| text_of(file).to_lowercase());
    let clauses = texts.flat_map(|text| Vec::from_iter(text.split([';', '\n']).filter_map(clause)));
    let names =
        clauses.flat_map(|it| Vec::from_iter(it.split(',').map(|name| name.trim().to_owned())));
    let is_unknown = |it: &String| {
        is_identifier(it)
            && !STANDARD_LIBRARIES.contains(&&**it)
            && !sources.libraries.contains_key(it)
    };
    names.filter(is_unknown).unique().exactly_one().unwrap_or("work".to_owned())
}

/// All libraries are in one `folder`.
fn words(compiler: &Compiler<'_>, verb: &str, library: &str, folder: &Path) -> Vec<OsString> {
    let edition =
        if compiler.core().edition == Some(Edition::Of1993) { "--std=93c" } else { "--std=08" };
    let library = format!("--work={library}");
    let words = ["ghdl", verb, edition, &library].into_iter().chain(DIALECT).map(OsString::from);
    words.chain([joined("--workdir=", folder), joined("-P", folder)]).collect()
}

pub(crate) fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// The files of each library, the core's own last.
type Libraries = Vec<(String, Vec<PathBuf>)>;

/// Imports the files, so that GHDL itself finds their order, and analyses what `top` needs.
fn compile(compiler: &Compiler<'_>, top: &str, libraries: &Libraries, folder: &Path) -> Result<()> {
    for (library, files) in libraries {
        let mut import = command(&words(compiler, "-i", library, folder));
        import.args(files);
        tool::run(import)?;
    }
    let mut make = command(&words(compiler, "-m", &libraries[libraries.len() - 1].0, folder));
    if links(compiler) {
        make.arg("-o").arg(folder.join(PROGRAM));
    }
    make.arg(top);
    Ok(tool::run(make).map(drop)?)
}

fn run_words(compiler: &Compiler<'_>, build: &Build<'_>, folder: &Path) -> Vec<OsString> {
    let (top, generics) = compiler.top(build);
    let mut words = match links(compiler) {
        true => vec![folder.join(PROGRAM).into()],
        false => [words(compiler, "-r", &own_library(&compiler.sources), folder), vec![top.into()]]
            .concat(),
    };
    words.extend(generics.iter().map(|(name, value)| format!("-g{name}={value}").into()));
    // Whether a failed assertion counts depends on the reset, so GHDL goes on after each.
    words.extend(["--unbuffered", "--assert-level=none", "--max-stack-alloc=0"].map(Into::into));
    words
}

/// Each run reads the sources again, perhaps from another folder.
fn originals(compiler: &Compiler<'_>) -> Result<Libraries> {
    let sources = &compiler.sources;
    let absolute = |file: &PathBuf| std::path::absolute(file).map_err(at(file));
    let all = sources
        .libraries
        .clone()
        .into_iter()
        .chain([(own_library(sources), sources.files.clone())]);
    all.map(|(name, files)| Ok((name, files.iter().map(absolute).collect::<Result<_>>()?)))
        .collect()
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
        match (said.lines().find_map(missing_file), listing::interface(&said)) {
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
    let (mut libraries, mut copies, mut has_states) = (originals(compiler)?, Vec::new(), false);
    if let Some(bench) = build.bench {
        // A library remembers where its sources are, so each copy first gets a place that lasts.
        let place = |name: &str, contents: &[u8]| {
            let key = Key::default().with(name).with(contents);
            compiler
                .cache
                .entry(&key, |folder| write(folder, name, contents))
                .map(|it| it.join(name))
        };
        for file in libraries.iter_mut().flat_map(|it| &mut it.1) {
            let source = fs::read(&*file).map_err(at(file))?;
            let filled = power_up::filled(&source);
            if filled != source {
                let copy = place(&file.file_name().unwrap_or_default().to_string_lossy(), &filled)?;
                copies.push((copy.display().to_string(), file.display().to_string()));
                (*file, has_states) = (copy, true);
            }
        }
        let alias = place("fill.vhd", power_up::ALIAS.as_bytes())?;
        libraries.iter_mut().for_each(|it| it.1.push(alias.clone()));
        // Named here, the package is elaborated first, and reads its line before the bench reads any.
        let bench =
            place("bench.vhd", format!("use work.cryptosim_power_up;\n{bench}").as_bytes())?;
        let own = libraries.len() - 1;
        libraries[own].1.push(bench);
        libraries.insert(
            0,
            ("cryptosim".to_owned(), vec![place("power_up.vhd", power_up::PACKAGE.as_bytes())?]),
        );
    }
    let (key, (top, _)) = (key.with(format!("{libraries:?}")), compiler.top(build));
    let library = compiler.built(&key, |folder| compile(compiler, top, &libraries, folder))?;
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
