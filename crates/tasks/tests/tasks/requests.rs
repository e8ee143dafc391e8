//! What the requests of several tasks have in common.

use std::fs;
use std::path::{Path, PathBuf};

use cryptosim_tasks::design::DesignRequest;
use cryptosim_tasks::job::JobRequest;
use tempfile::TempDir;

/// The architecture and then its parameters, as in `serial bits=64 s=16`.
pub(crate) fn design(words: &'static str) -> DesignRequest {
    let mut words = words.split_whitespace();
    let mut design =
        DesignRequest { arch: words.next().unwrap().parse().ok(), ..Default::default() };
    for (name, value) in words.map(|word| word.split_once('=').unwrap()) {
        match name {
            "bits" => design.bits = Some(value.parse().unwrap()),
            _ => design.parameters.0.push((name, value.to_owned())),
        }
    }
    design
}

/// 65^17 mod 3233 = 2790.
pub(crate) fn toy_job() -> JobRequest {
    let [modulus, exponent, base] = ["3233", "17", "65"].map(|it| Some(it.to_owned()));
    JobRequest { modulus, exponent, base, ..Default::default() }
}

/// A file that the tests of the command line read too.
pub(crate) fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../cryptosim/tests").join(name)
}

/// Writes a file into `folder`.
pub(crate) fn written(folder: &TempDir, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, contents).unwrap();
    path
}
