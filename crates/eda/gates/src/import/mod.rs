//! From the module that Yosys gives to a netlist.

mod levels;
mod operators;
mod places;
mod state;
mod words;

use std::collections::HashMap;

use self::operators::Operator;
use self::places::Places;
use self::words::Logic;
use crate::netlist::{Net, Netlist, Node, Port};
use crate::yosys::{Bit, Cell, Module, Wire};
use crate::{Error, MOST_GATES, Obstacle, Result};

/// The ports through which Yosys's own cells give anything, memories aside. A cell with none is a check or a message.
const OUTPUTS: [&str; 2] = ["Y", "Q"];

/// Every name in the core starts so.
const INSTANCE: &str = "core.";

struct Importer<'a> {
    logic: Logic,
    module: &'a Module,
    places: Places,
    /// By Yosys's numbers.
    nets: HashMap<u32, Net>,
    /// The register that has a bit of Yosys's, and its place in that.
    owners: HashMap<u32, (&'a str, usize)>,
    /// The number of each register so far.
    registers: HashMap<&'a str, usize>,
    /// Nets that are refused only if an output depends on them. Yosys gives a loop's counter a latch.
    doubts: Vec<(Net, Error)>,
}

fn numbers(bits: &[Bit]) -> impl Iterator<Item = u32> {
    bits.iter().filter_map(|bit| if let Bit::Net(number) = bit { Some(*number) } else { None })
}

impl Cell {
    fn outputs(&self) -> impl Iterator<Item = u32> {
        OUTPUTS.iter().flat_map(|name| numbers(self.port(name)))
    }

    fn inputs(&self) -> impl Iterator<Item = u32> {
        let inputs = self.connections.iter().filter(|it| !OUTPUTS.contains(&it.0.as_str()));
        inputs.flat_map(|it| numbers(it.1))
    }

    fn has_state(&self) -> bool {
        !self.connections.contains_key("Y")
    }
}

/// A name as the core's own top would give it.
fn shown(name: &str) -> &str {
    name.strip_prefix(INSTANCE).unwrap_or(name)
}

/// The wires that the sources name.
fn named(module: &Module) -> impl Iterator<Item = (&String, &Wire)> {
    module.netnames.iter().filter(|it| it.0.starts_with(INSTANCE) && !it.0.contains('$'))
}

pub(crate) fn netlist(module: &Module) -> Result<Netlist> {
    let registers =
        module.netnames.iter().filter(|it| it.1.attributes.cryptosim_register.is_some());
    let owners = registers.flat_map(|(name, wire)| {
        let owner = move |(place, bit)| Some((numbers(&[bit]).next()?, (name.as_str(), place)));
        wire.bits.iter().copied().enumerate().filter_map(owner)
    });
    let (nets, registers, doubts, mut places) = Default::default();
    let cells = Places::arrange(&mut places, module);
    let mut it = Importer {
        logic: Logic::new(),
        module,
        places,
        nets,
        owners: owners.collect(),
        registers,
        doubts,
    };
    for wire in module.ports.values().filter(|it| it.direction == "input") {
        let inputs = Vec::from_iter(wire.bits.iter().map(|_| it.logic.add(Node::Input)));
        it.drive(&wire.bits, &inputs)?;
    }
    let mut of_memories = HashMap::<_, Vec<_>>::new();
    for (name, cell, line) in cells {
        if let Some(memory) = cell.memory() {
            of_memories.entry(memory).or_default().push((cell, line));
        }
        it.logic.line = line;
        it.import(name, cell)?;
        if it.logic.netlist.nodes.len() > MOST_GATES {
            return Err(it.unfit(it.name_of(cell), Obstacle::TooManyGates));
        }
    }
    for (name, array) in &module.memories {
        it.memory(name, array, of_memories.remove(name.as_str()).unwrap_or_default())?;
    }
    for (name, Wire { bits, direction, .. }) in &module.ports {
        let port = Port { name: name.clone(), is_input: direction == "input", nets: it.word(bits) };
        it.logic.netlist.ports.push(port);
    }
    it.finish()
}

