//! A file that takes its name only when it is complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cryptosim_text::refuse;

use super::scratch::{Scratch, uninterrupted};
use super::{cannot_write, claims, parent, rename_new, stream};
use crate::{Error, Obstacle, Result};

const PARTIAL: &str = "partial";

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A file under a hidden name, until it is committed.
pub struct StagedFile {
    file: File,
    scratch: Scratch,
    destination: PathBuf,
    delivery: Delivery,
}

/// How the finished file reaches its destination.
enum Delivery {
    /// By a rename that fails if a file has appeared there meanwhile.
    Create,
    Replace,
    /// By a copy. It is staged all the same, as some formats seek.
    Stream(File),
}

impl StagedFile {
    /// Creates nothing visible. A link is written through.
    pub fn create(path: &Path) -> Result<Self> {
        // Write through a link, not over it.
        let follow = |link: &PathBuf| Some(parent(link).join(fs::read_link(link).ok()?));
        let links = std::iter::successors(Some(path.to_owned()), follow);
        let mut links: Vec<PathBuf> = links.take(MOST_LINKS).collect();
        if let Some(stream) = stream::open(&links) {
            claims::spare_inputs(path)?;
            let delivery = Delivery::Stream(stream.map_err(|cause| cannot_write(path, cause))?);
            let folder = std::env::temp_dir();
            return Self::stage(&folder, path, delivery)
                .map_err(|cause| cannot_write(&folder, cause));
        }
        let destination = links.pop().unwrap_or_default();
        claims::claim(&destination)?;
        let existing = fs::symlink_metadata(&destination).ok();
        if existing.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            return Err(Error::Output { path: path.to_owned(), cause: Obstacle::NotReplaceable });
        }
        let delivery = if existing.is_some() { Delivery::Replace } else { Delivery::Create };
        let staged = Self::stage(parent(&destination), &destination, delivery).and_then(|staged| {
            existing.map_or(Ok(()), |old| staged.file.set_permissions(old.permissions()))?;
            Ok(staged)
        });
        staged.map_err(|cause| cannot_write(path, cause))
    }

    fn stage(folder: &Path, destination: &Path, delivery: Delivery) -> io::Result<Self> {
        let scratch = Scratch::inside(folder)?;
        let file = File::create(scratch.join(PARTIAL))?;
        Ok(Self { file, scratch, destination: destination.to_owned(), delivery })
    }

    /// A file for the waveform format that its name asks for.
    pub fn waveform(path: &Path) -> Result<(Self, cryptosim_waves::Format)> {
        let format = cryptosim_waves::Format::of(path).ok_or_else(|| {
            refuse!(
                Unusable,
                "wave",
                "cannot tell the waveform format of {}; end the name in .vcd or .fst",
                path.display()
            )
        })?;
        Ok((Self::create(path)?, format))
    }

    /// Where to write the contents.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// The error for a failed write to [`Self::file`].
    pub fn failure(&self, cause: io::Error) -> Error {
        cannot_write(&self.destination, cause)
    }

    /// Writes `contents`, then commits.
    pub fn commit_with(self, contents: &[u8]) -> Result<()> {
        self.file().write_all(contents).map_err(|cause| self.failure(cause))?;
        self.commit()
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        // It may have been read since it was created.
        claims::spare_inputs(&self.destination)?;
        self.deliver().map_err(|cause| self.failure(cause))
    }

    fn deliver(&self) -> io::Result<()> {
        let partial = self.scratch.join(PARTIAL);
        let rename: fn(&Path, &Path) -> io::Result<()> = match &self.delivery {
            Delivery::Create => rename_new,
            Delivery::Replace => |from, to| fs::rename(from, to),
            Delivery::Stream(stream) => {
                return match io::copy(&mut File::open(partial)?, &mut &*stream) {
                    Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                    copied => copied.map(drop),
                };
            }
        };
        self.file.sync_all()?;
        let _guard = uninterrupted();
        rename(&partial, &self.destination)
    }
}
