//! A folder of files that appear together.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use cryptosim_plots::Format;
use cryptosim_text::require;

use super::scratch::{self, Scratch, uninterrupted};
use super::{access, cannot_write, claims, is_stdout, parent, rename_new};
use crate::{Error, Privacy, Result};

/// New files in a hidden folder, until they are committed.
pub struct StagedFolder {
    scratch: Scratch,
    destination: PathBuf,
    /// What the destination held when staging began.
    existing: BTreeMap<String, Option<Stamp>>,
}

/// Tells a file from a later one of the same name.
#[derive(PartialEq)]
struct Stamp {
    bytes: u64,
    modified: SystemTime,
}

impl StagedFolder {
    /// Creates nothing visible. A missing destination is made, with its parents, on commit.
    pub fn create(destination: &Path) -> Result<Self> {
        require!(
            !is_stdout(destination),
            Unusable,
            "out",
            "a folder cannot go to standard output; give a name in place of -"
        );
        let exists = destination.symlink_metadata().is_ok();
        require!(
            !exists || destination.is_dir(),
            Unusable,
            "out",
            "{} is not a folder; choose another name",
            destination.display()
        );
        let stage = || {
            let names = if exists { visible_names(destination)? } else { Vec::new() };
            let stamped = |name: String| (name.clone(), stamp(&destination.join(name)));
            let existing = names.into_iter().map(stamped).collect();
            let nearest = destination.ancestors().find(|folder| folder.exists());
            let scratch = Scratch::inside(nearest.unwrap_or(Path::new(".")))?;
            fs::create_dir(scratch.join("new"))?;
            fs::create_dir(scratch.join("old"))?;
            Ok(Self { scratch, destination: destination.to_owned(), existing })
        };
        stage().map_err(|cause| cannot_write(destination, cause))
    }

    /// [`Self::create`] for a destination that must hold nothing.
    pub fn create_empty(destination: &Path) -> Result<Self> {
        let folder = Self::create(destination)?;
        require!(
            folder.existing.is_empty(),
            Unusable,
            "out",
            "{} is not empty; choose another folder",
            destination.display()
        );
        Ok(folder)
    }

    /// Writes one new file.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        let written = fs::write(self.path().join(name), contents);
        written.map_err(|cause| cannot_write(&self.destination, cause))
    }

    /// Writes a chart that `render` draws, as SVG and as PNG.
    pub(crate) fn draw(
        &self,
        name: &str,
        render: impl Fn(Format) -> io::Result<Vec<u8>>,
    ) -> Result<()> {
        [("svg", Format::Svg), ("png", Format::Png)].into_iter().try_for_each(|(ending, format)| {
            let picture = render(format).map_err(|cause| self.failure(cause))?;
            self.write(&format!("{name}.{ending}"), &picture)
        })
    }

    /// The error for a failed write into [`Self::path`].
    pub(crate) fn failure(&self, cause: io::Error) -> Error {
        cannot_write(&self.destination, cause)
    }

    /// Puts in every file that was written.
    pub fn commit_all(self, privacy: Privacy) -> Result<()> {
        let names =
            visible_names(&self.path()).map_err(|cause| cannot_write(&self.destination, cause))?;
        self.commit(&[], &names.iter().map(String::as_str).collect::<Vec<_>>(), privacy)
    }

    /// The names that the destination already holds.
    pub fn existing(&self) -> Vec<&str> {
        self.existing.keys().map(String::as_str).collect()
    }

    /// Where to write the new files.
    pub fn path(&self) -> PathBuf {
        self.scratch.join("new")
    }

    /// Takes the `old` files out of the destination and puts the `new` ones in, or does neither.
    pub fn commit(self, old: &[&str], new: &[&str], privacy: Privacy) -> Result<()> {
        let Self { destination, .. } = &self;
        old.iter().try_for_each(|name| claims::spare_inputs(&destination.join(name)))?;
        self.settle_access(old, new, privacy).map_err(|cause| self.failure(cause))?;
        let guard = uninterrupted();
        let mut moves = Moves::default();
        let outcome = if destination.symlink_metadata().is_ok() {
            self.exchange(old, new, &mut moves)
        } else {
            // A rename fails if another run has filled a folder of that name by now.
            fs::create_dir_all(parent(destination))
                .and_then(|()| fs::rename(self.path(), destination))
        };
        if outcome.is_err() {
            moves.undo();
        }
        drop(guard);
        outcome.map_err(|cause| cannot_write(destination, cause))
    }

    /// A new file has the mode of its `old` namesake. One without a namesake holds what the others
    /// do, so it has the mode of the first of them.
    fn settle_access(&self, old: &[&str], new: &[&str], privacy: Privacy) -> io::Result<()> {
        for name in new {
            let model = old.iter().find(|it| *it == name).or(old.first());
            let replaced = model.and_then(|it| self.destination.join(it).metadata().ok());
            access::settle(&self.path().join(name), replaced.as_ref(), privacy)?;
        }
        access::settle(&self.path(), None, privacy)
    }

    /// Each check follows its move, so that another writer cannot come between the two.
    fn exchange(&self, old: &[&str], new: &[&str], moves: &mut Moves) -> io::Result<()> {
        let changed = || io::Error::from(io::ErrorKind::AlreadyExists);
        for &name in old {
            let aside = self.scratch.join("old").join(name);
            match moves.rename(self.destination.join(name), aside.clone()) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Err(changed()),
                moved => moved?,
            }
            if self.existing.get(name) != Some(&stamp(&aside)) {
                return Err(changed());
            }
        }
        for name in new {
            moves.rename(self.path().join(name), self.destination.join(name))?;
        }
        // Another command's files may have other names than ours.
        if self.existing.is_empty() && visible_names(&self.destination)?.len() > new.len() {
            return Err(changed());
        }
        Ok(())
    }
}

/// Renames that can be taken back.
#[derive(Default)]
struct Moves(Vec<(PathBuf, PathBuf)>);

impl Moves {
    fn rename(&mut self, from: PathBuf, to: PathBuf) -> io::Result<()> {
        rename_new(&from, &to)?;
        self.0.push((from, to));
        Ok(())
    }

    fn undo(self) {
        self.0.iter().rev().for_each(|(from, to)| drop(rename_new(to, from)));
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.symlink_metadata().ok()?;
    Some(Stamp { bytes: metadata.len(), modified: metadata.modified().ok()? })
}

/// A scratch folder left by a killed run does not make a folder non-empty.
fn visible_names(folder: &Path) -> io::Result<Vec<String>> {
    let names =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    names
        .filter(|name| !name.as_ref().is_ok_and(|name| name.starts_with(scratch::PREFIX)))
        .collect()
}
