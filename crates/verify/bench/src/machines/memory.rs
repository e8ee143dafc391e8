//! Memories outside the core. The bench fills and empties them a word a clock, while the core is idle.

use cryptosim_ops::Field;
use cryptosim_text::{refuse, require};

use super::Builder;
use super::builder::active;
use super::handshake::READING;
use super::recipe::purpose;
use super::variables::{LOADER, SINK};
use crate::Result;
use crate::core_file::{Memory, Transfer};
use crate::interface::Direction::{Input, Output};
use crate::interface::Pin;
use crate::program::{Array, Bits, Block, Compare, Condition, Integer, Statement, block, when};

/// Higher bits of an address are ignored.
const MOST_ADDRESS_BITS: usize = 16;
const MOST_MEMORIES: usize = 64;

impl Builder<'_> {
    /// Makes the loader, which runs once its step is set to 1. Gives the condition that it is through.
    /// It is a machine of its own, as Verilator cannot write to a memory from within the source's loop.
    pub(super) fn load_memories(&mut self) -> Result<Option<Condition>> {
        let memories = &self.file.memory;
        let most = MOST_MEMORIES;
        require!(memories.len() <= most, OutOfRange, "core", "a core may have {most} memories");
        for (memory, keys) in memories.iter().enumerate() {
            let array = self.connect(memory, keys)?;
            self.program.memories.push(array);
        }
        if memories.is_empty() {
            return Ok(None);
        }
        self.side = LOADER;
        self.push("rest", Vec::new());
        self.push_moves(false)?;
        Ok(Some(self.end_side()))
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
                let address = self.word() + usize::from(base);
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
        let cell = |pin: Pin| Bits::Cell {
            memory,
            address: Integer::Pin(pin.slice(0, pin.bits.min(address_bits))),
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
            let address = self.pin(&keys.write_address, Output)?.unwrap_or(address);
            let (cell, data) = (cell(address.clone()), Bits::Pin(data));
            let changes =
                active(&enable).map(|it| it & !Condition::Same(cell.clone(), data.clone()));
            let guard = when(changes, self.guard_operands(keys, &address, &cell, bits)?);
            self.monitors.extend(guard);
            self.memory_turn.extend(when(active(&enable), Statement::Assign(cell, data)));
        }
        Ok(Array { bits, depth: 1 << address_bits })
    }

    /// What notes a write to `cell` that lands on an operand, which software may load only once, or on a
    /// result that it may have read already.
    fn guard_operands(
        &mut self,
        keys: &Memory,
        pin: &Pin,
        cell: &Bits,
        bits: usize,
    ) -> Result<Block> {
        let Bits::Cell { address, .. } = cell else { return Ok(Vec::new()) };
        let stray = keys.scratch.iter().find(|it| !keys.holds.contains_key(*it));
        require!(
            stray.is_none(),
            Unusable,
            "core",
            "a memory's `scratch` may name only what it `holds`"
        );
        let (mut operands, mut late, mut is_spared) = (Vec::new(), Vec::new(), None);
        for (name, &base) in &keys.holds {
            let (base, field) =
                (usize::from(base), self.operation.input_named(name).or(name.parse().ok()));
            let end = base + field.map_or(1, |it| self.length(it).div_ceil(bits));
            let is_within = !address.clone().below(base) & address.clone().below(end);
            if field.is_some_and(Field::is_output) && self.file.recipe.is_empty() {
                let is_reading = !SINK
                    .step
                    .below(READING + usize::from(self.file.handshake.read_after > Some(0)));
                let words = format!(
                    "points into {name} at a write that comes after the core has said that it is done"
                );
                late.extend(when(
                    is_within.clone() & is_reading,
                    self.breach("late-write", pin, &words),
                ));
            }
            match field.is_some_and(Field::is_output) || keys.scratch.contains(name) {
                true => is_spared = Some(!is_within & is_spared),
                false => operands.push((name, is_within)),
            }
        }
        let breach = |(name, is_within)| {
            let words = format!(
                "points into {name} at a write that changes it; if the core may do so, list it as the memory's scratch"
            );
            when(is_within, self.breach("operand-overwritten", pin, &words))
        };
        Ok(block![when(is_spared, Vec::from_iter(operands.into_iter().flat_map(breach))), late])
    }
}
