//! A table's figures at one size.

use crate::table::{Domain, Row};
use crate::{Basis, Figure, Table};

/// The size of a design.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// K.
    pub bits: usize,
    /// S, or the width of whatever the design works on in one clock.
    pub word_bits: usize,
    /// Its multipliers or processors.
    pub units: usize,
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
enum Quantity {
    Period,
    Area,
}

impl Table {
    /// The blocks of the rows whose `arch` is one of `parts` or is left out, at `size`.
    pub fn estimate(&self, parts: &[&str], size: Size) -> Estimate {
        self.estimate_rows(size, |row| {
            row.is_of(parts) && matches!(row.domain, Domain::Fast | Domain::Both)
        })
    }

    /// The blocks of the rows whose `arch` is `part`, and of no others.
    pub fn addition(&self, part: &str, size: Size) -> Vec<Block> {
        self.estimate_rows(size, |row| row.arch.as_deref() == Some(part)).blocks
    }

    pub(crate) fn estimate_rows(&self, size: Size, wanted: impl Fn(&Row) -> bool) -> Estimate {
        let applies = |row: &&Row| wanted(row);
        let mut blocks: Vec<Block> = Vec::new();
        for row in self.rows.iter().filter(applies) {
            if blocks.iter().any(|block| row.is_block(&block.name)) {
                continue;
            }
            let rows: Vec<&Row> = self
                .rows
                .iter()
                .filter(applies)
                .filter(|other| other.is_block(&row.name))
                .collect();
            blocks.push(Block {
                name: row.name.clone(),
                t_ck_ns: self.figure(&rows, Quantity::Period, size),
                area: self.figure(&rows, Quantity::Area, size),
            });
        }
        Estimate { device: self.device.clone(), area_unit: self.area_unit.clone(), blocks }
    }

    /// Fits along S at each K of the table, then along K.
    fn figure(&self, rows: &[&Row], quantity: Quantity, size: Size) -> Option<Figure> {
        let value = |row: &Row| match quantity {
            Quantity::Area if row.each => row.area.map(|area| area * size.units as f64),
            Quantity::Area => row.area,
            Quantity::Period => row.t_ck_ns,
        };
        let rows: Vec<(&Row, f64)> =
            rows.iter().filter_map(|&row| Some((row, value(row)?))).collect();
        let (bits, word_bits) = (size.bits as f64, size.word_bits as f64);
        let along_s = |table_bits: Option<u32>| -> Vec<Point> {
            let point = |&(row, value): &(&Row, f64)| Point {
                size: row.s.map_or(word_bits, f64::from),
                value,
                basis: if row.calibrated { Basis::Calibrated } else { self.basis },
            };
            rows.iter().filter(|(row, _)| row.bits == table_bits).map(point).collect()
        };
        let along_k =
            distinct(rows.iter().map(|(row, _)| row.bits)).into_iter().map(|table_bits| {
                Some(Point {
                    size: table_bits.map_or(bits, f64::from),
                    ..fit(along_s(table_bits), word_bits)?
                })
            });
        let along_k: Vec<Point> = along_k.collect::<Option<_>>()?;
        let mut fitted = fit(along_k.clone(), bits)?;
        if let (Quantity::Area, [only]) = (quantity, &along_k[..]) {
            // What is left of the area at S = 0 is storage, and only storage grows with K.
            let storage = fit(along_s(rows[0].0.bits), 0.0)?.value.min(only.value);
            fitted.value += storage * (bits / only.size - 1.0);
        }
        let details = distinct(rows.iter().filter_map(|(row, _)| row.source.as_deref()));
        let source =
            [self.source.as_str()].into_iter().chain(details).collect::<Vec<_>>().join(", ");
        Some(Figure { value: fitted.value, basis: fitted.basis, source })
    }
}

#[derive(Clone, Copy)]
struct Point {
    size: f64,
    value: f64,
    basis: Basis,
}

/// The value at `size` on the line through the two nearest points.
///
/// The nearest value stands in where there is one point only, or the line is not above zero.
fn fit(mut points: Vec<Point>, size: f64) -> Option<Point> {
    points.sort_by(|a, b| a.size.total_cmp(&b.size));
    let nearest =
        *points.iter().min_by(|a, b| (a.size - size).abs().total_cmp(&(b.size - size).abs()))?;
    if nearest.size == size {
        return Some(nearest);
    }
    let held = Point { size, value: nearest.value, basis: Basis::Extrapolated };
    if points.len() == 1 {
        return Some(held);
    }
    let above = points.partition_point(|point| point.size < size).clamp(1, points.len() - 1);
    let (low, high) = (points[above - 1], points[above]);
    let value = low.value + (high.value - low.value) * (size - low.size) / (high.size - low.size);
    Some(if low.size < size && size < high.size {
        Point { size, value, basis: Basis::Interpolated.max(low.basis).max(high.basis) }
    } else if value > 0.0 {
        Point { value, ..held }
    } else {
        held
    })
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
