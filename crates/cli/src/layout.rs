//! Numbers and tables for people.

pub(crate) use cryptosim_text::numbers::{
    amount, counted, duration, grouped, percent, scaled, significant,
};
use num_bigint::BigUint;

/// The columns of a terminal that reports keep within.
pub(crate) const WIDTH: usize = 100;

/// `text` in lines that fit a terminal: the `first` starts in one way, and the `rest` in another.
pub(crate) fn paragraph(text: &str, first: &str, rest: &str) -> String {
    textwrap::fill(
        text,
        textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(rest),
    )
}

/// How `total` answers were checked, of which num-bigint took `checked`.
pub(crate) fn checks(checked: u64, total: u64) -> String {
    match total - checked {
        0 => "every result agrees with num-bigint".to_owned(),
        rest => format!(
            "{} checked by num-bigint, and {} by a residue test of every product",
            grouped(checked),
            grouped(rest)
        ),
    }
}

/// A share in tenths of a percent, which shows as none or all only if it is.
pub(crate) fn share(part: u64, whole: u64) -> String {
    let share = 100.0 * part as f64 / whole as f64;
    format!("{:.1}%", if part == 0 || part == whole { share } else { share.clamp(0.1, 99.9) })
}

/// A confidence interval of shares, rounded outwards.
pub(crate) fn between([low, high]: [f64; 2]) -> String {
    let digits = if high < 0.002 { 3 } else { 1 };
    let unit = 10f64.powi(digits as i32);
    format!(
        "{:.digits$}% to {:.digits$}%",
        (100.0 * low * unit).floor() / unit,
        (100.0 * high * unit).ceil() / unit
    )
}

/// Hexadecimal, and decimal too where a person could check that by hand.
pub(crate) fn full(value: &BigUint) -> String {
    if (4..=32).contains(&value.bits()) {
        format!("{value:#x} ({value})")
    } else {
        format!("{value:#x}")
    }
}

/// [`full`] with its middle left out if it is long.
pub(crate) fn abridged(value: &BigUint) -> String {
    let hex = format!("{value:x}");
    match hex.len() {
        ..=32 => full(value),
        length => format!("0x{}...{}", &hex[..12], &hex[length - 12..]),
    }
}

/// Items with commas between them, in indented lines that fit a terminal.
pub(crate) fn wrapped(items: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < 96 => *line += &format!(", {item}"),
            _ => lines.push(format!("  {item}")),
        }
    }
    lines.join(",\n")
}

/// A label and its text, as a row of a [`table`].
pub(crate) fn row(label: &str, text: String) -> Vec<String> {
    vec![label.to_owned(), text]
}

/// A row of a [`table`] from borrowed texts.
pub(crate) fn cells<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(str::to_owned).into()
}

/// Lines whose cells line up. `alignments` has `<` or `>` for each column.
pub(crate) fn table(alignments: &str, rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> =
        (0..alignments.len()).map(|column| width(column).unwrap_or(0)).collect();
    let lines: Vec<String> = rows.iter().map(|row| line(alignments, &widths, row)).collect();
    lines.join("\n")
}

/// One line of a table whose column widths are known.
pub(crate) fn line(alignments: &str, widths: &[usize], cells: &[String]) -> String {
    let columns = cells.iter().zip(widths).zip(alignments.chars());
    let padded = columns.map(|((cell, &width), alignment)| {
        // The formatter's own padding stops at 65,535 characters.
        let gap = " ".repeat(width.saturating_sub(cell.chars().count()));
        if alignment == '>' { format!("{gap}{cell}  ") } else { format!("{cell}{gap}  ") }
    });
    padded.collect::<String>().trim_end().to_owned()
}
