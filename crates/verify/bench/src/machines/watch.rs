//! The outputs that steer a bench. An unknown bit on one meets no condition, and so would pass for low.

use super::Builder;
use super::builder::active;
use super::variables::WATCHING;
use crate::Result;
use crate::core_file::Handshake;
use crate::interface::{Direction, Interface, Pin};
use crate::program::{Bits, Block, Compare, Condition, Statement, when};

impl Builder<'_> {
    /// Gives what watches the handshake and the memories' enables on every clock after reset. Any other
    /// output is watched whenever a state tests it, as a bus's `ready` may be anything between accesses.
    pub(super) fn watch(&mut self) -> Result<Block> {
        let Handshake { done, in_ready, idle, .. } = &self.file.handshake;
        let enables = self.file.memory.iter().flat_map(|it| [&it.read, &it.write]);
        let mut watcher = Watcher { interface: self.interface, pins: Vec::new(), constant: 0 };
        let mut always = Vec::new();
        for key in [done, in_ready, idle].into_iter().chain(enables) {
            always.extend(active(&self.status(key)?).iter().flat_map(|it| watcher.watch(it)));
        }
        watcher.constant = watcher.pins.len();
        for machine in &mut self.sides {
            watcher.insert(&mut machine.statements);
        }
        self.program.watched = watcher.pins;
        Ok(when(WATCHING.set(), always))
    }
}

struct Watcher<'a> {
    interface: &'a Interface,
    pins: Vec<Pin>,
    /// The first so many are watched on every clock already.
    constant: usize,
}

impl Watcher<'_> {
    /// A watch on each output that `condition` tests.
    fn watch(&mut self, condition: &Condition) -> Block {
        match condition {
            Condition::Not(inner) => self.watch(inner),
            Condition::And(left, right) | Condition::Or(left, right) => {
                [self.watch(left), self.watch(right)].concat()
            }
            Condition::Same(tested @ (Bits::Pin(pin) | Bits::Masked(pin, _)), value)
                if self.interface.pin(&pin.port, Direction::Output).is_ok() =>
            {
                let number = self.pins.iter().position(|it| it == pin).unwrap_or(self.pins.len());
                self.pins.extend((number == self.pins.len()).then(|| pin.clone()));
                let watch = || Statement::Watch(number, tested.clone(), value.clone());
                Vec::from_iter((number >= self.constant).then(watch))
            }
            _ => Vec::new(),
        }
    }

    /// Puts a watch before each test of an output.
    fn insert(&mut self, statements: &mut Block) {
        for mut statement in std::mem::take(statements) {
            match &mut statement {
                Statement::If(condition, then, otherwise) => {
                    statements.extend(self.watch(condition));
                    self.insert(then);
                    self.insert(otherwise);
                }
                Statement::Repeat(_, inner) => self.insert(inner),
                Statement::Case(_, states) => {
                    states.iter_mut().for_each(|state| self.insert(&mut state.statements));
                }
                _ => {}
            }
            statements.push(statement);
        }
    }
}
