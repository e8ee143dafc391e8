//! Yosys's cells, each given to one of the twin's blocks.
//!
//! The design is flattened, as it would be for a real chip, so a LUT belongs to no module. A register,
//! a memory or a multiplier still shows where it came from, and a LUT goes with the nearest that it feeds.

use std::collections::{BTreeMap, HashMap, VecDeque};

use cryptosim_timing::{Resource, Resources};
use cryptosim_twins::{Block, Twin};
use serde::Deserialize;
use serde_json::Value;

/// What Yosys writes.
#[derive(Deserialize)]
pub(crate) struct Design {
    modules: BTreeMap<String, Module>,
}

#[derive(Deserialize)]
struct Module {
    #[serde(default)]
    cells: BTreeMap<String, Cell>,
}

#[derive(Deserialize)]
struct Cell {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    attributes: Attributes,
    #[serde(default)]
    port_directions: BTreeMap<String, String>,
    /// A net's number, or a constant's text.
    #[serde(default)]
    connections: BTreeMap<String, Vec<Value>>,
}

#[derive(Default, Deserialize)]
struct Attributes {
    /// Places in the sources, as in `top.v:3.1-9.4|unit.v:5.3-7.6`.
    #[serde(default)]
    src: String,
}

impl Cell {
    /// What it takes of the chip.
    fn cost(&self) -> Option<(Resource, u64)> {
        Some(match self.kind.as_str() {
            "LUT4" => (Resource::Luts, 1),
            "CCU2C" => (Resource::Luts, 2),
            // Four LUTs hold the bits, and the write port takes the place of two more.
            "TRELLIS_DPR16X4" => (Resource::Luts, 6),
            "TRELLIS_FF" => (Resource::Ffs, 1),
            "MULT18X18D" => (Resource::Dsps, 1),
            "DP16KD" | "PDPW16KD" => (Resource::Brams, 1),
            _ => return None,
        })
    }

    fn nets(&self, direction: &str) -> impl Iterator<Item = u64> {
        let is_it =
            move |port: &str| self.port_directions.get(port).is_some_and(|it| it == direction);
        let ports = self.connections.iter().filter(move |(port, _)| is_it(port));
        ports.flat_map(|(_, bits)| bits.iter().filter_map(Value::as_u64))
    }

    /// Its place among `blocks`, or their number for glue. `None` for plain logic.
    fn own_block(&self, name: &str, blocks: &[Block]) -> Option<usize> {
        if self.cost().is_none() || matches!(self.kind.as_str(), "LUT4" | "CCU2C") {
            return None;
        }
        let files = || self.attributes.src.split('|').filter_map(|place| place.split_once(".v:"));
        let by_source = blocks.iter().position(|block| files().any(|it| it.0 == block.module));
        // A memory keeps its path as its name. A register may be named after any net that it drives.
        let path: String = name.split(['[', ']']).step_by(2).collect();
        let is_inside = |it: &&str| path.strip_prefix(it).is_some_and(|rest| rest.starts_with('.'));
        let by_name = || blocks.iter().position(|block| block.instances.iter().any(is_inside));
        Some(by_source.or_else(by_name).unwrap_or(blocks.len()))
    }
}

pub(crate) struct Netlist<'a> {
    pub(crate) blocks: &'a [Block],
    /// The cells of each block and then of the glue, by kind.
    pub(crate) counts: Vec<[u64; 4]>,
    /// The place in `counts` of each cell.
    owners: HashMap<String, usize>,
}

impl<'a> Netlist<'a> {
    pub(crate) fn new(mut design: Design, twin: &'a Twin) -> Self {
        let top = design.modules.remove(twin.top).map(|module| module.cells);
        let (names, cells): (Vec<String>, Vec<Cell>) = top.into_iter().flatten().unzip();
        let drives = |(index, cell)| Cell::nets(cell, "output").map(move |net| (net, index));
        let drivers: HashMap<u64, usize> = cells.iter().enumerate().flat_map(drives).collect();
        let own = |(name, cell): (&String, &Cell)| cell.own_block(name, twin.blocks);
        let mut owners: Vec<Option<usize>> = names.iter().zip(&cells).map(own).collect();

        let mut queue: VecDeque<_> = (0..cells.len()).filter(|&it| owners[it].is_some()).collect();
        while let Some(sink) = queue.pop_front() {
            for &driver in cells[sink].nets("input").filter_map(|net| drivers.get(&net)) {
                if owners[driver].is_none() {
                    owners[driver] = owners[sink];
                    queue.push_back(driver);
                }
            }
        }
        let owners: Vec<usize> = owners.iter().map(|it| it.unwrap_or(twin.blocks.len())).collect();
        let mut counts = vec![[0; 4]; twin.blocks.len() + 1];
        for (cell, &owner) in cells.iter().zip(&owners) {
            cell.cost().inspect(|&(kind, count)| counts[owner][kind as usize] += count);
        }
        Self { blocks: twin.blocks, counts, owners: names.into_iter().zip(owners).collect() }
    }

    pub(crate) fn resources(&self) -> Resources {
        Resource::gather(|kind| Some(self.counts.iter().map(|it| it[kind as usize]).sum()))
    }

    /// The place in `counts` of a cell of nextpnr's, which puts `$` and a suffix after a cell that it splits.
    pub(crate) fn owner(&self, cell: &str) -> usize {
        let whole = || self.owners.get(cell.rsplit_once('$')?.0);
        self.owners.get(cell).or_else(whole).copied().unwrap_or(self.blocks.len())
    }
}
