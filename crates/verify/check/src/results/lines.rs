//! A results file line by line, and the comments in it.

use std::io::{BufRead, BufReader, Read};

use super::error::{Result, ResultsError};
use super::number::Digits;

/// A memory dumped on one line has a few megabytes.
pub(super) const LONGEST_LINE: usize = 64 << 20;

/// Lines with any line end, and without terminal colours.
pub(super) struct Lines<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    /// The number of the last line given.
    pub(super) number: usize,
    ended_in_return: bool,
    pub(super) comments: Comments,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: impl Read + 'a, comments: Comments) -> Self {
        let source = BufReader::with_capacity(1 << 16, Box::new(text) as Box<dyn Read>);
        Self { source, number: 0, ended_in_return: false, comments }
    }

    /// The next line, with its comment set apart.
    pub(super) fn next_split(&mut self) -> Result<Option<Line>> {
        Ok(self.next()?.map(|whole| self.comments.split(&whole, self.number)))
    }

    pub(super) fn next(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        loop {
            let block = self.source.fill_buf()?;
            let Some(&first) = block.first() else {
                if line.is_empty() {
                    return Ok(None);
                }
                break;
            };
            if std::mem::take(&mut self.ended_in_return) && first == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', block);
            line.extend_from_slice(&block[..end.unwrap_or(block.len())]);
            self.ended_in_return = end.is_some_and(|end| block[end] == b'\r');
            let used = end.map_or(block.len(), |end| end + 1);
            self.source.consume(used);
            if line.len() > LONGEST_LINE {
                let mebibytes = LONGEST_LINE >> 20;
                return Err(ResultsError::LongLine { line: self.number + 1, mebibytes });
            }
            if end.is_some() {
                break;
            }
        }
        self.number += 1;
        let line = String::from_utf8(line).map_err(std::io::Error::other)?;
        Ok(Some(match line.contains('\u{1b}') {
            true => anstream::adapter::strip_str(&line).to_string(),
            false => line,
        }))
    }
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}\0".contains(c))
}

/// A line, with its comment set apart.
pub(super) struct Line {
    pub(super) number: usize,
    /// All but the comment. In prose, `#` and `--` start none.
    pub(super) text: String,
    pub(super) comment: String,
    /// Whether `text` is numbers alone.
    pub(super) is_bare: bool,
}

/// Finds comments, which may span lines.
#[derive(Clone, Default)]
pub(super) struct Comments {
    /// Questa and Riviera start every line of a transcript with `#`.
    is_transcript: bool,
    /// The lengths of a value and a word in binary: a line of that many digits that starts with
    /// VHDL's `--` is a value.
    binary_lengths: [usize; 2],
    opened_on: Option<usize>,
}

impl Comments {
    pub(super) fn new(is_transcript: bool, binary_lengths: [usize; 2]) -> Self {
        Self { is_transcript, binary_lengths, opened_on: None }
    }

    pub(super) fn is_open(&self) -> bool {
        self.opened_on.is_some()
    }

    pub(super) fn finish(&self) -> Result<()> {
        self.opened_on.map_or(Ok(()), |line| Err(ResultsError::OpenComment { line }))
    }

    /// `line` without the mark that a transcript puts before it.
    pub(super) fn unmarked<'a>(&self, line: &'a str) -> &'a str {
        match self.is_transcript {
            true => line.trim_start_matches('#').trim_start_matches(" KERNEL:"),
            false => line,
        }
    }

    pub(super) fn split(&mut self, line: &str, number: usize) -> Line {
        let (mut text, mut comment) = self.without_blocks(self.unmarked(line), number);
        let start = text.len() - text.trim_start().len();
        let is_value = |word: &str| {
            self.binary_lengths.contains(&word.len())
                && word.bytes().all(|digit| b"01xzuwXZUW-".contains(&digit))
                && word.bytes().any(|digit| digit != b'-')
        };
        let word = text[start..].split_whitespace().next().unwrap_or("");
        let dashes = text.match_indices("--").map(|(at, _)| at).find(|&at| match at == start {
            true => !is_value(word),
            false => text[..at].ends_with(char::is_whitespace),
        });
        let first = |marks: [Option<usize>; 3]| marks.into_iter().flatten().min();
        let (hash, slashes) = (text.find('#'), text.find("//"));
        // Dashes that touch a number are its digits, unless words follow them.
        let ends = [first([hash, slashes, dashes]), first([hash, slashes, text.find("--")])];
        let end = ends.into_iter().map(|end| end.unwrap_or(text.len())).find(|&end| {
            bare_words(&text[..end]).all(|word| Digits::of(word.trim_start_matches('@')).is_some())
        });
        if let Some(end) = end {
            comment += &text.split_off(end);
        }
        let is_bare = end.is_some() && bare_words(&text).next().is_some();
        let text = if end.is_some() && !is_bare { "" } else { trim(&text) };
        Line { number, text: text.to_owned(), comment, is_bare }
    }

    /// The line without its `/* */` comments, and those comments.
    fn without_blocks(&mut self, mut rest: &str, number: usize) -> (String, String) {
        let (mut text, mut comment) = (String::new(), String::new());
        loop {
            if self.opened_on.is_some() {
                let (inside, after) = rest.split_once("*/").unzip();
                comment += inside.unwrap_or(rest);
                comment += " , ";
                let Some(after) = after else { return (text, comment) };
                (self.opened_on, rest) = (None, after);
            }
            // The pattern in rtl/*.v opens nothing.
            let opening = rest.split_once("/*").filter(|(before, after)| {
                bare_words(before).all(|word| Digits::of(word).is_some()) && !after.starts_with('.')
                    || before.ends_with(' ') && after.contains("*/")
            });
            let Some((before, after)) = opening else { return (text + rest, comment) };
            text += before;
            (self.opened_on, rest) = (Some(number), after);
        }
    }
}

/// The words of a line of numbers, whatever stands between them.
pub(super) fn bare_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ",;|".contains(c));
    words.map(|word| trim(word).trim_matches('"')).filter(|word| !word.is_empty())
}
