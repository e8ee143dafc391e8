//! The outputs that steer a bench. An unknown bit on one meets no condition, and so would pass for low.

use super::builder::Builder;
use super::program::{Condition, Statement};
use crate::core_file::Handshake;
use crate::error::Result;
use crate::interface::{Direction, Interface, Pin};

impl Builder<'_> {
    /// Watches the handshake and the memories' enables on every clock after reset, and any other
    /// output whenever a state tests it: a bus's `ready` or data may be anything between accesses.
    pub(super) fn watch(&mut self) -> Result<()> {
        let Handshake { done, in_ready, idle, .. } = &self.file.handshake;
        let mut always = Vec::new();
        for key in [done, in_ready, idle] {
            always.extend(self.status(key)?.map(Condition::Active));
        }
        for statement in &self.program.always {
            if let Statement::If(conditions, ..) = statement {
                always.extend(conditions.iter().cloned());
            }
        }
        let mut watcher = Watcher { interface: self.interface, pins: Vec::new(), constant: 0 };
        let watches: Vec<_> = always.iter().filter_map(|it| watcher.watch(it)).collect();
        watcher.constant = watcher.pins.len();
        for state in &mut self.program.states {
            watcher.insert(&mut state.statements);
        }
        self.program.watched = watcher.pins;
        if !watches.is_empty() {
            self.program.always.push(Statement::when("watching > 0", watches, Vec::new()));
        }
        Ok(())
    }
}

struct Watcher<'a> {
    interface: &'a Interface,
    pins: Vec<Pin>,
    /// The first so many are watched on every clock already.
    constant: usize,
}

impl Watcher<'_> {
    fn watch(&mut self, condition: &Condition) -> Option<Statement> {
        let pin = match condition {
            Condition::Active(level) => &level.pin,
            Condition::Masked { pin, .. } => pin,
            Condition::Holds(_) => return None,
        };
        self.interface.pin(&pin.port, Direction::Output).ok()?;
        let number = self.pins.iter().position(|it| it == pin).unwrap_or_else(|| {
            self.pins.push(pin.clone());
            self.pins.len() - 1
        });
        (number >= self.constant).then(|| Statement::Watch(number, condition.clone()))
    }

    /// Puts a watch before each test of an output.
    fn insert(&mut self, statements: &mut Vec<Statement>) {
        for mut statement in std::mem::take(statements) {
            if let Statement::If(conditions, then, otherwise) = &mut statement {
                statements.extend(conditions.iter().filter_map(|it| self.watch(it)));
                self.insert(then);
                self.insert(otherwise);
            }
            statements.push(statement);
        }
    }
}
