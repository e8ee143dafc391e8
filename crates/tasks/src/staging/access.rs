//! Who may read an output: nobody new when it replaces a file, and only its owner if it is secret.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

use crate::Privacy;

/// Gives the staged file or folder at `path` its mode, which is that of the file it has `replaced`,
/// if any. A file system without modes refuses every change, so only a change is asked for.
#[cfg(unix)]
pub(super) fn settle(path: &Path, replaced: Option<&Metadata>, privacy: Privacy) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    const OWNER: u32 = 0o700;
    const GROUP: u32 = 0o070;
    const ALL: u32 = 0o777;

    let new = path.metadata()?;
    let mut mode = replaced.unwrap_or(&new).mode() & ALL;
    // The group's rights were given to the old file's group.
    if replaced
        .is_some_and(|old| old.gid() != new.gid() && chown(path, None, Some(old.gid())).is_err())
    {
        mode &= !GROUP;
    }
    if privacy != Privacy::Public {
        mode &= OWNER;
    }
    if mode == new.mode() & ALL {
        return Ok(());
    }
    fs::set_permissions(path, PermissionsExt::from_mode(mode))
}

/// Elsewhere a file has the access list of its folder.
#[cfg(not(unix))]
pub(super) fn settle(path: &Path, replaced: Option<&Metadata>, _: Privacy) -> io::Result<()> {
    replaced.map_or(Ok(()), |old| fs::set_permissions(path, old.permissions()))
}
