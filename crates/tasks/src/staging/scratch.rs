//! Hidden folders that are removed however the program ends.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

pub(super) const PREFIX: &str = ".cryptosim-";

/// Those of all calls, as a signal ends the whole process.
static IN_USE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A signal waits while this is held.
pub(super) fn uninterrupted() -> MutexGuard<'static, Vec<PathBuf>> {
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to end: removes the scratch folders of every call. No output
/// appears while the result is held.
pub fn remove_scratch_folders() -> impl Sized {
    let folders = uninterrupted();
    for folder in folders.iter() {
        // The main thread may add a file while the folder is being emptied.
        let _ = (0..100).any(|_| fs::remove_dir_all(folder).is_ok());
    }
    folders
}

/// It lies on the destination's file system, so that a rename can move things out of it. Only
/// its owner can enter it, so nobody else can open a file before that has its mode.
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    pub(crate) fn inside(folder: &Path) -> io::Result<Self> {
        let mut folders = uninterrupted();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let made = builder.prefix(PREFIX).tempdir_in(folder);
        // The kind alone keeps the scratch folder's own name out of the message.
        let plain = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => io::Error::other("no such folder"),
            kind => kind.into(),
        };
        let path = made.map_err(plain)?.keep();
        folders.push(path.clone());
        Ok(Self(path))
    }

    pub(crate) fn join(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut folders = uninterrupted();
        let _ = fs::remove_dir_all(&self.0);
        folders.retain(|folder| *folder != self.0);
    }
}
