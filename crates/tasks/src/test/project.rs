//! A core as its file and the request describe it between them.

use std::path::{Path, PathBuf};

use cryptosim_bench::Literal;
use cryptosim_bench::core_file::{CoreFile, Scalar};
use cryptosim_ops::{Op, is_secret};
use cryptosim_reference::number;
use cryptosim_simulators::Sources;
use cryptosim_text::{refuse, require};

use super::Request;
use super::sweep::Point;
use crate::staging::{Kind, StagedFile, cannot_write, parent, protect};
use crate::{Privacy, Result, input};

pub(super) struct Project {
    /// Empty if the user has none.
    pub(super) file: CoreFile,
    /// Where the file's paths start.
    pub(super) folder: PathBuf,
    pub(super) op: Op,
    pub(super) top: String,
    files: Vec<PathBuf>,
    includes: Vec<PathBuf>,
    defines: Vec<String>,
}

impl Project {
    pub(super) fn read(request: &Request) -> Result<Self> {
        let given = &request.sources;
        let path = given.core_file.as_deref();
        let file = path.map(|path| input::parsed(path, "a core file", CoreFile::parse));
        let file = file.transpose()?.unwrap_or_default();
        let folder = path.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        let mut files = given.files.clone();
        for pattern in file.sources.iter().filter(|_| given.files.is_empty()) {
            files.extend(matches(&folder, pattern)?);
        }
        files.iter().for_each(|file| protect(file));
        require!(
            !files.is_empty(),
            Missing,
            "core",
            "name the core's source files, or a ‹core› file that does"
        );
        let top = given.top.clone().or(file.top.clone());
        let op = request.op.or(file.op);
        let includes = file.includes.iter().map(|include| folder.join(include));
        Ok(Self {
            top: top.ok_or_else(|| refuse!(Missing, "top", "name the top module with ‹top›"))?,
            op: op.ok_or_else(|| refuse!(Missing, "op", "say what the core computes with ‹op›"))?,
            files,
            includes: given.includes.iter().cloned().chain(includes).collect(),
            defines: [&file.defines[..], &given.defines].concat(),
            folder,
            file,
        })
    }

    /// What a simulator is given. The parameters of `point` override the file's.
    pub(super) fn sources(&self, point: &Point) -> Result<Sources> {
        let mut sources = Sources::new(&self.top, &self.files, &self.includes)?;
        self.defines.iter().try_for_each(|definition| sources.define(definition))?;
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
        file.sources = self.files.iter().map(relative).collect();
        let pattern = file.sources.first().filter(|_| self.files.len() > 2).and_then(|first| {
            let name = format!("*.{}", Path::new(first).extension()?.display());
            Some(Path::new(first).with_file_name(name).display().to_string())
        });
        let is_whole = |pattern: &String| {
            matches(&folder, pattern)
                .is_ok_and(|it| it.iter().map(relative).eq(file.sources.clone()))
        };
        file.sources = pattern.filter(is_whole).map_or(file.sources, |pattern| vec![pattern]);
        file.includes = self.includes.iter().map(relative).collect();
        file.defines = self.defines.clone();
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
