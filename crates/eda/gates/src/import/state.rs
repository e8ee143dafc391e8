//! Registers and memories.

use cryptosim_kernel::signal;

use super::{Importer, numbers, shown};
use crate::netlist::{Edge, Flop, Memory, Net, Node, Read, Register, StateBit, Write};
use crate::yosys::{Cell, digits};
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

    /// No pass has moved a register into it, so its reads have no clock.
    pub(super) fn memory(&mut self, name: &'a str, cell: &Cell) -> Result<()> {
        let [width, depth, address_bits] = ["WIDTH", "SIZE", "ABITS"].map(|it| cell.number(it));
        let so_far: usize = self.logic.netlist.memories.iter().map(|it| it.initial.len()).sum();
        let obstacle = match () {
            () if so_far + width * depth > MOST_MEMORY_BITS => Some(Obstacle::TooMuchMemory),
            () if cell
                .digits("WR_CLK_ENABLE")
                .iter()
                .take(cell.number("WR_PORTS"))
                .any(|&it| it != Some(true)) =>
            {
                Some(Obstacle::Latch)
            }
            () => None,
        };
        obstacle.map_or(Ok(()), |it| Err(self.unfit(shown(name).to_owned(), it)))?;
        let mut part = |name: &str, port: usize, bits: usize| {
            self.word(&cell.port(name)[port * bits..][..bits])
        };
        let polarities = cell.digits("WR_CLK_POLARITY");
        let write = |port| Write {
            edge: Edge {
                clock: part("WR_CLK", port, 1)[0],
                is_rising: polarities[port] == Some(true),
            },
            address: part("WR_ADDR", port, address_bits),
            enables: part("WR_EN", port, width),
            data: part("WR_DATA", port, width),
        };
        let writes = (0..cell.number("WR_PORTS")).map(write).collect();
        let addresses = Vec::from_iter(
            (0..cell.number("RD_PORTS")).map(|port| part("RD_ADDR", port, address_bits)),
        );
        let mut initial = cell.digits("INIT");
        initial.resize(width * depth, None);
        let register = self.declare(name, width, Some(depth), self.logic.line);
        let memory = self.logic.netlist.memories.len();
        let offset = cell.number("OFFSET") as u64;
        self.logic.netlist.memories.push(Memory { register, width, offset, initial, writes });
        for (address, bits) in addresses.into_iter().zip(cell.port("RD_DATA").chunks(width)) {
            let read = self.logic.add(Node::Read(self.logic.netlist.reads.len() as u32));
            let data = Vec::from_iter(bits.iter().map(|_| self.logic.add(Node::Data([read]))));
            self.drive(bits, &data)?;
            self.logic.netlist.reads.push(Read { memory, address, data });
        }
        Ok(())
    }
}
