//! Why a results file cannot be judged.

use cryptosim_ops::Field;
use cryptosim_vectors::without_numbers;

use crate::outputs::{Output, Outputs};

pub(crate) type Result<T, E = ResultsError> = std::result::Result<T, E>;

/// A results file that has no reading, or more than one.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum ResultsError {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("choose ‹split› from 1 to 16384")]
    SplitOutOfRange,
    #[error("give ‹name› one name; or, for a point, the names of x, y and perhaps the flag")]
    NameCount,
    #[error("line {line} is longer than the limit of {mebibytes} MiB")]
    LongLine { line: usize, mebibytes: usize },
    #[error("line {line} opens a /* comment that never closes")]
    OpenComment { line: usize },
    #[error("line {line} opens a quotation that never closes")]
    OpenQuote { line: usize },
    #[error("line {line} is not JSON: {cause}")]
    Json { line: usize, cause: serde_json::Error },
    #[error(
        "line {line}: {text:?} is not a base-{radix} number; remove the line, or start it with # or //"
    )]
    NotANumber { line: usize, text: String, radix: u32 },
    #[error(
        "line {line}: {text:?} is not a cycle count or an index; write it in decimal, comment the \
         line out with # or //, or give ‹split› for rows of words"
    )]
    NotACount { line: usize, text: String },
    #[error("line {line}: {text:?} is not {} flag; write 0 or 1", with_article(.part))]
    NotAFlag { line: usize, text: String, part: String },
    #[error(
        "line {line} has more than a result and its cycles; comment it out with # or //, write \
         `{name} = VALUE`, name the columns in a first line, or give ‹split› for rows of words"
    )]
    CrowdedLine { line: usize, name: String },
    #[error("line {line}: the address does not rise; dump the memory in order")]
    AddressFalls { line: usize },
    #[error(
        "line {line} heads the values but does not call any `{name}`; say which are the core's \
         with ‹name›, or start the line with #"
    )]
    UnknownHeading { line: usize, name: String },
    #[error(
        "line {line} has {cells} cells under the {columns} columns of line {header}, so the \
         core's is not known; put commas between the cells and quote those that hold one, or give \
         a column's name of several words with ‹name›"
    )]
    RaggedRow { line: usize, cells: usize, header: usize, columns: usize },
    #[error("line {line} has no `{name}`; give one in every record")]
    NoValue { line: usize, name: String },
    #[error("no value is called `{name}`{}", match .seen {
        Some((line, other)) => format!("; if `{other}` on line {line} is the core's output, give ‹name› {other:?}"),
        None => "; write `NAME = VALUE` or bare values, and give any other name with ‹name›".to_owned(),
    })]
    NothingNamed { name: String, seen: Option<(usize, String)> },
    #[error(
        "line {line} has several values that could be the core's; call only that one `{name}`, \
         or give its name with ‹name›"
    )]
    SameName { line: usize, name: String },
    #[error(
        "line {line}: the file has several {what} that could be the core's output, {taken} and \
         {rival}; say which it is with ‹name›{hint}"
    )]
    Rival { line: usize, what: &'static str, taken: String, rival: String, hint: &'static str },
    #[error(
        "line {line} reports a mismatch or an error although the values that were read are right, so \
         they may not be the core's; if they are, and the line does not matter, name them with ‹name›"
    )]
    ReportedMismatch { line: usize },
    #[error("line {line}: index {due} is due here; give each vector's index once")]
    IndexDue { line: usize, due: u64 },
    #[error("line {line} has no cycle count; give one with every result or with none")]
    Untimed { line: usize },
    #[error(
        "it has {results} results and {counts} cycle counts; give a count for every result or for none"
    )]
    CycleCounts { results: u64, counts: u64 },
    #[error("give a {field} with every {beside}")]
    Lacking { field: Field, beside: Field },
    #[error("give a {flag} with every {noun} or with none")]
    Unflagged { flag: Field, noun: &'static str },
    #[error(
        "it has one value for each vector, and {} needs {}; give {}",
        with_article(.noun),
        if .parts.len() == 2 { "two".to_owned() } else { .parts.len().to_string() },
        .parts.join(" and then ")
    )]
    OneValue { noun: &'static str, parts: Vec<String> },
    #[error("line {line}: the last {first} has no {part}")]
    CutShort { line: usize, first: String, part: String },
    #[error("line {line}: the word is wider than {bits} bits; check ‹split›")]
    WideWord { line: usize, bits: usize },
}

impl ResultsError {
    pub(super) fn not_a_number(text: &str, radix: u32, line: usize) -> Self {
        Self::NotANumber { line, text: excerpt(text), radix }
    }

    pub(super) fn not_a_flag(output: &Output, text: &str, line: usize) -> Self {
        Self::NotAFlag { line, text: excerpt(text), part: output.part.clone() }
    }

    /// Some answers have no output in `slot`.
    pub(super) fn lacking(outputs: &Outputs, slot: usize) -> Self {
        match outputs[slot] {
            Output { field, is_optional: true, .. } => {
                Self::Unflagged { flag: field, noun: outputs.noun }
            }
            Output { field, .. } => Self::Lacking { field, beside: outputs[0].field },
        }
    }

    /// The same without the numbers that it quotes from the file.
    pub(crate) fn without_secrets(mut self) -> Self {
        match &mut self {
            Self::NotANumber { text, .. }
            | Self::NotACount { text, .. }
            | Self::NotAFlag { text, .. } => "...".clone_into(text),
            Self::NothingNamed { seen: Some((_, name)), .. } | Self::Rival { rival: name, .. } => {
                *name = without_numbers(name);
            }
            _ => {}
        }
        self
    }
}

/// As much of a user's text as a message should repeat.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(40).collect()
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
}
