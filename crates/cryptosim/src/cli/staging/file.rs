//! A file that takes its name only when it is complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::scratch::{Scratch, uninterrupted};
use super::{cannot_write, claims, parent};

const PARTIAL: &str = "partial";

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub(crate) struct StagedFile {
    file: File,
    scratch: Scratch,
    destination: PathBuf,
}

impl StagedFile {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        // Write through a link, not over it.
        let follow = |link: &PathBuf| Some(parent(link).join(fs::read_link(link).ok()?));
        let links = std::iter::successors(Some(path.to_owned()), follow);
        let destination = links.take(MOST_LINKS).last().unwrap_or_default();
        claims::claim(&destination)?;
        let existing = fs::symlink_metadata(&destination).ok();
        ensure!(
            existing.as_ref().is_none_or(|old| old.is_file() && !old.permissions().readonly()),
            "cannot write {}: it is read-only or not a regular file; choose another name",
            path.display()
        );
        let staged = Scratch::inside(parent(&destination)).and_then(|scratch| {
            let file = File::create(scratch.join(PARTIAL))?;
            existing.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            Ok(Self { file, scratch, destination })
        });
        staged.map_err(|cause| cannot_write(path, &cause))
    }

    /// A file for the waveform format that its name asks for.
    pub(crate) fn waveform(path: &Path) -> Result<(Self, cryptosim_waves::Format)> {
        let Some(format) = cryptosim_waves::Format::of(path) else {
            anyhow::bail!(
                "cannot tell the waveform format of {}; end the name in .vcd or .fst",
                path.display()
            );
        };
        Ok((Self::create(path)?, format))
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    pub(crate) fn failure(&self, cause: &io::Error) -> anyhow::Error {
        cannot_write(&self.destination, cause)
    }

    pub(crate) fn commit_with(self, contents: &[u8]) -> Result<()> {
        self.file().write_all(contents).map_err(|cause| self.failure(&cause))?;
        self.commit()
    }

    pub(crate) fn commit(self) -> Result<()> {
        // It may have been read since it was created.
        claims::spare_inputs(&self.destination)?;
        let moved = self.file.sync_all().and_then(|()| {
            let _guard = uninterrupted();
            fs::rename(self.scratch.join(PARTIAL), &self.destination)
        });
        moved.map_err(|cause| self.failure(&cause))
    }
}
