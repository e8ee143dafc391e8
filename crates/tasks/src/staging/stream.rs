//! Outputs that are written through, because renaming a file onto them would destroy them.

use std::io::{self, Write};
use std::path::PathBuf;

pub(super) struct Stream {
    pub(super) out: Box<dyn Write + Send + Sync>,
    /// Whether writing to it is printing: it is a terminal, standard output or standard error.
    pub(super) is_printed: bool,
}

impl Stream {
    pub(super) fn printed(out: impl Write + Send + Sync + 'static) -> Self {
        Self { out: Box::new(out), is_printed: true }
    }

    /// Opens the pipe, terminal or open descriptor that `links`, each pointing to the next, lead to.
    #[cfg(unix)]
    pub(super) fn open(links: &[PathBuf]) -> Option<io::Result<Self>> {
        use std::fs::File;
        use std::io::IsTerminal;
        use std::os::unix::fs::FileTypeExt;
        use std::path::Path;

        let descriptors = Path::new("/dev/fd").canonicalize().ok();
        let is_descriptor = |link: &&PathBuf| {
            descriptors.is_some() && super::parent(link).canonicalize().ok() == descriptors
        };
        let descriptor =
            links.iter().find(is_descriptor).and_then(|link| link.file_name()?.to_str());
        let kind = links.first()?.metadata().ok()?.file_type();
        Some(match descriptor {
            // Opened anew, a redirection to a file would have two positions that overwrite each other.
            Some("1") => Ok(Self::printed(io::stdout())),
            Some("2") => Ok(Self::printed(io::stderr())),
            None if !kind.is_fifo() && !kind.is_char_device() => return None,
            _ => File::options().append(true).open(&links[0]).map(|file| {
                // A file behind a descriptor has the mode that somebody else gave it.
                Self { is_printed: file.is_terminal() || kind.is_file(), out: Box::new(file) }
            }),
        })
    }

    #[cfg(not(unix))]
    pub(super) fn open(_: &[PathBuf]) -> Option<io::Result<Self>> {
        None
    }
}
