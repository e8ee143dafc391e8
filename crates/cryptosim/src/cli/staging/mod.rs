//! Output that appears whole or not at all, even on a full disk or Ctrl-C.

mod claims;
mod file;
mod folder;
mod scratch;

use std::io;
use std::path::Path;

pub(crate) use self::claims::protect;
pub(crate) use self::file::StagedFile;
pub(crate) use self::folder::StagedFolder;

pub(crate) fn cannot_write(path: &Path, cause: &io::Error) -> anyhow::Error {
    let cure = match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge | io::ErrorKind::QuotaExceeded => {
            "free some space or write less"
        }
        _ => "choose a folder that exists and that you may write to",
    };
    anyhow::anyhow!("cannot write {}: {cause}; {cure}", path.display())
}

/// The folder that holds `path`.
fn parent(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
