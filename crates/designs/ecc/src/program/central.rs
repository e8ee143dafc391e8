//! Beside a central memory, each multiplication becomes two moves in, the product, and a move out.

use std::collections::HashMap;

use super::block::Timed;
use super::slots::REGISTERS;
use super::{Command, Opcode, Place, Unit};
use crate::Config;

/// The schedule has left room for the moves, but not for two that want the one mover at once.
/// So the commands keep their order, and each starts when its unit and its slots allow.
pub(super) fn through_registers(config: &Config, planned: &[Timed]) -> Vec<Timed> {
    let mut commands = Vec::new();
    for &timed in planned {
        let Command { unit: unit @ Unit::Multiplier(memory), to, a, b, .. } = timed.command else {
            commands.push(timed);
            continue;
        };
        let [left, right, product] = REGISTERS.map(|slot| Place { memory, slot });
        let moved = |a, to| Command { unit: Unit::Mover, op: Opcode::Copy, to, a, b: a };
        let multiply = Command { unit, op: Opcode::Multiply, to: product, a: left, b: right };
        commands.extend(
            [moved(a, left), moved(b, right), multiply].map(|command| Timed { command, ..timed }),
        );
        let start = timed.end - config.latency(Unit::Mover);
        commands.push(Timed { start, command: moved(product, to), ..timed });
    }
    commands.sort_by_key(|timed| timed.start);

    let (mut free, mut written, mut used) = (HashMap::new(), HashMap::new(), HashMap::new());
    for Timed { start, end, command: Command { unit, to, a, b, .. }, .. } in &mut commands {
        let waits = [free.get(&unit.bit()), written.get(a), written.get(b), used.get(to)];
        *start = waits.into_iter().flatten().copied().max().unwrap_or(0);
        *end = *start + config.latency(*unit);
        free.insert(unit.bit(), *end);
        written.insert(*to, *end);
        for place in [*to, *a, *b] {
            let until = used.entry(place).or_insert(0);
            *until = (*end).max(*until);
        }
    }
    commands
}
