//! A table's figures at one size.

use cryptosim_kernel::{Addition, Piece};

use crate::fit::Fit;
use crate::row::{LimitedClock, Row};
use crate::usage::Capacity;
use crate::{Basis, Figure, Resource, Resources, Table};

/// The size of a design.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size<'a> {
    /// K.
    pub bits: usize,
    /// S, or the width of whatever the design works on in one clock.
    pub word_bits: usize,
    /// As in [`Blocks`](cryptosim_kernel::Blocks).
    pub stored_spare_bits: Option<usize>,
    /// Its multipliers or processors.
    pub units: usize,
    /// Each of its parameters with its value, of which a row may name some.
    pub options: &'a [(&'static str, String)],
    /// As in [`Blocks`](cryptosim_kernel::Blocks).
    pub pieces: &'a [Piece],
}

/// One block at the design's size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// Its name in the table.
    pub name: String,
    /// Its shortest clock period in nanoseconds, if the table gives one.
    pub t_ck_ns: Option<Figure>,
    /// Its area, if the table gives one.
    pub area: Option<Figure>,
    /// Its cells, as far as the table counts them.
    pub resources: Resources,
}

/// What a table says about one design.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The device that the table was made for.
    pub device: Option<String>,
    /// The unit of every area; empty if there is none.
    pub area_unit: String,
    /// The design's blocks, in the table's order.
    pub blocks: Vec<Block>,
    pub(crate) capacity: Capacity,
    /// The design's parts that the table has no rows for.
    pub(crate) omitted: Vec<&'static str>,
}

impl Estimate {
    /// The slowest block and its T_CK, which is the design's clock period.
    pub fn clock(&self) -> Option<(&str, &Figure)> {
        let timed =
            self.blocks.iter().filter_map(|block| Some((&*block.name, block.t_ck_ns.as_ref()?)));
        timed.reduce(|slowest, next| if next.1.value > slowest.1.value { next } else { slowest })
    }

    /// The blocks' areas added up, labelled as the least certain of them.
    pub fn area(&self) -> Option<Figure> {
        let areas = || self.blocks.iter().filter_map(|block| block.area.as_ref());
        Some(Figure {
            value: areas().map(|area| area.value).sum(),
            basis: areas().map(|area| area.basis).max()?,
            // The blocks' sources start alike, with the table's own.
            source: distinct(areas().flat_map(|area| area.source.split(", "))).join(", "),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    Period,
    Area,
    Count(Resource),
}

impl Quantity {
    pub(crate) fn of(self, row: &Row) -> Option<f64> {
        match self {
            Self::Period => row.t_ck_ns,
            Self::Area => row.area,
            Self::Count(kind) => row.count(kind),
        }
    }

    pub(crate) fn grows_with_bits(self) -> bool {
        !matches!(self, Self::Period | Self::Count(Resource::Dsps))
    }
}

impl Table {
    /// The blocks of the rows whose `arch` is one of `parts` or is left out, and those of the `additions`.
    /// The first part is the design's own, and the others are what its options bring.
    pub fn estimate(
        &self,
        parts: &[&'static str],
        additions: &[Addition],
        size: Size<'_>,
    ) -> Estimate {
        let mut estimate = self.estimate_rows(size, |row| {
            row.is_of(parts) && matches!(row.domain, LimitedClock::Fast | LimitedClock::Both)
        });
        estimate.omitted.extend(parts.iter().skip(1).filter(|part| !self.has(part)));
        for &Addition { part, units, is_large } in additions {
            let own = self.part(part, Size { units, ..size }).blocks;
            estimate.omitted.extend((own.is_empty() && is_large).then_some(part));
            estimate.blocks.extend(own);
        }
        self.at_clock(self.unless_omitted(estimate))
    }

    /// With the user's clock as one more block, if they gave one.
    pub(crate) fn at_clock(&self, mut estimate: Estimate) -> Estimate {
        if let Some(value) = self.given_period_ns.filter(|_| !estimate.blocks.is_empty()) {
            let t_ck_ns =
                Some(Figure { value, basis: Basis::Given, source: "the user".to_owned() });
            let name = "the given clock".to_owned();
            estimate.blocks.push(Block {
                name,
                t_ck_ns,
                area: None,
                resources: Resources::default(),
            });
        }
        estimate
    }

    /// A count of cells is of the whole design, or is not given. A table of areas alone gives what it has.
    pub(crate) fn unless_omitted(&self, mut estimate: Estimate) -> Estimate {
        if self.is_itemised && !estimate.omitted.is_empty() {
            for block in &mut estimate.blocks {
                (block.area, block.resources) = (None, Resources::default());
            }
        }
        estimate
    }

    /// The blocks of the rows whose `arch` is `part`, and of no others.
    pub(crate) fn part(&self, part: &str, size: Size<'_>) -> Estimate {
        self.estimate_rows(Size { pieces: &[], ..size }, |row| row.arch.as_deref() == Some(part))
    }

    pub(crate) fn estimate_rows(&self, size: Size<'_>, wanted: impl Fn(&Row) -> bool) -> Estimate {
        let rows: Vec<&Row> = self.rows.iter().filter(|row| wanted(row)).collect();
        Estimate {
            device: self.device.clone(),
            area_unit: self.area_unit.clone(),
            blocks: Fit::blocks(self, &rows, size).unwrap_or_default(),
            capacity: self.capacity,
            omitted: Vec::new(),
        }
    }

    /// Whether it was typed and counts cells, and no row of these `parts` says what `parameter` was.
    /// A count of `units` is said by that column, or by a block that is there for each.
    pub fn is_silent_on(&self, parts: &[&str], parameter: &str, is_units: bool) -> bool {
        let states = |row: &Row| match parameter {
            "s" => row.s.is_some(),
            _ => row.option(parameter).is_some() || is_units && (row.units.is_some() || row.each),
        };
        self.basis == Basis::User
            && self.is_itemised
            && !self.rows.iter().any(|row| row.is_of(parts) && states(row))
    }

    /// Whether a typed row of these `parts` counts DSPs, and does not say for which S.
    pub fn has_unsized_dsps(&self, parts: &[&str]) -> bool {
        let is_unsized = |row: &Row| row.is_of(parts) && row.s.is_none() && row.dsps > Some(0.0);
        self.basis == Basis::User && self.rows.iter().any(is_unsized)
    }

    /// Each value that the rows of these `parts` give a parameter. Between two of them, the fit has
    /// no bends. `s` has its own column, and `units` may stand for any other.
    pub fn sizes(&self, parts: &[&str], parameter: &str) -> Vec<usize> {
        let given = |row: &Row| match parameter {
            "s" => row.s,
            _ => row.option(parameter).map_or(row.units, |text| text.parse().ok()),
        };
        let rows = self.rows.iter().filter(|row| row.is_of(parts));
        distinct(rows.filter_map(given).map(|size| size as usize))
    }
}

pub(crate) fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
