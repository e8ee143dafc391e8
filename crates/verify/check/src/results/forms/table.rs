//! Columns under a header: CSV, or columns that spaces line up.

use std::io::{self, Read};
use std::rc::Rc;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::bare::check_remark;
use crate::results::collector::Collector;
use crate::results::error::ResultsError;
use crate::results::label::{Label, Role, Slot, normalised};
use crate::results::lines::{Comments, LONGEST_LINE, Lines, bare_words, trim};
use crate::results::number::Digits;
use crate::results::row::{Cell, Row};

const DELIMITERS: [u8; 4] = *b";\t,|";

/// Far above a header that names every field of a set.
const LONGEST_HEADER: usize = 1 << 16;

#[derive(Clone)]
pub(super) struct Header {
    line: usize,
    /// `None` for spaces.
    delimiter: Option<u8>,
    columns: Vec<Rc<Label>>,
    /// The column of the core's value, or of its x.
    answer: usize,
}

fn dialect(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    builder
}

/// The cells of one line.
fn split(text: &str, delimiter: Option<u8>) -> Vec<String> {
    let Some(delimiter) = delimiter else {
        return bare_words(before_comment(text)).map(str::to_owned).collect();
    };
    let record = dialect(delimiter).from_reader(text.as_bytes()).into_records().next();
    record.and_then(Result::ok).iter().flatten().map(str::to_owned).collect()
}

/// A cell as a number or a name, which a comment may follow.
fn before_comment(cell: &str) -> &str {
    let end = ["#", "//", "/*", " --"].into_iter().filter_map(|mark| cell.find(mark)).min();
    trim(&cell[..end.unwrap_or(cell.len())]).trim_matches('"')
}

