//! Running the program in a folder of its own.
#![allow(unused, reason = "each test binary uses a part of it")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cryptosim::BigUint;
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

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// Writes a set into the folder `vectors`, and gives its JSON lines.
    #[track_caller]
    pub(crate) fn vectors(&self, flags: &str) -> Vec<Value> {
        self.text(&format!("vectors --out vectors --force {flags}"));
        self.json_lines("vectors/vectors.jsonl")
    }

    pub(crate) fn json_lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Another program, to be run in the same folder.
    pub(crate) fn tool(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.0.path());
        command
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
        command.env("CRYPTOSIM_CACHE", cache_folder());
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

    /// Sends `signal` to a long command as soon as it has begun to write.
    #[cfg(unix)]
    pub(crate) fn interrupt(&self, signal: i32, arguments: &str) {
        let before = self.list(".");
        self.interrupt_when(signal, arguments, || self.list(".") != before);
    }

    /// Gives what the command printed.
    #[cfg(unix)]
    pub(crate) fn interrupt_when(
        &self,
        signal: i32,
        arguments: &str,
        is_due: impl Fn() -> bool,
    ) -> String {
        // A test run in the background ignores Ctrl-C, and its children would too. A handler is not inherited.
        signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into()))
            .unwrap();
        let (mut command, stdout) =
            (self.command(arguments), tempfile::NamedTempFile::new().unwrap());
        command.stdout(stdout.reopen().unwrap()).stderr(std::process::Stdio::null());
        let mut child = command.spawn().unwrap();
        while !is_due() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        self.tool("sh -c").arg(format!("kill -{signal} {}", child.id())).status().unwrap();
        // If the signal is lost, do not leave the command running.
        let ended = (0..3000).find_map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            child.try_wait().unwrap()
        });
        drop(child.kill());
        // Only death by the signal itself ends a shell's loop.
        let cause = ended.as_ref().and_then(std::os::unix::process::ExitStatusExt::signal);
        assert_eq!(cause, Some(signal));
        fs::read_to_string(stdout).unwrap()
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

/// Tests share their builds of simulations, and keep out of the user's cache.
pub(crate) fn cache_folder() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("simulations");
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// A file of `tests/cases`.
pub(crate) fn case_file(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cryptosim/tests/cases").join(name))
        .unwrap()
}

pub(crate) fn key_file(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cryptosim/tests/keys").join(name))
        .unwrap()
}

/// A JSON field as a number: a count, or a string of hexadecimal digits.
#[track_caller]
pub(crate) fn number(field: &Value) -> BigUint {
    field.as_u64().map_or_else(|| hex(field.as_str().unwrap()), BigUint::from)
}

#[track_caller]
pub(crate) fn hex(digits: &str) -> BigUint {
    BigUint::parse_bytes(digits.as_bytes(), 16).unwrap_or_else(|| panic!("{digits:?}"))
}

pub(crate) fn manual(page: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page)).unwrap()
}
