//! Searching a command's output and files for a user's secret.
#![allow(unused, reason = "each test binary uses a part of it")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use cryptosim::BigUint;
use cryptosim_reference::key::{read_ec, read_rsa};

use crate::shell::{Shell, key_file};

/// For each radix, the digits in a piece: too many to turn up by chance. In hexadecimal they are
/// one word of a layout.
const PIECES: [(u32, usize); 3] = [(16, 8), (10, 12), (2, 48)];

/// The numbers that must not show, each with its name.
pub(crate) struct Secrets(Vec<(String, BigUint)>);

impl Secrets {
    /// Writes the private keys `rsa.pem`, of 512 bits, and `ec.pem`, on P-256; and as numbers for
    /// `@FILE`, `n.txt`, `d.txt` and `k.txt`. Only their owner may read them.
    pub(crate) fn plant(shell: &Shell) -> Self {
        let [rsa, ec] = ["pkcs8.pem", "ec.pem"].map(key_file);
        let (key, k) = (read_rsa(&rsa).unwrap(), read_ec(&ec).unwrap().private.unwrap());
        let it = key.private.unwrap();
        for (name, number) in [("n.txt", &key.modulus), ("d.txt", &it.d), ("k.txt", &k)] {
            write_private(shell, name, format!("{number:#x}"));
        }
        write_private(shell, "rsa.pem", rsa);
        write_private(shell, "ec.pem", ec);
        let r2 = |prime| (BigUint::from(1u32) << 512u32) % prime;
        let parts = [
            ("r2_mod_p", r2(&it.p)),
            ("r2_mod_q", r2(&it.q)),
            ("d", it.d),
            ("p", it.p),
            ("q", it.q),
            ("dp", it.dp),
            ("dq", it.dq),
            ("qinv", it.qinv),
            ("k", k),
        ];
        Self(parts.into_iter().map(|(name, part)| (name.to_owned(), part)).collect())
    }

    /// Adds a number that would give a secret away.
    pub(crate) fn add(&mut self, name: &str, number: BigUint) {
        self.0.push((name.to_owned(), number));
    }

    /// The name of a secret of which `bytes` hold a piece: in hexadecimal of either case, in
    /// decimal, or in binary. Underscores, colons and commas between the digits do not hide it.
    pub(crate) fn found_in(&self, bytes: &[u8]) -> Option<&str> {
        let text = String::from_utf8_lossy(bytes).to_lowercase().replace(['_', ':', ','], "");
        let holds = |digits: String, length: usize| {
            let pieces = digits.as_bytes().rchunks_exact(length).map(String::from_utf8_lossy);
            // A run of zeros or of ones is in every waveform.
            let is_varied = |piece: &str| {
                piece.bytes().filter(|it| *it != piece.as_bytes()[0]).count() > length / 4
            };
            pieces.filter(|piece| is_varied(piece)).any(|piece| text.contains(&*piece))
        };
        let shows = |number: &BigUint| {
            PIECES.into_iter().any(|(radix, length)| holds(number.to_str_radix(radix), length))
        };
        self.0.iter().find(|(_, number)| shows(number)).map(|(name, _)| name.as_str())
    }

    /// Runs a command that must exit with `code`, and finds no secret in what it prints, nor in any
    /// file that others can read. Gives its stdout and stderr.
    #[track_caller]
    pub(crate) fn kept_by(&self, shell: &Shell, code: i32, arguments: &str) -> (String, String) {
        let (stdout, stderr) = shell.expect(code, arguments);
        for text in [&stdout, &stderr] {
            assert_eq!(self.found_in(text.as_bytes()), None, "{arguments}\n{text}");
        }
        self.assert_none_readable(&shell.path(""), arguments);
        (stdout, stderr)
    }

    /// A file counts by its own mode, as it keeps that when it is moved out of its folder.
    #[track_caller]
    fn assert_none_readable(&self, path: &Path, arguments: &str) {
        if path.is_dir() {
            for entry in fs::read_dir(path).unwrap() {
                self.assert_none_readable(&entry.unwrap().path(), arguments);
            }
        } else if path.is_file() && mode(path) & 0o077 != 0 {
            assert_eq!(self.found_in(&fs::read(path).unwrap()), None, "{arguments}: {path:?}");
        }
    }
}

pub(crate) fn write_private(shell: &Shell, name: &str, contents: impl AsRef<[u8]>) {
    shell.write(name, contents);
    chmod(&shell.path(name), 0o600);
}

#[track_caller]
pub(crate) fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

pub(crate) fn chmod(path: &Path, mode: u32) {
    fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}
