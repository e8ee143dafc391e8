//! Where simulations are built.

use std::fs;
use std::path::PathBuf;

use cryptosim_simulators::Cache;

use crate::staging::{Scratch, cannot_write};
use crate::{Observer, Result};

pub(super) struct Workshop {
    pub(super) cache: Cache,
    scratch: Scratch,
}

impl Workshop {
    /// In the user's cache. If that cannot be written, the builds last only for this command.
    pub(super) fn open(observer: &mut dyn Observer) -> Result<Self> {
        let lasting = Cache::usual_root().and_then(|root| {
            let root = fs::create_dir_all(&root).and_then(|()| root.canonicalize()).ok()?;
            Some((Scratch::inside(&root).ok()?, root))
        });
        if let Some((scratch, root)) = lasting {
            return Ok(Self { cache: Cache::new(root, scratch.join("")), scratch });
        }
        observer.note("builds are not kept; set CRYPTOSIM_CACHE to a folder that you may write to");
        let folder = std::env::temp_dir();
        let scratch = Scratch::inside(&folder).map_err(|cause| cannot_write(&folder, cause))?;
        Ok(Self { cache: Cache::new(scratch.join(""), scratch.join("")), scratch })
    }

    /// A place for a file that goes when the command ends.
    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }
}
