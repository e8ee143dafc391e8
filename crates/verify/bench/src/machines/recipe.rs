//! The steps of a recipe.

use std::collections::BTreeSet;

use cryptosim_ops::Operation;
use cryptosim_text::refuse;

use super::Builder;
use super::builder::{start_count, stop_count};
use super::stream::first_of_sink;
use super::variables::*;
use crate::core_file::{Action, Step};
use crate::interface::Direction;
use crate::program::{Bits, Block, Compare, Statement, block, when};
use crate::{Knob, Result};

impl Builder<'_> {
    /// If it `is_stream`, its receives are the sink's.
    pub(super) fn recipe(&mut self, drives: Block, is_stream: bool) -> Result<()> {
        let (file, steps) = (self.file, &self.file.recipe);
        let hurry =
            if is_stream && self.knobs.contains(&Knob::Eager) { self.hurry() } else { Vec::new() };
        self.push_once("give the operands that have ports", block![drives, start_count(), hurry]);
        let bus =
            steps.iter().any(|step| step.action.uses_bus()).then(|| self.bus()).transpose()?;
        let received = |step: &Step| match &step.action {
            Action::Receive { values, .. } => Some(Vec::from_iter(values.keys().cloned())),
            _ => None,
        };
        let (valid, last_receive) = (
            self.status(&file.handshake.done)?,
            steps.iter().rposition(|it| received(it).is_some()),
        );
        if let Some(valid) = valid.as_ref().filter(|_| last_receive.is_some()) {
            let pins = BTreeSet::from_iter(steps.iter().filter_map(received).flatten());
            // Where the pins take turns, those that are not read may change.
            let is_shared =
                |pin: &&String| steps.iter().filter_map(received).all(|it| it.contains(pin));
            self.is_taken = self.out_ready(valid, pins.iter().filter(is_shared), true)?;
        }
        let (start, sink) =
            (starting_step(steps, self.operation), first_of_sink(file).filter(|_| is_stream));
        for (place, Step { action, .. }) in steps.iter().enumerate() {
            self.is_started = place >= start;
            if sink == Some(place) {
                self.begin_sink();
            }
            let next = steps.get(place + 1).map(|it| &it.action);
            let pushed = match &bus {
                Some(bus) if action.uses_bus() => {
                    self.push_access(bus, action, next.is_some_and(Action::uses_bus))
                }
                _ => self.push_step(action, next, last_receive == Some(place)),
            };
            pushed.map_err(|cause| {
                refuse!(Unusable, "core", "step {} of the recipe: {cause}", place + 1)
            })?;
        }
        if let Some((valid, sink)) = valid.zip(sink) {
            let is_awaited = ANSWERED.below(GIVEN) & SINK.step.below(steps.len() - sink);
            self.forbid_stray(&valid, None, !is_awaited, "is up with no word left to give");
        }
        let captures = self.captures()?;
        if !captures.is_empty() {
            self.push_once("take the outputs that have ports", captures);
        }
        Ok(())
    }

    fn push_step(
        &mut self,
        action: &Action,
        next: Option<&Action>,
        is_last_receive: bool,
    ) -> Result<()> {
        match action {
            Action::Send { values, last, transfer } => {
                let is_followed = matches!(next, Some(Action::Send { .. }));
                let keys = &self.file.handshake;
                self.optional_control(&keys.in_last)?;
                let last = if last.is_none() && !is_followed { &keys.in_last } else { last };
                self.push_send(values, last, *transfer, is_followed)?;
            }
            Action::Receive { values, transfer } => {
                self.push_receive(values, *transfer, is_last_receive)?
            }
            Action::Set(values) => {
                let drives = self.inputs(values, None)?.0;
                self.push_once("set", drives);
            }
            Action::Pulse(text) => {
                let level = self.control(text)?;
                self.push_once(format!("pulse {}", level.pin), block![level.drive(true)]);
                self.push_once("end the pulse", block![level.drive(false), self.restart_count()]);
            }
            Action::Until(text) => {
                let level = self.interface.level(text, Direction::Output)?;
                let statements = when(level.active(), [stop_count(), self.onward()]);
                self.push(format!("wait for {}", level.pin), statements);
            }
            Action::Wait(clocks) => self.push_wait((*clocks).min(i32::MAX as u32) as usize, []),
            Action::Write { .. }
            | Action::Read { .. }
            | Action::Sense { .. }
            | Action::Poll { .. } => {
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
