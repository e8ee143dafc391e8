//! The lines of a results file: bare values, `name = value`, CSV with a header, or JSON Lines.

use serde_json::Value;

use crate::Error;
use crate::error::require;

/// A value after one of these words is the bench's own answer, not the core's.
const EXPECTED: [&str; 7] = ["expected", "expect", "exp", "golden", "ref", "reference", "model"];

/// Beside one of these names, `result` may not be the core's answer.
const RIVALS: [&str; 7] = ["got", "actual", "found", "observed", "dut", "dut_result", "rtl"];

fn is_rival(name: &str) -> bool {
    RIVALS.contains(&name.trim_end_matches("_x").trim_end_matches("_y"))
}

const CYCLES: [&str; 2] = ["cycles", "cycle"];

/// One value as written, in lower case and without underscores.
pub(super) struct Record {
    pub(super) line: usize,
    pub(super) value: String,
    pub(super) cycles: Option<u64>,
    pub(super) index: Option<u64>,
}

type Line<'a> = (&'a str, usize);

/// What a line of bare numbers holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Row {
    /// A value, and perhaps its cycles.
    Value,
    /// One coordinate; or x, y and perhaps their cycles.
    Point,
    /// Any number of words.
    Words,
}

/// The values, and which of the lower-case `names` the file calls them by. The preferred name
/// comes first.
pub(super) fn parse(
    text: &str,
    names: &[String],
    row: Row,
) -> Result<(Vec<Record>, Option<String>), Error> {
    let text =
        without_block_comments(&text.replace("\r\n", "\n").replace('\r', "\n").to_lowercase());
    // Some simulators start every line of a transcript with #.
    let is_transcript = text.lines().all(|line| line.is_empty() || line.starts_with('#'));
    let whole = text
        .lines()
        .map(|line| if is_transcript { line.trim_start_matches('#') } else { line })
        .zip(1..);

    // In a log's prose, # and -- start no comment.
    let is_prose = |line: &str| {
        !line.starts_with('{')
            && line
                .contains(|c: char| c.is_ascii_alphabetic() && !"abcdefxz".contains(c) || c == '=')
    };
    let prose: Vec<Line<'_>> =
        whole.clone().filter(|(line, _)| is_prose(without_comment(line))).collect();
    let assigns = |name: &str| {
        prose
            .iter()
            .any(|(line, _)| assignments(line).iter().any(|(assigned, _)| *assigned == name))
    };
    if let Some(name) = names.iter().find(|name| assigns(name)) {
        return Ok((named(&prose, name)?, Some(name.clone())));
    }

    let lines =
        whole.filter(|_| !is_transcript).map(|(line, number)| (without_comment(line), number));
    let lines: Vec<Line<'_>> = lines.filter(|(line, _)| !cells(line).all(str::is_empty)).collect();
    let is_header = |line: &str, name: &str| {
        !line.starts_with('{') && !line.contains('=') && cells(line).any(|cell| cell == name)
    };
    for name in names {
        if let Some(row) = lines.iter().take(10).position(|(line, _)| is_header(line, name)) {
            return Ok((columns(&lines[row..], name)?, Some(name.clone())));
        }
    }
    let mut records = Vec::new();
    let (mut address, mut name) = (None, None);
    for (line, number) in lines {
        if line.starts_with('{') {
            records.push(json(line, number, names)?);
            name = names.first().cloned();
            continue;
        }
        let (marks, values): (Vec<_>, Vec<_>) =
            cells(line).filter(|cell| !cell.is_empty()).partition(|cell| cell.starts_with('@'));
        for mark in marks.into_iter().map(|mark| u64::from_str_radix(&mark[1..], 16).ok()) {
            require!(
                mark > address,
                "line {number}: the address does not rise; dump the memory in order"
            );
            address = mark;
        }
        match values[..] {
            [x, y, cycles] if row == Row::Point => records.extend([
                record(number, x, Some(cycles), None)?,
                record(number, y, Some(cycles), None)?,
            ]),
            [value, cycles] if row == Row::Value => {
                records.push(record(number, value, Some(cycles), None)?)
            }
            [_, _, _, ..] if row != Row::Words => {
                return Err(Error::Invalid(format!(
                    "line {number} has more than a result and its cycles; comment it out with # or //, write \
                     `{} = VALUE`, name the columns in a first line, or give --split for rows of words",
                    names[0]
                )));
            }
            _ => values.into_iter().try_for_each(|word| {
                record(number, word, None, None).map(|word| records.push(word))
            })?,
        }
    }
    Ok((records, name))
}

