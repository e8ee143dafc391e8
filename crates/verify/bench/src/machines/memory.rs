//! Memories outside the core. The bench fills and empties them a word a clock, while the core is idle.

use cryptosim_ops::Field;
use cryptosim_text::{refuse, require};

use super::Builder;
use super::builder::active;
use super::recipe::purpose;
use crate::Result;
use crate::core_file::{Memory, Transfer};
use crate::interface::Direction::{Input, Output};
use crate::interface::Pin;
use crate::program::{Array, Bits, Statement, block, when};

/// Higher bits of an address are ignored.
const MOST_ADDRESS_BITS: usize = 16;
const MOST_MEMORIES: usize = 64;

impl Builder<'_> {
    pub(super) fn load_memories(&mut self) -> Result<()> {
        let memories = &self.file.memory;
        let most = MOST_MEMORIES;
        require!(memories.len() <= most, OutOfRange, "core", "a core may have {most} memories");
        for (memory, keys) in memories.iter().enumerate() {
            let array = self.connect(memory, keys)?;
            self.program.memories.push(array);
        }
        self.push_moves(false)
    }

    pub(super) fn unload_memories(&mut self) -> Result<()> {
        self.push_moves(true)
    }

    /// A state for each of the inputs that the memories hold, or for each of the outputs.
    fn push_moves(&mut self, of_outputs: bool) -> Result<()> {
        for (memory, Memory { holds, address: port, .. }) in self.file.memory.iter().enumerate() {
            let Array { bits, depth } = self.program.memories[memory];
            let is_due =
                |(name, _): &(&String, _)| name.parse().is_ok_and(Field::is_output) == of_outputs;
            for (name, &base) in holds.iter().filter(is_due) {
                let address = Box::new(Bits::Address(base.into(), self.word().into()));
                let (cell, transfer) = (Bits::Cell { memory, address }, Some(Transfer::default()));
                let (verb, moving, count) = if of_outputs {
                    let words = self.found(name, bits, transfer)?;
                    ("load", Statement::Assign((&words).into(), cell), words.count)
                } else {
                    let (word, count) = self.operand(name, bits, transfer)?.in_words();
                    ("store", Statement::Assign(cell, word), count)
                };
                require!(
                    usize::from(base) + count <= depth,
                    OutOfRange,
                    "core",
                    "the {count} words of {name} from {base} do not fit the {depth} that {port} addresses"
                );
                let statements = block![moving, self.turn(count, [], self.onward())];
                self.push(purpose(verb, &statements), statements);
            }
        }
        Ok(())
    }

    /// Connects the core's side of one memory.
    fn connect(&mut self, memory: usize, keys: &Memory) -> Result<Array> {
        let address = self.interface.pin(&keys.address, Output)?;
        let address_bits = address.bits.min(MOST_ADDRESS_BITS);
        let cell = |pin: Pin| {
            let is_whole = pin.is_whole && pin.bits <= address_bits;
            let low = Pin { bits: pin.bits.min(address_bits), is_whole, ..pin };
            Bits::Cell { memory, address: Box::new(Bits::Pin(low)) }
        };
        let read_data = self.pin(&keys.read_data, Input)?;
        let write_data = self.pin(&keys.write_data, Output)?;
        let bits = read_data.as_ref().or(write_data.as_ref()).map(|pin| pin.bits);
        let bits = bits.ok_or_else(|| {
            refuse!(Missing, "core", "a memory needs `read_data` or `write_data`")
        })?;

        match (read_data, keys.read_latency.unwrap_or(1)) {
            (None, _) => {}
            (Some(data), 0) if data.is_whole => {
                self.program.wires.push((data, cell(address.clone())))
            }
            (Some(data), 1) => {
                let read = Statement::Assign(Bits::Pin(data), cell(address.clone()));
                self.memory_turn.extend(when(active(&self.status(&keys.read)?), read));
            }
            (Some(_), _) => {
                let cure = "1, or 0 if `read_data` is a whole port";
                return Err(refuse!(
                    OutOfRange,
                    "core",
                    "a memory's `read_latency` must be {cure}"
                ));
            }
        }
        let enable = self.status(&keys.write)?;
        require!(
            enable.is_some() == write_data.is_some(),
            Missing,
            "core",
            "a memory needs both `write` and `write_data`, or neither"
        );
        if let Some(data) = write_data {
            let cell = cell(self.pin(&keys.write_address, Output)?.unwrap_or(address));
            self.memory_turn
                .extend(when(active(&enable), Statement::Assign(cell, Bits::Pin(data))));
        }
        Ok(Array { bits, depth: 1 << address_bits })
    }
}
