//! The values of a study's keys: lists, ranges, words and quantities.

use cryptosim_reference::number;
use cryptosim_timing::area_unit;

const LONGEST_LIST: usize = 4096;

/// In bytes. Each shorter reading is tried in turn.
const LONGEST_NUMBER: usize = 64;

/// The distinct items of the `parts`, in their order.
fn list<T: PartialEq, Items: IntoIterator<Item = T>>(
    parts: impl IntoIterator<Item = impl AsRef<str>>,
    items: impl Fn(&str) -> Result<Items, String>,
) -> Result<Vec<T>, String> {
    let mut all = Vec::new();
    for part in parts {
        for item in items(part.as_ref().trim())? {
            if all.len() == LONGEST_LIST {
                return Err(format!("a list has at most {LONGEST_LIST} values"));
            }
            if !all.contains(&item) {
                all.push(item);
            }
        }
    }
    Ok(all)
}

/// Numbers, and ranges with both ends included.
pub(super) fn numbers(text: &str) -> Result<Vec<usize>, String> {
    let number = |text: &str| number::count::<usize>(text).map_err(|cause| cause.to_string());
    list(number::items(text), |part| {
        let (from, to) = part.split_once("..").unwrap_or((part, part));
        let range = number(from)?..=number(to.trim_start_matches('='))?;
        if range.is_empty() { Err(format!("{part} ends before it starts")) } else { Ok(range) }
    })
}

pub(super) fn word<T: Copy>(text: &str, known: &[(&str, T)]) -> Result<T, String> {
    let plain = text.trim().replace('_', "-");
    let found = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(&plain));
    found.map(|&(_, meaning)| meaning).ok_or_else(|| {
        let names = known.iter().map(|&(name, _)| name).filter(|name| !name.is_empty());
        format!("{text:?} is none of {}", names.collect::<Vec<_>>().join(", "))
    })
}

pub(super) fn words<T: Copy + PartialEq>(
    text: &str,
    known: &[(&str, T)],
) -> Result<Vec<T>, String> {
    names(text, |name| word(name, known))
}

/// Items between commas or semicolons, or between spaces that are not inside an `item`.
pub(super) fn names<T: PartialEq>(
    text: &str,
    item: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    list(text.split([',', ';']), |part| match item(part) {
        Err(_) if part.contains(char::is_whitespace) => {
            part.split_whitespace().map(&item).collect()
        }
        whole => Ok(vec![whole?]),
    })
}

/// A positive number, and the unit after it. The number may have an exponent, as in `1e4`.
pub(super) fn quantity(text: &str) -> Result<(f64, &str), String> {
    let text = text.trim();
    let ends = (0..=text.len().min(LONGEST_NUMBER)).filter(|&end| text.is_char_boundary(end));
    let mut readings = ends.rev().filter_map(|end| {
        let value: f64 = text[..end].replace(['_', ' '], "").parse().ok()?;
        number::is_one_number(&text[..end]).then(|| (value, text[end..].trim()))
    });
    let is_unit = |unit: &str| unit.chars().take(1).all(|it| it.is_alphabetic() || it == '/');
    readings
        .next()
        .filter(|&(value, unit)| value > 0.0 && value.is_finite() && is_unit(unit))
        .ok_or_else(|| format!("{text:?} is not one positive number; write it without commas"))
}

/// A quantity in one of `units`, each with its factor.
pub(super) fn scaled(text: &str, units: &[(&str, f64)]) -> Result<f64, String> {
    let (value, unit) = quantity(text)?;
    Ok(value * word(unit, units)?)
}

/// The period of a clock such as `200MHz` or `5ns`.
pub fn period_ns(text: &str) -> Result<f64, String> {
    let (value, unit) = quantity(text)?;
    let period = match unit.to_lowercase().as_str() {
        "khz" => 1e6 / value,
        "mhz" => 1e3 / value,
        "ghz" => 1.0 / value,
        "ps" => value / 1e3,
        "ns" => value,
        "us" | "µs" => value * 1e3,
        _ => return Err(format!("{text:?} needs a unit, as in 200MHz or 5ns")),
    };
    (1e-3..=1e6)
        .contains(&period)
        .then_some(period)
        .ok_or_else(|| format!("{text:?} is not from 1 kHz to 1000 GHz"))
}

/// `LUTs=0.5`.
pub(super) fn conversion(text: &str) -> Result<(&'static str, f64), String> {
    let (unit, factor) = text.split_once('=').ok_or("write a conversion as LUTs=0.5")?;
    match quantity(factor)? {
        (factor, "") => Ok((area_unit(unit)?, factor)),
        _ => Err("write a conversion as LUTs=0.5, without a second unit".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantity_is_its_longest_number_and_the_rest() {
        assert_eq!(quantity("10 000 LEs"), Ok((1e4, "LEs")));
        assert_eq!(quantity("1e4slices"), Ok((1e4, "slices")));
        assert_eq!(quantity("2.5E-2 s"), Ok((0.025, "s")));
        assert_eq!(quantity("5µs"), Ok((5.0, "µs")));
        for wrong in
            ["", "ms", "0", "-1", "10,000", "1 2 4", "5000 10000", "1.2.3", "inf", "nan", "1e999"]
        {
            assert!(quantity(wrong).is_err(), "{wrong}");
        }
    }
}
