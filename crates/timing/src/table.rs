//! Reading and checking a table.

pub use cryptosim_text::FileError as TableError;
use cryptosim_text::Toml;
use serde::Deserialize;
use toml::Spanned;
use unicode_normalization::UnicodeNormalization;

use crate::totals::without_totals;
use crate::{Basis, area_unit, spreadsheet};

pub(crate) const MOST_ROWS: usize = 4096;

/// What a Virtex delay-locked loop divides by, as Saggese et al. list it.
const USUAL_DIVIDERS: [f64; 6] = [1.5, 2.0, 2.5, 3.0, 4.0, 8.0];

/// From one picosecond, the waveforms' resolution, to one millisecond.
const PERIODS_NS: std::ops::RangeInclusive<f64> = 1e-3..=1e6;

const AREAS: std::ops::RangeInclusive<f64> = 0.0..=1e15;

/// T_CK and area of a design's blocks on one device.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) basis: Basis,
    pub(crate) source: String,
    pub(crate) device: Option<String>,
    pub(crate) area_unit: String,
    /// The device's whole area.
    pub(crate) capacity: Option<f64>,
    /// The values that Q can take, in whole halves.
    pub(crate) dividers: Vec<f64>,
    pub(crate) rows: Vec<Row>,
}

/// The clock that a row's T_CK limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Domain {
    #[default]
    Fast,
    Slow,
    Both,
    /// No limit of its own: it is added to the slowest block of the fast clock.
    Margin,
}

impl Domain {
    pub(crate) const ALL: [(&str, Self); 4] = [
        ("fast", Self::Fast),
        ("slow", Self::Slow),
        ("both", Self::Both),
        ("margin", Self::Margin),
    ];
}

/// One block at one size. A size that is left out does not matter to the block.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Row {
    pub(crate) arch: Option<String>,
    pub(crate) name: String,
    pub(crate) s: Option<u32>,
    pub(crate) bits: Option<u32>,
    pub(crate) t_ck_ns: Option<f64>,
    pub(crate) area: Option<f64>,
    #[serde(default)]
    pub(crate) calibrated: bool,
    /// Whether the area is that of one of the design's several multipliers or processors.
    #[serde(default)]
    pub(crate) each: bool,
    #[serde(default)]
    pub(crate) domain: Domain,
    pub(crate) source: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    source: Option<String>,
    device: Option<String>,
    area_unit: Option<Spanned<String>>,
    capacity: Option<Spanned<f64>>,
    dividers: Option<Spanned<Vec<f64>>>,
    #[serde(default)]
    block: Vec<Spanned<Row>>,
}

/// A table as either format gives it, not yet checked. What can be wrong has its line.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) source: Option<String>,
    pub(crate) device: Option<String>,
    pub(crate) area_unit: Option<(usize, String)>,
    pub(crate) capacity: Option<(usize, f64)>,
    pub(crate) dividers: Option<(usize, Vec<f64>)>,
    pub(crate) rows: Vec<(usize, Row)>,
}

fn from_toml(text: &str) -> Result<Draft, TableError> {
    fn placed<T>(source: &Toml, value: Spanned<T>) -> (usize, T) {
        (source.line(value.span().start), value.into_inner())
    }
    let source = Toml::new(text);
    let file: File = source.parse()?;
    Ok(Draft {
        source: file.source,
        device: file.device,
        area_unit: file.area_unit.map(|it| placed(&source, it)),
        capacity: file.capacity.map(|it| placed(&source, it)),
        dividers: file.dividers.map(|it| placed(&source, it)),
        rows: file.block.into_iter().take(MOST_ROWS + 1).map(|it| placed(&source, it)).collect(),
    })
}

impl Table {
    /// Reads a user's table from TOML or CSV. `name` stands as its source unless it gives one, and
    /// `parts` are what a row's `arch` may say.
    pub fn parse(text: &str, name: &str, parts: &[&str]) -> Result<Self, TableError> {
        let is_csv = [".csv", ".tsv"].iter().any(|ending| name.to_lowercase().ends_with(ending));
        let draft = match spreadsheet::read(text) {
            Some(draft) => draft?,
            None if is_csv => {
                return Err(TableError::new(
                    None,
                    "it has no header row with the columns name, and t_ck_ns or area",
                ));
            }
            None => from_toml(text)?,
        };
        Self::check(draft, name, Some(parts))
    }

    /// Reads one of the tables that ship with cryptosim.
    pub fn published(text: &str) -> Self {
        from_toml(text)
            .and_then(|draft| Self::check(draft, "", None))
            .expect("tests read every shipped table")
    }