impl<'a> Importer<'a> {
    fn word(&mut self, bits: &[Bit]) -> Vec<Net> {
        let mut net = |bit: &Bit| match *bit {
            Bit::Net(number) => *self
                .nets
                .entry(number)
                .or_insert_with(|| self.logic.add(Node::Wire([Net::UNKNOWN]))),
            Bit::Constant(digit) => digit.to_digit(2).map_or(Net::UNKNOWN, Net),
        };
        bits.iter().map(&mut net).collect()
    }

    fn drive(&mut self, bits: &[Bit], nets: &[Net]) -> Result<()> {
        for (bit, &net) in bits.iter().zip(nets) {
            let Bit::Net(number) = *bit else { continue };
            match self.nets.insert(number, net).map(|it| &mut self.logic.netlist.nodes[it.index()])
            {
                Some(wire @ Node::Wire([Net::UNKNOWN])) => *wire = Node::Wire([net]),
                Some(_) => return Err(self.unfit(self.name_among(&[number]), Obstacle::TwoDrivers)),
                None => {}
            }
        }
        Ok(())
    }

    fn import(&mut self, name: &str, cell: &Cell) -> Result<()> {
        let outcome = match cell.kind.as_str() {
            kind if !kind.starts_with('$') || kind.starts_with("$paramod") => {
                let module = kind.split('\\').nth(1).unwrap_or(kind).to_owned();
                return Err(self.unfit(shown(name).to_owned(), Obstacle::BlackBox(module)));
            }
            kind if kind.contains("dff") => return self.register(cell),
            kind if kind.contains("latch") || kind == "$sr" => Err(Obstacle::Latch),
            _ if cell.outputs().next().is_none() => return Ok(()),
            kind => {
                let [a, b, select] = &["A", "B", "S"].map(|it| self.word(cell.port(it)));
                let is_signed = ["A_SIGNED", "B_SIGNED"].map(|it| cell.number(it) == 1);
                self.logic.operate(&Operator {
                    kind,
                    a,
                    b,
                    select,
                    is_signed,
                    width: cell.port("Y").len(),
                })
            }
        };
        let bits = OUTPUTS.map(|it| cell.port(it)).concat();
        match outcome {
            Ok(output) => self.drive(&bits, &output),
            Err(Obstacle::TooManyGates) => {
                Err(self.unfit(self.name_of(cell), Obstacle::TooManyGates))
            }
            Err(obstacle) => {
                let stand_in = self.logic.add(Node::Input);
                self.doubts.push((stand_in, self.unfit(self.name_of(cell), obstacle)));
                self.drive(&bits, &vec![stand_in; bits.len()])
            }
        }
    }

    /// The refusal of what is being imported.
    fn unfit(&self, name: String, obstacle: Obstacle) -> Error {
        Error::Unfit { name, place: self.places.all[self.logic.line as usize].clone(), obstacle }
    }

    /// The signal that `cell` drives, or else its operator.
    fn name_of(&self, cell: &Cell) -> String {
        match self.name_among(&Vec::from_iter(cell.outputs())) {
            name if name.is_empty() => format!("the operator {}", cell.kind),
            name => name,
        }
    }

    /// The name of one of these bits of Yosys's that is the nearest to its driver: a register's, or the deepest.
    fn name_among(&self, bits: &[u32]) -> String {
        let bits = std::collections::HashSet::<&u32>::from_iter(bits);
        let owners =
            named(self.module).filter(|it| numbers(&it.1.bits).any(|it| bits.contains(&it)));
        let deepest = owners.max_by_key(|(name, wire)| {
            (wire.attributes.cryptosim_register.is_some(), name.matches('.').count())
        });
        deepest.map_or(String::new(), |it| shown(it.0).to_owned())
    }
}
