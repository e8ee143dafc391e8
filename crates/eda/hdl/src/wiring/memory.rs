//! Memories outside the core. The bench fills and empties them a word a clock, while the core is idle.

use cryptosim_ops::Field;
use cryptosim_text::{refuse, require};

use super::builder::{Builder, Cut};
use super::program::{Array, Statement, Term};
use super::recipe::purpose;
use crate::core_file::{Memory, Scalar, Transfer, named};
use crate::error::Result;
use crate::interface::Direction::{Input, Output};
use crate::interface::Pin;

/// Higher bits of an address are ignored.
const MOST_ADDRESS_BITS: usize = 16;
const MOST_MEMORIES: usize = 64;

/// What moves one word of a value, and how many there are.
pub(super) struct Move(Statement, usize);

impl Builder<'_> {
    /// Gives what unloads the outputs.
    pub(super) fn load_memories(&mut self) -> Result<Vec<Move>> {
        let (file, mut unloading) = (self.file, Vec::new());
        require!(
            file.memory.len() <= MOST_MEMORIES,
            OutOfRange,
            "core",
            "a core may have {MOST_MEMORIES} memories"
        );
        for (memory, keys) in file.memory.iter().enumerate() {
            let array = self.connect(memory, keys)?;
            self.program.memories.push(array);
            for (name, &base) in &keys.holds {
                let address = Box::new(Term::Address { base: base.into(), stride: 1 });
                let (cell, transfer) = (Term::Cell { memory, address }, Some(Transfer::default()));
                let is_output = name.parse().is_ok_and(Field::is_output);
                let Cut { word, count } = match is_output {
                    true => self.sink(name, array.bits, transfer)?,
                    false => self.source(&Scalar::Text(name.clone()), array.bits, transfer)?,
                };
                let (depth, port) = (array.depth, &keys.address);
                require!(
                    usize::from(base) + count <= depth,
                    OutOfRange,
                    "core",
                    "the {count} words of {name} from {base} do not fit the {depth} that {port} addresses"
                );
                match is_output {
                    true => unloading.push(Move(Statement::Assign(word, cell), count)),
                    false => self.push_move("store", Move(Statement::Assign(cell, word), count)),
                }
            }
        }
        Ok(unloading)
    }

    pub(super) fn unload_memories(&mut self, moves: Vec<Move>) {
        moves.into_iter().for_each(|it| self.push_move("load", it));
    }

    fn push_move(&mut self, verb: &str, Move(statement, count): Move) {
        let mut statements = vec![statement];
        let purpose = purpose(verb, &statements);
        statements.extend(Statement::turn(count, Vec::new(), vec![self.onward()]));
        self.push(purpose, statements);
    }

    /// Connects the core's side of one memory.
    fn connect(&mut self, memory: usize, keys: &Memory) -> Result<Array> {
        let interface = self.interface;
        let pin =
            |key, direction| named(key).map(|text| interface.pin(text, direction)).transpose();
        let address = interface.pin(&keys.address, Output)?;
        let address_bits = address.bits.min(MOST_ADDRESS_BITS);
        let cell = |pin: Pin| {
            let low = Pin {
                bits: pin.bits.min(address_bits),
                is_whole: pin.is_whole && pin.bits <= address_bits,
                ..pin
            };
            Term::Cell { memory, address: Box::new(Term::Pin(low)) }
        };
        let (read_data, write_data) =
            (pin(&keys.read_data, Input)?, pin(&keys.write_data, Output)?);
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
                let read = vec![Statement::Assign(Term::Pin(data), cell(address.clone()))];
                let read = Statement::on(self.status(&keys.read)?.as_ref(), read);
                self.program.always.extend(read);
            }
            (Some(_), _) => {
                let cure = "1, or 0 if `read_data` is a whole port";
                return Err(refuse!(
                    OutOfRange,
                    "core",
                    "a memory's `read_latency` must be {cure}"
                )
                .into());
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
            let cell = cell(pin(&keys.write_address, Output)?.unwrap_or(address));
            let write = vec![Statement::Assign(cell, Term::Pin(data))];
            self.program.always.extend(Statement::on(enable.as_ref(), write));
        }
        Ok(Array { bits, depth: 1 << address_bits })
    }
}
