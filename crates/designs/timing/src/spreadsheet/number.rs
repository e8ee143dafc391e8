//! Numbers as spreadsheets show them, in any locale.

/// Marks that only ever stand between thousands.
const GAPS: [char; 5] = [' ', '\u{2009}', '\u{202f}', '\'', '’'];

pub(crate) const THOUSANDS_OR_FRACTION: &str =
    "could be thousands or a fraction; leave the mark out, or add a decimal";

/// A number whose last point or comma is its decimal mark, unless that mark repeats.
pub(super) fn decimal(cell: &str) -> Result<f64, &'static str> {
    let is_spaced = cell
        .split(GAPS)
        .skip(1)
        .all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
    let cell = cell.replace(GAPS, "").replace('_', "");
    let mark = cell.rfind(['.', ',']).filter(|&at| cell.matches(&cell[at..=at]).count() == 1);
    let (head, tail) = cell.split_at(mark.unwrap_or(cell.len()));
    let is_grouped = head.split(['.', ',']).skip(1).all(|group| group.len() == 3);
    let number = format!("{}{}", head.replace(['.', ','], ""), tail.replace(',', ".")).parse().ok();
    number.filter(|_| is_grouped && is_spaced).ok_or("is not a number; put its unit in the header")
}

/// Whether a mark has one to three digits before it and three after, as `1,188` does.
pub(crate) fn could_be_thousands(cell: &str) -> bool {
    cell.split_once(['.', ',']).is_some_and(|(head, tail)| {
        (1..=3).contains(&head.len())
            && !head.starts_with('0')
            && tail.len() == 3
            && tail.bytes().all(|it| it.is_ascii_digit())
    })
}

/// A figure that often runs into thousands, so that the mark in `1,188` has two readings.
pub(super) fn large(cell: &str) -> Result<f64, &'static str> {
    if could_be_thousands(cell) { Err(THOUSANDS_OR_FRACTION) } else { decimal(cell) }
}

/// A size has no fraction, so `1,024` can only be thousands. `64.000` could be either.
pub(super) fn size(cell: &str) -> Result<u32, &'static str> {
    let is_thousands = could_be_thousands(cell) && !cell.ends_with("000");
    let size = if is_thousands { decimal(&cell.replace(['.', ','], ""))? } else { large(cell)? };
    (size.fract() == 0.0 && (0.0..4e9).contains(&size))
        .then_some(size as u32)
        .ok_or("is no whole number")
}
