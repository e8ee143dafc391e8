//! Runs a program against a small model of a core, so that the machines are tested with no simulator.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Index;

use crate::interface::Pin;
use crate::machines::variables::{FALLING, PEEKS};
use crate::program::{Bits, Condition, File, Integer, Piece, Program, Register, Statement};

/// Values of up to 128 bits by name. One that was never set is 0.
#[derive(Clone, Default)]
pub(super) struct Signals(BTreeMap<String, u128>);

impl Index<&str> for Signals {
    type Output = u128;

    fn index(&self, name: &str) -> &u128 {
        self.0.get(name).unwrap_or(&0)
    }
}

impl Signals {
    pub(super) fn is(&self, name: &str) -> bool {
        self[name] != 0
    }

    fn update<'a>(&mut self, changes: impl IntoIterator<Item = (&'a str, u128)>) {
        self.0.extend(changes.into_iter().map(|(name, value)| (name.to_owned(), value)));
    }

    fn part(&self, name: &str, low: usize, bits: usize) -> u128 {
        self[name] >> low & ones(bits)
    }

    fn set_part(&mut self, name: &str, low: usize, bits: usize, value: u128) {
        self.update([(name, self[name] & !(ones(bits) << low) | (value & ones(bits)) << low)]);
    }
}

fn ones(bits: usize) -> u128 {
    u128::MAX >> (128 - bits)
}

/// The value of an output that is x.
pub(super) const UNKNOWN: u128 = u128::MAX;

