//! JSON Lines, or one JSON document with an array of answers.

use std::borrow::Cow;
use std::cell::Cell as Counter;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use cryptosim_text::Members;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::results::collector::Collector;
use crate::results::error::{Result, ResultsError};
use crate::results::label::{Role, says_expected};
use crate::results::lines::{LONGEST_LINE, Lines, trim};
use crate::results::row::{Cell, Row};

/// Objects inside objects, deeper than any bench nests them.
const DEEPEST: usize = 16;

/// Turns a JSON value into rows: one of its own, and one for each object in an array inside it.
struct Flattener<'a, 'b, 's> {
    collector: &'b mut Collector<'s>,
    /// The text that the values are slices of, and the line that it starts on.
    text: &'a str,
    line: usize,
    rows: Vec<Row<'a>>,
}

impl<'a> Flattener<'a, '_, '_> {
    fn rows(
        value: &'a RawValue,
        line: usize,
        collector: &mut Collector<'_>,
    ) -> serde_json::Result<Vec<Row<'a>>> {
        // An array of bare strings holds the answers themselves.
        let name =
            if value.get().starts_with('{') { String::new() } else { collector.labels.sought() };
        let mut flattener = Flattener { collector, text: value.get(), line, rows: Vec::new() };
        flattener.row(&name, value, 0)?;
        Ok(flattener.rows)
    }

    fn row(&mut self, path: &str, value: &'a RawValue, depth: usize) -> serde_json::Result<()> {
        let before = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.line += self.text[..before].matches('\n').count();
        self.text = &self.text[before..];
        let (line, mut cells) = (self.line, Vec::new());
        self.cells(path, value, depth, &mut cells)?;
        // A set's own JSON spells a point both ways.
        let outputs = self.collector.sought.outputs;
        if let Some(slot) = cells.iter().find_map(|cell| outputs.spelled_as(&cell.text))
            && cells.iter().filter(|cell| cell.rank().is_some()).count() > 1
            && cells
                .iter()
                .any(|it| it.text == "1" && it.label.name == outputs[slot].field.to_string())
        {
            cells.retain(|cell| cell.text != outputs[slot].part);
        }
        self.rows.push(Row::of(line, cells));
        Ok(())
    }

    fn cells(
        &mut self,
        path: &str,
        value: &'a RawValue,
        depth: usize,
        cells: &mut Vec<Cell<'a>>,
    ) -> serde_json::Result<()> {
        let text = value.get();
        if depth > DEEPEST {
            return Err(de::Error::custom("it is nested too deeply"));
        }
        let text: Cow<'a, str> = match text.as_bytes()[0] {
            b'{' => {
                for (key, value) in serde_json::from_str::<Members<_>>(text)?.0 {
                    let path = if path.is_empty() { key } else { format!("{path}.{key}") };
                    self.cells(&path, value, depth + 1, cells)?;
                }
                return Ok(());
            }
            b'[' => {
                for item in serde_json::from_str::<Vec<&'a RawValue>>(text)? {
                    match item.get().starts_with('{') {
                        true => self.row(qualifier(path), item, depth + 1)?,
                        false => self.cells(path, item, depth + 1, cells)?,
                    }
                }
                return Ok(());
            }
            b'"' if !text.contains('\\') => trim(&text[1..text.len() - 1]).into(),
            b'"' => trim(&serde_json::from_str::<String>(text)?).to_owned().into(),
            _ => text.into(),
        };
        let outputs = self.collector.sought.outputs;
        let label = match outputs.iter().any(|it| it.is_optional && it.part == text) {
            true => self.collector.labels.get(&format!("{path}_{}", outputs[0].part)),
            false => self.collector.labels.get(path),
        };
        // A JSON number is decimal, whatever base the strings are in.
        let is_number = value.get().bytes().all(|digit| digit.is_ascii_digit());
        let is_value = matches!(label.role, Role::Answer(..) | Role::Output) && text.len() > 1;
        let text = if is_number && is_value { format!("'d{text}").into() } else { text };
        cells.push(Cell::new(label, text));
        Ok(())
    }
}

/// The name of an array matters to its objects only if it says whose they are.
fn qualifier(path: &str) -> &str {
    if says_expected(path) { path } else { "" }
}

