//! Output that appears whole or not at all, even after an error or Ctrl-C.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::{Result, anyhow, ensure};

/// 128 + SIGINT, as shells report it.
const INTERRUPTED: i32 = 130;

/// The scratch folders in use. Holding the lock also holds off the signal handler.
static SCRATCH: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn lock() -> MutexGuard<'static, Vec<PathBuf>> {
    SCRATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden folder on the destination's file system, removed however the program ends.
struct Scratch(PathBuf);

impl Scratch {
    fn inside(folder: &Path) -> io::Result<Self> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            // This fails only where the signals are ignored, and then they cannot interrupt.
            let _ = ctrlc::try_set_handler(|| {
                let folders = lock();
                folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
                std::process::exit(INTERRUPTED);
            });
        });
        let mut folders = lock();
        // Asking first keeps the scratch folder's own name out of the message.
        fs::metadata(folder)?;
        let made = tempfile::Builder::new().prefix(".cryptosim-").tempdir_in(folder);
        let path = made.map_err(|cause| io::Error::from(cause.kind()))?.keep();
        folders.push(path.clone());
        Ok(Self(path))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut folders = lock();
        let _ = fs::remove_dir_all(&self.0);
        folders.retain(|folder| *folder != self.0);
    }
}

/// A file that takes its name only when it is committed.
pub(crate) struct StagedFile {
    file: File,
    scratch: Scratch,
    destination: PathBuf,
}

impl StagedFile {
    const NAME: &str = "partial";

    pub(crate) fn create(path: &Path) -> Result<Self> {
        // Write through a link, not over it.
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if let Ok(existing) = fs::metadata(&destination) {
            let replaceable = existing.is_file() && !existing.permissions().readonly();
            ensure!(
                replaceable,
                "cannot write {}: it is read-only or not a regular file; choose another name",
                path.display()
            );
        }
        let folder = destination.parent().filter(|folder| *folder != Path::new(""));
        let staged = Scratch::inside(folder.unwrap_or(Path::new("."))).and_then(|scratch| {
            let _uninterrupted = lock();
            Ok((File::create(scratch.0.join(Self::NAME))?, scratch))
        });
        let (file, scratch) = staged.map_err(|cause| cannot_write(path, &cause))?;
        Ok(Self { file, scratch, destination })
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    pub(crate) fn failure(&self, cause: &io::Error) -> anyhow::Error {
        cannot_write(&self.destination, cause)
    }

    pub(crate) fn commit(self) -> Result<()> {
        let moved = self.file.sync_all().and_then(|()| {
            let _uninterrupted = lock();
            fs::rename(self.scratch.0.join(Self::NAME), &self.destination)
        });
        moved.map_err(|cause| self.failure(&cause))
    }
}

fn cannot_write(path: &Path, cause: &io::Error) -> anyhow::Error {
    let cure = match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge | io::ErrorKind::QuotaExceeded => {
            "free some space or write less"
        }
        _ => "choose a folder that exists and that you may write to",
    };
    anyhow!("cannot write {}: {cause}; {cure}", path.display())
}
