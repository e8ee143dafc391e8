//! The simulators, each of which lists a core's ports and builds a program from a bench.

mod ghdl;
mod icarus;
mod verilator;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cryptosim_text::{refuse, require};
use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Key};
use crate::error::{Error, Result, at};
use crate::sources::{Language, Sources, is_identifier};
use crate::{Interface, tool};

/// In the order of preference, which is that of their speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Simulator {
    /// It has two states, so unknown bits are found by filling them in several ways.
    Verilator,
    /// Icarus Verilog.
    Icarus,
    /// For VHDL.
    Ghdl,
}

/// Who toggles a bench's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clock {
    /// The bench, by delays.
    Own,
    /// Under Verilator, a C++ loop, which is several times as fast. Delays are then ignored.
    Driven,
}

/// How a two-state simulator fills the bits that would be unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fill {
    Zeros,
    Ones,
    Random,
}

impl Simulator {
    /// Every simulator.
    pub const ALL: [Self; 3] = [Self::Verilator, Self::Icarus, Self::Ghdl];

    /// Its name as `--sim` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verilator => "verilator",
            Self::Icarus => "icarus",
            Self::Ghdl => "ghdl",
        }
    }

    fn language(self) -> Language {
        match self {
            Self::Verilator | Self::Icarus => Language::Verilog,
            Self::Ghdl => Language::Vhdl,
        }
    }

    /// The programs that it needs, its own first, and the packages that have them.
    fn needs(self) -> (&'static [(&'static str, &'static str)], &'static str) {
        match self {
            Self::Verilator => (
                &[("verilator", "--version"), ("make", "--version"), ("c++", "--version")],
                "verilator make g++",
            ),
            Self::Icarus => (&[("iverilog", "-V"), ("vvp", "-V")], "iverilog"),
            Self::Ghdl => (&[("ghdl", "--version")], "ghdl"),
        }
    }

    /// What its programs say of their versions, or else the first that is missing.
    fn versions(self) -> Result<String, &'static str> {
        let programs = self.needs().0.iter();
        programs.map(|&(program, flag)| tool::version(program, flag).ok_or(program)).collect()
    }
}

/// A simulator that has accepted some sources.
#[derive(Clone)]
pub struct Compiler<'a> {
    /// The one that was chosen.
    pub simulator: Simulator,
    /// What it says of the top.
    pub interface: Interface,
    /// A faster one that is installed, and refused the sources.
    pub passed_over: Option<Simulator>,
    pub(crate) sources: Sources,
    pub(crate) cache: &'a Cache,
    versions: String,
    /// Whether the sources are plain Verilog that uses SystemVerilog's keywords as names.
    is_old_verilog: bool,
    /// All that a build depends on.
    key: Key,
}

/// What elaboration finds, as the cache keeps it.
#[derive(Serialize, Deserialize)]
struct Elaborated {
    interface: Interface,
    /// Every file that the simulator read.
    read: Vec<PathBuf>,
}

/// A built simulation.
pub struct Executable {
    simulator: Simulator,
    /// The program and its first arguments.
    words: Vec<OsString>,
}

impl<'a> Compiler<'a> {
    /// The `chosen` simulator, or else the first installed one that accepts the `sources`.
    pub fn new(sources: &Sources, chosen: Option<Simulator>, cache: &'a Cache) -> Result<Self> {
        let fits = |it: &Simulator| it.language() == sources.language;
        let candidates = Simulator::ALL.into_iter().filter(fits);
        let candidates: Vec<_> = candidates.filter(|&it| chosen.unwrap_or(it) == it).collect();
        let first = *candidates.first().ok_or_else(|| {
            refuse!(
                Inapplicable,
                "sim",
                "that simulator does not read this language; leave out ‹sim›"
            )
        })?;
        let (mut missing, mut refusal) = (Vec::new(), None);
        for simulator in candidates {
            let Ok(versions) = simulator.versions().map_err(|it| missing.push(it)) else {
                continue;
            };
            let dialects = if simulator == Simulator::Ghdl { &[false][..] } else { &[false, true] };
            for &is_old_verilog in dialects {
                let passed_over = refusal.as_ref().map(|&(it, _)| it).filter(|&it| it != simulator);
                let mut compiler = Self {
                    simulator,
                    interface: Interface::default(),
                    passed_over,
                    sources: sources.clone(),
                    cache,
                    versions: versions.clone(),
                    is_old_verilog,
                    key: Key::default(),
                };
                match compiler.elaborate() {
                    Ok(()) => return compiler.check_names().map(|()| compiler),
                    Err(error @ (Error::Compile { .. } | Error::Unlisted { .. })) => {
                        refusal.get_or_insert((simulator, error));
                    }
                    Err(other) => return Err(other),
                }
            }
        }
        let absent =
            || Error::NotInstalled { tools: missing.join(" or "), packages: first.needs().1 };
        Err(refusal.map_or_else(absent, |(_, error)| error))
    }

    /// The first line of the simulator's version.
    pub fn version(&self) -> &str {
        self.versions.lines().next().unwrap_or_default().trim_end_matches(" ()")
    }

