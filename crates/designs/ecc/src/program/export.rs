//! A program as text: for people, and for `$readmemh`.

use super::{Command, Flow, Instruction, Opcode, Place, Program, Unit};

impl Program {
    /// A command in the names of its slots: `t3 = x * t1`.
    pub fn describe(&self, command: &Command) -> String {
        let name = |place: Place| match place.slot.checked_sub(super::slots::REGISTERS[0]) {
            Some(register) if self.config.shared_memories() >> place.memory & 1 == 0 => {
                format!("{}{}", ["left", "right", "product"][register], place.memory)
            }
            _ => self.names[place.slot].clone(),
        };
        let [to, a, b] = [command.to, command.a, command.b].map(name);
        match command.op {
            _ if command.is_in_place_copy() => format!("copy {a}"),
            Opcode::Add => format!("{to} = {a} + {b}"),
            Opcode::Subtract => format!("{to} = {a} - {b}"),
            Opcode::Multiply => format!("{to} = {a} * {b}"),
            Opcode::Halve => format!("{to} = {a} / 2"),
            Opcode::Copy | Opcode::None => format!("{to} = {a}"),
        }
    }

    /// The program memory of a processor with distributed memories, an instruction to a line, with
    /// the fields and the memory map in comments.
    pub fn to_memh(&self) -> String {
        let mut lines = vec![
            "cryptosim elliptic-curve program, format 1".to_owned(),
            format!(
                "MULTIPLIERS = {}, SLOTS = {}, INSTRUCTIONS = {}, SCALAR_BITS = {}",
                self.config.multipliers,
                self.names.len(),
                self.instructions.len(),
                self.scalar_bits
            ),
            "controller: flow_target_operand_waits".to_owned(),
            "adder: op_to_a-memory_a_b-memory_b".to_owned(),
            "multipliers, highest first: op_to_a_b".to_owned(),
        ];
        lines.extend(self.names.iter().enumerate().map(|(slot, name)| {
            let role = match self.outputs.iter().find(|place| place.slot == slot) {
                _ if self.inputs.contains(&slot) => ", from the host".to_owned(),
                Some(place) => format!(", ends in memory {}", place.memory),
                None => String::new(),
            };
            format!("slot {slot:03x}: {name}{role}")
        }));
        let head = lines.iter().map(|line| format!("// {line}\n"));
        let text: String = head.chain(self.instructions.iter().map(|it| self.encode(it))).collect();
        // Some simulators take only ASCII, even in a comment.
        text.replace(|c: char| !c.is_ascii(), "?")
    }

    fn encode(&self, instruction: &Instruction) -> String {
        let (flow, target, operand) = match instruction.flow {
            Flow::Next => (0, 0, 0),
            Flow::Jump(target) => (1, target, 0),
            Flow::IfZero(target) => (2, target, 0),
            Flow::IfBit(offset, target) => (3, target, offset),
            Flow::Count(index) => (4, 0, index),
            Flow::Repeat(target) => (5, target, 0),
            Flow::Halt => (6, 0, 0),
        };
        let waits = instruction.waits_for & ((2 << self.config.multipliers) - 1);
        let fields = |unit| {
            let command = instruction.commands.iter().find(|command| command.unit == unit);
            command.map_or(Default::default(), |it| (it.op as u8, it.to.slot, it.a, it.b))
        };
        let (op, to, a, b) = fields(Unit::Adder);
        let mut line = format!(
            "{flow:x}_{target:03x}_{operand:04x}_{waits:05x}__{op:x}_{to:03x}_{:x}_{:03x}_{:x}_{:03x}",
            a.memory, a.slot, b.memory, b.slot
        );
        for (op, to, a, b) in (0..self.config.multipliers).rev().map(Unit::Multiplier).map(fields) {
            line += &format!("__{op:x}_{to:03x}_{:03x}_{:03x}", a.slot, b.slot);
        }
        let work: Vec<_> =
            instruction.commands.iter().map(|command| self.describe(command)).collect();
        if work.is_empty() { line + "\n" } else { format!("{line} // {}\n", work.join("; ")) }
    }
}
