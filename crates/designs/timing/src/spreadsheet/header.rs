//! What each column holds.

use cryptosim_text::table::Record;

use super::vendors;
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
    pub(super) clock: Clock,
    pub(super) area_unit: Option<String>,
}

/// What the column `t_ck_ns` holds, and its unit.
#[derive(Clone, Copy)]
pub(super) enum Clock {
    Period { ns: f64 },
    Frequency { hz: f64 },
}

impl Clock {
    /// `None` if `name` heads another column. The unit may end the name, as in `fmax_mhz`.
    fn named(name: &str, unit: &str) -> Option<Result<Self, &'static str>> {
        const PERIODS: [&str; 5] = ["t_ck", "period", "clock_period", "delay", "critical_path"];
        const FREQUENCIES: [&str; 6] =
            ["fmax", "f_max", "frequency", "freq", "max_frequency", "clock"];
        let mut starts = PERIODS.iter().chain(&FREQUENCIES).filter(|_| name != "periods_ns");
        let suffix = starts.find_map(|start| name.strip_prefix(start))?;
        Some(match &*format!("{}{}", suffix.trim_matches(['_', '.', '/']), unit.to_lowercase()) {
            "ps" => Ok(Self::Period { ns: 1e-3 }),
            "ns" => Ok(Self::Period { ns: 1.0 }),
            "us" | "µs" | "μs" => Ok(Self::Period { ns: 1e3 }),
            "khz" => Ok(Self::Frequency { hz: 1e3 }),
            "mhz" => Ok(Self::Frequency { hz: 1e6 }),
            "ghz" => Ok(Self::Frequency { hz: 1e9 }),
            _ => Err("has no known unit; write t_ck_ns, t_ck_ps, t_ck_us or fmax_mhz"),
        })
    }

    pub(super) fn period_ns(self, figure: f64) -> f64 {
        match self {
            Self::Period { ns } => figure * ns,
            Self::Frequency { hz } => 1e9 / hz / figure,
        }
    }

    pub(super) fn runs_into_thousands(self) -> bool {
        match self {
            Self::Period { ns } => ns < 1.0,
            Self::Frequency { hz } => hz < 1e9,
        }
    }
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
    // A title may have one such word too.
    let is_vendors = |cell: &&String| {
        let (name, unit) = heading(cell);
        vendors::column(&name).is_some() || matches!(Clock::named(&name, unit), Some(Ok(_)))
    };
    !is_toml
        && cells.len() > 1
        && (cells.iter().any(is_known) || cells.iter().filter(is_vendors).count() > 1)
}

impl Header {
    pub(super) fn parse(cells: &[String]) -> Result<Self, String> {
        let mut header =
            Self { columns: Vec::new(), clock: Clock::Period { ns: 1.0 }, area_unit: None };
        for cell in cells {
            let (mut name, unit) = heading(cell);
            if let Some(column) = vendors::column(&name) {
                name = column.to_owned();
            } else if name == "module" {
                // Beside an instance's name, it is that instance's type.
                let is_name = |cell: &String| {
                    let name = heading(cell).0;
                    vendors::column(&name).unwrap_or(&name) == "name"
                };
                name = if cells.iter().any(is_name) { NOTES } else { "name" }.to_owned();
            } else if let (Ok(own), "", false) =
                (crate::area_unit(&name), unit, COLUMNS.contains(&&*name))
            {
                (name, header.area_unit) = ("area".to_owned(), Some(own.to_owned()));
            }
            if let Some(clock) = Clock::named(&name, unit) {
                header.clock = clock.map_err(|why| format!("{cell:?} {why}"))?;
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
                    "the column {cell:?} is unknown or repeated; head it notes to pass it over, or use one of {}",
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