    /// Lists the ports, unless the cache has them and no file that was read then has changed.
    fn elaborate(&mut self) -> Result<()> {
        const NAME: &str = "ports.json";
        let Self { sources, versions, is_old_verilog, .. } = &*self;
        let folder = std::env::current_dir().map_err(at(Path::new(".")))?;
        let setting = (env!("CARGO_PKG_VERSION"), versions, is_old_verilog, folder, sources);
        let key = Key::default().with(format!("{setting:?}"));
        let listed = key.clone().with(format!("{:?}", sources.neighbours()));
        let contents = |found: &Elaborated| key.clone().with_files(&found.read);

        let stored = self.cache.find(&listed).and_then(|entry| fs::read(entry.join(NAME)).ok());
        let stored = stored.and_then(|json| serde_json::from_slice(&json).ok());
        let found = match stored {
            Some((found, hash)) if String::eq(&hash, &contents(&found).name()) => found,
            _ => {
                let workplace = self.cache.workplace()?;
                let mut found = match self.simulator {
                    Simulator::Verilator => verilator::elaborate(self, workplace.path()),
                    Simulator::Icarus => icarus::elaborate(self, workplace.path()),
                    Simulator::Ghdl => ghdl::elaborate(self, workplace.path()),
                }?;
                found.read.retain(|path| path.is_file());
                found.read.extend_from_slice(&sources.files);
                // A path that is not Unicode cannot be stored, and is then listed each time.
                let json = serde_json::to_vec(&(&found, contents(&found).name()));
                self.cache.forget(&listed);
                self.cache.entry(&listed, |entry| write(entry, NAME, json.unwrap_or_default()))?;
                found
            }
        };
        (self.key, self.interface) = (contents(&found), found.interface);
        Ok(())
    }

    fn check_names(&self) -> Result<()> {
        let (top, Interface { ports, parameters, .. }) = (&self.sources.top, &self.interface);
        for name in self.sources.parameters.keys() {
            let known: Vec<&str> = parameters.keys().map(String::as_str).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            require!(
                parameters.contains_key(name),
                Unusable,
                "param",
                "{top} has no parameter {name}; it has {known}"
            );
        }
        let odd = ports.iter().map(|port| &port.name).find(|name| !is_identifier(name));
        odd.map_or(Ok(()), |name| {
            let cure = "wrap the core in a module whose ports have plain names";
            Err(refuse!(Unusable, "top", "{top} has the port {name:?}; {cure}").into())
        })
    }

    /// Builds the sources as they are: their top is a bench that makes its own clock.
    pub fn build_alone(&self, has_waves: bool) -> Result<Executable> {
        self.build(&Build { bench: None, clock: Clock::Own, has_waves })
    }

    /// Builds nothing if the cache has the same program.
    pub(crate) fn build(&self, build: &Build<'_>) -> Result<Executable> {
        let key = self.key.clone().with(format!("{build:?}"));
        let words = match self.simulator {
            Simulator::Verilator => verilator::build(self, build, key),
            Simulator::Icarus => icarus::build(self, build, key),
            Simulator::Ghdl => ghdl::build(self, build, key),
        }?;
        Ok(Executable { simulator: self.simulator, words })
    }

    /// The top of a `build`, and the parameters that it is given. A bench passes its core's on itself.
    fn top(&self, build: &Build<'_>) -> (&str, Vec<(&str, String)>) {
        let Sources { top, parameters, language, .. } = &self.sources;
        let spelled = parameters.iter().map(|(name, value)| match language {
            Language::Verilog => (name.as_str(), value.spelled(*language)),
            Language::Vhdl => (name.as_str(), value.to_string()),
        });
        build.bench.map_or((top, spelled.collect()), |_| (crate::bench::NAME, Vec::new()))
    }
}

/// What to build around the sources.
#[derive(Debug)]
pub(crate) struct Build<'a> {
    pub(crate) bench: Option<&'a str>,
    pub(crate) clock: Clock,
    /// It matters only to Verilator, whose programs are slower for it.
    pub(crate) has_waves: bool,
}

impl Build<'_> {
    const ALONE: Self = Self { bench: None, clock: Clock::Driven, has_waves: false };
}

impl Executable {
    /// The command that runs it.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    /// The same, with a bench's `settings`, and with all signals written to `wave` if there is one.
    pub(crate) fn command_with(
        &self,
        settings: &[(&str, u64)],
        fill: Fill,
        wave: Option<&Path>,
    ) -> Command {
        let mut command = self.command();
        let (setting, waves) = match self.simulator {
            Simulator::Verilator | Simulator::Icarus => ("+", "+wave="),
            Simulator::Ghdl => ("-g", "--vcd="),
        };
        command.args(settings.iter().map(|(name, value)| format!("{setting}{name}={value}")));
        command.args(wave.map(|path| joined(waves, path)));
        if self.simulator == Simulator::Verilator {
            command.args([
                format!("+verilator+rand+reset+{}", fill as u8),
                "+verilator+seed+1".into(),
            ]);
        }
        command
    }
}

/// An option with a path attached.
fn joined(option: &str, path: &Path) -> OsString {
    [option.as_ref(), path.as_os_str()].into_iter().collect()
}

fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
    let path = folder.join(name);
    fs::write(&path, contents).map_err(at(&path))
}

fn read(folder: &Path, name: &str) -> Result<String> {
    let path = folder.join(name);
    Ok(String::from_utf8_lossy(&fs::read(&path).map_err(at(&path))?).into_owned())
}
