//! A table as a spreadsheet saves it.

use cryptosim_text::{FileError, tidy};

use crate::table::{Domain, Draft, Row};

/// The first four hold for the whole table, and may stand in any of its rows.
pub(crate) const COLUMNS: [&str; 14] = [
    "area_unit",
    "device",
    "capacity",
    "dividers",
    "arch",
    "name",
    "s",
    "bits",
    "t_ck_ns",
    "area",
    "each",
    "domain",
    "calibrated",
    "source",
];

/// Columns for people, whose cells are passed over.
const REMARKS: [&str; 6] = ["note", "notes", "comment", "comments", "remark", "remarks"];

/// Titles and empty rows may come before the header.
const LONGEST_PREAMBLE: usize = 20;

type Record = (usize, Vec<String>);

/// What a header's cell names: a column, and a unit if it has one, as in `T_CK (ps)`.
fn heading(cell: &str) -> (String, &str) {
    let (name, unit) = cell.split_once(['(', '[']).unwrap_or((cell, ""));
    let name = name.trim().to_lowercase().replace([' ', '-'], "_");
    (
        name.strip_prefix("tck").map_or(name.clone(), |rest| format!("t_ck{rest}")),
        unit.trim_end_matches([')', ']']).trim(),
    )
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().map(|record| {
        // A record's position is that of the empty lines before it.
        let (line, byte) =
            record.position().map_or((0, 0), |it| (it.line() as usize, it.byte() as usize));
        let skipped = text.bytes().skip(byte).take_while(|&it| it == b'\n').count();
        (
            line + skipped,
            record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect(),
        )
    })
}

/// `None` if the text has no header row, and so is no spreadsheet.
pub(crate) fn read(text: &str) -> Option<Result<Draft, FileError>> {
    let text = tidy(text.trim_start_matches('\u{feff}'));
    let is_header = |(_, cells): &Record| {
        let has = |wanted: fn(&str) -> bool| cells.iter().any(|cell| wanted(&heading(cell).0));
        let is_toml = cells[0].starts_with('#') || cells.iter().any(|cell| cell.contains('='));
        !is_toml && cells.len() > 1 && has(|it| it == "name" || it == "area" || it == "t_ck_ns")
    };
    [b',', b';', b'\t', b'|'].into_iter().find_map(|delimiter| {
        let header =
            records(&text, delimiter).take(LONGEST_PREAMBLE).position(|it| is_header(&it))?;
        let mut rows = records(&text, delimiter).skip(header);
        Some(draft(&rows.next()?, rows))
    })
}

fn draft(
    (header_line, header): &Record,
    records: impl Iterator<Item = Record>,
) -> Result<Draft, FileError> {
    let (mut draft, mut columns, mut period_ns) = (Draft::default(), Vec::new(), 1.0);
    let refuse = |line: usize, message: String| FileError::new(Some(line), message);
    for cell in header {
        let (mut name, unit) = heading(cell);
        if let Some(suffix) = name.strip_prefix("t_ck") {
            period_ns = match format!("{}{}", suffix.trim_start_matches('_'), unit.to_lowercase())
                .as_str()
            {
                "ps" => 1e-3,
                "ns" => 1.0,
                "us" | "µs" => 1e3,
                _ => {
                    return Err(refuse(
                        *header_line,
                        format!("{cell:?} has no known unit; write t_ck_ns, t_ck_ps or t_ck_us"),
                    ));
                }
            };
            name = "t_ck_ns".to_owned();
        } else if name == "area" && !unit.is_empty() {
            draft.area_unit = Some((*header_line, unit.to_owned()));
        }
        let is_passed_over = name.is_empty() || REMARKS.contains(&name.as_str());
        if !is_passed_over && (!COLUMNS.contains(&name.as_str()) || columns.contains(&name)) {
            return Err(refuse(
                *header_line,
                format!(
                    "the column {cell:?} is unknown or repeated; the columns are {}",
                    COLUMNS.join(", ")
                ),
            ));
        }
        columns.push(name);
    }
    for (line, cells) in records.filter(|(_, cells)| cells != header && !cells[0].starts_with('#'))
    {
        let named = columns.iter().map(String::as_str).chain(std::iter::repeat("")).zip(&cells);
        let filled: Vec<_> =
            named.filter(|(column, cell)| !cell.is_empty() && !REMARKS.contains(column)).collect();
        if filled.is_empty() {
            continue;
        }
        let mut row = Row::default();
        for (column, cell) in filled {
            fill(&mut draft, (line, &mut row), column, cell)
                .map_err(|why| refuse(line, format!("{cell:?} {why}")))?;
        }
        row.t_ck_ns = row.t_ck_ns.map(|period| period * period_ns);
        draft.rows.push((line, row));
    }
    Ok(draft)
}

