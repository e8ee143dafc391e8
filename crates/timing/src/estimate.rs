//! A table's figures at one size.

use cryptosim_kernel::Addition;

use crate::row::{Domain, Row};
use crate::series::Grid;
use crate::usage::Capacity;
use crate::{Basis, Figure, Resource, Resources, Table, lines};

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
            row.is_of(parts) && matches!(row.domain, Domain::Fast | Domain::Both)
        });
        estimate.omitted.extend(parts.iter().skip(1).filter(|part| !self.has(part)));
        for &Addition { part, units, is_large } in additions {
            let own = self.part(part, Size { units, ..size }).blocks;
            estimate.omitted.extend((own.is_empty() && is_large).then_some(part));
            estimate.blocks.extend(own);
        }
        self.unless_omitted(estimate)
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
        self.estimate_rows(size, |row| row.arch.as_deref() == Some(part))
    }

    pub(crate) fn estimate_rows(&self, size: Size<'_>, wanted: impl Fn(&Row) -> bool) -> Estimate {
        let mut groups: Vec<Vec<&Row>> = Vec::new();
        for row in self.rows.iter().filter(|row| wanted(row)) {
            match groups.iter_mut().find(|rows| row.is_block(&rows[0].name)) {
                Some(rows) => rows.push(row),
                None => groups.push(vec![row]),
            }
        }
        // A design with one block that is unknown for its options is unknown as a whole.
        let (knows_each, mut spare) = (groups.iter().flatten().any(|row| row.each), [0.0; 4]);
        let block = |rows: &Vec<&Row>| {
            let grid = self.is_itemised.then(|| Grid::new(rows, size, self.basis, knows_each));
            self.block(rows, size, grid, &mut spare)
        };
        let mut blocks = groups.iter().map(block).collect::<Option<Vec<_>>>().unwrap_or_default();
        if self.basis == Basis::Synthesised && self.is_itemised {
            scale_to_whole(&mut blocks, &groups.concat(), size);
        }
        Estimate {
            device: self.device.clone(),
            area_unit: self.area_unit.clone(),
            blocks,
            capacity: self.capacity,
            omitted: Vec::new(),
        }
    }

    /// `spare` is what earlier blocks have left unused of a large cell of each kind.
    fn block(
        &self,
        rows: &[&Row],
        size: Size<'_>,
        grid: Option<Grid<'_>>,
        spare: &mut [f64; 4],
    ) -> Option<Block> {
        let figure = |quantity: Quantity| {
            let rows: Vec<&Row> =
                rows.iter().copied().filter(|it| quantity.of(it).is_some()).collect();
            let (value, basis) = match &grid {
                Some(grid) => grid.fit(quantity)?,
                None => {
                    lines::fit(&rows, quantity, size, self.basis).map(|it| (it.value, it.basis))?
                }
            };
            let details = distinct(rows.iter().filter_map(|row| row.source.as_deref()));
            let source = [vec![self.source.as_str()], details].concat().join(", ");
            Some(Figure { value, basis, source })
        };
        let count = |kind: Resource| {
            let (value, _) = grid.as_ref()?.fit(Quantity::Count(kind))?;
            // Vendors count half memories. The margin is for binary fractions.
            let due = value - spare[kind as usize];
            let count = if kind.is_hard() { (due - 1e-6).ceil().max(0.0) } else { value.round() };
            spare[kind as usize] = count - due;
            Some(count as u64)
        };
        let (mut t_ck_ns, mut area) = (figure(Quantity::Period), figure(Quantity::Area));
        let resources = Resource::gather(count);
        if self.is_itemised {
            t_ck_ns.iter_mut().for_each(|period| period.value = (period.value * 1e3).round() / 1e3);
            let luts = area.iter_mut().filter(|_| self.area_unit == "LUTs");
            luts.for_each(|area| area.value = area.value.round());
        }
        let is_known = t_ck_ns.is_some() || area.is_some() || resources != Resources::default();
        is_known.then(|| Block { name: rows[0].name.clone(), t_ck_ns, area, resources })
    }
}

/// A placer leaves a block as slow as the others allow, so one block's T_CK is far noisier than the
/// design's. The design's is therefore fitted by itself, and the blocks' periods are scaled to it.
fn scale_to_whole(blocks: &mut [Block], rows: &[&Row], size: Size<'_>) -> Option<()> {
    let mut slowest: Vec<&Row> = Vec::new();
    for &row in rows {
        match slowest.iter_mut().find(|known| known.is_beside(row)) {
            Some(known) if known.t_ck_ns < row.t_ck_ns => *known = row,
            Some(_) => {}
            None => slowest.push(row),
        }
    }
    let (whole, _) = Grid::new(&slowest, size, Basis::Synthesised, true).fit(Quantity::Period)?;
    let longest =
        blocks.iter().filter_map(|it| Some(it.t_ck_ns.as_ref()?.value)).reduce(f64::max)?;
    for period in blocks.iter_mut().filter_map(|block| block.t_ck_ns.as_mut()) {
        period.value = (period.value / longest * whole * 1e3).round() / 1e3;
    }
    Some(())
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
