//! Verilator. It lists the ports as XML or JSON, and writes C++ that `make` compiles.

mod json;
mod links;
mod netlist;
mod nets;
mod tree;
mod xml;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use cryptosim_bench::{Link, PowerUp};
use cryptosim_tool as tool;

use crate::cache::Key;
use crate::compiler::{Build, Clock, Compiler, Elaborated, Progress, joined, read, write};
use crate::error::{Error, Result, at};
use crate::executable::Complaint;

const PROGRAM: &str = "Vsimulation";
const CLOCK_LOOP: &str = include_str!("clock.cpp");
const HOOKS: &str = include_str!("hooks.h");

/// Bits that would be unknown get their value when the program starts, so that it can be varied.
const TRANSLATE: &str = "--cc --exe --prefix Vsimulation -O3 --x-assign unique --x-initial unique \
    --unroll-count 1024 --unroll-stmts 1000000";

/// The listing is as deep as the longest chain of `else if`, or of terms in a sum.
const LISTING_STACK: usize = 1 << 30;

const TRACE: &str = "--trace --trace-max-width 65536 --trace-max-array 1024";

/// If there is the source of a `holder`, that is the top.
fn command(
    compiler: &Compiler<'_>,
    build: &Build<'_>,
    holder: Option<&str>,
    folder: &Path,
) -> Result<Command> {
    let sources = &compiler.sources;
    let (top, parameters) =
        holder.map_or_else(|| compiler.top(build), |_| (links::HOLDER, Vec::new()));
    let mut command = Command::new("verilator");
    command.args("-Wno-fatal -Wno-lint -Wno-style --no-MMD --timescale 1ns/1ps".split(' '));
    command.arg("--assert");
    command.args(compiler.is_old_verilog.then_some("+1364-2005ext+v"));
    command.args(["--top-module", top, "--Mdir"]).arg(folder);
    command.args(sources.folders.iter().map(|folder| joined("-I", folder)));
    command.args(sources.defines.iter().map(|definition| format!("-D{definition}")));
    command.args(parameters.iter().map(|(name, value)| format!("-G{name}={value}")));
    if let Some(bench) = build.bench.or(holder) {
        write(folder, "bench.sv", bench)?;
        command.arg("-DCRYPTOSIM_DRIVES_THE_CLOCK").arg(folder.join("bench.sv"));
    }
    command.args(&sources.files);
    Ok(command)
}

fn said(error: &Error, words: &str) -> bool {
    matches!(error, Error::Tool(tool::Error::Failed { said, .. }) if said.contains(words))
}

