//! The lines of a results file: bare values, `name = value`, CSV with a header, or JSON Lines.

use serde_json::Value;

use crate::Error;
use crate::error::require;

/// One value as written, in lower case and without underscores.
pub(super) struct Record {
    pub(super) line: usize,
    pub(super) value: String,
    pub(super) cycles: Option<u64>,
}

/// `names` are what the value may be called, the preferred one first.
pub(super) fn parse(text: &str, names: &[&str]) -> Result<Vec<Record>, Error> {
    let names: Vec<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let text =
        without_block_comments(&text.replace("\r\n", "\n").replace('\r', "\n").to_lowercase());
    let lines = text.lines().map(without_comment).zip(1..);
    let lines: Vec<(&str, usize)> =
        lines.filter(|(line, _)| !cells(line).all(str::is_empty)).collect();

    let has_name =
        |line: &str, name: &str| !line.starts_with('{') && cells(line).any(|cell| cell == name);
    let assigns = |line: &str, name: &str| assignments(line).any(|(assigned, _)| assigned == name);
    if let Some(name) = names.iter().find(|name| lines.iter().any(|(line, _)| assigns(line, name)))
    {
        return named(&lines, name);
    }
    let header = names.iter().find_map(|name| {
        Some((lines.iter().take(10).position(|(line, _)| has_name(line, name))?, name))
    });
    if let Some((row, name)) = header {
        return columns(&lines[row..], name);
    }
    lines
        .iter()
        .filter_map(|&(line, number)| {
            if line.starts_with('{') {
                Some(json(line, number, &names))
            } else {
                bare(line, number).transpose()
            }
        })
        .collect()
}

/// A value and perhaps its cycles. A memory dump's `@address` marks are passed over.
fn bare(line: &str, number: usize) -> Result<Option<Record>, Error> {
    match cells(line).filter(|cell| !cell.is_empty() && !cell.starts_with('@')).collect::<Vec<_>>()
        [..]
    {
        [] => Ok(None),
        [value] => record(number, value, None).map(Some),
        [value, cycles] => record(number, value, Some(cycles)).map(Some),
        _ => Err(Error::Invalid(format!(
            "line {number} has more than a result and its cycles; remove it, start it with # or //, \
             or name the columns in a first line such as `index result cycles`"
        ))),
    }
}

/// Other names and other lines are passed over, so a simulator's whole log will do.
fn named(lines: &[(&str, usize)], name: &str) -> Result<Vec<Record>, Error> {
    let (mut records, mut counts) = (Vec::new(), Vec::new());
    for &(line, number) in lines {
        for (assigned, value) in assignments(line) {
            if assigned == name {
                records.push(record(number, value, None)?);
            } else if assigned == "cycles" {
                counts.push(cycles(value, number)?);
            }
        }
    }
    let (results, counted) = (records.len(), counts.len());
    require!(
        counted == 0 || counted == results,
        "it has {results} results and {counted} cycle counts; give a count for every result or for none"
    );
    records.iter_mut().zip(counts).for_each(|(record, count)| record.cycles = Some(count));
    Ok(records)
}

fn columns(lines: &[(&str, usize)], name: &str) -> Result<Vec<Record>, Error> {
    let column = |name: &str| cells(lines[0].0).position(|cell| cell == name);
    let (value_column, cycles_column) = (column(name), column("cycles"));
    let row = |&(line, number): &(&str, usize)| {
        let cell = |column: Option<usize>| cells(line).nth(column?).filter(|cell| !cell.is_empty());
        record(number, cell(value_column).unwrap_or(""), cell(cycles_column))
    };
    lines[1..].iter().map(row).collect()
}

fn json(line: &str, number: usize, names: &[String]) -> Result<Record, Error> {
    let object: Value = serde_json::from_str(line)
        .map_err(|cause| Error::Invalid(format!("line {number} is not JSON: {cause}")))?;
    let value = names.iter().find_map(|name| object[name].as_str());
    require!(
        value.is_some(),
        "line {number} has no \"result\"; give it as a string of hexadecimal digits"
    );
    let cycles = (!object["cycles"].is_null()).then(|| object["cycles"].to_string());
    record(number, value.unwrap_or(""), cycles.as_deref().map(|count| count.trim_matches('"')))
}

fn record(line: usize, value: &str, count: Option<&str>) -> Result<Record, Error> {
    // VHDL writes x"1f".
    let value = value.strip_prefix("x\"").unwrap_or(value).replace(['_', '"'], "");
    Ok(Record { line, value, cycles: count.map(|count| cycles(count, line)).transpose()? })
}

fn cycles(text: &str, line: usize) -> Result<u64, Error> {
    let digits = text.replace('_', "");
    let count = digits
        .strip_prefix("0x")
        .map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16));
    let shown: String = text.chars().take(40).collect();
    count.map_err(|_| Error::Invalid(format!("line {line}: {shown:?} is not a cycle count; write it in decimal, or start the line with # or //")))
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

/// Each `name = value` in a line.
fn assignments(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_gap = |c: char| c.is_whitespace() || ",;".contains(c);
    line.split('=').zip(line.split('=').skip(1)).filter_map(move |(before, after)| {
        Some((before.trim_end().rsplit(is_gap).next()?, after.trim_start().split(is_gap).next()?))
    })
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
