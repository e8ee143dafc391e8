//! A core as its file and the request describe it between them.

use std::path::{Path, PathBuf};

use cryptosim_bench::Literal;
use cryptosim_bench::core_file::{CoreFile, FileList, Scalar};
use cryptosim_ops::{Op, is_secret};
use cryptosim_reference::number;
use cryptosim_simulators::{Contents, Sources};
use cryptosim_text::{refuse, require};

use super::sweep::Point;
use super::{Lists, Request, SourceRequest};
use crate::staging::{Kind, StagedFile, cannot_write, parent, protect};
use crate::{Observer, Privacy, Result, input};

pub(super) struct Project {
    /// Empty if the user has none.
    pub(super) file: CoreFile,
    /// Where the file's paths start.
    pub(super) folder: PathBuf,
    pub(super) op: Op,
    pub(super) top: String,
    /// What the user names, before the lists are read.
    named: Contents,
    lists: Lists,
    /// With what those add.
    contents: Contents,
}

impl Project {
    pub(super) fn read(request: &Request, observer: &mut dyn Observer) -> Result<Self> {
        let given = &request.sources;
        let path = given.core_file.as_deref();
        let file = path.map(|path| input::parsed(path, "a core file", CoreFile::parse));
        let file = file.transpose()?.unwrap_or_default();
        let folder = path.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        let (named, lists) = named(given, &file, &folder)?;
        let mut contents = Contents { defines: Vec::new(), ..named.clone() };
        for (list, from) in &lists.0 {
            contents.read_list(list, from.as_deref())?;
        }
        // The last definition of a macro counts.
        contents.defines.extend(named.defines.iter().cloned());
        contents.notes.iter().for_each(|note| observer.note(note));
        let of_libraries = contents.libraries.iter().map(|it| &it.1);
        [&contents.loose, &contents.listed, &contents.lists]
            .into_iter()
            .flatten()
            .chain(of_libraries)
            .for_each(|it| protect(it));
        require!(
            !contents.loose.is_empty() || !contents.listed.is_empty(),
            Missing,
            "core",
            "name the core's source files, or a ‹core› file that does"
        );
        let top = given.top.clone().or(file.top.clone()).or(contents.top.clone());
        Ok(Self {
            top: top.ok_or_else(|| refuse!(Missing, "top", "name the top module with ‹top›"))?,
            op: request
                .op
                .or(file.op)
                .ok_or_else(|| refuse!(Missing, "op", "say what the core computes with ‹op›"))?,
            named,
            lists,
            contents,
            folder,
            file,
        })
    }

    /// What a simulator is given. The parameters of `point` override the file's.
    pub(super) fn sources(&self, point: &Point) -> Result<Sources> {
        let mut sources = Sources::new(&self.top, &self.contents)?;
        for (name, value) in &self.file.parameters {
            sources.set(name, Literal::parse(name, &value.to_string())?)?;
        }
        point.iter().try_for_each(|(name, value)| sources.set(name, value.clone()))?;
        Ok(sources)
    }

