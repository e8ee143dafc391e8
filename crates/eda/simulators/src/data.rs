//! Files that a core reads while it runs, such as the table of a `$readmemh`.
//!
//! A simulator looks for them only in its working folder. That is the user's, until a file is missing
//! there. From then on it is a stand-in, into which each file is copied when the core asks for it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use crate::cache::Cache;
use crate::error::{Error, Result, at};

/// The stand-in lies this deep in a folder of ours, for names that start with `..`.
const DEPTH: usize = 16;

pub(crate) struct DataFiles<'a> {
    /// Where a file is sought, the user's working folder first.
    folders: Vec<PathBuf>,
    cache: &'a Cache,
    /// With the names of its files.
    stand_in: Mutex<Option<(TempDir, BTreeSet<String>)>>,
}

fn within(root: &TempDir) -> PathBuf {
    root.path().join(PathBuf::from_iter(["d"; DEPTH]))
}

/// Whether `name`, from the stand-in, stays in our folder.
fn stays_inside(name: &Path) -> bool {
    let is_relative = |it| !matches!(it, Component::RootDir | Component::Prefix(_));
    name.components().all(is_relative)
        && name.components().filter(|it| *it == Component::ParentDir).count() <= DEPTH
}

impl<'a> DataFiles<'a> {
    pub(crate) fn new(source_folders: &[PathBuf], cache: &'a Cache) -> Self {
        let folders = [PathBuf::new()].into_iter().chain(source_folders.iter().cloned()).collect();
        Self { folders, cache, stand_in: Mutex::new(None) }
    }

    fn stand_in(&self) -> MutexGuard<'_, Option<(TempDir, BTreeSet<String>)>> {
        self.stand_in.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The names of those that the core has asked for since one was missing.
    pub(crate) fn supplied(&self) -> Vec<String> {
        self.stand_in().iter().flat_map(|(_, names)| names.iter().cloned()).collect()
    }

    /// Has `command` run where the files are.
    pub(crate) fn run_beside(&self, command: &mut Command) {
        if let Some((root, _)) = &*self.stand_in() {
            command.current_dir(within(root));
        }
    }

    /// Finds the file that a run missed, so that it can be tried again. `sought` has those that its
    /// earlier tries missed.
    pub(crate) fn supply(&self, name: &str, sought: &mut BTreeSet<String>) -> Result<()> {
        let found = self.folders.iter().map(|folder| folder.join(name)).find(|it| it.is_file());
        let found = found.filter(|_| stays_inside(name.as_ref()) && sought.insert(name.to_owned()));
        let found = found.ok_or_else(|| Error::MissingData(name.to_owned()))?;
        let mut stand_in = self.stand_in();
        let (root, names) = match &mut *stand_in {
            Some(made) => made,
            none => none.insert((self.cache.workplace()?, BTreeSet::new())),
        };
        names.insert(name.to_owned());
        let copy = within(root).join(name);
        if !copy.exists() {
            let folder = copy.parent().unwrap_or(&copy);
            fs::create_dir_all(folder).map_err(at(&self.cache.root))?;
            // Another run may open it at any time, so it takes its name only when it is whole.
            let partial = self.cache.scratch_file()?.into_temp_path();
            fs::copy(&found, &partial).map_err(at(&found))?;
            partial.persist(&copy).map_err(|cause| at(&copy)(cause.error))?;
        }
        Ok(())
    }
}
