//! Registers and memories.

use cryptosim_kernel::signal;

use super::{Importer, numbers, shown};
use crate::netlist::{Edge, Flop, Memory, Net, Node, Read, Register, StateBit, Write};
use crate::yosys::{Array, Cell, digits};
use crate::{MOST_MEMORY_BITS, Obstacle, Result};

impl<'a> Importer<'a> {
    fn declare(&mut self, name: &'a str, width: usize, depth: Option<usize>, line: u32) -> usize {
        let (all, place) = (&mut self.logic.netlist.registers, &self.places.all[line as usize]);
        *self.registers.entry(name).or_insert_with(|| {
            let signal = signal(shown(name), width, depth);
            all.push(Register { signal, place: place.clone(), bits: Vec::new() });
            all.len() - 1
        })
    }

    /// `active` while the control pin of this name is, and else `usual`.
    fn under(&mut self, cell: &Cell, pin: &str, bit: usize, usual: Net, active: Net) -> Net {
        let bits = cell.port(pin);
        let Some(&control) = bits.get(bit).or(bits.first()) else { return usual };
        let control = self.word(&[control])[0];
        match cell.number(&format!("{pin}_POLARITY")) {
            0 => self.logic.mux(control, active, usual),
            _ => self.logic.mux(control, usual, active),
        }
    }

    /// What acts without a clock stands both before a flip-flop and behind it. So it shows at once, and stays if
    /// it lasts until an edge.
    pub(super) fn register(&mut self, cell: &Cell) -> Result<()> {
        let [clock, data, loaded] = ["CLK", "D", "AD"].map(|it| self.word(cell.port(it)));
        let edge = Edge { clock: clock[0], is_rising: cell.number("CLK_POLARITY") == 1 };
        let (process, mut outputs) = (self.logic.line, Vec::new());
        let resets = ["SRST_VALUE", "ARST_VALUE"].map(|it| cell.digits(it));
        for (bit, number) in numbers(cell.port("Q")).enumerate() {
            let (name, place) = self.owners.get(&number).copied().unwrap_or(("", bit));
            let wire = self.module.netnames.get(name);
            self.logic.line =
                wire.and_then(|it| self.places.find(&it.attributes.src)).unwrap_or(process);
            let register = self.declare(
                name,
                wire.map_or(data.len(), |it| it.bits.len()),
                None,
                self.logic.line,
            );
            let net = self.logic.add(Node::Flop);
            self.logic.line = process;

            let [clocked, at_once] =
                resets.each_ref().map(|it| Net::of(it.get(bit) == Some(&Some(true))));
            let enabled = if cell.port("EN").is_empty() {
                data[bit]
            } else {
                self.under(cell, "EN", bit, net, data[bit])
            };
            let next = self.under(cell, "SRST", bit, enabled, clocked);
            let load = loaded.get(bit).copied().unwrap_or(Net::ZERO);
            let [next, output] = [next, net].map(|usual| {
                let controls =
                    [("ARST", at_once), ("ALOAD", load), ("SET", Net::ONE), ("CLR", Net::ZERO)];
                controls
                    .into_iter()
                    .fold(usual, |it, (pin, active)| self.under(cell, pin, bit, it, active))
            });
            let initial = wire.and_then(|it| digits(&it.attributes.init).nth(place)?);
            let bit = StateBit { register, bit: place as u32 };
            self.logic.netlist.flops.push(Flop { net, next, edge, initial, bit });
            outputs.push(output);
        }
        self.drive(cell.port("Q"), &outputs)
    }

    /// From the `cells` that use it, each with its line. No pass has moved a register into it, so its reads have
    /// no clock.
    pub(super) fn memory(
        &mut self,
        name: &'a str,
        array: &Array,
        mut cells: Vec<(&Cell, u32)>,
    ) -> Result<()> {
        let (&Array { width, size: depth, .. }, offset) = (array, array.start_offset as u64);
        let so_far: usize = self.logic.netlist.memories.iter().map(|it| it.initial.len()).sum();
        self.logic.line = self.places.find(&array.attributes.src).unwrap_or(0);
        if so_far + width * depth > MOST_MEMORY_BITS {
            return Err(self.unfit(shown(name).to_owned(), Obstacle::TooMuchMemory));
        }
        let register = self.declare(name, width, Some(depth), self.logic.line);
        let (mut initial, mut writes) = (vec![None; width * depth], Vec::new());
        cells.sort_by_key(|it| (it.0.number("PORTID"), it.0.number("PRIORITY")));
        for (cell, line) in cells {
            self.logic.line = line;
            let [address, data, enables, clock] =
                ["ADDR", "DATA", "EN", "CLK"].map(|it| self.word(cell.port(it)));
            if cell.kind.starts_with("$meminit") {
                let first =
                    address.iter().rev().fold(0, |word, &it| word << 1 | u64::from(it == Net::ONE));
                let bits = initial
                    .iter_mut()
                    .skip((first.wrapping_sub(offset) as usize).saturating_mul(width));
                for (place, (bit, net)) in bits.zip(data).enumerate() {
                    let is_given =
                        net != Net::UNKNOWN && enables.get(place % width) != Some(&Net::ZERO);
                    *bit = is_given.then_some(net == Net::ONE).or(*bit);
                }
            } else if cell.kind.starts_with("$memrd") {
                let read = self.logic.add(Node::Read(self.logic.netlist.reads.len() as u32));
                let data = Vec::from_iter(data.iter().map(|_| self.logic.add(Node::Data([read]))));
                self.drive(cell.port("DATA"), &data)?;
                let memory = self.logic.netlist.memories.len();
                self.logic.netlist.reads.push(Read { memory, address, data });
            } else if cell.number("CLK_ENABLE") == 1 {
                let edge = Edge { clock: clock[0], is_rising: cell.number("CLK_POLARITY") == 1 };
                writes.push(Write { edge, address, enables, data });
            } else {
                return Err(self.unfit(shown(name).to_owned(), Obstacle::Latch));
            }
        }
        self.logic.netlist.memories.push(Memory { register, width, offset, initial, writes });
        Ok(())
    }
}
