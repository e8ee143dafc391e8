//! Builds that outlive a run, each in a folder named by a hash of all that went into it.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

use crate::error::{Result, at};

/// Beyond these, the entries that were used longest ago go, unless a run may still need them.
const MOST_ENTRIES: usize = 200;
const LEAST_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// An entry's file, whose time is that of its last use.
const STAMP: &str = "used";

const KEY_BYTES: usize = 16;

/// The folder of finished builds.
pub struct Cache {
    root: PathBuf,
    scratch: PathBuf,
}

/// A hash of texts and files, in their order.
#[derive(Clone, Default)]
pub(crate) struct Key(Sha256);

impl Key {
    pub(crate) fn with(mut self, text: impl AsRef<[u8]>) -> Self {
        self.0.update((text.as_ref().len() as u64).to_le_bytes());
        self.0.update(text);
        self
    }

    /// With the names and the contents of `files`. A missing file differs from an empty one.
    pub(crate) fn with_files(self, files: &[PathBuf]) -> Self {
        files.iter().fold(self, |key, path| {
            let key = key.with(path.as_os_str().as_encoded_bytes());
            let mut contents = vec![0];
            let read = File::open(path).and_then(|mut file| file.read_to_end(&mut contents));
            key.with(read.map(|_| contents).unwrap_or_default())
        })
    }

    pub(crate) fn name(&self) -> String {
        self.0.clone().finalize()[..KEY_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl Cache {
    /// The folder that `CRYPTOSIM_CACHE` names, or else one in the user's cache.
    pub fn usual_root() -> Option<PathBuf> {
        let named = |name| std::env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let of_user =
            named("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
        named("CRYPTOSIM_CACHE").or(of_user.map(|folder| folder.join("cryptosim")))
    }

    /// Unfinished builds go into `scratch`, which is on the file system of `root`.
    pub fn new(root: PathBuf, scratch: PathBuf) -> Self {
        Self { root, scratch }
    }

    /// An empty folder, which goes when it is dropped.
    pub(crate) fn workplace(&self) -> Result<tempfile::TempDir> {
        tempfile::tempdir_in(&self.scratch).map_err(at(&self.scratch))
    }

    pub(crate) fn find(&self, key: &Key) -> Option<PathBuf> {
        let entry = self.root.join(key.name());
        let stamp = File::options().write(true).open(entry.join(STAMP)).ok()?;
        // At worst, the entry is evicted sooner.
        let _ = stamp.set_modified(SystemTime::now());
        Some(entry)
    }

    /// The entry of `key`. If there is none, `fill` makes its files in the folder that it is given.
    pub(crate) fn entry(
        &self,
        key: &Key,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        let (folder, entry) = (self.workplace()?, self.root.join(key.name()));
        fill(folder.path())?;
        File::create(folder.path().join(STAMP)).map_err(at(folder.path()))?;
        // Another run may have made the same entry meanwhile.
        fs::rename(folder.path(), &entry)
            .or_else(|cause| self.find(key).map(drop).ok_or(cause))
            .map_err(at(&entry))?;
        // A cache that cannot be tidied still serves.
        let _ = self.evict();
        Ok(entry)
    }

    pub(crate) fn forget(&self, key: &Key) {
        let _ = fs::remove_dir_all(self.root.join(key.name()));
    }

    fn evict(&self) -> io::Result<()> {
        let is_key = |name: &str| {
            name.len() == 2 * KEY_BYTES && name.bytes().all(|it| it.is_ascii_hexdigit())
        };
        let stamped = |entry: fs::DirEntry| {
            let used = entry.path().join(STAMP).metadata().ok()?.modified().ok()?;
            is_key(entry.file_name().to_str()?).then(|| (Reverse(used), entry.path()))
        };
        let mut entries: Vec<_> = fs::read_dir(&self.root)?.flatten().filter_map(stamped).collect();
        entries.sort();
        let surplus = entries.iter().skip(MOST_ENTRIES);
        surplus
            .filter(|(Reverse(used), _)| used.elapsed().is_ok_and(|age| age > LEAST_AGE))
            .try_for_each(|(_, entry)| fs::remove_dir_all(entry))
    }
}
