//! The steps of a recipe.

use cryptosim_ops::Operation;
use cryptosim_text::refuse;

use super::Builder;
use super::builder::{start_count, stop_count};
use crate::Result;
use crate::core_file::{Action, Step};
use crate::interface::Direction;
use crate::program::{Bits, Block, Statement, block, when};

impl Builder<'_> {
    pub(super) fn recipe(&mut self, drives: Block) -> Result<()> {
        let file = self.file;
        self.push_once("give the operands that have ports", block![drives, start_count()]);
        let uses_bus = file.recipe.iter().any(|step| step.action.uses_bus());
        let bus = uses_bus.then(|| self.bus()).transpose()?;
        let start = starting_step(&file.recipe, self.operation);
        for (step, number) in file.recipe.iter().zip(1..) {
            self.is_started = number > start;
            let pushed = match &bus {
                Some(bus) if step.action.uses_bus() => self.push_access(bus, &step.action),
                _ => self.push_step(&step.action),
            };
            pushed.map_err(|cause| {
                refuse!(Unusable, "core", "step {number} of the recipe: {cause}")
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
                let drives = self.inputs(values, None)?.0;
                self.push_once("set", drives);
            }
            Action::Pulse(text) => {
                let level = self.control(text)?;
                self.push_once(format!("pulse {}", level.pin.port), block![level.drive(true)]);
                self.push_once("end the pulse", block![level.drive(false), self.restart_count()]);
            }
            Action::Until(text) => {
                let level = self.interface.level(text, Direction::Output)?;
                let statements = when(level.active(), [stop_count(), self.onward()]);
                self.push(format!("wait for {}", level.pin.port), statements);
            }
            Action::Wait(clocks) => self.push_wait((*clocks).min(i32::MAX as u32) as usize, []),
            Action::Write { .. } | Action::Read { .. } | Action::Poll { .. } => {
                unreachable!("the bus takes these")
            }
        }
        Ok(())
    }
}

/// The number, from 1, of the step that starts the core: its last write, send or pulse before it is
/// first waited for with all its operands. Later ones only steer it, or choose what is read.
fn starting_step(recipe: &[Step], operation: &Operation) -> usize {
    let is_operand = |name: &String| operation.input_named(name).is_some();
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
        Statement::Assign(Bits::Slice { register, .. }, _)
        | Statement::Assign(_, Bits::Slice { register, .. }) => Some(register.as_str()),
        _ => None,
    });
    [verb].into_iter().chain(registers).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use cryptosim_ops::{Op, describe};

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
            assert_eq!(starting_step(&file.recipe, describe(Op::Modadd)), start, "{steps:?}");
        }
    }
}
