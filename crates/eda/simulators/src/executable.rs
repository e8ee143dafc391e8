//! A built simulation: how it is started, and how it complains.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use cryptosim_bench::{PowerUp, Setting};
use tempfile::TempPath;

use crate::compiler::joined;
use crate::error::{Result, at};
use crate::{Compiler, ghdl, icarus, verilator};

/// A built simulation.
pub struct Executable(pub(crate) Program);

pub(crate) enum Program {
    Verilator(PathBuf),
    Icarus(PathBuf, icarus::Program),
    Ghdl(ghdl::Program),
}

/// What a simulator itself says is wrong, as opposed to what a core prints.
#[derive(Debug, PartialEq)]
pub(crate) enum Complaint {
    /// A failed assertion, `$error`, `$fatal` or `$stop`.
    Check {
        /// As `file:line`.
        place: String,
        /// Whether it is made once at the start, as a check of parameters is, and so counts during reset.
        is_initial: bool,
    },
    /// VHDL's arithmetic was given an unknown bit.
    Metavalue,
    /// The core reads a file of this name, and there is none.
    MissingFile(String),
}

/// A command, and a file that it needs for as long as it runs.
pub(crate) struct Launch {
    pub(crate) command: Command,
    pub(crate) file: Option<TempPath>,
    /// What stands before the vectors on its standard input.
    pub(crate) heading: String,
    /// Whether it names each process that it runs.
    pub(crate) is_traced: bool,
}

impl From<Command> for Launch {
    fn from(command: Command) -> Self {
        Self { command, file: None, heading: String::new(), is_traced: false }
    }
}

impl Executable {
    /// The command that runs it.
    pub fn command(&self) -> Command {
        match &self.0 {
            Program::Verilator(path) => Command::new(path),
            Program::Icarus(path, _) => icarus::command(path),
            Program::Ghdl(program) => ghdl::command(&program.words),
        }
    }

    /// The same, for a core that powers up in `state`.
    pub(crate) fn launch(&self, compiler: &Compiler<'_>, state: PowerUp) -> Result<Launch> {
        let mut launch = Launch::from(self.command());
        match &self.0 {
            Program::Verilator(_) => drop(launch.command.args(verilator::powering(state))),
            Program::Icarus(_, contents) => {
                let mut file = compiler.cache.scratch_file()?;
                let text = contents.powered_up(state);
                file.write_all(text.as_bytes()).map_err(at(&compiler.cache.root))?;
                launch.command = icarus::command(file.path());
                launch.file = Some(file.into_temp_path());
            }
            Program::Ghdl(_) => launch.heading = ghdl::power_up::line(state),
        }
        Ok(launch)
    }

    /// GHDL, with a line for each [process](Self::process) that it runs.
    pub(crate) fn launch_traced(&self, compiler: &Compiler<'_>) -> Result<Launch> {
        let mut launch = self.launch(compiler, PowerUp::Unknown)?;
        launch.command.arg(ghdl::TRACE[0]);
        Ok(Launch { is_traced: true, ..launch })
    }

    /// The process that `line` says is about to run.
    pub(crate) fn process<'a>(&self, line: &'a str) -> Option<&'a str> {
        line.strip_prefix(ghdl::TRACE[1]).filter(|_| matches!(self.0, Program::Ghdl(_)))
    }

    /// The arguments that give a bench its `settings`, and have all signals written to `wave`.
    pub(crate) fn arguments(&self, settings: &[Setting], wave: Option<&Path>) -> Vec<OsString> {
        let (setting, waves) = match self.0 {
            Program::Verilator(_) | Program::Icarus(..) => ("+", "+wave="),
            Program::Ghdl(_) => ("-g", "--vcd="),
        };
        let settings = settings
            .iter()
            .map(|Setting { name, value, .. }| format!("{setting}{name}={value}").into());
        settings.chain(wave.map(|path| joined(waves, path))).collect()
    }

    /// Whether its core has anything that a power-up state would set.
    pub(crate) fn has_states(&self) -> bool {
        !matches!(&self.0, Program::Ghdl(program) if !program.has_states)
    }

    /// A `line` of its output, as the user should see it.
    pub(crate) fn restored(&self, line: String) -> String {
        if let Program::Ghdl(program) = &self.0 { program.restored(line) } else { line }
    }

    /// The complaint that a `line` of its output is.
    pub(crate) fn complaint(&self, compiler: &Compiler<'_>, line: &str) -> Option<Complaint> {
        match &self.0 {
            Program::Verilator(_) => verilator::complaint(compiler, line),
            Program::Icarus(_, contents) => contents.complaint(line),
            Program::Ghdl(_) => ghdl::complaint(line),
        }
    }
}
