//! Operands in columns, which a header names or which stand in the operation's order.

use cryptosim_ops::Field;
use cryptosim_reference::number::parse_in;
use cryptosim_text::FileError;
use cryptosim_text::numbers::counted;
use cryptosim_text::spelling::Radix;
use cryptosim_text::table::{DELIMITERS, Record, SPACES, cells, content, records, sniff};

use super::radix;
use super::wanted::{Collected, Wanted};

/// For each column, the field that it gives.
type Columns = Vec<Option<Field>>;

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
    let text: String = lines.into_iter().flat_map(|line| [content(line), "\n"]).collect();
    let first = text.lines().find(|line| words(line).next().is_some()).unwrap_or("").trim();
    let names = |mark| cells(first, mark).iter().filter_map(|name| wanted.field(name)).count();
    let delimiter = sniff(first, |mark| Some((names(mark), mark))).unwrap_or(SPACES);

    let (mut columns, mut heading) = (Columns::new(), None);
    for row in records(&text, delimiter) {
        let refuse = |message: String| FileError::new(Some(row.line), message);
        // The cases below an open quote would be taken for the rest of its cell.
        if row.text.contains('\n') {
            return Err(refuse("a quote is not closed; keep a case on one line".into()));
        }
        let filled = row.cells.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1);
        // Files that were joined have their header more than once. In hexadecimal, `a,b` is a case.
        let is_header_again = heading.as_ref().is_some_and(|it| *it == row.cells.concat())
            && !row.cells.iter().all(|cell| is_number(cell, wanted));
        if filled == 0 || is_header_again {
            continue;
        }
        if columns.is_empty() && header.is_some() {
            (columns, heading) = (named(&row, collected)?, Some(row.cells.concat()));
            continue;
        }
        let found = || counted(filled, "value");
        if columns.is_empty() {
            let misfit = || refuse(format!("it has {}, and {}", found(), wanted.advice()));
            columns = bare(filled, wanted).ok_or_else(misfit)?;
        }
        let needed = columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        if filled > columns.len() || row.cells.len() < needed {
            let table = counted(columns.len(), "column");
            return Err(refuse(format!("it has {}, and the table has {table}", found())));
        }
        add_case(&row, &columns, collected)?;
    }
    Ok(())
}

fn add_case(
    row: &Record,
    columns: &Columns,
    collected: &mut Collected<'_>,
) -> Result<(), FileError> {
    let is_hexadecimal = |cell: &String| {
        let has = |kind: fn(&u8) -> bool| cell.as_bytes().iter().any(kind);
        radix::is_bare(cell) && has(u8::is_ascii_digit) && has(u8::is_ascii_lowercase)
    };
    let wanted = collected.wanted;
    let is_bytes =
        |place| matches!(columns.get(place), Some(&Some(field)) if wanted.is_bytes(field));
    if row.cells.iter().enumerate().any(|(place, cell)| is_hexadecimal(cell) && !is_bytes(place)) {
        collected.evidence.suspect("another column has hexadecimal digits");
    }
    let texts = columns.iter().zip(&row.cells).filter_map(|(&field, text)| Some((field?, &**text)));
    // A set spells all numbers of a row alike.
    let is_mixed = texts.clone().any(|(field, text)| !field.is_flag() && !radix::is_bare(text));
    let radix = wanted.radix.or(is_mixed.then_some(Radix::Dec));
    collected.add(row.line, &texts.map(|(field, text)| (field, text, radix)).collect::<Vec<_>>())
}

fn is_number(text: &str, wanted: &Wanted) -> bool {
    let is_bytes = radix::is_bare(text)
        && text.len().is_multiple_of(2)
        && wanted.all().any(|it| wanted.is_bytes(it));
    is_bytes || parse_in(text, wanted.radix.unwrap_or(Radix::Dec)).is_ok()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || DELIMITERS.contains(&c) || "\"#/".contains(c);
    line.split(is_gap).filter(|word| !word.is_empty())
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

/// The columns that a `header` names.
fn named(header: &Record, collected: &mut Collected<'_>) -> Result<Columns, FileError> {
    let wanted = collected.wanted;
    let columns: Columns = header.cells.iter().map(|name| wanted.field(name)).collect();
    wanted.check(columns.iter().flatten().copied(), header.line)?;
    for name in header.cells.iter().filter(|it| !it.is_empty() && wanted.field(it).is_none()) {
        collected.ignore(format!("column {name:.40?}"));
        if name.parse::<Field>().is_ok_and(|field| field.to_string() == *name) {
            collected.evidence.suspect(&format!("it has a set's column {name:?}"));
        }
    }
    Ok(columns)
}

/// The `count` columns of a table without a header.
fn bare(count: usize, wanted: &Wanted) -> Option<Columns> {
    let unflagged = wanted.all().filter(|field| !field.is_flag());
    let orders: [Vec<Field>; 3] =
        [wanted.required().collect(), wanted.open().collect(), unflagged.collect()];
    Some(orders.into_iter().find(|it| it.len() == count)?.into_iter().map(Some).collect())
}
