//! The states of the source and the sink, while they are being written.

use std::collections::{BTreeMap, BTreeSet};

use cryptosim_ops::{Dimensions, Field, Operation, describe};
use cryptosim_vectors::Parameters;
use num_bigint::BigUint;

use super::pressure::Outlet;
use super::variables::*;
use crate::core_file::{CoreFile, named};
use crate::interface::{Direction, Interface, Level, Pin};
use crate::program::{
    Block, Compare, Condition, Machine, Program, State, Statement, Variable, block, either, when,
};
use crate::{Knob, Result};

pub(crate) struct Builder<'a> {
    pub(crate) file: &'a CoreFile,
    pub(crate) interface: &'a Interface,
    pub(crate) operation: &'static Operation,
    pub(crate) dimensions: Dimensions,
    /// What a core gives in place of the result.
    pub(crate) expect: Option<Field>,
    /// What a vector gives the core, and the bits that the core takes of each.
    pub(crate) taken: BTreeMap<Field, usize>,
    /// What the core gives back, likewise.
    pub(crate) given: BTreeMap<Field, usize>,
    /// Whether an output that gives it is declared signed.
    pub(crate) gives_signed: bool,
    pub(crate) program: Program,
    /// The side whose states are being pushed.
    pub(super) side: Side,
    states: Vec<State>,
    /// The sides that are finished.
    pub(super) sides: Vec<Machine>,
    /// The knobs that the machines so far obey.
    pub(crate) knobs: BTreeSet<Knob>,
    /// What the memories and the monitors do on every edge, and what follows the judge's turn.
    pub(super) memory_turn: Block,
    pub(super) monitors: Block,
    pub(super) aftermath: Block,
    /// What the monitors do on the first edges after a reset.
    pub(super) recovering: Block,
    /// What the outlets do on every edge, and when another job becomes the oldest.
    pub(super) pressing: Block,
    pub(super) arming: Block,
    /// That the bench's `ready` is up, if it may be down.
    pub(super) is_taken: Option<Condition>,
    /// That the core shows itself free, if it is started by a handshake.
    pub(super) is_free: Option<Condition>,
    /// What the falling edge does to an early `start`.
    pub(super) withdrawing: Block,
    pub(super) enable: Option<Level>,
    /// The inputs that are inactive unless a state raises them.
    pub(super) controls: Vec<Level>,
    /// The variables that every reset clears.
    pub(super) cleared: Vec<Variable>,
    /// The counts of jobs that it sets back to those that were reported.
    pub(super) restarted: Vec<Variable>,
    /// Whether the step that is being written comes after the one that starts the core.
    pub(super) is_started: bool,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(
        file: &'a CoreFile,
        interface: &'a Interface,
        parameters: &Parameters,
        expect: Option<Field>,
    ) -> Self {
        let (operation, mut dimensions) = (describe(parameters.op), parameters.dimensions());
        let stated =
            file.domain.exponent_bits.as_ref().and_then(|it| interface.product(&it.to_string()));
        let stated = stated.map(|bits| bits.min(u32::MAX.into()) as usize);
        dimensions.exponent_bits = dimensions.exponent_bits.or(stated);
        Self {
            file,
            interface,
            operation,
            dimensions,
            expect,
            taken: BTreeMap::new(),
            given: BTreeMap::new(),
            gives_signed: false,
            program: Program::default(),
            side: SOURCE,
            states: Vec::new(),
            sides: Vec::new(),
            knobs: BTreeSet::new(),
            memory_turn: Vec::new(),
            monitors: Vec::new(),
            aftermath: Vec::new(),
            recovering: Vec::new(),
            withdrawing: Vec::new(),
            pressing: Vec::new(),
            arming: Vec::new(),
            is_taken: None,
            is_free: None,
            enable: None,
            controls: Vec::new(),
            cleared: vec![GAP],
            restarted: vec![GIVEN],
            is_started: false,
        }
    }

    /// The variable that chooses a word of a number.
    pub(super) fn word(&self) -> Variable {
        self.side.word
    }

    /// What leads to the state that is pushed next.
    pub(super) fn hither(&self) -> Statement {
        self.side.step.becomes(self.states.len())
    }

    /// What leaves that state for the one after it.
    pub(super) fn onward(&self) -> Statement {
        self.side.step.becomes(self.states.len() + 1)
    }

    pub(super) fn push(&mut self, purpose: impl Into<String>, statements: Block) {
        self.states.push(State { purpose: purpose.into(), statements });
    }

    /// A state that takes one clock.
    pub(super) fn push_once(&mut self, purpose: impl Into<String>, statements: Block) {
        self.push(purpose, block![statements, self.onward()]);
    }

    /// A state that waits for `clocks`, and then does `finally`.
    pub(super) fn push_wait(
        &mut self,
        clocks: usize,
        finally: impl IntoIterator<Item = Statement>,
    ) {
        if clocks > 0 {
            self.push(
                format!("wait {clocks}"),
                self.turn(clocks, [], block![finally, self.onward()]),
            );
        }
    }

    /// The end of one of `count` turns: `again` with the next word, or `finally` after the last.
    pub(super) fn turn(
        &self,
        count: usize,
        again: impl IntoIterator<Item = Statement>,
        finally: impl IntoIterator<Item = Statement>,
    ) -> Block {
        let word = self.side.word;
        match count {
            1 => block![finally],
            _ => block![either(
                word.below(count - 1),
                block![word.increment(), again],
                block![word.becomes(0), finally]
            )],
        }
    }

    /// What has an eager job go on to the next state within this turn.
    pub(super) fn hurry(&mut self) -> Block {
        when(self.knob(Knob::Eager).set(), AGAIN.becomes(1))
    }

    /// Makes a machine of the states so far. Gives the condition that it is past the last one.
    pub(super) fn end_side(&mut self) -> Condition {
        self.end_side_with(|_| Vec::new())
    }

    /// `closing` is given that condition, and ends each pass through the states.
    fn end_side_with(&mut self, closing: impl FnOnce(Condition) -> Block) -> Condition {
        let (Side { purpose, step, word }, states) = (self.side, std::mem::take(&mut self.states));
        let is_through = step.equals(states.len());
        let mut turn = block![Statement::Case(step, states), closing(is_through.clone())];
        if step == SOURCE.step {
            turn = block![Statement::Repeat(AGAIN, turn)];
        }
        self.sides.push(Machine { purpose, statements: when(MOVING.set(), turn) });
        self.cleared.extend([step, word]);
        self.side = SOURCE;
        is_through
    }

    /// The states that follow are the sink's. After its last one, the source reads the next job at once.
    pub(super) fn begin_sink(&mut self) {
        self.end_side_with(|is_through| {
            when(is_through, [SOURCE.step.becomes(0), AGAIN.becomes(1)])
        });
        self.side = SINK;
    }

    /// What a recipe's step does to the count of cycles, if it could be the one that starts the core.
    pub(super) fn restart_count(&self) -> Option<Statement> {
        (!self.is_started).then(start_count)
    }

    /// Gives `pin` its value from the start.
    pub(super) fn preset(&mut self, pin: &Pin, value: &BigUint) {
        let port = self.program.initial.entry(pin.port.clone()).or_default();
        (0..pin.bits as u64).for_each(|bit| port.set_bit(pin.low as u64 + bit, value.bit(bit)));
    }

    /// An input that is inactive unless a step raises it.
    pub(super) fn control(&mut self, text: &str) -> Result<Level> {
        let level = self.interface.level(text, Direction::Input)?;
        self.keep_inactive(level.clone());
        Ok(level)
    }

    /// From the start, and through every reset.
    pub(super) fn keep_inactive(&mut self, level: Level) {
        if self.controls.iter().all(|it| it.pin != level.pin) {
            self.preset(&level.pin, &(!level.is_high).into());
            self.controls.push(level);
        }
    }

    /// If the core has an `out_ready` and its results `can_wait`, makes an outlet of it with `valid` and
    /// these `outputs`. Gives the condition that it is up.
    pub(super) fn out_ready<'b>(
        &mut self,
        valid: &Level,
        outputs: impl Iterator<Item = &'b String>,
        can_wait: bool,
    ) -> Result<Option<Condition>> {
        let keys = &self.file.handshake;
        let Some(text) = named(&keys.out_ready).filter(|_| can_wait) else { return Ok(None) };
        let (valid, ready) = (valid.clone(), self.interface.level(text, Direction::Input)?);
        let payload = outputs.map(|it| self.interface.pin(it, Direction::Output));
        let payload = payload
            .chain(self.status(&keys.out_last)?.map(|it| Ok(it.pin)))
            .collect::<Result<_>>()?;
        let (is_up, variables) = (ready.active(), [Variable("out_stall"), Variable("out_waited")]);
        self.press(Outlet { valid, ready, payload, may_wait: true, is_steady: true, variables });
        Ok(Some(is_up))
    }

    pub(super) fn optional_control(&mut self, key: &Option<String>) -> Result<Option<Level>> {
        named(key).map(|text| self.control(text)).transpose()
    }

    /// An output of one bit, if `key` names one.
    pub(super) fn status(&self, key: &Option<String>) -> Result<Option<Level>> {
        named(key).map(|text| self.interface.level(text, Direction::Output)).transpose()
    }

    /// The pin that `key` names, if it names one.
    pub(super) fn pin(&self, key: &Option<String>, direction: Direction) -> Result<Option<Pin>> {
        named(key).map(|text| self.interface.pin(text, direction)).transpose()
    }
}

/// That a pin is active, if the core has it.
pub(super) fn active(level: &Option<Level>) -> Option<Condition> {
    level.as_ref().map(Level::active)
}

/// What drives a pin, if the core has it.
pub(super) fn drive(level: &Option<Level>, is_active: bool) -> Option<Statement> {
    level.as_ref().map(|level| level.drive(is_active))
}

/// Counts cycles from this edge, at which the core samples what it was given.
pub(super) fn start_count() -> Statement {
    BEGAN.becomes(CLOCKS)
}

/// The core's edge that raised what the bench sees now was the one before.
pub(super) fn stop_count() -> Statement {
    CYCLES.becomes(CLOCKS - BEGAN - 1)
}
