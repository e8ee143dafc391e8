//! The steps of a recipe, and streams of words.

use std::collections::BTreeMap;

use cryptosim_ops::{BARRETT_MU, Field};
use cryptosim_text::{refuse, require};

use super::builder::{Builder, Cut, start_count, stop_count};
use super::program::{Statement, Term};
use crate::core_file::{Action, Scalar, Step, Transfer};
use crate::error::{Error, Result};
use crate::interface::Direction;

impl Builder<'_> {
    pub(super) fn recipe(&mut self, drives: Vec<Statement>) -> Result<()> {
        let file = self.file;
        self.push_once("give the operands that have ports", [drives, vec![start_count()]].concat());
        let uses_bus = file.recipe.iter().any(|step| step.action.uses_bus());
        let bus = uses_bus.then(|| self.bus()).transpose()?;
        let start = starting_step(&file.recipe);
        for (step, number) in file.recipe.iter().zip(1..) {
            self.is_started = number > start;
            let pushed = match &bus {
                Some(bus) if step.action.uses_bus() => self.push_access(bus, &step.action),
                _ => self.push_step(&step.action),
            };
            pushed.map_err(|error| match error {
                Error::Refused(cause) => {
                    refuse!(Unusable, "core", "step {number} of the recipe: {cause}").into()
                }
                other => other,
            })?;
        }
        let captures = self.captures()?;
        if !captures.is_empty() {
            self.push_once("take the outputs that have ports", captures);
        }
        Ok(())
    }

    fn push_step(&mut self, action: &Action) -> Result<()> {
        match action {
            Action::Send { values, last, transfer } => self.push_send(values, last, *transfer)?,
            Action::Receive { values, transfer } => self.push_receive(values, *transfer)?,
            Action::Set(values) => {
                let drives = self.drives(values)?;
                self.push_once("set", drives);
            }
            Action::Pulse(text) => {
                let level = self.control(text)?;
                let purpose = format!("pulse {}", level.pin.port);
                self.push_once(purpose, vec![Statement::drive(&level, true)]);
                let end = [vec![Statement::drive(&level, false)], self.restart_count()].concat();
                self.push_once("end the pulse", end);
            }
            Action::Until(text) => {
                let level = self.interface.level(text, Direction::Output)?;
                let statements = Statement::on(Some(&level), vec![stop_count(), self.onward()]);
                self.push(format!("wait for {}", level.pin.port), statements);
            }
            Action::Wait(clocks) => {
                self.push_wait((*clocks).min(i32::MAX as u32) as usize, Vec::new())
            }
            Action::Write { .. } | Action::Read { .. } | Action::Poll { .. } => {
                unreachable!("the bus takes these")
            }
        }
        Ok(())
    }

    /// A word on each clock that the core is ready, with no gap between them.
    fn push_send(
        &mut self,
        values: &BTreeMap<String, Scalar>,
        last: &Option<String>,
        transfer: Transfer,
    ) -> Result<()> {
        let keys = &self.file.handshake;
        let (valid, ready) = (self.optional_control(&keys.start)?, self.status(&keys.in_ready)?);
        let (mut drives, mut counts) = (Vec::new(), Vec::new());
        for (text, value) in values {
            let pin = self.interface.pin(text, Direction::Input)?;
            let Cut { word, count } = self.source(value, pin.bits, Some(transfer))?;
            counts.extend(matches!(word, Term::Word(_)).then_some(count));
            drives.push(Statement::Assign(Term::Pin(pin), word));
        }
        let (count, last) = (shared_count(&counts)?, self.optional_control(last)?);
        if let Some(last) = &last {
            let [early, at_end] = [false, true].map(|it| vec![Statement::drive(last, it)]);
            drives.push(Statement::when(format!("word < {}", count - 1), early, at_end));
        }
        let raise = valid.iter().map(|valid| Statement::drive(valid, true));
        self.push_once(purpose("send", &drives), drives.iter().cloned().chain(raise).collect());
        let release = valid.iter().chain(&last).map(|it| Statement::drive(it, false));
        let finally = release.chain(self.restart_count()).chain([self.onward()]).collect();
        self.push(
            "the core takes a word",
            Statement::on(ready.as_ref(), Statement::turn(count, drives, finally)),
        );
        Ok(())
    }

    fn push_receive(
        &mut self,
        values: &BTreeMap<String, Scalar>,
        transfer: Transfer,
    ) -> Result<()> {
        let valid = self.status(&self.file.handshake.done)?;
        let (mut captures, mut counts) = (Vec::new(), Vec::new());
        for (text, name) in values {
            let pin = self.interface.pin(text, Direction::Output)?;
            let Cut { word, count } = self.sink(&name.to_string(), pin.bits, Some(transfer))?;
            counts.push(count);
            captures.push(Statement::Assign(word, Term::Pin(pin)));
        }
        let (purpose, finally) = (purpose("receive", &captures), vec![stop_count(), self.onward()]);
        captures.extend(Statement::turn(shared_count(&counts)?, Vec::new(), finally));
        self.push(purpose, Statement::on(valid.as_ref(), captures));
        Ok(())
    }
}

/// The number, from 1, of the step that starts the core: its last write, send or pulse before it is
/// first waited for with all its operands. Later ones only steer it, or choose what is read.
fn starting_step(recipe: &[Step]) -> usize {
    let is_operand = |name: &String| {
        *name == BARRETT_MU.to_string() || name.parse().is_ok_and(|it: Field| !it.is_output())
    };
    let loaded = recipe.iter().rposition(|step| step.action.values().iter().any(is_operand));
    let mut start = 0;
    for (place, step) in recipe.iter().enumerate() {
        match step.action {
            Action::Write { .. } | Action::Send { .. } | Action::Pulse(_) => start = place + 1,
            Action::Poll { .. } | Action::Until(_) | Action::Receive { .. }
                if start > 0 && Some(place) > loaded =>
            {
                break;
            }
            _ => {}
        }
    }
    start
}

/// `verb`, and the registers that `statements` move.
pub(super) fn purpose(verb: &str, statements: &[Statement]) -> String {
    let registers = statements.iter().filter_map(|statement| match statement {
        Statement::Assign(Term::Word(words), _) | Statement::Assign(_, Term::Word(words)) => {
            Some(words.register.as_str())
        }
        _ => None,
    });
    [verb].into_iter().chain(registers).collect::<Vec<_>>().join(" ")
}

fn shared_count(counts: &[usize]) -> Result<usize> {
    let count = counts.first().copied().unwrap_or(1);
    let is_shared = counts.iter().all(|&it| it == count);
    require!(is_shared, Inapplicable, "core", "its values have different lengths; give `words`");
    Ok(count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core_file::CoreFile;

    #[test]
    fn the_core_starts_before_the_first_wait_that_follows_its_operands() {
        let (operand, go, poll) = ("{write=0,value='a'}", "{write=1,value=1}", "{poll=1,mask=1}");
        for (steps, start) in [
            (&[operand, go, poll][..], 2),
            (&[operand, go, poll, go, poll], 2),
            (&[operand, go, poll, operand, go, poll], 5),
            (&[poll, "{pulse='start'}", poll], 2),
            (&[operand, "{wait=9}"], 1),
        ] {
            let file = CoreFile::parse(&format!("recipe = [{}]", steps.join(","))).unwrap();
            assert_eq!(starting_step(&file.recipe), start, "{steps:?}");
        }
    }
}
