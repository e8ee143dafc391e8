//! Sources under one simulator, which lists the core's ports and builds a program from a bench.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use cryptosim_bench::{Edition, Instance, Interface, Language, is_identifier};
use cryptosim_text::{refuse, require};
use cryptosim_tool as tool;

use crate::cache::{Cache, Key};
use crate::data::DataFiles;
use crate::error::{Error, Result, at};
use crate::executable::{Executable, Program};
use crate::{Simulator, Sources, ghdl, icarus, verilator};

/// Who toggles a bench's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clock {
    /// The bench, by delays.
    Own,
    /// Under Verilator, a C++ loop, which is several times as fast. Delays are then ignored.
    Driven,
}

/// A simulator that has elaborated some sources.
pub struct Compiler<'a> {
    /// Which one it is.
    pub simulator: Simulator,
    /// What it says of the top.
    pub interface: Interface,
    /// Every file that it read.
    pub read: Vec<PathBuf>,
    /// What it was given.
    pub sources: Sources,
    pub(crate) cache: &'a Cache,
    pub(crate) data: DataFiles<'a>,
    pub(crate) initial_checks: BTreeSet<String>,
    pub(crate) versions: String,
    /// Whether the sources are plain Verilog that uses SystemVerilog's keywords as names.
    pub is_old_verilog: bool,
    /// All that a build depends on.
    key: Key,
}

/// What elaboration finds.
#[derive(Default)]
pub(crate) struct Elaborated {
    pub(crate) interface: Interface,
    pub(crate) read: Vec<PathBuf>,
    /// Under Verilator, the places at which an `initial` block may complain.
    pub(crate) initial_checks: BTreeSet<String>,
    pub(crate) doubt: Option<Error>,
}

impl<'a> Compiler<'a> {
    /// What `build` makes with the `chosen` simulator, or else with the first installed one that
    /// accepts the `sources`. If a faster one did not, that comes with it.
    pub fn first<T, E: From<Error>>(
        sources: &Sources,
        chosen: Option<Simulator>,
        cache: &'a Cache,
        mut build: impl FnMut(Self) -> Result<Result<T>, E>,
    ) -> Result<(T, Option<Simulator>), E> {
        let fits = |it: &Simulator| it.language() == sources.core.language;
        let candidates = Simulator::ALL.into_iter().filter(fits);
        let candidates: Vec<_> = candidates.filter(|&it| chosen.unwrap_or(it) == it).collect();
        let first = *candidates.first().ok_or_else(|| {
            let cure = "leave out ‹sim›";
            Error::from(refuse!(
                Inapplicable,
                "sim",
                "that simulator does not read this language; {cure}"
            ))
        })?;
        let (mut missing, mut refusal) = (Vec::new(), None);
        for simulator in candidates {
            let Ok(versions) = simulator.versions().map_err(|it| missing.push(it)) else {
                continue;
            };
            let in_dialect = |is_old| Self::elaborate(simulator, &versions, is_old, sources, cache);
            let compiler = in_dialect(false).or_else(|error| match error {
                Error::Tool(tool::Error::Failed { .. }) if sources.core.edition.is_none() => {
                    // The wrong dialect asks for the other, or else draws the longer complaint.
                    in_dialect(true).map_err(|old| match old.to_string() {
                        text if text.contains("SystemVerilog") => error,
                        _ => std::cmp::min_by_key(error, old, |it| it.to_string().len()),
                    })
                }
                other => Err(other),
            });
            match compiler.map_or_else(|error| Ok(Err(error)), &mut build)? {
                Ok(built) => return Ok((built, refusal.map(|(faster, _)| faster))),
                Err(error) if error.is_refusal() => drop(refusal.get_or_insert((simulator, error))),
                Err(other) => return Err(other.into()),
            }
        }
        let absent = || Error::NotInstalled(missing.join(" or "), first.needs().1);
        Err(refusal.map_or_else(absent, |(_, error)| error).into())
    }

    /// It is done on every run, as only the simulator knows which files the sources lead to today.
    fn elaborate(
        simulator: Simulator,
        versions: &str,
        is_old: bool,
        sources: &Sources,
        cache: &'a Cache,
    ) -> Result<Self> {
        let (mut sources, is_vhdl) = (sources.clone(), simulator == Simulator::Ghdl);
        let edition = if is_old { Edition::Of1993 } else { Edition::Of2008 };
        sources.core.edition = sources.core.edition.or(is_vhdl.then_some(edition));
        let mut compiler = Self {
            simulator,
            interface: Interface::default(),
            read: Vec::new(),
            cache,
            data: DataFiles::new(&sources.folders, cache),
            sources,
            initial_checks: BTreeSet::new(),
            versions: versions.to_owned(),
            is_old_verilog: is_old && !is_vhdl,
            key: Key::default(),
        };
        let found = cache.work(|folder| match simulator {
            Simulator::Verilator => verilator::elaborate(&compiler, folder),
            Simulator::Icarus => icarus::elaborate(&compiler, folder),
            Simulator::Ghdl => ghdl::elaborate(&compiler, folder),
        })?;
        found.doubt.map_or(Ok(()), Err)?;
        let read = found.read.into_iter().filter(|path| path.is_file());
        compiler.read = read.chain(compiler.sources.all_files().cloned()).collect();
        (compiler.interface, compiler.initial_checks) = (found.interface, found.initial_checks);
        compiler.key = compiler.present_key()?;
        compiler.check_names().map(|()| compiler)
    }

