//! A folder of files that appear together.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, ensure};

use super::scratch::{self, Scratch, uninterrupted};
use super::{cannot_write, parent};

pub(crate) struct StagedFolder {
    scratch: Scratch,
    destination: PathBuf,
    /// What the destination held when staging began; `None` if it did not exist.
    existing: Option<Vec<String>>,
}

impl StagedFolder {
    /// Creates nothing visible. A missing destination is made, with its parents, on commit.
    pub(crate) fn create(destination: &Path) -> Result<Self> {
        let exists = destination.symlink_metadata().is_ok();
        ensure!(
            !exists || destination.is_dir(),
            "{} is not a folder; choose another name",
            destination.display()
        );
        let stage = || {
            let existing = exists.then(|| visible_names(destination)).transpose()?;
            let nearest = destination.ancestors().find(|folder| folder.exists());
            let scratch = Scratch::inside(nearest.unwrap_or(Path::new(".")))?;
            fs::create_dir(scratch.join("new"))?;
            fs::create_dir(scratch.join("old"))?;
            Ok(Self { scratch, destination: destination.to_owned(), existing })
        };
        stage().map_err(|cause| cannot_write(destination, &cause))
    }

    /// [`Self::create`] for a destination that must hold nothing.
    pub(crate) fn create_empty(destination: &Path) -> Result<Self> {
        let folder = Self::create(destination)?;
        ensure!(
            folder.existing().is_empty(),
            "{} is not empty; choose another folder",
            destination.display()
        );
        Ok(folder)
    }

    pub(crate) fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        let written = fs::write(self.path().join(name), contents);
        written.map_err(|cause| cannot_write(&self.destination, &cause))
    }

    /// Puts in every file that was written.
    pub(crate) fn commit_all(self) -> Result<()> {
        let names =
            visible_names(&self.path()).map_err(|cause| cannot_write(&self.destination, &cause))?;
        self.commit(&[], &names.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The names that the destination already holds.
    pub(crate) fn existing(&self) -> &[String] {
        self.existing.as_deref().unwrap_or_default()
    }

    /// Where to write the new files.
    pub(crate) fn path(&self) -> PathBuf {
        self.scratch.join("new")
    }

    /// Takes the `old` files out of the destination and puts the `new` ones in, or does neither.
    pub(crate) fn commit(self, old: &[&str], new: &[&str]) -> Result<()> {
        let Self { destination, .. } = &self;
        let guard = uninterrupted();
        let moved = if self.existing.is_some() {
            let outward = old
                .iter()
                .map(|name| (destination.join(name), self.scratch.join("old").join(name)));
            let inward = new.iter().map(|name| (self.path().join(name), destination.join(name)));
            rename_all(&outward.chain(inward).collect::<Vec<_>>())
        } else {
            fs::create_dir_all(parent(destination))
                .and_then(|()| fs::rename(self.path(), destination))
        };
        drop(guard);
        moved.map_err(|cause| cannot_write(destination, &cause))
    }
}

/// A scratch folder left by a killed run does not make a folder non-empty.
fn visible_names(folder: &Path) -> io::Result<Vec<String>> {
    let names =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    names
        .filter(|name| !name.as_ref().is_ok_and(|name| name.starts_with(scratch::PREFIX)))
        .collect()
}

fn rename_all(moves: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(cause) = fs::rename(from, to) {
            moves[..done].iter().rev().for_each(|(from, to)| drop(fs::rename(to, from)));
            return Err(cause);
        }
    }
    Ok(())
}
