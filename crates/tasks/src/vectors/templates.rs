//! The templates that the user names.

use std::path::{Path, PathBuf};

use cryptosim_data::TEMPLATES;
use cryptosim_text::{FileError, decode, refuse, tidy};
use cryptosim_vectors::{Error as VectorsError, Template};

use crate::{Error, Result, input};

/// A manifest holds each template's text.
const LONGEST_TEMPLATE: usize = 1 << 20;

/// The endings that mark a template. The file that it makes has its name without them.
const ENDINGS: [&str; 5] = ["j2", "jinja", "jinja2", "tmpl", "tpl"];

/// Templates with the places that they came from.
pub(super) struct Templates {
    pub(super) all: Vec<Template>,
    paths: Vec<PathBuf>,
}

impl Templates {
    /// Each of `paths` is a file, or else the name of a built-in template.
    pub(super) fn read(paths: &[PathBuf]) -> Result<Self> {
        let all = paths.iter().map(|path| read(path)).collect::<Result<_>>()?;
        Self { all, paths: paths.to_vec() }.checked()
    }

    /// Those that the manifest at `path` holds.
    pub(super) fn stored(all: Vec<Template>, path: &Path) -> Result<Self> {
        Self { paths: vec![path.to_owned(); all.len()], all }.checked()
    }

    fn checked(self) -> Result<Self> {
        for (template, path) in self.all.iter().zip(&self.paths) {
            template.check().map_err(|error| blame(path, error))?;
        }
        Ok(self)
    }

    /// `error`, with the place of the template that caused it, if one did.
    pub(super) fn locate(&self, error: VectorsError) -> Error {
        let VectorsError::Template { name, .. } = &error else { return error.into() };
        match self.all.iter().position(|template| template.name == *name) {
            Some(position) => blame(&self.paths[position], error),
            None => error.into(),
        }
    }
}

fn blame(path: &Path, error: VectorsError) -> Error {
    match error {
        VectorsError::Template { cause, .. } => unusable(path, cause),
        other => other.into(),
    }
}

fn unusable(path: &Path, cause: FileError) -> Error {
    input::unusable(path, Some("a template"), cause)
}

fn read(path: &Path) -> Result<Template> {
    let built_in = TEMPLATES.iter().find(|it| path.as_os_str().eq_ignore_ascii_case(it.name));
    if let Some(built_in) = built_in.filter(|_| !path.is_file()) {
        return Ok(Template { name: built_in.file_name.to_owned(), text: tidy(built_in.text) });
    }
    let bytes = input::bytes(path).map_err(|cause| {
        let known = TEMPLATES.map(|it| it.name).join(", ");
        refuse!(Unusable, "template", "‹template› is none of {known}: {cause}")
    })?;
    if bytes.len() > LONGEST_TEMPLATE {
        let cause = format!("it is longer than the limit of {} MiB", LONGEST_TEMPLATE >> 20);
        return Err(unusable(path, FileError::new(None, cause)));
    }
    let is_marked =
        path.extension().is_some_and(|it| ENDINGS.iter().any(|end| it.eq_ignore_ascii_case(end)));
    let name = if is_marked { path.file_stem() } else { path.file_name() };
    let name = name.unwrap_or_default().to_string_lossy().into_owned();
    let text = tidy(&decode(&bytes));
    if text.trim().is_empty() {
        return Err(unusable(path, FileError::new(None, "it is empty")));
    }
    Ok(Template { name, text: text.split('\n').map(trimmed).collect::<Vec<_>>().join("\n") })
}

/// Unseen spaces after a line of tags would make it write an empty line.
fn trimmed(line: &str) -> &str {
    let is_tag =
        |[open, close]: [&str; 2]| line.trim().starts_with(open) && line.trim().ends_with(close);
    if [["{%", "%}"], ["{#", "#}"]].into_iter().any(is_tag) { line.trim_end() } else { line }
}
