//! A file that takes its name only when it is complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cryptosim_text::refuse;

use super::scratch::{Scratch, uninterrupted};
use super::stream::Stream;
use super::{Kind, access, cannot_write, claims, is_stdout, parent, rename_new};
use crate::{Error, Obstacle, Privacy, Result};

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
    /// Over a file, which must still be of this kind if there is one.
    Replace(Option<Kind>),
    /// By a copy. It is staged all the same, as some formats seek.
    Stream(Stream),
}

impl StagedFile {
    /// Creates nothing visible. A link is written through, and `-` is standard output. A file that
    /// is neither empty nor of this `kind` is replaced only by `force`, and an input never.
    pub fn create(path: &Path, kind: Kind, force: bool) -> Result<Self> {
        if is_stdout(path) {
            claims::claim(path)?;
            return Self::stream(path, Stream::printed(io::stdout()));
        }
        // Write through a link, not over it.
        let follow = |link: &PathBuf| Some(parent(link).join(fs::read_link(link).ok()?));
        let links = std::iter::successors(Some(path.to_owned()), follow);
        let mut links: Vec<PathBuf> = links.take(MOST_LINKS).collect();
        if let Some(stream) = Stream::open(&links) {
            claims::spare_inputs(path)?;
            return Self::stream(path, stream.map_err(|cause| cannot_write(path, cause))?);
        }
        let destination = links.pop().unwrap_or_default();
        claims::claim(&destination)?;
        let existing = fs::symlink_metadata(&destination).ok();
        if existing.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            return Err(Error::Output { path: path.to_owned(), cause: Obstacle::NotReplaceable });
        }
        let due = (!force).then_some(kind);
        if existing.is_some() && !force && !kind.may_replace(&destination) {
            return Err(Error::Output { path: path.to_owned(), cause: Obstacle::OtherKind(kind) });
        }
        let delivery = if existing.is_some() { Delivery::Replace(due) } else { Delivery::Create };
        Self::stage(parent(&destination), &destination, delivery)
            .map_err(|cause| cannot_write(path, cause))
    }

    fn stream(path: &Path, stream: Stream) -> Result<Self> {
        let folder = std::env::temp_dir();
        Self::stage(&folder, path, Delivery::Stream(stream))
            .map_err(|cause| cannot_write(&folder, cause))
    }

    fn stage(folder: &Path, destination: &Path, delivery: Delivery) -> io::Result<Self> {
        let scratch = Scratch::inside(folder)?;
        let file = File::create(scratch.join(PARTIAL))?;
        Ok(Self { file, scratch, destination: destination.to_owned(), delivery })
    }

    /// A file for the waveform format that its name asks for.
    pub fn waveform(path: &Path, force: bool) -> Result<(Self, cryptosim_waves::Format)> {
        let format = cryptosim_waves::Format::of(path).ok_or_else(|| {
            refuse!(
                Unusable,
                "wave",
                "cannot tell the waveform format of {}; end the name in .vcd or .fst",
                path.display()
            )
        })?;
        Ok((Self::create(path, Kind::Waveform, force)?, format))
    }

    /// Where to write the contents.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// The error for a failed write to [`Self::file`].
    pub fn failure(&self, cause: io::Error) -> Error {
        cannot_write(&self.destination, cause)
    }

    /// Whether it goes to a pipe, a terminal or the like, where it cannot be written again.
    pub fn is_stream(&self) -> bool {
        matches!(self.delivery, Delivery::Stream(_))
    }

    /// Writes `contents`, then commits.
    pub fn commit_with(self, contents: &[u8], privacy: Privacy) -> Result<()> {
        self.file().write_all(contents).map_err(|cause| self.failure(cause))?;
        self.commit(privacy)
    }

    /// Gives the file its mode and its name.
    pub fn commit(mut self, privacy: Privacy) -> Result<()> {
        // It may have been read since it was created.
        claims::spare_inputs(&self.destination)?;
        if privacy.hides() && matches!(&self.delivery, Delivery::Stream(it) if it.is_printed) {
            return Err(Error::Output { path: self.destination, cause: Obstacle::PrintsSecret });
        }
        self.deliver(privacy).map_err(|cause| self.failure(cause))
    }

    fn deliver(&mut self, privacy: Privacy) -> io::Result<()> {
        let partial = self.scratch.join(PARTIAL);
        let replaced = self.destination.metadata().ok();
        let rename: fn(&Path, &Path) -> io::Result<()> = match &mut self.delivery {
            Delivery::Create => rename_new,
            Delivery::Replace(Some(kind))
                if replaced.is_some() && !kind.may_replace(&self.destination) =>
            {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            Delivery::Replace(_) => |from, to| fs::rename(from, to),
            Delivery::Stream(Stream { out, .. }) => {
                return match io::copy(&mut File::open(partial)?, out).and_then(|_| out.flush()) {
                    Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                    copied => copied,
                };
            }
        };
        self.file.sync_all()?;
        access::settle(&partial, replaced.as_ref(), privacy)?;
        let _guard = uninterrupted();
        rename(&partial, &self.destination)
    }
}
