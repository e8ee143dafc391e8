//! Tables as people, spreadsheets and test benches write them.
//!
//! This module knows delimiters, quotes and comments. What makes a row a header depends on the
//! kind of table, so the caller says that to [`sniff`].

use csv_core::{ReadFieldResult, ReaderBuilder};

/// What may stand between cells, the least likely to stand inside one first.
pub const DELIMITERS: [char; 4] = [';', '\t', ',', '|'];

/// As a delimiter, this stands for any run of white space.
pub const SPACES: char = ' ';

/// One row. It has several lines if a quoted cell has line breaks.
#[derive(Debug, Default)]
pub struct Record {
    /// The line that it starts on.
    pub line: usize,
    /// At least one, without the white space and the quotes around them.
    pub cells: Vec<String>,
    /// The white space before each cell's text, by which reports show a hierarchy.
    pub indents: Vec<usize>,
    /// As it stands in the file. It ends in a line break only if its last quote never closes.
    pub text: String,
}

/// Makes records of lines as they come, so that a file of any length takes the memory of one row.
pub struct Reader {
    parser: csv_core::Reader,
    is_spaced: bool,
    record: Record,
    cell: Vec<u8>,
}

impl Reader {
    /// For one of the [`DELIMITERS`], or [`SPACES`].
    pub fn new(delimiter: char) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter as u8).build();
        Self { parser, is_spaced: delimiter == SPACES, record: Record::default(), cell: Vec::new() }
    }

    /// The record so far, while a quote is open. The next line then belongs to that cell.
    pub fn unfinished(&self) -> Option<&Record> {
        Some(&self.record).filter(|record| !record.text.is_empty())
    }

    /// Takes line `number`, without its line end. Gives the record that it completes, if any.
    pub fn push(&mut self, number: usize, line: &str) -> Option<Record> {
        let spaced = self.is_spaced.then(|| line.split_whitespace().collect::<Vec<_>>().join(" "));
        let input = spaced.as_deref().unwrap_or(line);
        if self.unfinished().is_none() {
            if input.is_empty() {
                return None;
            }
            self.record.line = number;
        }
        self.record.text += line;
        // The parser takes empty input for the end of the file.
        if !input.is_empty() {
            self.parse(input.as_bytes());
        }
        if self.parse(b"\n") {
            return Some(std::mem::take(&mut self.record));
        }
        self.record.text.push('\n');
        None
    }

    /// Whether `input` completes the record.
    fn parse(&mut self, mut input: &[u8]) -> bool {
        let mut buffer = [0; 256];
        loop {
            let (outcome, read, written) = self.parser.read_field(input, &mut buffer);
            self.cell.extend_from_slice(&buffer[..written]);
            input = &input[read..];
            if let ReadFieldResult::Field { .. } = outcome {
                let cell = String::from_utf8_lossy(&self.cell);
                self.record.indents.push(cell.len() - cell.trim_start().len());
                self.record.cells.push(cell.trim().trim_matches('"').to_owned());
                self.cell.clear();
            }
            if input.is_empty() {
                return outcome == ReadFieldResult::Field { record_end: true };
            }
        }
    }
}

/// The records of `text`, whose lines end in `\n`. Empty lines give none.
pub fn records(text: &str, delimiter: char) -> impl Iterator<Item = Record> {
    let (mut reader, mut lines) = (Reader::new(delimiter), (1..).zip(text.lines()));
    std::iter::from_fn(move || {
        let record = lines.find_map(|(number, line)| reader.push(number, line));
        record.or_else(|| reader.parse(b"").then(|| std::mem::take(&mut reader.record)))
    })
}

/// The cells of one line.
pub fn cells(line: &str, delimiter: char) -> Vec<String> {
    records(line, delimiter).next().unwrap_or_default().cells
}

