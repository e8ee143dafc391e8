//! Numbers and tables for people.

use num_bigint::BigUint;

/// 17,949,905.
pub(crate) fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Four significant digits, or all of a longer whole part.
pub(crate) fn significant(value: f64) -> String {
    match value {
        999.95.. => grouped(value.round() as u64),
        99.995.. => format!("{value:.1}"),
        9.9995.. => format!("{value:.2}"),
        _ if value > 0.0 && value < 0.1 => {
            format!("{value:.*}", (3.0 - value.log10().floor()) as usize)
        }
        _ => format!("{value:.3}"),
    }
}

/// An area: whole, unless it is small and has a fraction.
pub(crate) fn amount(value: f64) -> String {
    if value >= 100.0 || value == 0.0 || (value - value.round()).abs() < 1e-3 * value {
        grouped(value.round() as u64)
    } else {
        significant(value)
    }
}

/// 1 point, 2 points.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as u64), if number == 1 { "" } else { "s" })
}

/// `value` in the largest of `units` that keeps it at 1 or more. Each unit is 1000 of the last.
pub(crate) fn scaled(value: f64, units: &[&str]) -> String {
    match units {
        [_, larger @ ..] if value >= 999.95 && !larger.is_empty() => scaled(value / 1e3, larger),
        _ => format!("{} {}", significant(value), units[0]),
    }
}

pub(crate) fn duration(nanoseconds: f64) -> String {
    scaled(nanoseconds, &["ns", "µs", "ms", "s"])
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.*}%", if share < 0.01 { 3 } else { 1 }, 100.0 * share)
}

/// A big integer as JSON has it.
pub(crate) fn hex(value: &BigUint) -> String {
    format!("{value:x}")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_four_digits_across_units() {
        assert_eq!(grouped(17_949_905), "17,949,905");
        assert_eq!(duration(1_015_116.0), "1.015 ms");
        assert_eq!(duration(999_990.0), "1.000 ms");
        assert_eq!(duration(4.2e12), "4,200 s");
        assert_eq!(significant(0.001_234_4), "0.001234");
    }
}