pub(crate) fn elaborate(compiler: &Compiler<'_>, folder: &Path) -> Result<Elaborated> {
    let sources = &compiler.sources;
    let list = |holder: Option<&str>, format: &str, outputs: &[&str]| {
        let mut list = command(compiler, &Build::ALONE, holder, folder)?;
        // An optimiser would drop the second of two drivers. Delays and waits are allowed here.
        list.args([format, "-O0", "--timing"]);
        for output in outputs {
            list.arg(format!("--{output}")).arg(folder.join(output));
        }
        tool::run(list)?;
        outputs.iter().map(|output| read(folder, output)).collect::<Result<Vec<_>>>()
    };
    let list = |links: &[Link]| {
        let is_held = !links.is_empty() || !sources.core.other_tops.is_empty();
        let holder = is_held.then(|| links::holder(&sources.core, links));
        let texts = match list(holder.as_deref(), "--xml-only", &["xml-output"]) {
            Err(error) if said(&error, "Invalid option: --xml-only") => list(
                holder.as_deref(),
                "--json-only",
                &["json-only-output", "json-only-meta-output"],
            ),
            listed => listed,
        };
        texts.map(|texts| (texts, if is_held { links::HOLDER } else { &sources.core.top }))
    };
    let (mut links, mut listed) = (Vec::new(), list(&[]));
    // Each version has its own words for a top with interfaces.
    if listed.as_ref().is_err_and(|it| said(it, "nterface")) {
        let mut preprocess = command(compiler, &Build::ALONE, None, folder)?;
        preprocess.args(["-E", "-P"]);
        let is_elsewhere =
            |kind: &str| sources.folders.iter().any(|it| it.join(format!("{kind}.sv")).is_file());
        links = links::find(&tool::run(preprocess)?, &sources.core.top, is_elsewhere)?;
        if !links.is_empty() {
            listed = list(&links);
        }
    }
    let (texts, root) = listed?;
    let survey = || {
        let netlist = match &texts[..] {
            [tree, meta] => json::read(tree, meta),
            xml => xml::read(&xml[0]),
        };
        netlist.ok_or(Error::Unlisted("verilator"))?.elaborated(root, &links)
    };
    std::thread::scope(|scope| {
        let deep = std::thread::Builder::new().stack_size(LISTING_STACK);
        let deep = deep.spawn_scoped(scope, survey).map_err(at(folder))?;
        deep.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Gives the program.
pub(crate) fn build(
    compiler: &Compiler<'_>,
    build: &Build<'_>,
    key: Key,
    progress: Progress<'_>,
) -> Result<PathBuf> {
    let key = key.with(TRANSLATE).with(CLOCK_LOOP).with(HOOKS);
    let entry = compiler.built(&key, |entry| {
        compiler.cache.work(|folder| {
            compile(compiler, build, folder, progress)?;
            fs::rename(folder.join(PROGRAM), entry.join(PROGRAM)).map_err(at(entry))
        })
    })?;
    Ok(entry.join(PROGRAM))
}

fn compile(
    compiler: &Compiler<'_>,
    build: &Build<'_>,
    folder: &Path,
    progress: Progress<'_>,
) -> Result<()> {
    let mut translate = |is_timed: bool| -> Result<bool> {
        let mut translate = command(compiler, build, None, folder)?;
        translate.args(TRANSLATE.split_whitespace());
        translate.args(TRACE.split(' ').filter(|_| build.has_waves));
        translate.arg(if is_timed { "--timing" } else { "--no-timing" });
        // `make` finds the clock loop in its own folder, whose path may have spaces.
        translate.arg(if build.clock == Clock::Own { "--main" } else { "clock.cpp" });
        tool::run_long(translate, &mut || progress(0, 1))?;
        Ok(is_timed)
    };
    write(folder, "clock.cpp", CLOCK_LOOP)?;
    write(folder, "hooks.h", HOOKS)?;
    // Coroutines are slow, but a wait needs them, even in a task that only a test bench would call.
    let is_timed = match translate(build.clock == Clock::Own) {
        Err(error) if said(&error, "%Error-NOTIMING") => translate(true),
        other => other,
    }?;
    fill_explicit_unknowns(folder)?;

    // Verilator's own library takes longer to compile than most cores, and is the same for all.
    let library = Key::default().with(&compiler.versions).with(HOOKS);
    let library = library.with(format!("{:?} {} {is_timed}", build.clock, build.has_waves));
    compiler.cache.find(&library).map_or(Ok(()), |entry| copy_library(&entry, folder))?;
    let jobs = std::thread::available_parallelism().map_or(1, usize::from);
    let mut make = Command::new("make");
    // Its makefile refuses a folder with spaces by the name alone. A waveform is short, so its
    // program is built for a quick compile.
    make.args(["-s", "-f", "Vsimulation.mk", "CURDIR=.", &format!("-j{jobs}")]);
    make.arg(if build.clock == Clock::Own {
        "OPT_GLOBAL=-O2"
    } else {
        "OPT_GLOBAL=-O2 -include hooks.h"
    });
    make.arg(if build.has_waves { "OPT_FAST=-O0" } else { "OPT_FAST=-O3" });
    make.env_remove("MAKEFLAGS").current_dir(folder);
    let count = |ending| {
        let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.file_name());
        names
            .filter(|it| {
                it.to_str().is_some_and(|it| it.starts_with(PROGRAM) && it.ends_with(ending))
            })
            .count() as u64
    };
    let total = count(".cpp");
    tool::run_long(make, &mut || progress(count(".o").min(total), total))?;
    compiler.cache.entry(&library, |entry| copy_library(folder, entry)).map(drop)
}

/// From release 5.028, an explicit x is random under every filling, so that two runs may agree on it.
/// Its functions are renamed to those for a register, which take the same arguments.
fn fill_explicit_unknowns(folder: &Path) -> Result<()> {
    const OWN_RULE: &str = "RAND_RESET_ASSIGN_";
    for entry in fs::read_dir(folder).map_err(at(folder))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let source = if name.ends_with(".cpp") { read(folder, &name)? } else { continue };
        if source.contains(OWN_RULE) {
            write(folder, &name, source.replace(OWN_RULE, "RAND_RESET_"))?;
        }
    }
    Ok(())
}

/// The arguments for one life from `state`.
pub(crate) fn powering(state: PowerUp) -> Vec<String> {
    match state {
        PowerUp::Zeros => vec!["+verilator+rand+reset+0".to_owned()],
        PowerUp::Ones => vec!["+verilator+rand+reset+1".to_owned()],
        PowerUp::Unknown => lives(1..2),
        PowerUp::Random(seed) => lives(seed..seed + 1),
    }
}

/// The arguments for a life from each of `seeds`.
pub(crate) fn lives(seeds: Range<u32>) -> Vec<String> {
    vec![
        "+verilator+rand+reset+2".to_owned(),
        format!("+cryptosim+seed+{}", seeds.start),
        format!("+cryptosim+lives+{}", seeds.len()),
    ]
}

/// What the clock loop's hooks report in `line`.
pub(crate) fn complaint(compiler: &Compiler<'_>, line: &str) -> Option<Complaint> {
    match line.rsplit_once(cryptosim_bench::MARK)?.1.split_once(' ')? {
        ("stop", place) => Some(Complaint::Check {
            place: place.to_owned(),
            is_initial: compiler.initial_checks.contains(place),
        }),
        ("missing", name) => Some(Complaint::MissingFile(name.to_owned())),
        _ => None,
    }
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
