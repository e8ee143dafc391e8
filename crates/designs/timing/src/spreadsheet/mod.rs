//! A table as a spreadsheet saves it.

mod doubts;
mod header;
mod vendors;

use cryptosim_text::spelling::{self, THOUSANDS_OR_FRACTION, could_be_thousands};
use cryptosim_text::table::{Record, records, sniff};
use cryptosim_text::{FileError, tidy};

use self::doubts::{FIGURES, Style, is_comment};
pub(crate) use self::header::COLUMNS;
use self::header::{Header, NOTES, is_header};
use crate::Resource;
use crate::asides::{is_aside, is_remark};
use crate::row::{LimitedClock, Row};
use crate::table::{MOST_ROWS, RawTable};
use crate::totals::is_summary;

/// Titles and empty rows may come before the header.
const LONGEST_PREAMBLE: usize = 20;

/// `None` if the text has no header row, and so is no spreadsheet.
pub(crate) fn read(text: &str) -> Option<Result<RawTable, FileError>> {
    let text = tidy(text.trim_start_matches('\u{feff}'));
    let (head, rows, delimiter) = sniff(&text, |delimiter| {
        let mut rows = records(&text, delimiter);
        let head = rows.by_ref().take(LONGEST_PREAMBLE).find(is_header)?;
        let merit = (Header::parse(&head.cells).is_ok(), head.cells.len(), delimiter == ',');
        Some((merit, (head, rows, delimiter)))
    })?;
    Some(draft(&head, rows, delimiter))
}

fn draft(
    head: &Record,
    rows: impl Iterator<Item = Record>,
    delimiter: char,
) -> Result<RawTable, FileError> {
    let refuse = |line: usize, message: String| FileError::new(Some(line), message);
    let header = Header::parse(&head.cells).map_err(|why| refuse(head.line, why))?;
    let area_unit = header.area_unit.clone().map(|unit| (head.line, unit));
    let mut draft = RawTable { area_unit, ..RawTable::default() };
    let is_filled = |&(column, cell): &(&str, &str)| !cell.is_empty() && column != NOTES;
    let is_block = |row: &Record| !is_comment(row) && header.named(row).any(|it| is_filled(&it));
    let mut blocks = 0;
    // One block too many is enough for the table to be refused.
    let rows: Vec<Record> = rows
        .filter(|row| row.cells != head.cells && row.cells.iter().any(|cell| !cell.is_empty()))
        .filter(|row| !is_ruled(row) && !is_share(&header, row))
        .take_while(|row| {
            blocks += usize::from(is_block(row));
            blocks <= MOST_ROWS + 1
        })
        .collect();
    let style = Style::of(&header, delimiter, &rows);
    for record in &rows {
        if let Some(doubt) = style.doubt(record) {
            return Err(refuse(record.line, doubt));
        }
        if !is_block(record) {
            continue;
        }
        let mut row = Row::default();
        let is_nameless = header.named(record).all(|it| it.0 != "name" || it.1.is_empty());
        for (column, cell) in header.named(record).filter(is_filled) {
            // People write "Total" in whichever column is first.
            let column =
                if is_nameless && (is_summary(cell) || is_aside(cell)) { "name" } else { column };
            fill(&mut draft, (record.line, &mut row), column, cell)
                .map_err(|why| refuse(record.line, format!("{cell:?} {why}")))?;
        }
        row.t_ck_ns = row.t_ck_ns.map(|figure| header.clock.period_ns(figure));
        let named = header.columns.iter().zip(&record.indents).find(|it| *it.0 == "name");
        if let Some((_, &indent)) = named.filter(|_| !row.name.is_empty()) {
            row.name.insert_str(0, &" ".repeat(indent));
        }
        draft.rows.push((record.line, row));
    }
    Ok(draft)
}

/// Whether `row` is a line that a report draws between its rows.
fn is_ruled(row: &Record) -> bool {
    row.text.contains("---") && row.text.trim_end().chars().all(|it| "+-|:, ;\t".contains(it))
}

