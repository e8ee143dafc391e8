//! Points as a table for people.

use cryptosim_explore::sweep::Row;
use cryptosim_text::numbers::{amount, duration, grouped, significant};
use cryptosim_timing::Resource;

use super::fields::stopped_by;
use crate::hardware::counts;
use crate::sheet::Sheet;

/// A heading after its alignment, and the cell of a row that has something to say there.
type Column = (&'static str, fn(&Row) -> Option<String>);

const COLUMNS: [Column; 13] = [
    ("<task", |row| Some(row.task.clone())),
    ("<design", |row| Some(row.point.describe())),
    (">area", |row| Some(area(row))),
    (">FFs", |row| row.usage.resources.ffs.map(grouped)),
    (">DSPs", |row| row.usage.resources.dsps.map(grouped)),
    (">BRAMs", |row| row.usage.resources.brams.map(grouped)),
    (">precomputation", |row| {
        let cycles = row.work.precompute_cycles.filter(|&cycles| cycles > 0)?;
        Some(duration(cycles as f64 * row.clock.value))
    }),
    (">latency", |row| Some(duration(row.latency_ms * 1e6))),
    (">a second", |row| Some(significant(row.throughput))),
    ("<front", |row| row.is_on_front.then(|| "yes".to_owned())),
    ("<basis of cycles, clock, area", |row| Some(bases(row))),
    ("<device", |row| row.device.clone()),
    ("<stopped by", stopped_by),
];

/// Without the columns that are empty.
pub(super) fn sheet(rows: Vec<&Row>) -> Option<Sheet> {
    let is_used = |column: &Column| rows.iter().any(|row| column.1(row).is_some());
    let (headings, cells): (Vec<_>, Vec<_>) = COLUMNS.into_iter().filter(is_used).unzip();
    let line = |row: &&Row| cells.iter().map(|cell| cell(row).unwrap_or_default()).collect();
    (!rows.is_empty()).then(|| Sheet::new(&headings, rows.iter().map(line)))
}

/// Its resources, or else its area.
pub(super) fn size(row: &Row) -> String {
    match Resource::Luts.of(row.usage.resources) {
        Some(_) => counts(row.usage.resources),
        None if row.area.is_some() => area(row),
        None => "an unknown area".to_owned(),
    }
}

fn area(row: &Row) -> String {
    let own = row.area.as_ref().map(|area| format!("{} {}", amount(area.value), row.area_unit));
    let converted = row.ranked.as_ref().filter(|area| area.unit != row.area_unit);
    let converted = converted.map(|area| format!(" = {} {}", amount(area.value), area.unit));
    own.unwrap_or("unknown".to_owned()) + &converted.unwrap_or_default()
}

fn bases(row: &Row) -> String {
    let cycles = if row.work.is_average() { "average" } else { row.work.method };
    let area = row.area.as_ref().map_or("-".to_owned(), |area| area.basis.to_string());
    format!("{cycles}, {}, {area}", row.clock.basis)
}
