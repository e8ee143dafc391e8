//! Columns under a header: CSV, or columns that spaces line up.

use std::rc::Rc;

use cryptosim_text::table::{Reader, Record, cells, sniff};

use super::bare::check_remark;
use crate::results::collector::Collector;
use crate::results::error::{Result, ResultsError};
use crate::results::label::{Label, Role, normalised};
use crate::results::lines::{Comments, LONGEST_LINE, Lines, bare_words, trim};
use crate::results::number::{Digits, flag_digit};
use crate::results::row::{Cell, Row};

/// Far above a header that names every field of a set.
const LONGEST_HEADER: usize = 1 << 16;

#[derive(Clone)]
pub(super) struct Header {
    line: usize,
    /// `None` for spaces.
    delimiter: Option<char>,
    columns: Vec<Rc<Label>>,
    /// The column of the core's lead output.
    answer: usize,
}

/// The cells of one line. Spaced columns have no quotes, as a log's prose may open one.
fn split(text: &str, delimiter: Option<char>) -> Vec<String> {
    let spaced = || bare_words(before_comment(text)).map(str::to_owned).collect();
    delimiter.map_or_else(spaced, |delimiter| cells(text, delimiter))
}

/// A cell as a number or a name, which a comment may follow.
fn before_comment(cell: &str) -> &str {
    let end = ["#", "//", "/*", " --"].into_iter().filter_map(|mark| cell.find(mark)).min();
    trim(&cell[..end.unwrap_or(cell.len())]).trim_matches('"')
}

impl Header {
    /// `text` as a header, if a cell of it has the sought name.
    pub(super) fn parse(text: &str, line: usize, collector: &mut Collector<'_>) -> Option<Self> {
        let (lower, labels) = (text.to_lowercase(), &mut collector.labels);
        let mut names = labels.candidates.iter().flat_map(|candidate| &candidate.names);
        let stem = |name: &str| name.split(['_', ' ', '.']).next().unwrap_or("").to_owned();
        if text.len() > LONGEST_HEADER || !names.any(|(_, name)| lower.contains(&stem(name))) {
            return None;
        }
        let mut header = |delimiter: Option<char>| {
            let mut names = split(text, delimiter);
            if delimiter.is_none() && labels.sought().contains(' ') {
                join_phrase(&mut names, &labels.sought());
            }
            let mut label = |name: &String| match before_comment(name) {
                name if name.eq_ignore_ascii_case("cycle") => labels.get("cycles"),
                "" => Rc::new(Label::without_heading()),
                name => labels.get(name),
            };
            let columns: Vec<Rc<Label>> = names.iter().map(&mut label).collect();
            let ranks = columns.iter().enumerate().filter_map(|(place, label)| match label.role {
                Role::Answer(0, rank)
                    if !names[place].contains(['=', ':']) || names[place].ends_with(']') =>
                {
                    Some((rank, place))
                }
                _ => None,
            });
            let (_, answer) = ranks.min()?;
            Some(Self { line, delimiter, columns, answer })
        };
        let widest = sniff(text, |delimiter| {
            let header = header(Some(delimiter)).filter(|it| it.columns.len() > 1)?;
            Some((header.columns.len(), header))
        });
        widest.or_else(|| header(None))
    }

    pub(super) fn is_delimited(&self) -> bool {
        self.delimiter.is_some()
    }

    /// Whether `text` is a row of this table.
    pub(super) fn heads(&self, text: &str) -> bool {
        let cells = split(text, self.delimiter);
        let cells = self.spaced(&cells).unwrap_or(cells);
        let is_number =
            |cell: &String| Digits::of(before_comment(cell)).is_some_and(|it| !it.could_be_prose());
        let is_answer = cells.get(self.answer).is_some_and(is_number);
        match self.delimiter {
            Some(_) => is_answer,
            None => {
                !text.contains('=') && (is_answer || cells.len() > 1 && cells.iter().all(is_number))
            }
        }
    }

    /// The numbers of a record that is spaced although the header is not.
    fn spaced(&self, cells: &[String]) -> Option<Vec<String>> {
        let [only] = cells else { return None };
        Some(split(only, None)).filter(|cells| {
            cells.len() == self.columns.len() && cells.iter().all(|it| Digits::of(it).is_some())
        })
    }

    /// Whether `line` is empty or starts with a comment. A row may start with `#1`, as a test's name.
    fn is_comment(&self, line: &str) -> bool {
        let is_name = matches!(self.columns[0].role, Role::Other | Role::Explained)
            && matches!(line.as_bytes(), [b'#', b'0'..=b'9', ..]);
        line.is_empty() || !is_name && ["#", "//", "--", "/*"].iter().any(|it| line.starts_with(it))
    }

    /// Accounts for `text` that is no row. Under a single heading, a word may be a damaged value.
    fn chatter(&self, text: &str, line: usize, collector: &mut Collector<'_>) -> Result<()> {
        let line = Comments::default().split(text, line);
        if self.columns.len() == 1 && normalised(text) != self.columns[0].name {
            check_remark(&line)?;
        }
        collector.chatter(&line);
        Ok(())
    }

