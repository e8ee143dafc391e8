//! Reading and checking a table.

pub use cryptosim_text::FileError as TableError;
use cryptosim_text::spelling::{THOUSANDS_OR_FRACTION, could_be_thousands};
use cryptosim_text::{List, Toml};
use serde::Deserialize;
use toml::Spanned;
use toml::de::DeTable;

use crate::hierarchy::flattened;
use crate::row::{AREAS, Row};
use crate::totals::without_totals;
use crate::units::is_counted;
use crate::usage::Capacity;
use crate::{Basis, Device, Family, Resource, area_unit, spreadsheet, utilisation};

pub(crate) const MOST_ROWS: usize = 4096;

/// What a Virtex delay-locked loop divides by, as Saggese et al. list it.
const USUAL_DIVIDERS: [f64; 6] = [1.5, 2.0, 2.5, 3.0, 4.0, 8.0];

/// The words that a user's rows may use.
#[derive(Clone, Copy, Debug)]
pub struct Names<'a> {
    /// In `arch`.
    pub parts: &'a [&'a str],
    /// In `options`.
    pub options: &'a [OptionName<'a>],
}

/// A parameter that a row's `options` may name.
#[derive(Clone, Copy, Debug)]
pub struct OptionName<'a> {
    /// What stands before the `=`.
    pub name: &'a str,
    /// The words that it takes; none if it takes numbers.
    pub words: &'a [&'a str],
    /// The parts of the designs that have it.
    pub parts: &'a [&'a str],
}

/// T_CK and area of a design's blocks on one device.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) basis: Basis,
    pub(crate) source: String,
    pub(crate) device: Option<String>,
    pub(crate) area_unit: String,
    pub(crate) capacity: Capacity,
    /// Whether any row counts resources or names options, which decides the fit.
    pub(crate) is_itemised: bool,
    /// The values that Q can take, in whole halves.
    pub(crate) dividers: Vec<f64>,
    /// The period of the clock that the user has given.
    pub(crate) given_period_ns: Option<f64>,
    pub(crate) rows: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    source: Option<String>,
    device: Option<String>,
    tools: Option<String>,
    area_unit: Option<Spanned<String>>,
    capacity: Option<Spanned<f64>>,
    capacity_luts: Option<Spanned<f64>>,
    capacity_ffs: Option<Spanned<f64>>,
    capacity_dsps: Option<Spanned<f64>>,
    capacity_brams: Option<Spanned<f64>>,
    dividers: Option<Spanned<List<f64>>>,
    #[serde(default)]
    block: Vec<Spanned<Row>>,
}

/// A table as either format gives it, not yet checked. What can be wrong has its line.
#[derive(Default)]
pub(crate) struct RawTable {
    pub(crate) source: Option<String>,
    pub(crate) device: Option<String>,
    /// What synthesised its rows.
    pub(crate) tools: Option<String>,
    pub(crate) area_unit: Option<(usize, String)>,
    pub(crate) capacity: Option<(usize, f64)>,
    /// In the order of [`Resource::ALL`].
    pub(crate) capacities: [Option<(usize, f64)>; 4],
    pub(crate) dividers: Option<(usize, Vec<f64>)>,
    pub(crate) rows: Vec<(usize, Row)>,
}

fn from_toml(text: &str) -> Result<RawTable, TableError> {
    fn placed<T>(source: &Toml, value: Spanned<T>) -> (usize, T) {
        (source.line(value.span().start), value.into_inner())
    }
    let source = Toml::new(text);
    let file: File = source.parse_with_lists(&["block"])?;
    Ok(RawTable {
        source: file.source,
        device: file.device,
        tools: file.tools,
        capacities: [
            file.capacity_luts,
            file.capacity_ffs,
            file.capacity_dsps,
            file.capacity_brams,
        ]
        .map(|given| given.map(|it| placed(&source, it))),
        area_unit: file.area_unit.map(|it| placed(&source, it)),
        capacity: file.capacity.map(|it| placed(&source, it)),
        dividers: file.dividers.map(|it| placed(&source, it)).map(|(line, list)| (line, list.0)),
        rows: file.block.into_iter().take(MOST_ROWS + 1).map(|it| placed(&source, it)).collect(),
    })
}

/// A user's TOML. As in a spreadsheet, `1.620` LUTs may be 1620 that were copied from a report.
fn from_typed_toml(text: &str) -> Result<RawTable, TableError> {
    let (draft, source) = (from_toml(text)?, Toml::new(text));
    let counts_area = draft.area_unit.as_ref().is_some_and(|it| is_counted(&it.1));
    let is_count = |key: &str| {
        Resource::ALL.iter().any(|it| [it.key(), it.capacity_key()].contains(&key))
            || counts_area && ["area", "capacity"].contains(&key)
    };
    let top = DeTable::parse_recoverable(source.text()).0.into_inner();
    let blocks = top.get("block").into_iter().flat_map(|block| {
        block.get_ref().as_array().map_or(std::slice::from_ref(block), |list| &list[..])
    });
    let tables = [&top].into_iter().chain(blocks.filter_map(|it| it.get_ref().as_table()));
    for (_, value) in tables.flatten().filter(|(key, _)| is_count(key.get_ref())) {
        let spelled = &source.text()[value.span()];
        if could_be_thousands(spelled) {
            let message = format!("{spelled:?} {THOUSANDS_OR_FRACTION}");
            return Err(source.error(Some(value.span().start), message));
        }
    }
    Ok(draft)
}