impl Header {
    /// `text` as a header, if a cell of it has the sought name.
    pub(super) fn parse(text: &str, line: usize, collector: &mut Collector) -> Option<Self> {
        let (lower, labels) = (text.to_lowercase(), &mut collector.labels);
        let mut names = labels.candidates.iter().flat_map(|candidate| &candidate.names);
        let stem = |name: &str| name.split(['_', ' ', '.']).next().unwrap_or("").to_owned();
        if text.len() > LONGEST_HEADER || !names.any(|(_, name)| lower.contains(&stem(name))) {
            return None;
        }
        let present = DELIMITERS.into_iter().filter(|&mark| text.as_bytes().contains(&mark));
        let delimiters = present.map(Some).chain([None]);
        let headers = delimiters.filter_map(|delimiter| {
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
                Role::Answer(Slot::Value, rank)
                    if !names[place].contains(['=', ':']) || names[place].ends_with(']') =>
                {
                    Some((rank, place))
                }
                _ => None,
            });
            let (_, answer) = ranks.min()?;
            let is_split = columns.len() > 1 || delimiter.is_none();
            is_split.then_some(Self { line, delimiter, columns, answer })
        });
        // A heading may hold a mark that is not the file's delimiter.
        headers.reduce(|first, next| {
            if next.delimiter.is_some() && next.columns.len() > first.columns.len() {
                next
            } else {
                first
            }
        })
    }

    pub(super) fn is_delimited(&self) -> bool {
        self.delimiter.is_some()
    }

    /// Whether `text` is a row of this table.
    pub(super) fn heads(&self, text: &str) -> bool {
        let cells = self.cells(split(text, self.delimiter));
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

    /// The cells of a record, which may be spaced although the header is not.
    fn cells(&self, cells: Vec<String>) -> Vec<String> {
        let [only] = &cells[..] else { return cells };
        let spaced = split(only, None);
        if spaced.len() == self.columns.len()
            && spaced.iter().all(|cell| Digits::of(cell).is_some())
        {
            spaced
        } else {
            cells
        }
    }

    /// Hands over a record, or tells that it is not a row of the table.
    fn row(
        &self,
        mut cells: Vec<String>,
        line: usize,
        collector: &mut Collector,
    ) -> Result<bool, ResultsError> {
        let is_number = |cell: &str| Digits::of(before_comment(cell)).is_some();
        // A comment after the last cell may hold the delimiter.
        let last = self.columns.len() - 1;
        let mark = cells.get(last).and_then(|cell| cell.find('#').or(cell.find("//")));
        let comment = mark.map(|at| {
            let rest = cells.split_off(last + 1).join(" , ");
            format!("{} , {rest}", &cells[last][at..])
        });
        while cells.len() > self.columns.len() && cells.last().is_some_and(String::is_empty) {
            cells.pop();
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
        let is_infinity =
            collector.is_point && answer.is_some_and(|it| it.eq_ignore_ascii_case("infinity"));
        if !is_row && !is_infinity {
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
            return Err(ResultsError::RaggedRow {
                line,
                cells: cells.len(),
                header: self.line,
                columns: width,
            });
        }
        collector.comment(&comment.unwrap_or_default(), line, answer);
        let unnamed = collector.labels.get("");
        let labels = self.columns.iter().chain(std::iter::repeat(&unnamed));
        let texts = cells
            .iter()
            .map(String::as_str)
            .chain(std::iter::repeat(""))
            .take(width.max(cells.len()));
        let mut row = Vec::new();
        for (label, text) in labels.zip(texts) {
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

/// Gives the CSV reader a line at a time, so that each record's line is known. Between records it
/// leaves out comments; within one, a line belongs to a quoted cell whatever it starts with.
struct Feed<'a, 'b> {
    lines: Lines<'a>,
    comments: Comments,
    collector: &'b mut Collector,
    /// Whether rows may start with `#1`, as a test's name.
    has_names_first: bool,
    /// The line that the present record starts on, and its bytes so far.
    start: Option<(usize, usize)>,
    pending: io::Cursor<String>,
    refusal: Option<ResultsError>,
}

impl Feed<'_, '_> {
    fn next_line(&mut self) -> Result<Option<String>, ResultsError> {
        while let Some(whole) = self.lines.next()? {
            let text = self.comments.unmarked(&whole).to_owned();
            if let Some((line, length)) = &mut self.start {
                *length += text.len() + 1;
                if *length > LONGEST_LINE {
                    return Err(ResultsError::OpenQuote { line: *line });
                }
                return Ok(Some(text));
            }
            let opening = trim(&text);
            let is_name = self.has_names_first
                && opening
                    .strip_prefix('#')
                    .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
            let is_comment =
                ["#", "//", "--", "/*"].iter().any(|it| opening.starts_with(it)) && !is_name;
            let text = if is_comment || self.comments.is_open() || opening.is_empty() {
                let line = self.comments.split(&whole, self.lines.number);
                self.collector.comment(&line.comment, line.number, None);
                line.text
            } else {
                text
            };
            if !text.is_empty() {
                self.start = Some((self.lines.number, text.len()));
                return Ok(Some(text));
            }
        }
        self.start.map_or(Ok(None), |(line, _)| Err(ResultsError::OpenQuote { line }))
    }
}

impl Read for Feed<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.pending.position() == self.pending.get_ref().len() as u64 {
            match self.next_line() {
                Ok(line) => {
                    self.pending = io::Cursor::new(line.map_or(String::new(), |it| it + "\n"))
                }
                Err(refusal) => self.refusal = Some(refusal),
            }
        }
        self.pending.read(buffer)
    }
}

pub(super) fn read(
    mut lines: Lines<'_>,
    mut comments: Comments,
    header: &Header,
    collector: &mut Collector,
) -> Result<(), ResultsError> {
    while let Some(whole) = lines.next()?.filter(|_| lines.number < header.line) {
        collector.chatter(&comments.split(&whole, lines.number));
    }
    let has_names_first = matches!(header.columns[0].role, Role::Other | Role::Explained);
    let pending = io::Cursor::default();
    let feed =
        Feed { lines, comments, collector, has_names_first, start: None, pending, refusal: None };
    // Spaced columns come as one cell, which no byte of a line ends or quotes.
    let mut dialect = dialect(header.delimiter.unwrap_or(b'\r'));
    dialect.quoting(header.is_delimited()).terminator(csv::Terminator::Any(b'\n'));
    let (mut reader, mut record) = (dialect.from_reader(feed), StringRecord::new());
    loop {
        let has_record = reader.read_record(&mut record).map_err(io::Error::other)?;
        let feed = reader.get_mut();
        feed.refusal.take().map_or(Ok(()), Err)?;
        let Some((line, _)) = feed.start.take().filter(|_| has_record) else {
            return feed.comments.finish();
        };
        let cells = match header.delimiter {
            Some(_) => header.cells(record.iter().map(str::to_owned).collect()),
            None => split(&record[0], None),
        };
        if !header.row(cells, line, feed.collector)? {
            let text = record.iter().collect::<Vec<_>>().join(" , ");
            let line = Comments::new(false, [0; 2]).split(&text, line);
            if header.columns.len() == 1 && normalised(&text) != header.columns[0].name {
                check_remark(&line)?;
            }
            feed.collector.chatter(&line);
        } else if let (None, Some(at)) = (header.delimiter, record[0].find(['#', '/'])) {
            feed.collector.comment(&record[0][at..], line, None);
        }
    }
}
