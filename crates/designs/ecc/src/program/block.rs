//! From a schedule to timed commands on slots.

use cryptosim_schedule::{self as schedule, Formula, Operator, Schedule, Task, Value};

use super::{Command, Opcode, Place, Unit};
use crate::{Config, Memory};

/// A command, and when it runs if its block starts on cycle 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timed {
    pub(super) start: u64,
    pub(super) end: u64,
    pub(super) command: Command,
    /// Whether it comes after the schedule, to put a result in its place.
    pub(super) is_write_back: bool,
}

/// The slots of a formula's values.
pub(super) struct Binding<'a> {
    pub(super) inputs: &'a [usize],
    /// Operations whose results must end up in a given slot of every memory. It may be an input's.
    pub(super) outputs: &'a [(usize, usize)],
    /// Otherwise, operation i takes this slot plus i.
    pub(super) first_temporary: usize,
}

/// The commands, and where each operation's result is.
pub(super) fn lower(
    config: &Config,
    (formula, schedule): (&Formula, &Schedule),
    binding: &Binding<'_>,
) -> (Vec<Timed>, Vec<Place>) {
    let (operations, home) = (formula.operations(), config.home());
    let is_single = config.memory == Memory::Central || config.multipliers == 1;
    let computations = || {
        schedule.slots.iter().filter_map(|slot| match slot.task {
            Task::Compute(index) => Some((index, slot)),
            Task::Copy(_) => None,
        })
    };
    // When all but operation `except` have finished with the input that is in `slot`.
    let released = |slot: usize, except: Option<usize>| {
        let is_there =
            |value: &Value| matches!(*value, Value::Input(it) if binding.inputs[it] == slot);
        let readers = computations().filter(|&(index, _)| {
            Some(index) != except && operations[index].operands.iter().any(is_there)
        });
        readers.map(|(_, task)| task.end).max().unwrap_or(0)
    };

    let mut places = vec![Place::default(); operations.len()];
    let mut pending = Vec::new();
    for (index, task) in computations() {
        let memory = match task.unit {
            schedule::Unit::Multiplier(number) if !is_single => number,
            _ => home,
        };
        places[index] = Place { memory, slot: binding.first_temporary + index };
        for &(_, slot) in binding.outputs.iter().filter(|(output, _)| *output == index) {
            // A unit writes its result last of all, so it may replace its own operand.
            let reaches_all = is_single || task.unit == schedule::Unit::Adder;
            if reaches_all && released(slot, Some(index)) <= task.start {
                places[index].slot = slot;
            } else {
                pending.push((task.end.max(released(slot, None)), places[index], slot));
            }
        }
    }

    let place = |value: &Value| match *value {
        Value::Input(input) => Place { memory: home, slot: binding.inputs[input] },
        Value::Result(index) => places[index],
    };
    let command = |task: &schedule::Slot| match task.task {
        Task::Copy(index) => copy(places[index], places[index].slot),
        Task::Compute(index) => {
            let operands = &operations[index].operands;
            let unit = match task.unit {
                schedule::Unit::Multiplier(number) => Unit::Multiplier(number),
                schedule::Unit::Adder => Unit::Adder,
            };
            let op = match operations[index].operator {
                Operator::Multiply => Opcode::Multiply,
                Operator::Add => Opcode::Add,
                Operator::Subtract => Opcode::Subtract,
                Operator::Halve => Opcode::Halve,
            };
            let (a, b) = (place(&operands[0]), place(&operands[operands.len() - 1]));
            Command { unit, op, to: places[index], a, b }
        }
    };
    let timed = |task: &schedule::Slot| Timed {
        start: task.start,
        end: task.end,
        command: command(task),
        is_write_back: false,
    };
    let mut commands: Vec<Timed> = schedule.slots.iter().map(timed).collect();

    pending.sort_by_key(|&(ready, ..)| ready);
    for (ready, from, slot) in pending {
        let length = config.latency(Unit::Adder);
        let start = first_gap(&commands, ready, length);
        let is_write_back = start >= schedule.cycles;
        commands.push(Timed {
            start,
            end: start + length,
            command: copy(from, slot),
            is_write_back,
        });
    }
    (commands, places)
}

/// The adder's copy of `from` to `slot` of every memory.
pub(super) fn copy(from: Place, slot: usize) -> Command {
    Command { unit: Unit::Adder, op: Opcode::Copy, to: Place { slot, ..from }, a: from, b: from }
}

/// The first end of a command, from `ready` on, that leaves the adder free for `length` cycles.
fn first_gap(commands: &[Timed], ready: u64, length: u64) -> u64 {
    let is_free = |&start: &u64| {
        let mut additions = commands.iter().filter(|timed| timed.command.unit == Unit::Adder);
        start >= ready && additions.all(|other| other.end <= start || other.start >= start + length)
    };
    commands.iter().map(|timed| timed.end).filter(is_free).min().unwrap_or(ready)
}