/// Other names and other lines are passed over, so a simulator's whole log will do.
fn named(lines: &[Line<'_>], name: &str) -> Result<Vec<Record>, Error> {
    let (mut records, mut counts) = (Vec::new(), Vec::new());
    for &(line, number) in lines {
        let assigned = assignments(line);
        let values = |names: &[&str]| {
            assigned
                .iter()
                .filter(|(it, _)| names.contains(it))
                .map(|&(_, value)| value)
                .collect::<Vec<_>>()
        };
        if let [value, others @ ..] = &values(&[name])[..] {
            let is_clear = others.is_empty() && !assigned.iter().any(|(name, _)| is_rival(name));
            require!(
                is_clear,
                "line {number} has several values that could be the core's; call only that one `{name}`"
            );
            records.push(record(number, value, None, None)?);
        }
        values(&["cycles"])
            .into_iter()
            .try_for_each(|text| count(text, number).map(|cycles| counts.push(cycles)))?;
    }
    let (results, counted) = (records.len(), counts.len());
    require!(
        counted == 0 || counted == results,
        "it has {results} results and {counted} cycle counts; give a count for every result or for none"
    );
    records.iter_mut().zip(counts).for_each(|(record, count)| record.cycles = Some(count));
    Ok(records)
}

fn columns(lines: &[Line<'_>], name: &str) -> Result<Vec<Record>, Error> {
    let (header, number) = lines[0];
    let rivals = cells(header).filter(|cell| *cell == name || is_rival(cell)).count();
    require!(
        rivals == 1,
        "line {number} names several columns that could be the core's; call only that one `{name}`"
    );
    let places = [&[name][..], &CYCLES, &["index"]]
        .map(|names| cells(header).position(|cell| names.contains(&cell)));
    let row = |&(line, number): &Line<'_>| {
        let [value, cycles, index] =
            places.map(|place| cells(line).nth(place?).filter(|cell| !cell.is_empty()));
        record(number, value.unwrap_or(""), cycles, index)
    };
    lines[1..].iter().map(row).collect()
}

fn json(line: &str, number: usize, names: &[String]) -> Result<Record, Error> {
    let object: Value = serde_json::from_str(line)
        .map_err(|cause| Error::Invalid(format!("line {number} is not JSON: {cause}")))?;
    let flag = || {
        object["result_infinity"]
            .as_u64()
            .or(object["result_infinity"].as_bool().map(u64::from))
            .filter(|_| names[0] == "result_infinity")
    };
    let value = names
        .iter()
        .find_map(|name| object[name].as_str())
        .or_else(|| ["0", "1"].get(flag()? as usize).copied());
    require!(
        value.is_some(),
        "line {number} needs a {:?} that is a string of hexadecimal digits",
        names[0]
    );
    let [cycles, index] = ["cycles", "index"]
        .map(|name| (!object[name].is_null()).then(|| object[name].to_string().replace('"', "")));
    record(number, value.unwrap_or(""), cycles.as_deref(), index.as_deref())
}

fn record(
    line: usize,
    value: &str,
    cycles: Option<&str>,
    index: Option<&str>,
) -> Result<Record, Error> {
    // VHDL writes x"1f".
    let value = value.strip_prefix("x\"").unwrap_or(value).replace(['_', '"'], "");
    let [cycles, index] =
        [cycles, index].map(|text| text.map(|text| count(text, line)).transpose());
    Ok(Record { line, value, cycles: cycles?, index: index? })
}

fn count(text: &str, line: usize) -> Result<u64, Error> {
    // A spreadsheet may have made it 798.0.
    let digits = text.strip_suffix(".0").unwrap_or(text).replace('_', "");
    let count = digits
        .strip_prefix("0x")
        .map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16));
    let shown: String = text.chars().take(40).collect();
    count.map_err(|_| {
        Error::Invalid(format!(
            "line {line}: {shown:?} is not a cycle count or an index; write it in decimal, comment the \
             line out with # or //, or give --split for rows of words"
        ))
    })
}

/// Cells between commas, semicolons or tabs; without those, between spaces.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    let delimiter = [';', '\t', ',', '|'].into_iter().find(|&delimiter| line.contains(delimiter));
    let cells =
        line.split(move |c: char| delimiter.map_or(c.is_whitespace(), |delimiter| c == delimiter));
    cells
        .filter(move |cell| delimiter.is_some() || !cell.is_empty())
        .map(|cell| cell.trim().trim_matches('"').trim())
}

/// Each `name = value` or `name: value` in a line, but not those that it calls expected.
fn assignments<'a>(line: &'a str) -> Vec<(&'a str, &'a str)> {
    let is_gap = |c: char| c.is_whitespace() || ",;()[]".contains(c);
    let pieces = || line.split(['=', ':']);
    let assignment = |(before, after): (&'a str, &'a str)| {
        let mut words = before.rsplit(is_gap).filter(|word| !word.is_empty());
        let (name, qualifier) = (words.next()?, words.next().unwrap_or(""));
        (!EXPECTED.contains(&qualifier)).then_some((name, after.trim_start().split(is_gap).next()?))
    };
    pieces().zip(pieces().skip(1)).filter_map(assignment).collect()
}

fn without_comment(line: &str) -> &str {
    let end = ["//", "#", "--"].iter().filter_map(|marker| line.find(marker)).min();
    line[..end.unwrap_or(line.len())]
        .trim_matches(|c: char| c.is_whitespace() && c != '\t' || c == '\u{feff}' || c == '\u{1a}')
}

/// Keeps the line breaks, so that line numbers stay true.
fn without_block_comments(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, comment, after)) = rest.split_once("/*").and_then(|(before, tail)| {
        tail.split_once("*/").map(|(comment, after)| (before, comment, after))
    }) {
        kept += before;
        kept.extend(comment.matches('\n'));
        rest = after;
    }
    kept + rest
}
