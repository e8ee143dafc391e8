//! The files that this command reads and writes, so that no output replaces an input or another output.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use cryptosim_text::require;

use super::{STDOUT, is_stdout, parent};
use crate::{Error, Obstacle, Result};

static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static OUTPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Marks a file as an input, which no output may replace.
pub fn protect(input: &Path) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).extend(input.canonicalize());
}

/// `output` is no link, and need not exist yet.
pub(super) fn claim(output: &Path) -> Result<()> {
    let folder = parent(output).canonicalize().ok().filter(|_| !is_stdout(output));
    let folder = folder.unwrap_or_default();
    let path = folder.join(output.file_name().unwrap_or_default());
    let mut outputs = OUTPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    require!(
        !outputs.contains(&path),
        Inapplicable,
        "out",
        "cannot write {} twice; give each output a name of its own",
        output.display()
    );
    outputs.push(path);
    spare_inputs(output)
}

/// Whether an output named `-` goes to standard output, which must then have nothing else.
pub fn takes_stdout() -> bool {
    OUTPUTS.lock().unwrap_or_else(PoisonError::into_inner).iter().any(|it| it == Path::new(STDOUT))
}

/// Frees the outputs' names, for a command that has given up on them.
pub(crate) fn abandon_outputs() {
    OUTPUTS.lock().unwrap_or_else(PoisonError::into_inner).clear();
}

/// Whether this command has read the file at `path`.
pub fn is_input(path: &Path) -> bool {
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    path.canonicalize().is_ok_and(|path| inputs.contains(&path))
}

/// Refuses an `output` that is an input.
pub fn spare_inputs(output: &Path) -> Result<()> {
    match !is_stdout(output) && output.is_file() && is_input(output) {
        true => Err(Error::Output { path: output.to_owned(), cause: Obstacle::IsInput }),
        false => Ok(()),
    }
}
