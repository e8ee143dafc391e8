//! Verilator. It lists the ports as XML or JSON, and writes C++ that `make` compiles.

mod json;
mod netlist;
mod nets;
mod tree;
mod xml;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use cryptosim_bench::PowerUp;
use cryptosim_tool as tool;

use crate::cache::Key;
use crate::compiler::{Build, Clock, Compiler, Elaborated, joined, read, write};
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

fn command(compiler: &Compiler<'_>, build: &Build<'_>, folder: &Path) -> Result<Command> {
    let (sources, (top, parameters)) = (&compiler.sources, compiler.top(build));
    let mut command = Command::new("verilator");
    command.args("-Wno-fatal -Wno-lint -Wno-style --no-MMD --timescale 1ns/1ps".split(' '));
    command.arg("--assert");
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

pub(crate) fn elaborate(compiler: &Compiler<'_>, folder: &Path) -> Result<Elaborated> {
    // A bench that makes its own clock must be listed too, so delays and waits are allowed here.
    let list = |format: &str, outputs: &[&str]| {
        let mut list = command(compiler, &Build { clock: Clock::Own, ..Build::ALONE }, folder)?;
        // An optimiser would drop the second of two drivers.
        list.args([format, "-O0"]);
        for output in outputs {
            list.arg(format!("--{output}")).arg(folder.join(output));
        }
        tool::run(list)?;
        outputs.iter().map(|output| read(folder, output)).collect::<Result<Vec<_>>>()
    };
    let texts = match list("--xml-only", &["xml-output"]) {
        Err(Error::Tool(tool::Error::Failed { said, .. }))
            if said.contains("Invalid option: --xml-only") =>
        {
            list("--json-only", &["json-only-output", "json-only-meta-output"])?
        }
        listed => listed?,
    };
    let top = &compiler.sources.core.top;
    let survey = || {
        let netlist = match &texts[..] {
            [tree, meta] => json::read(tree, meta),
            xml => xml::read(&xml[0]),
        };
        netlist.ok_or(Error::Unlisted("verilator"))?.elaborated(top)
    };
    std::thread::scope(|scope| {
        let deep = std::thread::Builder::new().stack_size(LISTING_STACK);
        let deep = deep.spawn_scoped(scope, survey).map_err(at(folder))?;
        deep.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Gives the program.
pub(crate) fn build(compiler: &Compiler<'_>, build: &Build<'_>, key: Key) -> Result<PathBuf> {
    let key = key.with(TRANSLATE).with(CLOCK_LOOP).with(HOOKS);
    let entry = compiler.built(&key, |entry| {
        compiler.cache.work(|folder| {
            compile(compiler, build, folder)?;
            fs::rename(folder.join(PROGRAM), entry.join(PROGRAM)).map_err(at(entry))
        })
    })?;
    Ok(entry.join(PROGRAM))
}

fn compile(compiler: &Compiler<'_>, build: &Build<'_>, folder: &Path) -> Result<()> {
    let mut translate = command(compiler, build, folder)?;
    translate.args(TRANSLATE.split_whitespace());
    translate.args(TRACE.split(' ').filter(|_| build.has_waves));
    match build.clock {
        Clock::Own => translate.arg("--main"),
        Clock::Driven => {
            write(folder, "clock.cpp", CLOCK_LOOP)?;
            write(folder, "hooks.h", HOOKS)?;
            // `make` finds it in its own folder, whose path may have spaces.
            translate.arg("clock.cpp")
        }
    };
    tool::run(translate)?;
    fill_explicit_unknowns(folder)?;

    // Verilator's own library takes longer to compile than most cores, and is the same for all.
    let library = Key::default().with(&compiler.versions).with(HOOKS);
    let library = library.with(format!("{:?} {}", build.clock, build.has_waves));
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
    tool::run(make)?;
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
