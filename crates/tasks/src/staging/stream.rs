//! Outputs that are written through, because renaming a file onto them would destroy them.

use std::fs::File;
use std::io;
use std::path::PathBuf;

/// Opens the pipe, terminal or open descriptor that `links`, each pointing to the next, lead to.
#[cfg(unix)]
pub(super) fn open(links: &[PathBuf]) -> Option<io::Result<File>> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;
    use std::path::Path;

    let descriptors = Path::new("/dev/fd").canonicalize().ok();
    let is_descriptor = |link: &&PathBuf| {
        descriptors.is_some() && super::parent(link).canonicalize().ok() == descriptors
    };
    let descriptor = links.iter().find(is_descriptor).and_then(|link| link.file_name()?.to_str());
    let kind = links.first()?.metadata().ok()?.file_type();
    Some(match descriptor {
        // Opened anew, a redirection to a file would have two positions that overwrite each other.
        Some("1") => io::stdout().as_fd().try_clone_to_owned().map(File::from),
        Some("2") => io::stderr().as_fd().try_clone_to_owned().map(File::from),
        None if !kind.is_fifo() && !kind.is_char_device() => return None,
        _ => File::options().append(true).open(&links[0]),
    })
}

#[cfg(not(unix))]
pub(super) fn open(_: &[PathBuf]) -> Option<io::Result<File>> {
    None
}
