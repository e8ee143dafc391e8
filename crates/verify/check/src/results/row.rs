//! The values of one line, CSV record or JSON object, each with its name.

use std::borrow::Cow;
use std::rc::Rc;

use super::label::{Label, Rank, Role, is_in};
use super::number::Digits;

/// What the file's form says about the order of its records.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Indices {
    /// Any that are given number the vectors.
    Binding,
    /// They start again and again, so they number the words of each value.
    OfWords,
    /// They belong to something else.
    Unrelated,
}

#[rustfmt::skip]
const MISMATCHES: &[&str] = &[
    "mismatch", "mismatched", "miscompare", "error", "err", "uvm_error", "uvm_fatal", "fatal",
    "fail", "failed", "failure", "wrong", "incorrect", "differs", "nok",
];

/// A flag of this name reports a mismatch when it is clear.
const AGREEMENTS: &[&str] = &["match", "matches", "matched", "equal", "correct", "success"];

/// So do these in a record. In prose they are often tallies, which start at 0.
const VERDICTS: &[&str] = &["ok", "pass", "passed"];

/// How a value has its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    /// By `=` or `:`, a heading or a key.
    Assigned,
    /// By standing after it in prose.
    Adjacent,
}

pub(super) struct Cell<'a> {
    pub(super) label: Rc<Label>,
    pub(super) text: Cow<'a, str>,
    pub(super) naming: Naming,
    pub(super) subscript: Option<u64>,
}

impl<'a> Cell<'a> {
    pub(super) fn new(label: Rc<Label>, text: impl Into<Cow<'a, str>>) -> Self {
        Self { label, text: text.into(), naming: Naming::Assigned, subscript: None }
    }

    pub(super) fn digits(&self) -> Option<Digits<'_>> {
        Digits::of(&self.text)
    }

    /// Its claim to be the core's lead output.
    pub(super) fn rank(&self) -> Option<Rank> {
        if let Role::Answer(0, rank) = self.label.role { Some(rank) } else { None }
    }

    /// Whether a column or key of this name and value says that the bench saw a wrong answer.
    pub(super) fn reports_mismatch(&self) -> bool {
        let name = self.label.name.rsplit('.').next().unwrap_or("");
        (is_in(AGREEMENTS, name) || is_in(VERDICTS, name))
            && is_in(&["false", "0", "no"], &self.text)
            || is_in(MISMATCHES, name) && is_in(&["true", "1", "yes"], &self.text)
            || name != "tags" && self.digits().is_none() && reports_mismatch(&self.text)
    }
}

pub(super) struct Row<'a> {
    pub(super) line: usize,
    pub(super) cells: Vec<Cell<'a>>,
    pub(super) reports_mismatch: bool,
    pub(super) is_error: bool,
}

impl<'a> Row<'a> {
    /// A CSV record or a JSON object.
    pub(super) fn of(line: usize, cells: Vec<Cell<'a>>) -> Self {
        let reports_mismatch = cells.iter().any(Cell::reports_mismatch);
        Self { line, cells, reports_mismatch, is_error: false }
    }
}

/// Whether `line` has the form that a simulator gives a failed assertion or an `$error`. The words
/// alone would not do: a clean log has them in its tallies, as in "0 error(s)".
pub(super) fn is_error(line: &str) -> bool {
    const OPENINGS: &[&str] = &["ERROR: ", "FATAL: ", "UVM_ERROR ", "UVM_FATAL "];
    const MARKS: &[&str] =
        &["%Error", "%Fatal", "** Error", "** Fatal", "(assertion error)", "(report error)"];
    let line = line.trim_start_matches(['#', ' ']);
    // Verilator calls it an error when a bench ends by `$stop`.
    !line.ends_with("Verilog $stop")
        && (OPENINGS.iter().any(|it| line.starts_with(it))
            || MARKS.iter().any(|it| line.contains(it)))
}

/// Whether prose says that something failed. "No mismatch" and "error = 0" do not.
pub(super) fn reports_mismatch(text: &str) -> bool {
    let is_apart = |c: char| !c.is_alphanumeric() && c != '_';
    let (mut previous, mut end) = ("", 0);
    let has_word = text.split_inclusive(is_apart).any(|piece| {
        end += piece.len();
        let word = piece.trim_end_matches(is_apart);
        let after = text[end - piece.len() + word.len()..].trim_start_matches([' ', '"', '\'']);
        let is_clear = || {
            let value = after.strip_prefix(['=', ':']).map(|it| it.trim_start_matches([' ', '"']));
            let value = value.and_then(|it| it.split([' ', ',', ';', '"', ')', '}']).next());
            value.is_some_and(|value| is_in(&["0", "false", "no", "none"], value))
        };
        let is_tally = previous == "0" && word == "failed";
        let is_denied = previous.eq_ignore_ascii_case("not")
            && (is_in(AGREEMENTS, word) || is_in(VERDICTS, word));
        let is_report = is_denied
            || is_in(AGREEMENTS, word) && is_clear()
            || is_in(MISMATCHES, word)
                && !is_in(&["no", "without"], previous)
                && !is_tally
                && !is_clear();
        previous = if word.is_empty() { previous } else { word };
        is_report
    });
    has_word || text.contains("!=") || text.contains(" /= ")
}