    fn present_key(&self) -> Result<Key> {
        let Self { sources, versions, is_old_verilog, read, .. } = self;
        let folder = std::env::current_dir().map_err(at(Path::new(".")))?;
        let setting = (env!("CARGO_PKG_VERSION"), versions, is_old_verilog, folder, sources);
        Ok(Key::default().with(format!("{setting:?}")).with_files(read))
    }

    /// The cache's entry of `key`, which `compile` makes from the sources if there is none.
    pub(crate) fn built(
        &self,
        key: &Key,
        compile: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        self.cache.entry(key, |folder| {
            compile(folder)?;
            let is_unchanged = self.present_key()?.name() == self.key.name();
            require!(
                is_unchanged,
                Unusable,
                "core",
                "a source changed while it was built; run again"
            );
            Ok(())
        })
    }

    /// The core as a bench instantiates it.
    pub fn core(&self) -> &Instance {
        &self.sources.core
    }

    /// The data files that the core has read from other folders than the current one, by its names for them.
    pub fn moved_data(&self) -> Vec<String> {
        self.data.supplied()
    }

    /// The first line of the simulator's version.
    pub fn version(&self) -> &str {
        self.versions.lines().next().unwrap_or_default().trim_end_matches(" ()")
    }

    fn check_names(&self) -> Result<()> {
        let (top, Interface { ports, parameters, .. }) = (&self.sources.core.top, &self.interface);
        for name in self.sources.core.parameters.keys() {
            let known: Vec<&str> = parameters.keys().map(String::as_str).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            require!(
                parameters.contains_key(name),
                Unusable,
                "param",
                "{top} has no parameter {name}; it has {known}"
            );
        }
        let odd =
            ports.iter().map(|port| &port.name).find(|name| !name.split('.').all(is_identifier));
        odd.map_or(Ok(()), |name| {
            let cure = "wrap the core in a module whose ports have plain names";
            Err(refuse!(Unusable, "top", "{top} has the port {name:?}; {cure}").into())
        })
    }

    /// Builds the sources as they are: their top is a bench that makes its own clock.
    pub fn build_alone(&self, has_waves: bool) -> Result<Executable> {
        self.build(&Build { bench: None, clock: Clock::Own, has_waves }, &mut |_, _| {})
    }

    /// Builds nothing if the cache has the same program.
    pub(crate) fn build(&self, build: &Build<'_>, progress: Progress<'_>) -> Result<Executable> {
        let key = self.key.clone().with(format!("{build:?}"));
        Ok(Executable(match self.simulator {
            Simulator::Verilator => {
                Program::Verilator(verilator::build(self, build, key, progress)?)
            }
            Simulator::Icarus => {
                let (path, contents) = icarus::build(self, build, key)?;
                Program::Icarus(path, contents)
            }
            Simulator::Ghdl => Program::Ghdl(ghdl::build(self, build, key)?),
        }))
    }

    /// The top of a `build`, and the parameters that it is given. A bench passes its core's on itself.
    pub(crate) fn top(&self, build: &Build<'_>) -> (&str, Vec<(&str, String)>) {
        let Instance { top, parameters, language, .. } = &self.sources.core;
        let own = parameters.iter().filter(|(name, _)| !name.contains('.'));
        let spelled = own.map(|(name, value)| match language {
            Language::Verilog => (name.as_str(), value.spelled(*language)),
            Language::Vhdl => (name.as_str(), value.to_string()),
        });
        build.bench.map_or((top, spelled.collect()), |_| (cryptosim_bench::NAME, Vec::new()))
    }
}

/// It is told now and then how many of a long build's files are compiled, and how many there are.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64);

/// What to build around the sources.
#[derive(Debug)]
pub(crate) struct Build<'a> {
    pub(crate) bench: Option<&'a str>,
    pub(crate) clock: Clock,
    /// It matters only to Verilator, whose programs are slower for it.
    pub(crate) has_waves: bool,
}

impl Build<'_> {
    pub(crate) const ALONE: Self = Self { bench: None, clock: Clock::Driven, has_waves: false };
}

/// An option with a path attached.
pub(crate) fn joined(option: &str, path: &Path) -> OsString {
    [option.as_ref(), path.as_os_str()].into_iter().collect()
}

pub(crate) fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
    let path = folder.join(name);
    fs::write(&path, contents).map_err(at(&path))
}

pub(crate) fn read(folder: &Path, name: &str) -> Result<String> {
    let path = folder.join(name);
    Ok(String::from_utf8_lossy(&fs::read(&path).map_err(at(&path))?).into_owned())
}