fn fill(
    draft: &mut Draft,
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
    let size = || {
        // A size has no fraction, so `1,024` can only be thousands. `64.000` could be either.
        let is_thousands = is_ambiguous(cell) && !cell.ends_with("000");
        let size =
            if is_thousands { decimal(&cell.replace(['.', ','], ""))? } else { whole(cell)? };
        (size.fract() == 0.0 && (0.0..4e9).contains(&size))
            .then_some(size as u32)
            .ok_or("is no whole number")
    };
    let flag = || match cell.to_lowercase().as_str() {
        "true" | "yes" | "1" | "x" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => Err("is neither true nor false"),
    };
    match column {
        "area_unit" => {
            once(&mut draft.area_unit, (line, crate::area_unit(cell).unwrap_or(cell).to_owned()))?
        }
        "capacity" => once(&mut draft.capacity, (line, whole(cell)?))?,
        "dividers" => once(
            &mut draft.dividers,
            (line, cell.split_whitespace().map(decimal).collect::<Result<_, _>>()?),
        )?,
        "device" => _ = draft.device.get_or_insert(cell.to_owned()),
        "arch" => row.arch = Some(cell.to_owned()),
        "name" => row.name = cell.to_owned(),
        "source" => row.source = Some(cell.to_owned()),
        "s" => row.s = Some(size()?),
        "bits" => row.bits = Some(size()?),
        "t_ck_ns" => row.t_ck_ns = Some(decimal(cell)?),
        "area" => row.area = Some(whole(cell)?),
        "each" => row.each = flag()?,
        "calibrated" => row.calibrated = flag()?,
        "domain" => {
            row.domain = Domain::ALL
                .into_iter()
                .find(|it| it.0.eq_ignore_ascii_case(cell))
                .ok_or("is not fast, slow, both or margin")?
                .1
        }
        _ => return Err("stands under no column; a decimal comma needs quotes or semicolons"),
    }
    Ok(())
}

/// A number whose last point or comma is its decimal mark, unless that mark repeats.
fn decimal(cell: &str) -> Result<f64, &'static str> {
    let cell = cell.replace([' ', '\u{202f}', '\'', '_'], "");
    let mark = cell.rfind(['.', ',']).filter(|&at| cell.matches(&cell[at..=at]).count() == 1);
    let (head, tail) = cell.split_at(mark.unwrap_or(cell.len()));
    let is_grouped = head.split(['.', ',']).skip(1).all(|group| group.len() == 3);
    let number = format!("{}{}", head.replace(['.', ','], ""), tail.replace(',', ".")).parse().ok();
    number.filter(|_| is_grouped).ok_or("is not a number; put its unit in the header")
}

/// Sizes and areas often have a mark between thousands, so `1,188` could be that or a fraction.
fn is_ambiguous(cell: &str) -> bool {
    cell.split_once(['.', ',']).is_some_and(|(head, tail)| {
        (1..=3).contains(&head.len())
            && !head.starts_with('0')
            && tail.len() == 3
            && tail.bytes().all(|it| it.is_ascii_digit())
    })
}

fn whole(cell: &str) -> Result<f64, &'static str> {
    if is_ambiguous(cell) {
        Err("could be thousands or a fraction; leave the mark out, or add a decimal")
    } else {
        decimal(cell)
    }
}
