//! Rows that are valid CSV, but may not say what their writer meant.

use cryptosim_text::spelling::{THOUSANDS_OR_FRACTION, could_be_thousands, decimal};
use cryptosim_text::table::{Record, is_error, records};

use super::header::{Clock, Header, NOTES};

pub(super) const FIGURES: [&str; 6] = ["t_ck_ns", "area", "luts", "ffs", "dsps", "brams"];
const FREE_TEXT: [&str; 7] = ["name", "source", "device", "options", "critical", "tools", NOTES];

/// No block is faster than this, so `2,100` ps may well be 2.1 ns.
const SHORTEST_LIKELY_PS: f64 = 100.0;

/// Nor is one slower than this, so `1.250` MHz may well be 1250.
const LOWEST_LIKELY_HZ: f64 = 1e7;

/// How a table is written, which settles what one row alone leaves open.
pub(super) struct Style<'a> {
    header: &'a Header,
    delimiter: char,
    has_decimal_points: bool,
    fewest_cells: usize,
}

impl<'a> Style<'a> {
    pub(super) fn of(header: &'a Header, delimiter: char, rows: &[Record]) -> Self {
        let blocks = || rows.iter().filter(|row| !is_comment(row) && has_figure(header, row));
        let mut cells = blocks().flat_map(|row| header.named(row));
        Self {
            header,
            delimiter,
            has_decimal_points: cells.any(|(column, cell)| {
                FIGURES.contains(&column) && cell.contains('.') && !cell.contains(',')
            }),
            fewest_cells: blocks().map(|row| row.cells.len()).min().unwrap_or(0),
        }
    }

    /// The second reading that `row` has, and how to rule it out.
    pub(super) fn doubt(&self, row: &Record) -> Option<String> {
        if self.swallows_rows(row) {
            Some("a quote opens here and takes in the rows below; close it, or remove it".into())
        } else if is_comment(row) {
            self.hidden_block(row)
        } else {
            self.split_number(row).or_else(|| self.period_in_thousands(row))
        }
    }

    /// A cell may have line breaks, but not an open end, nor lines that are rows of their own.
    fn swallows_rows(&self, row: &Record) -> bool {
        let text = row.text.trim_end();
        if !text.contains('\n') {
            return false;
        }
        let is_open =
            row.cells.last().is_some_and(|cell| cell.contains('\n')) && !text.ends_with('"');
        let last_figure = self.header.columns.iter().rposition(|it| FIGURES.contains(it));
        let is_row = |line: &Record| {
            let mut figures = self.header.named(line).filter(|it| FIGURES.contains(&it.0));
            Some(line.cells.len() - 1) >= last_figure
                && has_figure(self.header, line)
                && figures.all(|(_, cell)| cell.is_empty() || decimal(cell).is_some())
        };
        is_open || records(&text.replace('"', ""), self.delimiter).filter(is_row).count() > 1
    }

    /// `#` also stands for "number", and starts a spreadsheet's errors. Nobody quotes a comment.
    fn hidden_block(&self, row: &Record) -> Option<String> {
        let first = &row.cells[0];
        let is_text = first[1..].trim_start().starts_with(|it: char| it.is_ascii_digit())
            || is_error(first) && !first.contains(' ')
            || row.text.starts_with('"');
        (is_text && FREE_TEXT.contains(&self.header.columns[0]) && has_figure(self.header, row))
            .then(|| format!("{first:?} could start a comment or a block; remove the # or the row"))
    }

    /// A bare comma in a number moves the cells after it to the right. That shows as a number in
    /// the next column of text, or as a row longer than the others.
    fn split_number(&self, row: &Record) -> Option<String> {
        let cells: Vec<_> = self.header.named(row).collect();
        let is_long = cells.len() > self.fewest_cells.max(self.header.columns.len());
        let numbers = cells.windows(2).take(self.header.columns.len()).enumerate();
        numbers.filter(|_| self.delimiter == ',').find_map(|(index, pair)| {
            let ((column, head), (_, tail)) = (pair[0], pair[1]);
            let is_digits =
                |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
            let joined = format!("{head},{tail}");
            let is_large = FIGURES[1..].contains(&column)
                || column == "bits"
                || column.starts_with("capacity")
                || column == "t_ck_ns" && self.header.clock.runs_into_thousands();
            let is_thousands = is_large && could_be_thousands(joined.split('.').next()?);
            let is_fraction =
                FIGURES.contains(&column) && !self.has_decimal_points && is_digits(tail);
            if !(is_digits(head) && (is_thousands || is_fraction) && row.text.contains(&joined)) {
                return None;
            }
            let text = cells[index + 1..].iter().find(|it| FREE_TEXT.contains(&it.0));
            (is_long || text.is_some_and(|it| decimal(it.1).is_some())).then(|| {
                format!(
                    "{joined:?} could be one number or two cells; write one number without a comma, or put a space between two cells"
                )
            })
        })
    }

    /// In nanoseconds `2,100` is a fraction, unless the table writes its fractions with points.
    fn period_in_thousands(&self, row: &Record) -> Option<String> {
        let (_, cell) = self.header.named(row).find(|it| it.0 == "t_ck_ns")?;
        let (figure, has_comma) = (decimal(cell)?, cell.contains(','));
        let is_likely = match self.header.clock {
            Clock::Period { ns } if ns < 1.0 => {
                figure < SHORTEST_LIKELY_PS || has_comma && self.delimiter == ','
            }
            Clock::Frequency { hz } if figure * hz < LOWEST_LIKELY_HZ => true,
            Clock::Period { .. } | Clock::Frequency { .. } => has_comma && self.has_decimal_points,
        };
        (is_likely && could_be_thousands(cell)).then(|| format!("{cell:?} {THOUSANDS_OR_FRACTION}"))
    }
}

pub(super) fn is_comment(row: &Record) -> bool {
    row.cells[0].starts_with('#')
}

fn has_figure(header: &Header, row: &Record) -> bool {
    header.named(row).any(|(column, cell)| FIGURES.contains(&column) && decimal(cell).is_some())
}
