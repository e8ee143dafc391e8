//! Which files of a folder a new set may replace.

use std::fs::File;
use std::path::Path;

use cryptosim_text::require;
use cryptosim_vectors::manifest;

use crate::staging::{is_input, spare_inputs};
use crate::{Result, input};

/// The files of an earlier set that the `new` ones displace, with its manifest first.
///
/// A file that its manifest lists goes if a new one takes its name, or if nobody has changed it.
/// An input of this command never goes.
pub(super) fn displaced(folder: &Path, existing: &[&str], new: &[&str]) -> Result<Vec<String>> {
    let earlier = input::earlier_manifest(folder);
    let listed = |name: &str| earlier.as_ref()?.files.iter().find(|file| file.name == name);
    let mut replaced = Vec::new();
    for &name in existing {
        let path = folder.join(name);
        let is_ours = path.is_file()
            && (listed(name).is_some() || name == manifest::NAME && earlier.is_some());
        let is_taken = new.contains(&name);
        if is_taken {
            spare_inputs(&path)?;
        }
        require!(
            is_ours || !is_taken,
            Unusable,
            "out",
            "{} is in the way, and no manifest beside it shows that cryptosim wrote it; move it or choose another folder",
            path.display()
        );
        let is_unchanged = |file: &manifest::File| {
            File::open(&path).and_then(|open| file.matches(open)).unwrap_or(false)
        };
        if is_ours && !is_input(&path) && (is_taken || listed(name).is_some_and(is_unchanged)) {
            replaced.push(name.to_owned());
        }
    }
    replaced.sort_by_key(|name| name != manifest::NAME);
    Ok(replaced)
}
