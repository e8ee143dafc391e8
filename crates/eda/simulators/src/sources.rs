//! A core's files, and the names and values that go with them into a simulator.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cryptosim_bench::{Edition, Instance, Language, Literal, is_identifier, is_plain};
use cryptosim_text::{Refusal, refuse, require};
use itertools::Itertools;

use crate::error::{Result, at};

pub(crate) const MOST_FILES: usize = 10_000;

/// The module that holds the global signals of Xilinx's primitives.
const GLOBALS: &str = "glbl";

/// What a file is, by the end of its name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Source(Language),
    Header,
}

impl Kind {
    pub(crate) const VHDL: Self = Self::Source(Language::Vhdl);

    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "v" | "sv" => Some(Self::Source(Language::Verilog)),
            "vhd" | "vhdl" => Some(Self::VHDL),
            "vh" | "svh" | "h" | "inc" => Some(Self::Header),
            _ => None,
        }
    }
}

/// What a core is made of, as the user names it.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// The files of lists. They are read first and in this order, headers too.
    pub listed: Vec<PathBuf>,
    /// The other files, in any order.
    pub loose: Vec<PathBuf>,
    /// VHDL files that are in another library than `work`, each after its name.
    pub libraries: Vec<(String, PathBuf)>,
    /// They are searched before the files' own folders.
    pub includes: Vec<PathBuf>,
    /// Verilog macros, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The edition of its VHDL, unless that is to be found out.
    pub edition: Option<Edition>,
    /// Modules that stand beside the top.
    pub other_tops: Vec<String>,
    /// The top, if a list names one.
    pub top: Option<String>,
    /// The lists that were read.
    pub lists: Vec<PathBuf>,
    /// What was passed over in them.
    pub notes: Vec<String>,
}

/// Checked input for a simulator.
#[derive(Clone, Debug)]
pub struct Sources {
    pub(crate) core: Instance,
    /// In the order that they are read.
    pub files: Vec<PathBuf>,
    /// The files of each other VHDL library.
    pub(crate) libraries: BTreeMap<String, Vec<PathBuf>>,
    /// Where includes and unlisted modules are sought.
    pub folders: Vec<PathBuf>,
    /// Each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
}

pub(crate) fn check_definition(definition: &str) -> Result<(), Refusal> {
    let (name, value) = definition.split_once('=').unwrap_or((definition, ""));
    let unquoted = value.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    require!(
        is_identifier(name) && is_plain(unquoted.unwrap_or(value), "_'./-"),
        Unusable,
        "define",
        "cannot define {definition:?}; write NAME, or NAME=VALUE with a name, a number or a plain path as the value"
    );
    Ok(())
}

/// The text of a source, or nothing if it cannot be read, which the simulator will say.
pub(crate) fn text_of(file: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into_owned()
}

fn declares_globals(file: &Path) -> bool {
    let declares = |line: &str| {
        line.split([' ', '\t', ';', '('])
            .filter(|it| !it.is_empty())
            .take(2)
            .eq(["module", GLOBALS])
    };
    text_of(file).lines().any(declares)
}

impl Sources {
    /// The module or entity `top` of these `contents`.
    pub fn new(top: &str, contents: &Contents) -> Result<Self> {
        let Contents { listed, loose, libraries, includes, defines, edition, other_tops, .. } =
            contents;
        for name in other_tops.iter().map(String::as_str).chain([top]) {
            require!(
                is_identifier(name),
                Unusable,
                "top",
                "‹top› {name:?} is not the name of a module"
            );
        }
        require!(
            listed.len() + loose.len() + libraries.len() + includes.len() <= MOST_FILES,
            OutOfRange,
            "core",
            "a core may have at most {MOST_FILES} files and folders"
        );
        let (mut folders, mut language) = (Vec::new(), None);
        for folder in includes {
            folder.read_dir().map_err(at(folder))?;
            folders.push(argument(folder)?);
        }
        let mut admit = |file: &PathBuf| {
            let is_file = file.metadata().map_err(at(file))?.is_file();
            let kind = Kind::of(file).filter(|_| is_file).ok_or_else(|| {
                let cure =
                    "name files that end in .v, .sv, .vhd or .vhdl, or a list of them with -f";
                refuse!(Unusable, "core", "{} is not a source; {cure}", file.display())
            })?;
            let file = argument(file)?;
            let folder = file.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
            folders.push(folder.to_owned());
            require!(
                !matches!(kind, Kind::Source(own) if *language.get_or_insert(own) != own),
                Inapplicable,
                "core",
                "the sources mix Verilog and VHDL, which none of the simulators can run"
            );
            Result::Ok(file)
        };
        let listed = listed.iter().map(&mut admit).collect::<Result<Vec<_>>>()?;
        let mut loose = loose.iter().map(&mut admit).collect::<Result<Vec<_>>>()?;
        let mut by_library = BTreeMap::<_, Vec<_>>::new();
        for (name, file) in libraries {
            require!(
                is_identifier(name),
                Unusable,
                "library",
                "{name:?} is not the name of a library"
            );
            by_library.entry(name.to_lowercase()).or_default().push(admit(file)?);
        }
        loose.extend(by_library.remove("work").unwrap_or_default());
        loose.retain(|file| Kind::of(file) != Some(Kind::Header));
        // A shell lists files by name, but a package or a macro must be read before its use.
        loose.sort_by_key(|file| {
            let name = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            !["pkg", "package", "define", "defs"].iter().any(|mark| name.contains(mark))
        });
        let identity = |file: &PathBuf| file.canonicalize().ok();
        let files = Vec::from_iter(listed.into_iter().chain(loose).unique_by(identity));

        let language = language.filter(|_| !files.is_empty()).ok_or_else(|| {
            refuse!(Missing, "core", "name the core's source files, or a ‹core› file that does")
        })?;
        defines.iter().try_for_each(|it| check_definition(it))?;
        let is_vhdl = language == Language::Vhdl;
        require!(!is_vhdl || defines.is_empty(), Inapplicable, "define", "VHDL has no macros");
        require!(
            !is_vhdl || other_tops.is_empty(),
            Inapplicable,
            "other_top",
            "VHDL has just one top"
        );
        require!(
            is_vhdl || by_library.is_empty() && edition.is_none(),
            Inapplicable,
            "library",
            "‹library› and ‹vhdl› apply only to VHDL"
        );
        let has_globals = !is_vhdl && top != GLOBALS && files.iter().any(|it| declares_globals(it));
        let other_tops = other_tops
            .iter()
            .cloned()
            .chain(has_globals.then(|| GLOBALS.to_owned()))
            .unique()
            .collect();
        let core = Instance {
            top: top.to_owned(),
            language,
            edition: *edition,
            other_tops,
            parameters: BTreeMap::new(),
        };
        let folders = folders.into_iter().unique().collect();
        Ok(Self { core, files, libraries: by_library, folders, defines: defines.clone() })
    }

    /// Those of every library.
    pub(crate) fn all_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(self.libraries.values().flatten())
    }

    /// Sets a parameter or generic of the top, or as `bus.WIDTH` one of a port that is an interface.
    pub fn set(&mut self, name: &str, value: Literal) -> Result<()> {
        require!(
            name.splitn(2, '.').all(is_identifier),
            Unusable,
            "param",
            "{name:?} is not a parameter's name"
        );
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