fn take(value: &RawValue, line: usize, collector: &mut Collector<'_>) -> Result<()> {
    let rows = Flattener::rows(value, line, collector)
        .map_err(|cause| ResultsError::Json { line, cause })?;
    rows.into_iter().try_for_each(|row| {
        let answer =
            row.cells.iter().find(|cell| cell.rank().is_some()).map(|cell| cell.text.to_string());
        for cell in row.cells.iter().filter(|cell| cell.text.contains([' ', '=', ':'])) {
            collector.comment(&cell.text, row.line, answer.as_deref());
        }
        collector.record(row)
    })
}

/// The JSON value that `text` starts with, and what follows it.
fn leading(text: &str) -> serde_json::Result<(&RawValue, &str)> {
    let value = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(text))?;
    Ok((value, trim(trim(&text[value.get().len()..]).trim_start_matches(','))))
}

/// Whether `line` is meant as a JSON object, and has a key of the sought name.
pub(super) fn names_answer(line: &str, collector: &mut Collector<'_>) -> bool {
    let has_answer = |row: &Row<'_>| row.cells.iter().any(|cell| cell.rank().is_some());
    line.starts_with('{')
        && match leading(line).and_then(|(value, _)| Flattener::rows(value, 0, collector)) {
            Ok(rows) => rows.iter().any(has_answer),
            Err(_) => line.starts_with("{\"") && has_answer(&collector.prose(line, 0)),
        }
}

pub(super) fn read_lines(mut lines: Lines<'_>, collector: &mut Collector<'_>) -> Result<()> {
    while let Some(whole) = lines.next()? {
        let (line, mut rest) = (lines.number, trim(lines.comments.unmarked(&whole)));
        while rest.starts_with('{') && !lines.comments.is_open() {
            let (value, after) =
                leading(rest).map_err(|cause| ResultsError::Json { line, cause })?;
            take(value, line, collector)?;
            rest = after;
        }
        collector.chatter(&lines.comments.split(rest, line));
    }
    lines.comments.finish()
}

/// Whether the file starts with an array, or with an object that goes on past its first line.
pub(super) fn is_document(text: impl Read) -> io::Result<bool> {
    let mut head = Vec::new();
    text.take(1 << 12).read_to_end(&mut head)?;
    Ok(match head.trim_ascii_start() {
        [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [b'{' | b'"' | b']', ..]),
        object @ [b'{', ..] => memchr::memchr2(b'\n', b'\r', object).is_some_and(|end| {
            matches!(object[..end].trim_ascii_end(), [.., b'{' | b'[' | b','])
                && serde_json::from_slice::<de::IgnoredAny>(&object[..end])
                    .is_err_and(|it| it.is_eof())
        }),
        _ => false,
    })
}

/// Counts the lines that the parser has passed, and the bytes of the item that it is in.
struct Progress<'a, R> {
    text: R,
    line: &'a Counter<usize>,
    held: &'a Counter<usize>,
}

impl<R: Read> Read for Progress<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        self.line
            .update(|line| line + buffer[..length].iter().filter(|&&byte| byte == b'\n').count());
        self.held.update(|held| held + length);
        if self.held.get() > LONGEST_LINE {
            let limit = LONGEST_LINE >> 20;
            return Err(io::Error::other(format!(
                "an object is longer than the limit of {limit} MiB"
            )));
        }
        Ok(length)
    }
}

/// Hands over the items of an array one by one.
struct Items<F>(F);

impl<'de, F: FnMut(&RawValue) -> bool> Visitor<'de> for Items<F> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<Box<RawValue>>()? {
            if !self.0(&item) {
                return Err(de::Error::custom("an item was refused"));
            }
        }
        Ok(())
    }
}

pub(super) fn read_document(text: impl Read, collector: &mut Collector<'_>) -> Result<()> {
    let mut text = BufReader::new(text);
    let is_array = text.fill_buf()?.trim_ascii_start().starts_with(b"[");
    let (line, held, mut refusal) = (Counter::new(1), Counter::new(0), None);
    let mut item = |value: &RawValue| {
        held.set(0);
        refusal = take(value, line.get() - value.get().matches('\n').count(), collector).err();
        refusal.is_none()
    };
    let mut parser =
        serde_json::Deserializer::from_reader(Progress { text, line: &line, held: &held });
    let parsed = match is_array {
        true => parser.deserialize_seq(Items(item)).and_then(|()| parser.end()),
        false => {
            let mut values = parser.into_iter::<Box<RawValue>>();
            values.find(|value| !value.as_ref().is_ok_and(|it| item(it))).transpose().map(drop)
        }
    };
    refusal.map_or(Ok(()), Err)?;
    parsed.map_err(|cause| ResultsError::Json { line: line.get(), cause })
}
