//! Yosys's cells, each given to one of the twin's blocks.
//!
//! The design is flattened, as it would be for a real chip, so a LUT belongs to no module. A register,
//! a memory or a multiplier still shows where it came from, and a LUT goes with the nearest that it feeds.

use std::collections::{BTreeMap, HashMap, VecDeque};

use cryptosim_timing::{Family, MeasuredBlock, Resource};
use cryptosim_twins::Block;
use serde::Deserialize;
use serde_json::Value;

use crate::Subject;

const GLUE: &str = "Glue logic";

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
    fn nets(&self, direction: &str) -> impl Iterator<Item = u64> {
        let is_it =
            move |port: &str| self.port_directions.get(port).is_some_and(|it| it == direction);
        let ports = self.connections.iter().filter(move |(port, _)| is_it(port));
        ports.flat_map(|(_, bits)| bits.iter().filter_map(Value::as_u64))
    }

    /// Its place among `blocks`, or their number for glue. `None` for plain logic.
    fn own_block(&self, name: &str, blocks: &[Block], family: &Family) -> Option<usize> {
        let is_clocked =
            || self.connections.keys().any(|port| port.ends_with("CK") || port.ends_with("CLK"));
        if family.cost(&self.kind)?.0 == Resource::Luts && !is_clocked() {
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
    blocks: &'a [Block],
    /// The cells of each block and then of the glue, by kind.
    counts: Vec<[f64; 4]>,
    /// The place in `counts` of each cell.
    owners: HashMap<String, usize>,
}

impl<'a> Netlist<'a> {
    pub(crate) fn new(mut design: Design, subject: &Subject<'a>, family: &Family) -> Self {
        let top = design.modules.remove(subject.top).map(|module| module.cells);
        let (names, cells): (Vec<String>, Vec<Cell>) = top.into_iter().flatten().unzip();
        let drives = |(index, cell)| Cell::nets(cell, "output").map(move |net| (net, index));
        let drivers: HashMap<u64, usize> = cells.iter().enumerate().flat_map(drives).collect();
        let own = |(name, cell): (&String, &Cell)| cell.own_block(name, subject.blocks, family);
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
        let owners: Vec<usize> =
            owners.iter().map(|it| it.unwrap_or(subject.blocks.len())).collect();
        let mut counts = vec![[0.0; 4]; subject.blocks.len() + 1];
        for (cell, &owner) in cells.iter().zip(&owners) {
            if let Some((kind, count)) = family.cost(&cell.kind) {
                counts[owner][kind as usize] += count;
            }
        }
        Self { blocks: subject.blocks, counts, owners: names.into_iter().zip(owners).collect() }
    }

    /// Each block's cells, and last the glue's. Two blocks may share a memory by halves, and the first then has it.
    pub(crate) fn blocks(&self) -> Vec<MeasuredBlock> {
        let names =
            self.blocks.iter().map(|block| (block.name, block.is_each())).chain([(GLUE, false)]);
        let mut before = [0.0_f64; 4];
        let block = |((name, each), counts): ((&str, bool), &[f64; 4])| {
            let resources = Resource::gather(|kind| {
                let (sum, taken) =
                    (before[kind as usize] + counts[kind as usize], before[kind as usize].ceil());
                before[kind as usize] = sum;
                Some((sum.ceil() - taken) as u64)
            });
            MeasuredBlock { name: name.to_owned(), each, t_ck_ns: None, area: None, resources }
        };
        names.zip(&self.counts).map(block).collect()
    }

    /// The place among [`Self::blocks`] of a cell of nextpnr's, which puts a suffix after one that it splits or packs.
    pub(crate) fn owner(&self, cell: &str) -> usize {
        let whole = |mark| self.owners.get(cell.rsplit_once(mark)?.0);
        self.owners
            .get(cell)
            .or_else(|| whole('$'))
            .or_else(|| whole('_'))
            .copied()
            .unwrap_or(self.blocks.len())
    }
}