/// Tries each of the [`DELIMITERS`] that `text` has, as a heading may hold a mark that is not the
/// file's delimiter. `read` gives the merit of that reading, and what it found. The best is kept,
/// and the first of equals.
pub fn sniff<M: Ord, T>(text: &str, read: impl FnMut(char) -> Option<(M, T)>) -> Option<T> {
    let others = [';', ',', '|'];
    let tabs_only_pad =
        text.contains(others) && !text.split(others).any(|cell| cell.trim().contains('\t'));
    let is_present = |&mark: &char| text.contains(mark) && !(mark == '\t' && tabs_only_pad);
    let readings = DELIMITERS.into_iter().filter(is_present).filter_map(read);
    readings.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, found)| found)
}

/// Whether `text` starts with a spreadsheet's error in any language, such as `#DIV/0!` or `#N/A`.
pub fn is_error(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|name| {
        let rest = name.trim_start_matches(|it: char| it.is_ascii_uppercase() || "/0".contains(it));
        name.starts_with("N/A") || rest.len() < name.len() && rest.starts_with(['!', '?'])
    })
}

/// Whether `text` starts with `#` or `//`. An error is no comment, as it stands for a number.
pub fn is_comment(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('#') && !is_error(text) || text.starts_with("//")
}

/// `line` without its comment, and without a spreadsheet's hint at the delimiter.
pub fn content(line: &str) -> &str {
    let line = if is_comment(line) || line.starts_with("sep=") { "" } else { line };
    let marks = [" #", "\t#", "//"].into_iter().filter_map(|mark| line.find(mark));
    let starts_comment = |&at: &usize| !line[..at].contains('"') && is_comment(&line[at..]);
    marks.filter(starts_comment).min().map_or(line, |at| &line[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each record as its line and its cells.
    fn read(text: &str, delimiter: char) -> Vec<String> {
        records(text, delimiter).map(|it| format!("{}:{}", it.line, it.cells.join("/"))).collect()
    }

    #[test]
    fn a_record_keeps_its_line_through_empty_lines_and_quotes() {
        let text = "a, \"b\"\n\n\"c,\"\"d\"\"!\",\"e\n\n# f\"\n,\ng,";
        assert_eq!(read(text, ','), ["1:a/b", "3:c,\"d\"!/e\n\n# f", "6:/", "7:g/"]);
        assert_eq!(read(" a \t b\n \n\"c d\"  é", SPACES), ["1:a/b", "3:c d/é"]);
        let row = records("|   part | 5 |\n", '|').next().unwrap();
        assert_eq!((&row.indents[..], &*row.text), (&[0, 3, 1, 0][..], "|   part | 5 |"));
    }

    #[test]
    fn a_cell_of_any_length_is_whole() {
        for length in (250..260).chain([512, 70_000]) {
            let long = "7".repeat(length);
            assert_eq!(cells(&format!("{long};\"{long}\";{long}"), ';'), [long.as_str(); 3]);
        }
    }

    #[test]
    fn a_quote_that_never_closes_shows() {
        let mut reader = Reader::new(',');
        assert!(reader.push(4, "a,\"b").is_none() && reader.push(5, "c").is_none());
        assert_eq!(reader.unfinished().map(|record| record.line), Some(4));
        let last = records("a\nb,\"c", ',').last().unwrap();
        assert_eq!((last.cells.join("/"), last.text), ("b/c".into(), "b,\"c\n".into()));
    }

    #[test]
    fn the_delimiter_is_the_one_with_the_most_merit() {
        let widest = |line| sniff(line, |mark| Some((cells(line, mark).len(), mark)));
        for (line, delimiter) in [
            ("a;b,c", Some(';')),
            ("a;b,c,d", Some(',')),
            ("a, b\tc", Some('\t')),
            ("a,\tb", Some(',')),
            ("\ta", Some('\t')),
            ("a b", None),
        ] {
            assert_eq!(widest(line), delimiter, "{line:?}");
        }
    }

    #[test]
    fn errors_and_quoted_marks_start_no_comment() {
        for line in ["#DIV/0!,2", "1\t#N/A", "#WERT!;1", "\"a #1\",2"] {
            assert_eq!(content(line), line);
        }
        for (line, rest) in [(" # a", ""), ("sep=;", ""), ("1 2 # a", "1 2"), ("1,2// a", "1,2")] {
            assert_eq!(content(line), rest);
        }
    }
}
