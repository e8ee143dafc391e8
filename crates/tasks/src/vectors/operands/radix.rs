//! Whether bare digits are decimal or hexadecimal.
//!
//! A user's are decimal, and those that `vectors` writes are hexadecimal, so `97` has two readings.
//! A file that shows any sign of coming from a set is refused until the user names its radix.

use std::path::Path;

use cryptosim_ops::Field;
use cryptosim_text::FileError;
use cryptosim_vectors::manifest;

/// Whether `text` is spelled as a set's files may spell a number.
pub(super) fn is_bare(text: &str) -> bool {
    text.bytes().all(|it| it.is_ascii_hexdigit())
}

/// What a file shows of its radix, as it is read in decimal.
#[derive(Default)]
pub(super) struct Evidence {
    /// The first sign of a set, as a clause about the file.
    sign: Option<String>,
    /// The first value with two readings, and its line.
    open: Option<(usize, Field)>,
    is_surely_decimal: bool,
}

impl Evidence {
    /// What the file's place and its comments show.
    pub(super) fn of(path: &Path, text: &str) -> Self {
        let mut evidence = Self::default();
        let listing = std::fs::read(path.with_file_name(manifest::NAME)).unwrap_or_default();
        let name = format!("{:?}", path.file_name().unwrap_or_default());
        if String::from_utf8_lossy(&listing).contains(&name) {
            evidence.suspect("it belongs to a set");
        }
        let is_ours = |comment: &str| {
            let tags = comment.split_once(": ").filter(|it| it.0.parse::<u64>().is_ok());
            comment.starts_with("each vector: ") || tags.is_some_and(|it| is_tags(it.1))
        };
        if comments(text).any(is_ours) {
            evidence.suspect("it has a set's comments");
        }
        evidence
    }

    pub(super) fn suspect(&mut self, sign: &str) {
        self.sign.get_or_insert_with(|| sign.to_owned());
    }

    /// Takes in a value that does not name its radix.
    pub(super) fn weigh(&mut self, line: usize, field: Field, digits: &str) {
        if digits.trim_start_matches('0').len() > 1 {
            self.open.get_or_insert((line, field));
        }
        let kinds = ('0'..='9').filter(|&digit| digits.contains(digit)).count();
        if digits.len() > 1 && digits.starts_with('0') {
            self.suspect("it has leading zeros");
        } else if digits.len() >= 16 && kinds <= 4 {
            self.suspect("it has long runs of few digits, as corner cases do");
        }
        // Corner cases are made of 0, 1, 2, 8 and letters. So many other digits are drawn ones, and
        // hexadecimal goes that far without a letter about once in a million.
        let drawn = digits.bytes().filter(|digit| !b"0128".contains(digit)).count();
        self.is_surely_decimal |= drawn >= 16 && kinds >= 8;
    }

    /// Refuses a file that has both a sign of a set and a value with two readings.
    pub(super) fn settle(&self) -> Result<(), FileError> {
        match (&self.sign, self.open) {
            (Some(sign), Some((line, field))) if !self.is_surely_decimal => {
                let cure = "add ‹operands_radix› hex or ‹operands_radix› dec";
                let doubt = format!("{field} could be decimal, or a set's hexadecimal");
                Err(FileError::new(Some(line), format!("{doubt}, as {sign}; {cure}")))
            }
            _ => Ok(()),
        }
    }
}

/// Whether `text` starts as the tags of every vector do.
pub(super) fn is_tags(text: &str) -> bool {
    let first = text.split(|it: char| !it.is_alphanumeric()).find(|word| !word.is_empty());
    matches!(first, Some("directed" | "random"))
}

/// Whether the file's head says that it spreads a value over several numbers.
pub(super) fn is_split(text: &str) -> bool {
    comments(text).any(|it| it.starts_with("each vector: ") && it.contains(" words)"))
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.strip_prefix("# ").or(line.strip_prefix("// ")))
}
