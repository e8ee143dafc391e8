//! Output that appears whole or not at all, even on a full disk or Ctrl-C.

mod access;
mod claims;
mod file;
mod folder;
mod kind;
mod scratch;
mod stream;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub(crate) use self::claims::abandon_outputs;
pub use self::claims::{Call, is_input, protect, spare_inputs, takes_stdout};
pub use self::file::StagedFile;
pub use self::folder::StagedFolder;
pub use self::kind::Kind;
pub(crate) use self::kind::head;
pub(crate) use self::scratch::Scratch;
pub use self::scratch::remove_scratch_folders;
use crate::{Error, Obstacle, Privacy, Result};

/// Whether an output at `path` goes to standard output, which is named `-`.
pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The error for a failed write to `path`, with its cure.
pub fn cannot_write(path: &Path, cause: io::Error) -> Error {
    use io::ErrorKind::*;
    let cause = match cause.kind() {
        AlreadyExists | DirectoryNotEmpty => Obstacle::Overtaken,
        StorageFull | FileTooLarge | QuotaExceeded => Obstacle::NoRoom(cause),
        _ => Obstacle::Io(cause),
    };
    Error::Output { path: path.to_owned(), cause }
}

/// Shuts others out of a file that stays where it is, if `privacy` asks for that.
pub(crate) fn restrict(path: &Path, privacy: Privacy) -> Result<()> {
    access::settle(path, None, privacy).map_err(|cause| cannot_write(path, cause))
}

/// The folder that holds `path`.
pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// One spelling for all those of `path`, which need not exist yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let whole = Path::new(".").join(path);
    let resolve =
        |known: &Path| Some(known.canonicalize().ok()?.join(whole.strip_prefix(known).ok()?));
    whole.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned())
}

/// Renames a file, unless the new name is taken.
fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    let mut file = tempfile::TempPath::try_from_path(from)?;
    file.disable_cleanup(true);
    match file.persist_noclobber(to) {
        Ok(()) => Ok(()),
        Err(_) if to.symlink_metadata().is_ok() => Err(io::ErrorKind::AlreadyExists.into()),
        // Some shared folders have neither an exclusive rename nor hard links.
        Err(_) => fs::rename(from, to),
    }
}
