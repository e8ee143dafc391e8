//! What each column holds.

use super::record::Record;
use crate::Resource;

/// Those from `area_unit` on hold for the whole table, and may stand in any of its rows.
pub(crate) const COLUMNS: [&str; 28] = [
    "arch",
    "name",
    "s",
    "bits",
    "units",
    "options",
    "t_ck_ns",
    "area",
    "luts",
    "ffs",
    "dsps",
    "brams",
    "each",
    "domain",
    "calibrated",
    "source",
    "critical",
    "seeds",
    "periods_ns",
    "area_unit",
    "device",
    "capacity",
    "capacity_luts",
    "capacity_ffs",
    "capacity_dsps",
    "capacity_brams",
    "dividers",
    "tools",
];

/// The column for people, whose cells are passed over. It has several names, and may repeat.
pub(super) const NOTES: &str = "notes";
const REMARKS: [&str; 6] = ["note", "notes", "comment", "comments", "remark", "remarks"];

pub(super) struct Header {
    /// Each is one of [`COLUMNS`], [`NOTES`] or empty.
    pub(super) columns: Vec<&'static str>,
    /// The unit of T_CK, in nanoseconds.
    pub(super) period_ns: f64,
    pub(super) area_unit: Option<String>,
}

/// What a header's cell names: a column, and a unit if it has one, as in `T_CK (ps)`.
fn heading(cell: &str) -> (String, &str) {
    let (name, unit) = cell.split_once(['(', '[']).unwrap_or((cell, ""));
    let name = name.trim().to_lowercase().replace([' ', '-'], "_");
    (
        name.strip_prefix("tck").map_or(name.clone(), |rest| format!("t_ck{rest}")),
        unit.trim_end_matches([')', ']']).trim(),
    )
}

pub(super) fn is_header(Record { cells, .. }: &Record) -> bool {
    let is_toml = cells[0].starts_with('#') || cells.iter().any(|cell| cell.contains('='));
    let is_known =
        |cell: &String| ["name", "area", "luts", "t_ck_ns"].contains(&heading(cell).0.as_str());
    !is_toml && cells.len() > 1 && cells.iter().any(is_known)
}

impl Header {
    pub(super) fn parse(cells: &[String]) -> Result<Self, String> {
        let mut header = Self { columns: Vec::new(), period_ns: 1.0, area_unit: None };
        for cell in cells {
            let (mut name, unit) = heading(cell);
            if let Some(suffix) = name.strip_prefix("t_ck") {
                let unit = format!("{}{}", suffix.trim_start_matches('_'), unit.to_lowercase());
                header.period_ns = match unit.as_str() {
                    "ps" => 1e-3,
                    "ns" => 1.0,
                    "us" | "µs" | "μs" => 1e3,
                    _ => Err(format!(
                        "{cell:?} has no known unit; write t_ck_ns, t_ck_ps or t_ck_us"
                    ))?,
                };
                name = "t_ck_ns".to_owned();
            } else if name == "area" && !unit.is_empty() {
                header.area_unit = Some(crate::area_unit(unit).unwrap_or(unit).to_owned());
            } else if !unit.is_empty()
                && Resource::ALL.iter().any(|it| [it.key(), it.capacity_key()].contains(&&*name))
            {
                return Err(format!(
                    "{cell:?} has a unit; give plain counts under the heading {name}"
                ));
            }
            let column = match COLUMNS.into_iter().find(|known| *known == name) {
                Some(column) if !header.columns.contains(&column) => column,
                None if name.is_empty() => "",
                None if REMARKS.contains(&name.as_str()) => NOTES,
                _ => Err(format!(
                    "the column {cell:?} is unknown or repeated; the columns are {}",
                    COLUMNS.join(", ")
                ))?,
            };
            header.columns.push(column);
        }
        Ok(header)
    }

    /// The cells of `record`, each with its column. Those beyond the header have none.
    pub(super) fn named<'a>(
        &self,
        record: &'a Record,
    ) -> impl Iterator<Item = (&'static str, &'a str)> {
        let columns = self.columns.iter().copied().chain(std::iter::repeat(""));
        columns.zip(record.cells.iter().map(String::as_str))
    }
}
