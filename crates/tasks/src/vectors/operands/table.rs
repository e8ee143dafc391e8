//! Operands in columns, which a header names or which stand in the operation's order.

use cryptosim_check::Radix;
use cryptosim_ops::Field;
use cryptosim_text::FileError;
use cryptosim_text::numbers::counted;
use csv::StringRecord;

use super::radix;
use super::wanted::{Collected, Wanted, is_comment};

/// In the order in which they are sought. Without any, spaces part the columns.
const DELIMITERS: [char; 4] = [';', ',', '|', '\t'];

pub(super) fn read(text: &str, collected: &mut Collected<'_>) -> Result<(), FileError> {
    let wanted = collected.wanted;
    let mut lines: Vec<&str> = text.lines().collect();
    let header = header(&lines, wanted);
    if let Some(header) = header {
        for (index, title) in lines[..header].iter_mut().enumerate() {
            if words(content(title)).next().is_some() {
                collected.ignore(format!("line {}", index + 1));
                // What looked like a header may be the case of 0xa and 0xb.
                if words(content(title)).all(radix::is_bare) {
                    collected.evidence.suspect("its title is all hexadecimal digits");
                }
            }
            *title = "";
        }
        lines[header] = lines[header].trim_start_matches(['#', '/', ' ']);
    }

    // For each column, the field that it gives.
    let mut columns: Vec<Option<Field>> = Vec::new();
    let mut names: Option<String> = None;
    each_row(&lines, |line, row| {
        let filled = row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        // In hexadecimal, `a,b` is a case too.
        let is_header_again = names.as_ref().is_some_and(|names| *names == row.concat())
            && !row.iter().all(|cell| is_number(cell, wanted));
        if filled == 0 || is_header_again {
            return Ok(());
        }
        if columns.is_empty() && header.is_some() {
            columns = row.iter().map(|name| wanted.field(name)).collect();
            wanted.check(&columns.iter().flatten().copied().collect::<Vec<_>>(), line)?;
            let unread = row.iter().filter(|name| !name.is_empty() && wanted.field(name).is_none());
            for name in unread {
                collected.ignore(format!("column {name:.40?}"));
                if name.parse::<Field>().is_ok_and(|field| field.to_string() == *name) {
                    collected.evidence.suspect(&format!("it has a set's column {name:?}"));
                }
            }
            // Files that were joined have their header more than once.
            names = Some(row.concat());
            return Ok(());
        }
        let found = || counted(filled, "value");
        if columns.is_empty() {
            let misfit = || format!("it has {}, and {}", found(), wanted.advice());
            let fields =
                bare(filled, wanted).ok_or_else(|| FileError::new(Some(line), misfit()))?;
            columns = fields.into_iter().map(Some).collect();
        }
        let needed = columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        if filled > columns.len() || row.len() < needed {
            let table = counted(columns.len(), "column");
            let message = format!("it has {}, and the table has {table}", found());
            return Err(FileError::new(Some(line), message));
        }
        let texts = columns.iter().zip(row).filter_map(|(field, &text)| Some(((*field)?, text)));
        let is_hexadecimal = |cell: &str| {
            let has = |kind: fn(&u8) -> bool| cell.as_bytes().iter().any(kind);
            radix::is_bare(cell) && has(u8::is_ascii_digit) && has(u8::is_ascii_lowercase)
        };
        if row.iter().any(|cell| is_hexadecimal(cell)) {
            collected.evidence.suspect("another column has hexadecimal digits");
        }
        // A set spells all numbers of a row alike.
        let is_mixed = texts.clone().any(|(field, text)| !field.is_flag() && !radix::is_bare(text));
        let radix = wanted.radix.or(is_mixed.then_some(Radix::Dec));
        collected.add(line, &texts.map(|(field, text)| (field, text, radix)).collect::<Vec<_>>())
    })
}

fn is_number(text: &str, wanted: &Wanted) -> bool {
    radix::parse(text, wanted.radix.unwrap_or(Radix::Dec)).is_ok()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || DELIMITERS.contains(&c) || "\"#/".contains(c);
    line.split(is_gap).filter(|word| !word.is_empty())
}

/// `line` without its comment, and without a spreadsheet's hint at the delimiter.
fn content(line: &str) -> &str {
    let line = if is_comment(line.trim_start()) || line.starts_with("sep=") { "" } else { line };
    let marks = [" #", "\t#", "//"].into_iter().filter_map(|mark| line.find(mark));
    let starts_comment =
        |&at: &usize| !line[..at].contains('"') && is_comment(line[at..].trim_start());
    marks.filter(starts_comment).min().map_or(line, |at| &line[..at])
}

/// Of the lines above the first case, the one that names the most fields. A comment is a header
/// only if it has nothing but names, as NumPy writes it.
fn header(lines: &[&str], wanted: &Wanted) -> Option<usize> {
    let is_case = |line: &str| {
        // In hexadecimal, `a` could be a name or a number, so it counts as neither.
        let is_either = |word: &&str| wanted.field(word).is_some() && is_number(word, wanted);
        let telling = || words(content(line)).filter(|word| !is_either(word));
        2 * telling().filter(|word| is_number(word, wanted)).count() > telling().count()
    };
    let names = |line: &str| {
        let is_plain = words(line).all(|word| word.parse::<Field>().is_ok());
        let line = if is_plain { line } else { content(line) };
        words(line).filter(|word| wanted.field(word).is_some()).count()
    };
    let above = lines.iter().take(20).take_while(|line| !is_case(line));
    let (count, index) = above.map(|line| names(line)).zip(0..).max()?;
    (count > 0).then_some(index)
}

/// The fields of `count` columns without a header.
fn bare(count: usize, wanted: &Wanted) -> Option<Vec<Field>> {
    let unflagged = wanted.all().filter(|field| !field.is_flag());
    let orders: [Vec<Field>; 3] =
        [wanted.required().collect(), wanted.open().collect(), unflagged.collect()];
    orders.into_iter().find(|fields| fields.len() == count)
}

/// Visits the trimmed cells of each row, with the number of its line.
fn each_row(
    lines: &[&str],
    mut visit: impl FnMut(usize, &[&str]) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let contents = || lines.iter().map(|line| content(line));
    let first = contents().find(|line| words(line).next().is_some()).unwrap_or("").trim();
    let delimiter = DELIMITERS.into_iter().find(|&it| first.contains(it));
    // An empty line becomes a space, so that the reader counts it where it stands.
    let text: String = match delimiter {
        Some(_) => {
            contents().flat_map(|line| [line, if line.is_empty() { " \n" } else { "\n" }]).collect()
        }
        None => contents()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join("\t") + " \n")
            .collect(),
    };
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or('\t') as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    loop {
        let line = reader.position().line() as usize;
        let unreadable = |cause: csv::Error| FileError::new(Some(line), cause.to_string());
        if !reader.read_record(&mut record).map_err(unreadable)? {
            return Ok(());
        }
        // The reader would take the cases below an open quote for the rest of its cell.
        if record.iter().any(|cell| cell.contains('\n')) {
            return Err(FileError::new(
                Some(line),
                "a quote is not closed; keep a case on one line",
            ));
        }
        let cells = record.iter().map(|cell| cell.trim().trim_matches('"'));
        visit(line, &cells.collect::<Vec<_>>())?;
    }
}