/// Some signals, as a function of a core's ports and registers.
pub(super) type Logic = fn(&Signals) -> Vec<(&'static str, u128)>;

#[derive(Clone, Copy)]
pub(super) struct Model {
    /// The outputs that are no registers.
    pub(super) wires: Logic,
    /// The registers that a rising edge changes.
    pub(super) edge: Logic,
}

#[derive(Default)]
pub(super) struct Transcript {
    pub(super) lines: Vec<String>,
    pub(super) has_failed: bool,
    /// The core's signals just before each rising edge.
    pub(super) waves: Vec<Signals>,
}

struct Interpreter<'a> {
    program: &'a Program,
    files: [VecDeque<&'a str>; 2],
    /// The rest of the last line.
    unread: VecDeque<&'a str>,
    integers: BTreeMap<(&'static str, i64), i32>,
    /// The bench's registers, and the cells of its memories.
    own: Signals,
    core: Signals,
    /// What changes after the edge.
    pending: Vec<(Bits, String, u128)>,
    saw_unknown: Vec<bool>,
    is_over: bool,
    transcript: Transcript,
}

impl Program {
    /// `files` has the operands and the answers. The first line of operands is there from time 0.
    pub(super) fn run(
        &self,
        model: Model,
        settings: impl Iterator<Item = (&'static str, u64)>,
        files: [&str; 2],
    ) -> Transcript {
        let mut it = Interpreter {
            program: self,
            files: files.map(|file| file.lines().collect()),
            integers: settings.map(|(name, value)| ((name, 0), value as i32)).collect(),
            unread: VecDeque::new(),
            own: Signals::default(),
            core: Signals::default(),
            pending: Vec::new(),
            saw_unknown: vec![false; self.watched.len()],
            is_over: false,
            transcript: Transcript::default(),
        };
        it.core.update(self.initial.iter().map(|(port, it)| (&**port, it.try_into().unwrap())));
        it.read(File::Operands);
        for Register { name, .. } in &self.operands {
            it.own.update([(&*format!("idle_{name}"), it.own[name])]);
        }
        for (Pin { port, low, bits, .. }, words) in &self.idle {
            let value = it.own.part(&words.register, it.integer(&words.low(0)) as usize, *bits);
            it.core.set_part(port, *low, *bits, value);
        }
        it.turn(model, |_| Vec::new());
        while !it.is_over {
            if it.integer(&PEEKS.into()) > 0 {
                it.integers.insert((FALLING.0, 0), 1);
                it.turn(model, |_| Vec::new());
                it.integers.insert((FALLING.0, 0), 0);
                it.transcript.waves.pop();
            }
            assert!(it.transcript.waves.len() < 1 << 20, "the bench does not end");
            it.turn(model, model.edge);
        }
        it.transcript.waves.remove(0);
        it.transcript
    }
}

impl Interpreter<'_> {
    fn turn(&mut self, model: Model, edge: Logic) {
        self.core.update((model.wires)(&self.core));
        for (pin, cell) in &self.program.wires {
            self.core.set_part(&pin.port, pin.low, pin.bits, self.bits(cell));
        }
        self.core.update((model.wires)(&self.core));
        self.transcript.waves.push(self.core.clone());
        self.program.machines.iter().for_each(|machine| self.block(&machine.statements));
        self.core.update(edge(&self.core));
        for (target, name, value) in std::mem::take(&mut self.pending) {
            match target {
                Bits::Pin(pin) => self.core.set_part(&name, pin.low, pin.bits, value),
                _ => self.own.update([(&*name, value)]),
            }
        }
    }

    fn place(&self, integer: &Integer) -> (&'static str, i64) {
        match integer {
            Integer::Variable(variable) => (variable.0, 0),
            Integer::Entry(column, job) => {
                (column.0, self.integer(job) % self.program.queue_depth as i64)
            }
            _ => panic!("{integer:?} cannot be set"),
        }
    }

    fn integer(&self, integer: &Integer) -> i64 {
        let value = match integer {
            Integer::Constant(value) => *value as i64,
            Integer::Pin(pin) => self.bits(&Bits::Pin(pin.clone())) as i64,
            Integer::Binary(left, operator, right) => {
                operator.apply(self.integer(left), self.integer(right))
            }
            _ => self.integers.get(&self.place(integer)).copied().unwrap_or(0).into(),
        };
        i32::try_from(value).expect("VHDL stops at an overflow").into()
    }

    fn cell(&self, memory: usize, address: &Integer) -> String {
        format!("memory{memory}[{}]", self.integer(address))
    }

    fn bits(&self, bits: &Bits) -> u128 {
        match bits {
            Bits::Number(value) => value.try_into().unwrap(),
            Bits::Pin(pin) | Bits::Masked(pin, _) if self.core[&pin.port] == UNKNOWN => UNKNOWN,
            Bits::Pin(pin) => self.core.part(&pin.port, pin.low, pin.bits),
            Bits::Masked(pin, mask) => self.bits(&Bits::Pin(pin.clone())) & u128::from(*mask),
            Bits::Slice { register, low, bits } => {
                self.own.part(register, self.integer(low) as usize, *bits)
            }
            Bits::Address(base, offset) => u128::from(*base) + self.integer(offset) as u128,
            Bits::Both(left, right) => {
                self.bits(&Bits::Pin(left.clone())) & self.bits(&Bits::Pin(right.clone()))
            }
            Bits::Parity(value, mask, is_inverted) => {
                u128::from((self.bits(value) as u32 & mask).count_ones() % 2)
                    ^ u128::from(*is_inverted)
            }
            Bits::Cell { memory, address } => self.own[&self.cell(*memory, address)],
        }
    }

    fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Below(left, right) => self.integer(left) < self.integer(right),
            Condition::Equal(left, right) => self.integer(left) == self.integer(right),
            Condition::Same(left, right) => self.bits(left) == self.bits(right),
            Condition::SawUnknown => self.saw_unknown.contains(&true),
            Condition::Not(inner) => !self.holds(inner),
            Condition::And(left, right) => self.holds(left) && self.holds(right),
            Condition::Or(left, right) => self.holds(left) || self.holds(right),
        }
    }

    fn read(&mut self, file: File) -> bool {
        let Some(line) = self.files[file as usize].pop_front() else { return false };
        let registers = [&self.program.operands, &self.program.expected][file as usize];
        let mut words = line.split(' ');
        let numbers = words.by_ref().map(|it| u128::from_str_radix(it, 16).unwrap());
        self.own.update(registers.iter().map(|it| &*it.name).zip(numbers));
        self.unread = words.collect();
        true
    }

    fn say(&mut self, pieces: &[Piece]) {
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Decimal(integer) => self.integer(integer).to_string(),
            Piece::Hexadecimal(Register { name, bits }) => {
                format!("{:01$x}", self.own[name], bits / 4)
            }
            Piece::Seen => {
                self.saw_unknown.iter().map(|&it| if it { " x" } else { " 0" }).collect()
            }
        };
        self.transcript.lines.push(pieces.iter().map(spell).collect());
    }

    fn block(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|it| self.statement(it));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(to, from) => {
                let value = self.bits(from);
                match to {
                    Bits::Slice { register, low, bits } => {
                        self.own.set_part(register, self.integer(low) as usize, *bits, value);
                    }
                    Bits::Pin(pin) => self.pending.push((to.clone(), pin.port.clone(), value)),
                    Bits::Cell { memory, address } => {
                        self.pending.push((to.clone(), self.cell(*memory, address), value));
                    }
                    _ => panic!("{to:?} cannot be set"),
                }
            }
            Statement::Let(to, from) => {
                self.integers.insert(self.place(to), self.integer(from) as i32);
            }
            Statement::If(condition, then, otherwise) => {
                self.block(if self.holds(condition) { then } else { otherwise });
            }
            Statement::Case(variable, states) => {
                if let Some(state) = states.get(self.integer(&(*variable).into()) as usize) {
                    self.block(&state.statements);
                }
            }
            Statement::Read(file, flag) => {
                let is_read = self.read(*file);
                self.integers.insert((flag.0, 0), is_read.into());
            }
            Statement::Scan(variables) => {
                for variable in variables {
                    self.integers
                        .insert((variable.0, 0), self.unread.pop_front().unwrap().parse().unwrap());
                }
            }
            Statement::Repeat(again, inner) => {
                self.integers.insert((again.0, 0), 1);
                while self.integers.insert((again.0, 0), 0) > Some(0) {
                    self.block(inner);
                }
            }
            Statement::Say(pieces) => self.say(pieces),
            Statement::Fail(pieces) => {
                self.say(pieces);
                self.transcript.has_failed = true;
            }
            Statement::Finish => self.is_over = true,
            Statement::Wake => {}
            Statement::Watch(number, pin, _) => {
                self.saw_unknown[*number] |= self.bits(pin) == UNKNOWN
            }
            Statement::Forget => self.saw_unknown.fill(false),
        }
    }
}