    /// A shipped table has no `parts` to keep to.
    fn check(mut draft: Draft, name: &str, parts: Option<&[&str]>) -> Result<Self, TableError> {
        let refuse = |line, message: &str| Err(TableError::new(line, message));
        match draft.rows.len() {
            0 => return refuse(None, "it has no blocks; add a [[block]] with a name and t_ck_ns"),
            1..=MOST_ROWS => {}
            _ => return refuse(None, "it has more than 4096 rows; keep the sizes that you need"),
        }
        if let Some((line, _)) = draft.capacity.filter(|it| !AREAS.contains(&it.1)) {
            return refuse(Some(line), "give a capacity from 0 to 1e15");
        }
        let is_divider = |q: &f64| (1.0..=1024.0).contains(q) && (2.0 * q).fract() == 0.0;
        if let Some((line, _)) = draft.dividers.iter().find(|it| !it.1.iter().all(is_divider)) {
            return refuse(Some(*line), "dividers are whole or half numbers from 1 to 1024");
        }
        let unit = draft
            .area_unit
            .map(|(line, unit)| area_unit(&unit).map_err(|why| TableError::new(Some(line), why)))
            .transpose()?;
        for (_, row) in &mut draft.rows {
            row.name = row.name.trim().to_owned();
            row.arch = row.arch.as_ref().map(|arch| arch.trim().to_lowercase());
        }
        let mut rows: Vec<Row> = Vec::new();
        for (line, row) in without_totals(draft.rows)? {
            if let Some(fault) = row
                .fault(unit.is_some(), parts)
                .or_else(|| rows.iter().find_map(|other| row.clash(other)))
            {
                return refuse(Some(line), &format!("block {:?} {fault}", row.name));
            }
            rows.push(row);
        }
        Ok(Self {
            basis: if parts.is_some() { Basis::User } else { Basis::Published },
            source: draft.source.unwrap_or_else(|| name.to_owned()),
            device: draft.device,
            area_unit: unit.unwrap_or_default().to_owned(),
            capacity: draft.capacity.map(|it| it.1),
            dividers: draft.dividers.map_or(USUAL_DIVIDERS.to_vec(), |it| it.1),
            rows,
        })
    }
}

impl Row {
    /// Letter case, a final full stop and the Unicode spelling of a letter do not matter.
    pub(crate) fn is_block(&self, name: &str) -> bool {
        let [own, other] = [&*self.name, name].map(|name| name.trim_end_matches('.'));
        if own.is_ascii() && other.is_ascii() {
            return own.eq_ignore_ascii_case(other);
        }
        own.nfkc().flat_map(char::to_lowercase).eq(other.nfkc().flat_map(char::to_lowercase))
    }

    pub(crate) fn is_of(&self, parts: &[&str]) -> bool {
        self.arch.as_deref().is_none_or(|arch| parts.contains(&arch))
    }

    fn fault(&self, has_area_unit: bool, parts: Option<&[&str]>) -> Option<String> {
        Some(if self.name.is_empty() {
            "needs a name".into()
        } else if let Some(parts) = parts.filter(|parts| !self.is_of(parts)) {
            format!("has an unknown arch; use one of {}", parts.join(", "))
        } else if self.t_ck_ns.is_none() && self.area.is_none() {
            "needs t_ck_ns, area or both".into()
        } else if self.t_ck_ns.is_some_and(|period| !PERIODS_NS.contains(&period)) {
            format!("needs a t_ck_ns from {} to {}", PERIODS_NS.start(), PERIODS_NS.end())
        } else if self.area.is_some_and(|area| !AREAS.contains(&area)) {
            "needs an area from 0 to 1e15".into()
        } else if self.area.is_some() && !has_area_unit {
            "has an area, so the table needs a line such as area_unit = \"slices\" at its top, or that column"
                .into()
        } else if self.s == Some(0) || self.bits == Some(0) {
            "needs s and bits above zero".into()
        } else {
            return None;
        })
    }

    fn clash(&self, other: &Self) -> Option<String> {
        let same_arch = self.arch.is_none() || other.arch.is_none() || self.arch == other.arch;
        let same_figure = self.t_ck_ns.and(other.t_ck_ns).or(self.area.and(other.area)).is_some();
        let shape = |row: &Self| (row.s.is_some(), row.bits.is_some());
        if !(same_arch && same_figure && self.is_block(&other.name)) {
            None
        } else if shape(self) != shape(other) {
            Some("has s or bits in some rows only; give it in all of them or in none".into())
        } else {
            let repeats = (self.s, self.bits) == (other.s, other.bits);
            repeats.then(|| "is given twice at the same size; remove one row".into())
        }
    }
}
