//! The order in which cells become gates, and the line that each stands for.

use std::collections::HashMap;

use super::levels::Descent;
use crate::Place;
use crate::yosys::{Cell, Module};

/// Lines of the sources, by number.
#[derive(Default)]
pub(super) struct Places {
    pub(super) all: Vec<Place>,
    numbers: HashMap<Place, u32>,
}

impl Places {
    /// The innermost line in an attribute of Yosys's, which is the one that starts last.
    pub(super) fn find(&mut self, src: &str) -> Option<u32> {
        let parse = |text: &str| {
            let (file, span) = text.rsplit_once(':')?;
            let line = span.split('.').next()?.parse().ok().filter(|&it| it > 0)?;
            Some(Place { file: file.trim_start_matches("./").into(), line })
        };
        Some(self.number(src.split('|').filter_map(parse).max_by_key(|it| it.line)?))
    }

    fn number(&mut self, place: Place) -> u32 {
        *self.numbers.entry(place).or_insert_with_key(|place| {
            self.all.push(place.clone());
            self.all.len() as u32 - 1
        })
    }

    /// Each cell with its name and its line. An operator follows those that it reads, so that their constants
    /// fold into it. One that Yosys made up, as for a part select, takes the line of what it reads or feeds.
    pub(super) fn arrange<'a>(&mut self, module: &'a Module) -> Vec<(&'a str, &'a Cell, u32)> {
        let cells = Vec::from_iter(&module.cells);
        let operators = cells.iter().enumerate().filter(|it| !it.1.1.has_state());
        let drivers: HashMap<u32, usize> =
            operators.flat_map(|(index, it)| it.1.outputs().map(move |bit| (bit, index))).collect();
        let read_by = |(_, cell): &(_, &Cell)| {
            let mut read =
                Vec::from_iter(cell.inputs().filter_map(|bit| drivers.get(&bit).copied()));
            read.dedup();
            read
        };
        let sources = Vec::from_iter(cells.iter().map(read_by));
        let mut descent = Descent::new(cells.len());
        for index in 0..cells.len() {
            // A word may feed itself, as a carry chain does, with no loop among its bits.
            descent.visit(index, |cell, place| sources[cell].get(place).copied());
        }
        let mut lines = Vec::from_iter(cells.iter().map(|it| self.find(&it.1.attributes.src)));
        for &cell in &descent.order {
            lines[cell] = lines[cell].or_else(|| sources[cell].iter().find_map(|&it| lines[it]));
        }
        for &cell in descent.order.iter().rev() {
            sources[cell].iter().for_each(|&source| lines[source] = lines[source].or(lines[cell]));
        }
        // The constants and the ports have the first line that there is.
        if self.all.is_empty() {
            self.number(Place::default());
        }
        descent
            .order
            .iter()
            .map(|&it| (cells[it].0.as_str(), cells[it].1, lines[it].unwrap_or(0)))
            .collect()
    }
}
