//! A crate turns its empty test harnesses off, as each takes time to build. That must hide no test.

use std::fs;
use std::path::{Path, PathBuf};

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// All the Rust below `folder`.
pub(crate) fn sources(folder: &Path) -> String {
    let rust = files(folder).into_iter().filter(|it| it.extension().is_some_and(|it| it == "rs"));
    rust.map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn no_harness_that_is_off_has_a_test() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manifests = files(&root.join("crates")).into_iter().filter(|it| it.ends_with("Cargo.toml"));
    let mut crates = Vec::from_iter(manifests.map(|it| (it.with_file_name("src"), it)));
    crates.push((root.join("crates/cryptosim/src"), root.join("Cargo.toml")));
    for (folder, manifest) in crates {
        let (code, settings) = (sources(&folder), fs::read_to_string(&manifest).unwrap());
        let is_off = |harness| settings.contains(&format!("\n{harness} = false"));
        assert!(!is_off("test") || !code.contains("#[test]"), "{manifest:?}: remove test = false");
        // Rustdoc runs a block that names no other language.
        let mut languages = code.split("```").skip(1).step_by(2);
        let has_example = languages.any(|it| it.starts_with('\n') || it.starts_with("rust"));
        assert!(!is_off("doctest") || !has_example, "{manifest:?}: remove doctest = false");
    }
}
