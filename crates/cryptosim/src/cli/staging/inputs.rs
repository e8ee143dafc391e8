//! The files that this command reads, which no file that it writes may replace.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};

static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(crate) fn protect(input: &Path) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).extend(input.canonicalize());
}

pub(super) fn check(output: &Path) -> Result<()> {
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    ensure!(
        !output.canonicalize().is_ok_and(|output| inputs.contains(&output)),
        "cannot write {}: it is an input of this command; choose another name",
        output.display()
    );
    Ok(())
}