    /// Writes `file`, which is this core's with the guesses filled in, as a new file at `path`.
    pub(super) fn write(&self, mut file: CoreFile, point: &Point, path: &Path) -> Result<()> {
        let staged = StagedFile::create(path, Kind::Editable, false)?;
        let folder = parent(path).canonicalize().map_err(|cause| cannot_write(path, cause))?;
        let relative = |path: &PathBuf| {
            let whole = path.canonicalize().unwrap_or(path.clone());
            let path = pathdiff::diff_paths(&whole, &folder).unwrap_or(whole);
            Some(path.display().to_string()).filter(|it| !it.is_empty()).unwrap_or(".".into())
        };
        (file.top, file.op) = (Some(self.top.clone()), Some(self.op));
        let Contents { loose, libraries, includes, defines, edition, other_tops, .. } = &self.named;
        file.sources = loose.iter().map(relative).collect();
        let pattern = file.sources.first().filter(|_| loose.len() > 2).and_then(|first| {
            let name = format!("*.{}", Path::new(first).extension()?.display());
            Some(Path::new(first).with_file_name(name).display().to_string())
        });
        let is_whole = |pattern: &String| {
            matches(&folder, pattern)
                .is_ok_and(|it| it.iter().map(relative).eq(file.sources.clone()))
        };
        file.sources = pattern.filter(is_whole).map_or(file.sources, |pattern| vec![pattern]);
        let list = |(path, from): &(PathBuf, Option<PathBuf>)| match from {
            Some(from) => FileList::From { file: relative(path), from: relative(&from.join(".")) },
            None => FileList::Beside(relative(path)),
        };
        (file.lists, file.includes) =
            (self.lists.0.iter().map(list).collect(), includes.iter().map(relative).collect());
        (file.defines, file.vhdl, file.other_tops) =
            (defines.clone(), *edition, other_tops.clone());
        file.libraries.clear();
        for (name, path) in libraries {
            file.libraries.entry(name.clone()).or_default().0.push(relative(path));
        }
        let curve = file.domain.curve.as_ref().map(PathBuf::from).filter(|it| it.is_file());
        file.domain.curve = curve.as_ref().map(relative).or(file.domain.curve);
        file.parameters
            .extend(point.iter().map(|(name, value)| (name.clone(), Scalar::from(value))));
        // An exponent that is not a number names the file that holds it.
        let exponent =
            file.domain.exponent.as_ref().and_then(|it| number::parse(&it.to_string()).ok());
        staged.commit_with(
            file.text().as_bytes(),
            Privacy::new(exponent.is_some_and(|it| is_secret(&it)), false),
        )
    }
}

/// What the request and the core `file` in `folder` name. The request's sources and lists replace the file's.
fn named(given: &SourceRequest, file: &CoreFile, folder: &Path) -> Result<(Contents, Lists)> {
    let (mut loose, mut lists, mut libraries) =
        (given.files.clone(), given.lists.clone(), Vec::new());
    if loose.is_empty() && lists.0.is_empty() {
        for pattern in &file.sources {
            loose.extend(matches(folder, pattern)?);
        }
        lists.0.extend(file.lists.iter().map(|list| match list {
            FileList::Beside(file) => (folder.join(file), None),
            FileList::From { file, from } => (folder.join(file), Some(folder.join(from))),
        }));
    }
    let stated = file
        .libraries
        .iter()
        .flat_map(|(name, all)| all.0.iter().map(move |it| Some((&**name, &**it))));
    let stated = stated.map(|it| (folder, it));
    for (folder, entry) in
        stated.chain(given.libraries.iter().map(|it| (Path::new(""), it.split_once('='))))
    {
        let (name, pattern) =
            entry.ok_or_else(|| refuse!(Unusable, "library", "write ‹library› as NAME=FILE"))?;
        libraries.extend(
            matches(folder, pattern)?.into_iter().map(|path| (name.trim().to_owned(), path)),
        );
    }
    let includes =
        given.includes.iter().cloned().chain(file.includes.iter().map(|it| folder.join(it)));
    let contents = Contents {
        loose,
        libraries,
        includes: includes.collect(),
        defines: [&file.defines[..], &given.defines].concat(),
        edition: given.vhdl.or(file.vhdl),
        other_tops: [&file.other_tops[..], &given.other_tops].concat(),
        ..Contents::default()
    };
    Ok((contents, lists))
}

/// The file that `pattern` names from `folder`, or else those that it matches, by name.
fn matches(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let path = folder.join(pattern);
    if path.exists() || !pattern.contains(['*', '?', '[']) {
        return Ok(vec![path]);
    }
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let paths = glob::glob(&whole.to_string_lossy())
        .map_err(|cause| refuse!(Unusable, "core", "the source {pattern:?}: {}", cause.msg))?;
    let paths: Vec<PathBuf> = paths.flatten().collect();
    require!(
        !paths.is_empty(),
        Unusable,
        "core",
        "no file matches {}; a core file's paths start from its own folder",
        path.display()
    );
    Ok(paths)
}
