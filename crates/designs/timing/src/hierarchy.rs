//! Reports that list a module and then its parts, so that each cell is in several rows.

use cryptosim_text::FileError;

use crate::Resource;
use crate::row::Row;
use crate::totals::{is_plain, is_summary, sums};

/// Parts that share LUTs add up to a little more than their module.
const LEAST_SHARE: f64 = 0.9;

/// Whether `part` is named as one of `module`'s: further indented, or by a path through it.
fn is_below(part: &Row, module: &Row) -> bool {
    let indent = |row: &Row| row.name.len() - row.name.trim_start().len();
    let rest = part.name.trim().strip_prefix(module.name.trim());
    let is_on_path = rest.is_some_and(|rest| rest.len() > 1 && rest.starts_with(['/', '|', '.']));
    is_on_path || indent(part) > indent(module)
}

/// `rows` without the cells of each module whose parts have them. A module with more is refused.
pub(crate) fn flattened(rows: &[(usize, Row)]) -> Result<Vec<(usize, Row)>, FileError> {
    let mut flat = Vec::new();
    for (index, (line, row)) in rows.iter().enumerate() {
        if is_summary(&row.name) {
            flat.push((*line, row.clone()));
            continue;
        }
        let refuse =
            |cause| Err(FileError::new(Some(*line), format!("{:?} {cause}", row.name.trim())));
        let later = || {
            let is_part =
                |it: &&Row| it.arch == row.arch && it.is_beside(row) && !is_summary(&it.name);
            rows[index + 1..].iter().map(|it| &it.1).take_while(is_part)
        };
        let mut parts: Vec<&Row> = Vec::new();
        for part in later().take_while(|part| is_below(part, row)) {
            if parts.last().is_none_or(|last| !is_below(part, last)) {
                parts.push(part);
            }
        }
        let mut row = row.clone();
        if sums(&row, &parts).into_iter().reduce(|a, b| a && b) == Some(true) {
            (row.area, row.luts, row.ffs, row.dsps, row.brams) = Default::default();
            if row.t_ck_ns.is_none() {
                continue;
            }
        } else if could_hold(&row, &parts) {
            return refuse(
                "may include the rows below it, which would then count twice; remove it or them, or name and indent all alike",
            );
        } else if index == 0
            && is_plain(&row.name)
            && counts_all(&row, &later().collect::<Vec<_>>())
        {
            return refuse(
                "has the cells of all the other rows; name it Total, or move it down if it is a block",
            );
        }
        flat.push((*line, row));
    }
    Ok(flat)
}

/// One stray space before a name makes no hierarchy.
fn could_hold(module: &Row, parts: &[&Row]) -> bool {
    let holds = |figure: usize| {
        let sum = parts.iter().filter_map(|part| part.figures()[figure]).reduce(|a, b| a + b)?;
        Some(module.figures()[figure]? >= LEAST_SHARE * sum)
    };
    let is_on_path = |part: &&Row| part.name.trim().starts_with(module.name.trim());
    (parts.len() > 1 || parts.iter().any(is_on_path))
        && (1..module.figures().len()).filter_map(holds).reduce(|a, b| a && b) == Some(true)
}

/// One figure may be the others' sum by chance, and two hardly.
fn counts_all(top: &Row, others: &[&Row]) -> bool {
    let counts = Resource::ALL.into_iter().filter(|&kind| top.count(kind) > Some(0.0)).count();
    let verdicts = sums(top, others);
    others.len() > 1
        && counts > 1
        && verdicts.len() > 1
        && verdicts.into_iter().all(|is_sum| is_sum)
}
