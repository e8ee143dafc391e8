//! Builds that outlive a run, each in a folder named by a hash of all that went into it.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use cryptosim_tool as tool;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result, at};

/// Beyond these, the entries that were used longest ago go, unless a run may still need them.
const MOST_ENTRIES: usize = 200;
const LEAST_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// An entry's file. It lists the others with their lengths, and its time is that of the last use.
const STAMP: &str = "used";

/// If a disk still takes this much, it was not full when a tool wrote to it.
const SPARE_BYTES: usize = 64 << 10;

const KEY_BYTES: usize = 16;

/// The folder of finished builds.
pub struct Cache {
    pub(crate) root: PathBuf,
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
        tempfile::tempdir_in(&self.scratch).map_err(at(&self.root))
    }

    /// An empty file, likewise.
    pub(crate) fn scratch_file(&self) -> Result<tempfile::NamedTempFile> {
        tempfile::NamedTempFile::new_in(&self.scratch).map_err(at(&self.root))
    }

    /// Has `tools` work in an empty folder.
    pub(crate) fn work<T>(&self, tools: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let folder = self.workplace()?;
        self.unless_full(tools(folder.path()))
    }

    /// On a full disk some tools leave their output cut short and say nothing, and others blame the core.
    fn unless_full<T>(&self, outcome: Result<T>) -> Result<T> {
        let spare = tempfile::tempfile_in(&self.scratch);
        let has_room = spare.and_then(|mut file| file.write_all(&[1; SPARE_BYTES])).is_ok();
        // A compiler removes what it could not finish, and so leaves room again.
        let names_disk = |said: &str| {
            said.contains("No space left on device") || said.contains("quota exceeded")
        };
        match outcome {
            Err(Error::Tool(tool::Error::Failed { said, .. })) if names_disk(&said) => {}
            outcome if has_room => return outcome,
            _ => {}
        }
        Err(Error::NoRoom(self.root.clone()))
    }

    /// The entry of `key`, if it is there and whole.
    pub(crate) fn find(&self, key: &Key) -> Option<PathBuf> {
        let entry = self.root.join(key.name());
        let mut stamp = File::options().read(true).write(true).open(entry.join(STAMP)).ok()?;
        let listed = io::read_to_string(&mut stamp).ok()?;
        // At worst, the entry is evicted sooner.
        let _ = stamp.set_modified(SystemTime::now());
        (listing(&entry).ok()? == listed && !listed.is_empty()).then_some(entry)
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
        self.unless_full(fill(folder.path()))?;
        let stamped =
            listing(folder.path()).and_then(|it| fs::write(folder.path().join(STAMP), it));
        stamped.map_err(at(&self.root))?;
        // Another run may have made the same entry meanwhile. What else stands there is damaged.
        if fs::rename(folder.path(), &entry).is_err() && self.find(key).is_none() {
            let replaced =
                fs::remove_dir_all(&entry).and_then(|()| fs::rename(folder.path(), &entry));
            replaced.map_err(at(&entry))?;
        }
        // A cache that cannot be tidied still serves.
        let _ = self.evict();
        Ok(entry)
    }

    /// A folder that has these `files`, each a name and a text. Its path is the same in every run, so that
    /// builds from it are found again.
    pub fn sources(&self, files: &[(&str, String)]) -> Result<PathBuf> {
        let key = files.iter().fold(Key::default(), |key, (name, text)| key.with(name).with(text));
        self.entry(&key, |folder| {
            files
                .iter()
                .try_for_each(|(name, text)| fs::write(folder.join(name), text).map_err(at(folder)))
        })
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

/// The name and the length of each file of an entry.
fn listing(entry: &Path) -> io::Result<String> {
    let mut lines = Vec::new();
    for file in fs::read_dir(entry)? {
        let file = file?;
        if file.file_name() != STAMP {
            lines.push(format!("{} {}\n", file.metadata()?.len(), file.file_name().display()));
        }
    }
    lines.sort();
    Ok(lines.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_that_is_cut_short_is_built_again() {
        let root = tempfile::tempdir().unwrap();
        let (cache, key) = (Cache::new(root.path().into(), root.path().into()), Key::default());
        let build = |text| {
            let fill = |folder: &Path| fs::write(folder.join("program"), text).map_err(at(folder));
            cache.entry(&key, fill).unwrap().join("program")
        };
        let program = build("first");
        assert_eq!(fs::read_to_string(build("second")).unwrap(), "first");
        fs::write(program, "fi").unwrap();
        assert_eq!(fs::read_to_string(build("third")).unwrap(), "third");
    }
}
