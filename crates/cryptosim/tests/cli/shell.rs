//! Running the program in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// 65^17 mod 3233 = 2790, in 257 cycles.
pub(crate) const TOY: &str = "run --arch serial --s 8 --modulus 3233 --exponent 17 --base 65";

pub(crate) struct Shell(TempDir);

impl Shell {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The names in a folder, hidden ones too, sorted.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cryptosim"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// Stdout and stderr of a command that must exit with `code`.
    #[track_caller]
    pub(crate) fn expect(&self, code: i32, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "{arguments}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    #[track_caller]
    pub(crate) fn text(&self, arguments: &str) -> String {
        self.expect(0, arguments).0
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        let object: Value =
            serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap();
        assert_eq!(object["schema"], 1);
        object
    }

    /// The command exits 2, says `message`, prints no result and leaves no file.
    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, message: &str) {
        let before = self.list(".");
        let (stdout, stderr) = self.expect(2, arguments);
        assert_contains(&stderr, message);
        assert_eq!((stdout.as_str(), self.list(".")), ("", before), "{arguments}");
    }
}

#[track_caller]
pub(crate) fn assert_contains(text: &str, part: &str) {
    let squeezed = text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    assert!(squeezed.contains(part), "no {part:?} in:\n{text}");
}

pub(crate) fn key_file(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cryptosim/tests/keys").join(name))
        .unwrap()
}

/// Sends Ctrl-C.
#[cfg(unix)]
pub(crate) fn interrupt(child: &std::process::Child) {
    let kill = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
