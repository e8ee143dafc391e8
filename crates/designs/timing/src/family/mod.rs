//! Families of chips. Each is a record of its script, its placer's arguments, its cells and its table.

mod amd;
mod lattice;
mod mapping;

pub(crate) use self::amd::{SERIES_7, ULTRASCALE_PLUS};
pub(crate) use self::lattice::{ECP5, ICE40};
use self::mapping::{Multiplier, Shape};
use crate::Resource;

/// Chips that have the same cells and delays, in different numbers.
#[derive(Debug, PartialEq)]
pub struct Family {
    /// What the title of each of its chips starts with.
    pub name: &'static str,
    /// Yosys's commands for a design that it has read, with `{top}` for the top module.
    pub script: &'static str,
    /// Without one, a design has cells and no clock.
    pub placer: Option<Placer>,
    /// What each of Yosys's cells takes of a chip. A name that ends in `*` stands for all that start so.
    cells: &'static [(&'static str, Resource, f64)],
    /// The text of the table that ships for it.
    pub table: &'static str,
    /// The depth of its smallest memory of LUTs.
    pub(crate) bank_words: usize,
    multiplier: Multiplier,
    memories: &'static [Shape],
}

/// One of nextpnr's programs.
#[derive(Debug, PartialEq)]
pub struct Placer {
    /// Its name on the PATH.
    pub program: &'static str,
    /// Those beside the chip's own.
    pub arguments: &'static str,
    /// Whether it gives every port a pin. A core has more ports than a package has pins, so they are then cut off.
    pub needs_pins: bool,
    /// What it calls a LUT.
    pub lut: &'static str,
}

impl Family {
    /// That of the chip with this `title`.
    pub(crate) fn of(title: &str) -> Option<&'static Self> {
        [&ECP5, &ICE40, &SERIES_7, &ULTRASCALE_PLUS]
            .into_iter()
            .find(|it| title.starts_with(it.name))
    }

    /// What a cell of this `kind` takes of a chip.
    pub fn cost(&self, kind: &str) -> Option<(Resource, f64)> {
        let is_it = |name: &str| {
            name.strip_suffix('*').map_or(name == kind, |start| kind.starts_with(start))
        };
        self.cells.iter().find(|it| is_it(it.0)).map(|&(_, resource, count)| (resource, count))
    }
}
