//! The files that this command reads and writes, so that no output replaces an input or another output.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};

use super::parent;

static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static OUTPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(crate) fn protect(input: &Path) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).extend(input.canonicalize());
}

/// `output` is no link, and need not exist yet.
pub(super) fn claim(output: &Path) -> Result<()> {
    let folder = parent(output).canonicalize().unwrap_or_default();
    let path = folder.join(output.file_name().unwrap_or_default());
    let mut outputs = OUTPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    ensure!(
        !outputs.contains(&path),
        "cannot write {} twice; give each output a name of its own",
        output.display()
    );
    outputs.push(path);
    spare_inputs(output)
}

pub(crate) fn is_input(path: &Path) -> bool {
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    path.canonicalize().is_ok_and(|path| inputs.contains(&path))
}

pub(crate) fn spare_inputs(output: &Path) -> Result<()> {
    ensure!(
        !(output.is_file() && is_input(output)),
        "cannot write {}: it is an input of this command; choose another name",
        output.display()
    );
    Ok(())
}
