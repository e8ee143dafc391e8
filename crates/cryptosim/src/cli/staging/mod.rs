//! Output that appears whole or not at all, even on a full disk or Ctrl-C.

mod claims;
mod file;
mod folder;
mod scratch;
mod signals;
mod stream;

use std::path::Path;
use std::{fs, io};

pub(crate) use self::claims::{is_input, protect, spare_inputs};
pub(crate) use self::file::StagedFile;
pub(crate) use self::folder::StagedFolder;

pub(crate) fn cannot_write(path: &Path, cause: &io::Error) -> anyhow::Error {
    let cure = match cause.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::DirectoryNotEmpty => {
            return anyhow::anyhow!(
                "cannot write {}: something else wrote there meanwhile, and its files were kept; give each run a place of its own",
                path.display()
            );
        }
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
