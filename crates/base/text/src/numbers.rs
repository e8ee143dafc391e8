//! Numbers as people read them, on a terminal, a page or a chart.

/// With commas between the thousands, as in 17,949,905.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Four significant digits, or all of a longer whole part.
pub fn significant(value: f64) -> String {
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
pub fn amount(value: f64) -> String {
    if value >= 100.0 || value == 0.0 || (value - value.round()).abs() < 1e-3 * value {
        grouped(value.round() as u64)
    } else {
        significant(value)
    }
}

/// A number with its noun, as in "1 point" and "2 points".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as u64), if number == 1 { "" } else { "s" })
}

/// `value` in the largest of `units` that keeps it at 1 or more. Each unit is 1000 of the last.
pub fn scaled(value: f64, units: &[&str]) -> String {
    match units {
        [_, larger @ ..] if value >= 999.95 && !larger.is_empty() => scaled(value / 1e3, larger),
        _ => format!("{} {}", significant(value), units[0]),
    }
}

/// A time in the unit that suits it, from ns to s.
pub fn duration(nanoseconds: f64) -> String {
    scaled(nanoseconds, &["ns", "µs", "ms", "s"])
}

/// A share of 1 with one decimal, or with three below 1%.
pub fn percent(share: f64) -> String {
    format!("{:.*}%", if share < 0.01 { 3 } else { 1 }, 100.0 * share)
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
