//! A core's files, and the names and values that go with them into a simulator.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cryptosim_bench::{Instance, Language, Literal, is_identifier, is_plain};
use cryptosim_text::{refuse, require};
use itertools::Itertools;

use crate::error::{Result, at};

const MOST_FILES: usize = 10_000;

/// What a file is, by the end of its name.
#[derive(PartialEq)]
enum Kind {
    Source(Language),
    Header,
}

impl Kind {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "v" | "sv" => Some(Self::Source(Language::Verilog)),
            "vhd" | "vhdl" => Some(Self::Source(Language::Vhdl)),
            "vh" | "svh" | "h" | "inc" => Some(Self::Header),
            _ => None,
        }
    }
}

/// Checked input for a simulator.
#[derive(Clone, Debug)]
pub struct Sources {
    pub(crate) core: Instance,
    pub(crate) files: Vec<PathBuf>,
    /// Where includes and unlisted modules are sought.
    pub(crate) folders: Vec<PathBuf>,
    /// Each as `NAME` or `NAME=VALUE`.
    pub(crate) defines: Vec<String>,
}

impl Sources {
    /// The module or entity `top` of `files`. Their own folders are searched after the `includes`.
    pub fn new(top: &str, files: &[PathBuf], includes: &[PathBuf]) -> Result<Self> {
        require!(is_identifier(top), Unusable, "top", "‹top› {top:?} is not the name of a module");
        require!(
            files.len() + includes.len() <= MOST_FILES,
            OutOfRange,
            "core",
            "a core may have at most {MOST_FILES} files and folders"
        );
        let (mut sources, mut folders, mut language) = (Vec::new(), Vec::new(), None);
        for folder in includes {
            folder.read_dir().map_err(at(folder))?;
            folders.push(argument(folder)?);
        }
        for file in files {
            let is_file = file.metadata().map_err(at(file))?.is_file();
            let kind = Kind::of(file).filter(|_| is_file).ok_or_else(|| {
                let cure = "name files that end in .v, .sv, .vhd or .vhdl";
                refuse!(Unusable, "core", "{} is not a source; {cure}", file.display())
            })?;
            let file = argument(file)?;
            let folder = file.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
            folders.push(folder.to_owned());
            if let Kind::Source(own) = kind {
                require!(
                    *language.get_or_insert(own) == own,
                    Inapplicable,
                    "core",
                    "the sources mix Verilog and VHDL, which none of the simulators can run"
                );
                sources.push(file);
            }
        }
        let language = language.ok_or_else(|| {
            refuse!(Missing, "core", "name the core's source files, or a ‹core› file that does")
        })?;
        let [mut files, folders] =
            [sources, folders].map(|it| it.into_iter().unique().collect_vec());
        // A shell lists files by name, but a package or a macro must be read before its use.
        files.sort_by_key(|file| {
            let name = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            !["pkg", "package", "define", "defs"].iter().any(|mark| name.contains(mark))
        });
        let core = Instance { top: top.to_owned(), language, parameters: BTreeMap::new() };
        Ok(Self { core, files, folders, defines: Vec::new() })
    }

    /// Defines a Verilog macro, given as `NAME` or `NAME=VALUE`.
    pub fn define(&mut self, definition: &str) -> Result<()> {
        let (name, value) = definition.split_once('=').unwrap_or((definition, ""));
        require!(
            is_identifier(name) && is_plain(value, "_'"),
            Unusable,
            "define",
            "cannot define {definition:?}; write NAME, or NAME=VALUE with a name or a number as the value"
        );
        require!(
            self.core.language == Language::Verilog,
            Inapplicable,
            "define",
            "VHDL has no macros"
        );
        self.defines.push(definition.to_owned());
        Ok(())
    }

    /// Sets a parameter or generic of the top.
    pub fn set(&mut self, name: &str, value: Literal) -> Result<()> {
        require!(is_identifier(name), Unusable, "param", "{name:?} is not a parameter's name");
        // VHDL knows no letter case, and GHDL lists names in the lower one.
        let name =
            if self.core.language == Language::Vhdl { name.to_lowercase() } else { name.into() };
        self.core.parameters.insert(name, value);
        Ok(())
    }
}

/// `path` in a form that no tool takes for an option. Some tools hand paths on in lists or scripts.
fn argument(path: &Path) -> Result<PathBuf> {
    let text = path.to_string_lossy();
    require!(
        !text.contains(|c: char| c.is_control() || "\"`$".contains(c)),
        Unusable,
        "core",
        "the simulators misread the path {text:?}; rename it without quotes, `$` and control characters"
    );
    Ok(if text.starts_with(['-', '+', '@']) { Path::new(".").join(path) } else { path.to_owned() })
}