    /// Hands over a record, or tells that it is not a row of the table.
    fn row(
        &self,
        mut cells: &[String],
        line: usize,
        collector: &mut Collector<'_>,
    ) -> Result<bool> {
        let is_number = |cell: &str| Digits::of(before_comment(cell)).is_some();
        // A comment after the last cell may hold the delimiter.
        let last = self.columns.len() - 1;
        let mark = cells.get(last).and_then(|cell| cell.find('#').or(cell.find("//")));
        let comment = mark.map(|at| {
            let rest = cells.split_off(last + 1..).unwrap_or_default().join(" , ");
            format!("{} , {rest}", &cells[last][at..])
        });
        while cells.len() > self.columns.len() && cells.last().is_some_and(String::is_empty) {
            cells.split_off_last();
        }
        let answer = cells.get(self.answer).map(|cell| before_comment(cell));
        let (width, numbers) =
            (self.columns.len(), cells.iter().filter(|cell| is_number(cell)).count());
        let is_numeric = answer.is_some_and(|cell| is_number(cell) && cell.contains(|c| c != '-'));
        let is_total = cells.first().is_some_and(|cell| cell.eq_ignore_ascii_case("total"));
        let is_rule = cells.iter().all(|cell| !cell.contains(char::is_alphanumeric));
        let is_row = match self.delimiter {
            _ if is_rule || is_total => false,
            Some(_) => is_numeric || cells.len() == width && numbers > 0,
            None => {
                numbers == cells.len()
                    || is_numeric
                        && (cells.len() == width
                            || 2 * numbers > cells.len()
                            || answer.is_some_and(|it| it.len() >= collector.skipped.sized))
            }
        };
        // These rows may have no number at all: a point at infinity, and a refusal.
        let is_spelled = answer.is_some_and(|it| collector.sought.outputs.spelled_as(it).is_some());
        let has_flag = |(label, cell): (&Rc<Label>, &String)| {
            collector.is_needed_flag(label) && flag_digit(before_comment(cell)).is_some()
        };
        if !is_row && !is_spelled && !self.columns.iter().zip(cells).any(has_flag) {
            return Ok(false);
        }
        // With too many or too few cells, one of them is not under its heading.
        let may_shift = match self.delimiter {
            _ if cells.len() > width => !cells[..self.answer]
                .iter()
                .all(|cell| is_number(cell) && cell.len() > 1 || cell.parse::<u8>().is_ok()),
            Some(_) => false,
            None => {
                cells.len() < width
                    && (self.answer > 0
                        || self.columns[cells.len()..].iter().any(|it| it.role == Role::Expected))
            }
        };
        if may_shift {
            let (cells, header) = (cells.len(), self.line);
            return Err(ResultsError::RaggedRow { line, cells, header, columns: width });
        }
        collector.comment(&comment.unwrap_or_default(), line, answer);
        let unnamed = collector.labels.get("");
        let labels = self.columns.iter().chain(std::iter::repeat(&unnamed));
        let mut row = Vec::new();
        for (place, label) in labels.take(width.max(cells.len())).enumerate() {
            let text = cells.get(place).map_or("", String::as_str);
            let is_value = is_number(text) || label.role != Role::Other;
            row.push(Cell::new(label.clone(), if is_value { before_comment(text) } else { text }));
            if !is_number(text) && text.contains([' ', '=', ':']) && label.name != "tags" {
                collector.comment(text, line, answer);
            }
        }
        collector.record(Row::of(line, row)).map(|()| true)
    }
}

/// Makes one column of the words that `phrase` consists of.
fn join_phrase(words: &mut Vec<String>, phrase: &str) {
    let length = phrase.split(' ').count();
    if let Some(at) = words.windows(length).position(|run| normalised(&run.join(" ")) == phrase) {
        words.splice(at..at + length, [phrase.to_owned()]);
    }
}

pub(super) fn read(
    mut lines: Lines<'_>,
    header: &Header,
    collector: &mut Collector<'_>,
) -> Result<()> {
    while let Some(whole) = lines.next()?.filter(|_| lines.number < header.line) {
        collector.chatter(&lines.comments.split(&whole, lines.number));
    }
    let mut reader = header.delimiter.map(Reader::new);
    let open_quote = |record: &Record| Err(ResultsError::OpenQuote { line: record.line });
    while let Some(whole) = lines.next()? {
        let mut text = lines.comments.unmarked(&whole);
        let uncommented;
        // Within a quoted cell, a line belongs to it whatever it starts with.
        if let Some(record) = reader.as_ref().and_then(Reader::unfinished) {
            if record.text.len() + text.len() > LONGEST_LINE {
                return open_quote(record);
            }
        } else if lines.comments.is_open() || header.is_comment(trim(text)) {
            uncommented = lines.comments.split(&whole, lines.number);
            collector.comment(&uncommented.comment, lines.number, None);
            text = &uncommented.text;
        }
        if let Some(reader) = &mut reader {
            let Some(Record { line, cells, .. }) = reader.push(lines.number, text) else {
                continue;
            };
            if !header.row(header.spaced(&cells).as_ref().unwrap_or(&cells), line, collector)? {
                header.chatter(&cells.join(" , "), line, collector)?;
            }
        } else if !text.is_empty() {
            if !header.row(&split(text, None), lines.number, collector)? {
                header.chatter(text.trim(), lines.number, collector)?;
            } else if let Some(at) = text.find(['#', '/']) {
                collector.comment(text[at..].trim_end(), lines.number, None);
            }
        }
    }
    reader.as_ref().and_then(Reader::unfinished).map_or_else(|| lines.comments.finish(), open_quote)
}
