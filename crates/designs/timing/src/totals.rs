//! Rows that sum up the others. Counting one as a block would double the area.

use cryptosim_text::FileError;

use crate::Resource;
use crate::row::Row;

/// Names that no block has, in the languages that spreadsheets are often kept in.
const SUMMARIES: [&str; 32] = [
    "total",
    "totals",
    "subtotal",
    "overall",
    "average",
    "mean",
    "avg",
    "median",
    "used",
    "usage",
    "util",
    "utilization",
    "utilisation",
    "utilized",
    "gesamt",
    "insgesamt",
    "gesamtsumme",
    "zwischensumme",
    "totale",
    "totaal",
    "totalt",
    "razem",
    "celkem",
    "toplam",
    "итого",
    "итог",
    "всего",
    "合计",
    "总计",
    "合計",
    "小計",
    "합계",
];

/// Words that may stand beside one of those.
const QUALIFIERS: [&str; 4] = ["grand", "sub", "area", "design"];

/// Names that a block could have too, so the figures decide.
const SUMS: [&str; 9] = ["sum", "summe", "somme", "suma", "soma", "сумма", "all", "top", "σ"];

/// How sure it is from its name that a row is no block.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Block,
    Perhaps,
    Summary,
}

fn naming(name: &str) -> Naming {
    let name = name.to_lowercase();
    let words: Vec<&str> = name
        .split(|it: char| !it.is_alphanumeric())
        .filter(|word| !word.is_empty() && !QUALIFIERS.contains(word))
        .filter(|word| crate::area_unit(word).is_err())
        .collect();
    match words[..] {
        [_, ..] if words.iter().all(|it| SUMMARIES.contains(it)) => Naming::Summary,
        _ if name.is_empty() => Naming::Perhaps,
        _ if words.iter().any(|it| SUMMARIES.contains(it) || SUMS.contains(it)) => Naming::Perhaps,
        _ => Naming::Block,
    }
}

pub(crate) fn is_summary(name: &str) -> bool {
    naming(name) == Naming::Summary
}

/// Whether nothing in `name` speaks of a total.
pub(crate) fn is_plain(name: &str) -> bool {
    naming(name) == Naming::Block
}

/// `rows` without their totals. A total that does not add up is refused.
///
/// A total's T_CK stays if it is longer than the blocks': it is then the whole design's. So does
/// its count of any cells that no block counts.
pub(crate) fn without_totals(rows: Vec<(usize, Row)>) -> Result<Vec<(usize, Row)>, FileError> {
    let namings: Vec<Naming> = rows.iter().map(|(_, row)| naming(&row.name)).collect();
    let mut is_block: Vec<bool> = namings.iter().map(|&it| it != Naming::Summary).collect();
    let (mut kept, mut section) = (Vec::new(), 0);
    for (index, (line, row)) in rows.iter().enumerate() {
        if namings[index] == Naming::Block {
            kept.push((*line, row.clone()));
            continue;
        }
        let others = |range: std::ops::Range<usize>| -> Vec<&Row> {
            let places = range.filter(|&other| other != index && is_block[other]);
            places.map(|other| &rows[other].1).filter(|other| shares_design(row, other)).collect()
        };
        let all = others(0..rows.len());
        let of_size = all.iter().copied().filter(|other| shares_size(row, other)).collect();
        let is_named = namings[index] == Naming::Summary;
        let summed = [of_size, others(section..index), all.clone()].into_iter().find(|parts| {
            is_total(row, parts) && (is_named || parts.len() > 1 && !has_own_period(row, parts))
        });
        if let Some(parts) = summed {
            (is_block[index], section) = (false, index + 1);
            let mut rest = Row { area: None, ..row.clone() };
            rest.t_ck_ns
                .take_if(|_| !has_own_period(row, &parts) || row.t_ck_ns <= slowest(&parts));
            for kind in Resource::ALL {
                rest.count_mut(kind)
                    .take_if(|_| parts.iter().any(|part| part.count(kind).is_some()));
            }
            kept.extend(rest.figures().iter().any(Option::is_some).then_some((*line, rest)));
        } else if is_named && !sums(row, &all).is_empty() {
            let message = format!(
                "{:?} reads as a summary, but its area is not the sum of the others; remove the row, or rename it if it is a block",
                row.name
            );
            return Err(FileError::new(Some(*line), message));
        } else {
            kept.push((*line, row.clone()));
        }
    }
    Ok(kept)
}

fn is_total(row: &Row, parts: &[&Row]) -> bool {
    match &sums(row, parts)[..] {
        [] => row.area.is_none() && row.t_ck_ns.is_some() && !has_own_period(row, parts),
        sums => sums.iter().all(|&is_sum| is_sum),
    }
}

/// For the area and each count that both `row` and any of its `parts` have, whether it is their sum.
pub(crate) fn sums(row: &Row, parts: &[&Row]) -> Vec<bool> {
    let verdict = |figure: usize| {
        let mut own = parts.iter().filter_map(|part| part.figures()[figure]).peekable();
        own.peek()?;
        Some(is_sum(row.figures()[figure]?, own))
    };
    (1..row.figures().len()).filter_map(verdict).collect()
}

/// Whether `row` has a T_CK that is neither the longest of its `parts` nor their sum.
fn has_own_period(row: &Row, parts: &[&Row]) -> bool {
    let periods = parts.iter().filter_map(|part| part.t_ck_ns);
    row.t_ck_ns.is_some_and(|period| Some(period) != slowest(parts) && !is_sum(period, periods))
}

fn slowest(parts: &[&Row]) -> Option<f64> {
    parts.iter().filter_map(|part| part.t_ck_ns).reduce(f64::max)
}

/// Spreadsheets add the figures before they round them for show.
pub(crate) fn is_sum(total: f64, parts: impl Iterator<Item = f64>) -> bool {
    parts.reduce(|sum, part| sum + part).is_some_and(|sum| (total - sum).abs() <= 1e-3 * sum)
}

/// The rows of `engine` are its whole area, to which no others are added.
fn shares_design(row: &Row, other: &Row) -> bool {
    match (row.arch.as_deref(), other.arch.as_deref()) {
        (Some(own), Some(other)) => own == other,
        (Some("engine"), None) | (None, Some("engine")) => false,
        (None, _) | (_, None) => true,
    }
}

fn shares_size(row: &Row, other: &Row) -> bool {
    let agree = |own: Option<u32>, other: Option<u32>| own.zip(other).is_none_or(|(a, b)| a == b);
    let sizes = agree(row.s, other.s) && agree(row.bits, other.bits);
    sizes && agree(row.units, other.units) && row.options == other.options
}
