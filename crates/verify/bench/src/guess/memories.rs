//! Memories outside the core. The pins of one share the start of their names, as `a_addr` and `a_din` do.

use cryptosim_ops::{Field, Operation};

use super::names;
use super::spelling::{is_listed, stem_before};
use super::unused::{Signal, Unused};
use crate::core_file::Memory;
use crate::interface::Direction::{self, Input, Output};

pub(super) fn guess_memories(operation: &Operation, unused: &mut Unused) -> Vec<Memory> {
    let stem = |it: &Signal| {
        stem_before(&it.pin.name, names::MEMORY_ADDRESS).filter(|_| it.direction == Output)
    };
    let stems = Vec::from_iter(unused.0.iter().filter_map(stem));
    stems.iter().filter_map(|stem| memory(stem, operation, unused)).collect()
}

fn memory(stem: &str, operation: &Operation, unused: &mut Unused) -> Option<Memory> {
    let find = |direction: Direction, is_wide: Option<bool>, endings| {
        let has_shape = |it: &&Signal| {
            it.direction == direction && is_wide.is_none_or(|own| own == (it.pin.bits > 1))
        };
        let mut signals = unused.0.iter().filter(has_shape);
        signals
            .find(|it| stem_before(&it.pin.name, endings).is_some_and(|own| own == stem))
            .map(|it| it.pin.clone())
    };
    let read_data = find(Input, Some(true), names::MEMORY_DATA);
    let writing = find(Output, Some(true), names::MEMORY_DATA).zip(find(
        Output,
        Some(false),
        names::MEMORY_WRITE,
    ));
    let (write_data, write) = writing.unzip();
    read_data.as_ref().or(write.as_ref())?;
    let write_address = find(Output, None, names::MEMORY_WRITE_ADDRESS);
    let address = find(Output, None, names::MEMORY_READ_ADDRESS).or(write_address.clone())?;
    let write_address = write_address.filter(|it| *it != address);
    let pins = [
        Some(address),
        read_data,
        find(Output, Some(false), names::MEMORY_READ),
        write,
        write_data,
        write_address,
    ];
    pins.iter().flatten().for_each(|pin| unused.remove(pin));
    let [address, read_data, read, write, write_data, write_address] =
        pins.map(|it| it.map(|pin| pin.name));

    // Where a memory that is both read and written has its values, its names cannot tell.
    let named = |ports: Vec<(Field, String)>| {
        ports.into_iter().find(|it| is_listed(stem, &it.1)).map(|it| it.0)
    };
    let only_answer = operation.answers().next().filter(|_| operation.answers().count() == 1);
    let held = match (&read_data, &write) {
        (Some(_), None) => named(operation.input_ports()),
        (None, _) => named(operation.output_ports()).or(only_answer),
        (Some(_), Some(_)) => None,
    };
    let holds = held.into_iter().map(|field| (field.to_string(), 0)).collect();
    Some(Memory {
        address: address?,
        read_data,
        read,
        write,
        write_data,
        write_address,
        holds,
        ..Memory::default()
    })
}