/// Whether `row` says how much of the chip is taken or free.
fn is_share(header: &Header, row: &Record) -> bool {
    let name = header.named(row).find(|it| it.0 == "name" && !it.1.is_empty());
    let name = name.or(header.named(row).next()).map_or("", |it| it.1);
    let has_percent = header.named(row).any(|it| FIGURES.contains(&it.0) && it.1.ends_with('%'));
    is_remark(name) || is_summary(name) && has_percent
}

pub(crate) fn fill(
    draft: &mut RawTable,
    (line, row): (usize, &mut Row),
    column: &str,
    cell: &str,
) -> Result<(), &'static str> {
    fn once<T: PartialEq>(
        place: &mut Option<(usize, T)>,
        (line, value): (usize, T),
    ) -> Result<(), &'static str> {
        let agrees = place.as_ref().is_none_or(|earlier| earlier.1 == value);
        place.get_or_insert((line, value));
        agrees.then_some(()).ok_or("differs from an earlier row; a table has only one")
    }
    let flag = || match cell.to_lowercase().as_str() {
        "true" | "yes" | "1" | "x" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => Err("is neither true nor false"),
    };
    for kind in Resource::ALL {
        if column == kind.capacity_key() {
            return once(&mut draft.capacities[kind as usize], (line, large(cell)?));
        } else if column == kind.key() {
            return large(cell).map(|count| *row.count_mut(kind) = Some(count));
        }
    }
    match column {
        "area_unit" => {
            once(&mut draft.area_unit, (line, crate::area_unit(cell).unwrap_or(cell).to_owned()))?
        }
        "capacity" => once(&mut draft.capacity, (line, large(cell)?))?,
        "dividers" => once(
            &mut draft.dividers,
            (line, cell.split_whitespace().map(decimal).collect::<Result<_, _>>()?),
        )?,
        "device" => _ = draft.device.get_or_insert(cell.to_owned()),
        "tools" => _ = draft.tools.get_or_insert(cell.to_owned()),
        "units" => row.units = Some(size(cell)?),
        "options" => row.options = cell.to_owned(),
        "critical" => row.critical = Some(cell.to_owned()),
        "seeds" => row.seeds = cell.split_whitespace().map(size).collect::<Result<_, _>>()?,
        "periods_ns" => {
            row.periods_ns = cell.split_whitespace().map(decimal).collect::<Result<_, _>>()?
        }
        "arch" => row.arch = Some(cell.to_owned()),
        "name" => row.name = cell.to_owned(),
        "source" => row.source = Some(cell.to_owned()),
        "s" => row.s = Some(size(cell)?),
        "bits" => row.bits = Some(size(cell)?),
        "t_ck_ns" => row.t_ck_ns = Some(decimal(cell)?),
        "area" => row.area = Some(large(cell)?),
        "each" => row.each = flag()?,
        "calibrated" => row.calibrated = flag()?,
        "domain" => {
            row.domain = LimitedClock::ALL
                .into_iter()
                .find(|it| it.0.eq_ignore_ascii_case(cell))
                .ok_or("is not fast, slow, both or margin")?
                .1
        }
        _ => return Err("stands under no column; a decimal comma needs quotes or semicolons"),
    }
    Ok(())
}

fn decimal(cell: &str) -> Result<f64, &'static str> {
    spelling::decimal(cell).ok_or("is not a number; put its unit in the header")
}

/// A figure that often runs into thousands, so that the mark in `1,188` has two readings.
fn large(cell: &str) -> Result<f64, &'static str> {
    if could_be_thousands(cell) { Err(THOUSANDS_OR_FRACTION) } else { decimal(cell) }
}

/// A size has no fraction, so `1,024` can only be thousands. `64.000` could be either.
fn size(cell: &str) -> Result<u32, &'static str> {
    let is_thousands = could_be_thousands(cell) && !cell.ends_with("000");
    let size = if is_thousands { decimal(&cell.replace(['.', ','], ""))? } else { large(cell)? };
    let is_whole = size.fract() == 0.0 && (0.0..4e9).contains(&size);
    is_whole.then_some(size as u32).ok_or("is no whole number")
}
