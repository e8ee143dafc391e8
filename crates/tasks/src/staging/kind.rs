//! Telling an earlier output, which a new one may replace, from an unrelated file of its name.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Every kind shows within this many bytes.
const HEAD_BYTES: u64 = 4096;

/// What a file holds. It displays as a message names a file of the kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Kind {
    /// JUnit XML, from any tool.
    #[error("a JUnit report")]
    Junit,
    /// VCD or FST, from any simulator.
    #[error("a waveform")]
    Waveform,
    /// Toggles as CSV or as a NumPy array.
    #[error("a power trace")]
    Power,
    /// One of our charts, as SVG or PNG.
    #[error("a chart of cryptosim's")]
    Chart,
    /// The elliptic-curve controller's program.
    #[error("an exported program")]
    Program,
    /// The page of `report`.
    #[error("a page of cryptosim's")]
    Page,
    /// LCOV, from `mutate`.
    #[error("a coverage file of cryptosim's")]
    Coverage,
    /// The operands that `mutate` has found.
    #[error("a file of catchers")]
    Catchers,
    /// The table of `faults`.
    #[error("a list of flips")]
    Flips,
    /// A file that the user goes on to edit, such as a map. Any earlier one may hold their work.
    #[error("empty, and may hold your edits")]
    Editable,
}

impl Kind {
    /// Whether the file at `path` is of this kind, or empty.
    pub(super) fn may_replace(self, path: &Path) -> bool {
        head(path).is_ok_and(|head| head.is_empty() || self.starts(&head))
    }

    fn starts(self, head: &[u8]) -> bool {
        let text = String::from_utf8_lossy(head);
        let text = text.trim_start_matches('\u{feff}').trim_start();
        match self {
            Self::Junit => {
                let root = text.strip_prefix("<?xml").and_then(|it| it.split_once("?>"));
                root.map_or(text, |(_, root)| root.trim_start()).starts_with("<testsuite")
            }
            Self::Waveform => {
                // The type and the length of FST's first block.
                head.starts_with(&[0, 0, 0, 0, 0, 0, 0, 1, 0x49])
                    || ["$date", "$version", "$timescale", "$comment", "$scope"]
                        .iter()
                        .any(|keyword| text.starts_with(keyword))
            }
            Self::Power => {
                let is_counts = ["'<u4'", "'<f8'"].iter().any(|it| text.contains(it));
                text.starts_with("cycle,toggles") || head.starts_with(b"\x93NUMPY") && is_counts
            }
            Self::Chart => cryptosim_plots::is_chart(head),
            Self::Program => text.starts_with("// cryptosim elliptic-curve program"),
            Self::Page => text.starts_with("<!DOCTYPE html>") && text.contains("\n.answer {"),
            Self::Coverage => text.starts_with(crate::mutate::COVERAGE_HEAD),
            Self::Catchers => text.starts_with(crate::mutate::CATCHERS_HEAD),
            Self::Flips => text.starts_with(crate::faults::LIST_HEAD),
            Self::Editable => false,
        }
    }
}

/// The first bytes of the file at `path`.
pub(crate) fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

#[cfg(test)]
mod tests {
    use super::Kind::*;

    #[test]
    fn a_head_is_of_one_kind_at_most() {
        let all =
            [Junit, Waveform, Power, Chart, Program, Page, Coverage, Catchers, Flips, Editable];
        for (head, kind) in [
            ("<?xml version=\"1.0\"?>\r\n<testsuites>", Some(Junit)),
            ("\u{feff}<testsuite name=\"x\">", Some(Junit)),
            ("$date\n\ttoday\n$end", Some(Waveform)),
            (" $version Verilator $end", Some(Waveform)),
            ("cycle,toggles,z\r\n", Some(Power)),
            ("// cryptosim elliptic-curve program, format 1\n", Some(Program)),
            ("<?xml version=\"1.0\"?><project><testsuite/>", None),
            ("// <testsuite $version\nmodule top;", None),
            ("cycle,volts\n", None),
            ("<!DOCTYPE html>\n<title>Mine</title>", None),
            ("<svg width=\"1200\" height=\"80\"><circle/></svg>", None),
            ("\0\0\0\0\0\0\0\0\0\0", None),
        ] {
            let found = Vec::from_iter(all.into_iter().filter(|it| it.starts(head.as_bytes())));
            assert_eq!(found, Vec::from_iter(kind), "{head:?}");
        }
    }
}