/// Whether a file called `name` is a spreadsheet's.
pub fn is_csv(name: &str) -> bool {
    [".csv", ".tsv"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

impl RawTable {
    pub(crate) fn parse(text: &str, name: &str) -> Result<Self, TableError> {
        let typed = spreadsheet::read(text).unwrap_or_else(|| {
            let message = "it has no header row with the columns name, and t_ck_ns or area";
            if is_csv(name) { Err(TableError::new(None, message)) } else { from_typed_toml(text) }
        });
        typed.or_else(|fault| utilisation::read(text).unwrap_or(Err(fault)))
    }

    /// A table that counts LUTs and gives no other area has them as its area.
    fn count_luts_as_area(&mut self) {
        let rows = || self.rows.iter().map(|(_, row)| row);
        let is_other = self.area_unit.as_ref().is_some_and(|it| area_unit(&it.1) != Ok("LUTs"));
        let has_areas = rows().any(|row| row.area.is_some());
        if rows().any(|row| row.luts.is_some())
            && !is_other
            && (self.area_unit.is_some() || !has_areas)
        {
            self.area_unit.get_or_insert((1, "LUTs".to_owned()));
            self.rows.iter_mut().for_each(|(_, row)| row.area = row.area.or(row.luts));
        }
    }
}

impl Table {
    /// Reads a user's table from TOML or CSV. `name` stands as its source unless it gives one.
    pub fn parse(text: &str, name: &str, names: Names<'_>) -> Result<Self, TableError> {
        Self::check(RawTable::parse(text, name)?, name, Some(names))
    }

    /// Reads one of the tables that ship with cryptosim.
    pub fn published(text: &str) -> Self {
        from_toml(text)
            .and_then(|draft| Self::check(draft, "", None))
            .expect("tests read every shipped table")
    }

    /// The same rows on another chip of their family.
    pub fn on(self, device: &Device) -> Self {
        let capacity = Capacity { area: None, resources: device.capacity };
        Self { device: Some(device.title.to_owned()), capacity, ..self }
    }

    /// The same with a clock of this period, for each design that no row shows to be slower.
    pub fn clocked(self, period_ns: Option<f64>) -> Self {
        Self { given_period_ns: period_ns, ..self }
    }

    /// Whether any row has a T_CK.
    pub fn is_timed(&self) -> bool {
        self.rows.iter().any(|row| row.t_ck_ns.is_some())
    }

    /// That of its chip, if Yosys made its rows. They then follow the family's way of mapping.
    pub(crate) fn family(&self) -> Option<&'static Family> {
        Family::of(self.device.as_deref().filter(|_| self.basis == Basis::Synthesised)?)
    }

    /// A shipped table has no `names` to keep to.
    fn check(
        mut draft: RawTable,
        name: &str,
        names: Option<Names<'_>>,
    ) -> Result<Self, TableError> {
        let refuse = |line, message: &str| Err(TableError::new(line, message));
        match draft.rows.len() {
            0 => return refuse(None, "it has no blocks; add a [[block]] with a name and t_ck_ns"),
            1..=MOST_ROWS => {}
            _ => return refuse(None, "it has more than 4096 rows; keep the sizes that you need"),
        }
        draft.take_asides()?;
        draft.rows = flattened(&draft.rows)?;
        if draft.rows.is_empty() {
            return refuse(None, "it has no blocks, only rows about the chip; add the design's");
        }
        let mut capacities = draft.capacities.iter().flatten().chain(&draft.capacity);
        if let Some((line, _)) = capacities.find(|it| !AREAS.contains(&it.1)) {
            return refuse(Some(*line), "give a capacity from 0 to 1e15");
        }
        let is_divider = |q: &f64| (1.0..=1024.0).contains(q) && (2.0 * q).fract() == 0.0;
        if let Some((line, _)) = draft.dividers.iter().find(|it| !it.1.iter().all(is_divider)) {
            return refuse(Some(*line), "dividers are whole or half numbers from 1 to 1024");
        }
        draft.count_luts_as_area();
        let unit = draft
            .area_unit
            .map(|(line, unit)| area_unit(&unit).map_err(|why| TableError::new(Some(line), why)))
            .transpose()?;
        draft.rows.iter_mut().for_each(|(_, row)| row.tidy());
        let mut rows: Vec<Row> = Vec::new();
        for (line, mut row) in without_totals(draft.rows)? {
            if let Some(fault) = row
                .fault(unit.is_some(), names)
                .or_else(|| rows.iter().find_map(|other| row.clash(other)))
            {
                return refuse(Some(line), &format!("block {:?} {fault}", row.name));
            }
            row.block = rows.iter().take_while(|it| !it.is_block(&row.name)).count();
            row.design = rows.iter().take_while(|it| !it.is_beside(&row)).count();
            rows.push(row);
        }
        let resources =
            Resource::gather(|kind| draft.capacities[kind as usize].map(|it| it.1 as u64));
        Ok(Self {
            basis: match (&draft.tools, names) {
                (Some(_), _) => Basis::Synthesised,
                (None, Some(_)) => Basis::User,
                (None, None) => Basis::Published,
            },
            source: draft.source.or(draft.tools).unwrap_or_else(|| name.to_owned()),
            device: draft.device,
            area_unit: unit.unwrap_or_default().to_owned(),
            capacity: Capacity { area: draft.capacity.map(|it| it.1), resources },
            is_itemised: rows.iter().any(Row::is_itemised),
            dividers: draft.dividers.map_or(USUAL_DIVIDERS.to_vec(), |it| it.1),
            given_period_ns: None,
            rows,
        })
    }
}
