//! Joining scheduled formulas, copies and branches into a program.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use cryptosim_kernel::{Phase, phase};
use cryptosim_schedule::{Effort, Formula, Schedule, Scheduler, Units};

use super::block::{self, Binding, Timed};
use super::{Flow, Instruction, Place, Program, UNITS, Unit, central, slots};
use crate::{Config, Memory, WORD_BITS};

pub(super) static FORMULA: Phase = phase::published("formula", "run the schedule");
static WRITE_BACK: Phase =
    phase::inferred("write-back", "copy a schedule's last products to all memories");

const EVERY_UNIT: u32 = (1 << UNITS) - 1;

/// The address of a branch whose target is still to come.
#[must_use]
pub(super) struct Forward(usize);

pub(super) struct Assembler {
    program: Program,
    /// The phase of the commands that are added next.
    pub(super) phase: &'static Phase,
    /// The slots from here on are temporaries, which every formula uses anew.
    first_temporary: usize,
}

impl Program {
    /// The program that runs one schedule and halts. Each input and each result has a slot of its
    /// own, and every result is an output.
    pub fn of_schedule(config: Config, formula: &Formula, schedule: &Schedule) -> Self {
        let mut assembler = Assembler::new(config, formula.inputs());
        let inputs: Vec<usize> = (slots::NAMES.len()..assembler.first_temporary).collect();
        assembler.program.names.extend(formula.operations().iter().map(|it| it.name.clone()));
        let outputs = assembler.schedule((formula, schedule), &inputs, &[], &FORMULA);
        assembler.finish(inputs, outputs, 1)
    }
}

impl Assembler {
    /// A program whose `variables` take the slots after the units' own, in order.
    pub(super) fn new(config: Config, variables: &[impl AsRef<str>]) -> Self {
        let names = slots::NAMES.into_iter().chain(variables.iter().map(AsRef::as_ref));
        let names: Vec<String> = names.map(str::to_owned).collect();
        let (instructions, inputs, outputs) = Default::default();
        Self {
            first_temporary: names.len(),
            program: Program { config, instructions, names, inputs, outputs, scalar_bits: 0 },
            phase: &FORMULA,
        }
    }

    /// Ends the program on its last instruction, which has commands.
    pub(super) fn finish(
        mut self,
        inputs: Vec<usize>,
        outputs: Vec<Place>,
        scalar_bits: usize,
    ) -> Program {
        if let Some(last) = self.program.instructions.last_mut() {
            last.flow = Flow::Halt;
        }
        let scalar_bits = scalar_bits.next_multiple_of(WORD_BITS);
        Program { inputs, outputs, scalar_bits, ..self.program }
    }

    /// A variable's place.
    pub(super) fn place(&self, slot: usize) -> Place {
        Place { memory: self.program.config.home(), slot }
    }

    /// Runs a formula, and puts the named results into their slots.
    pub(super) fn compute(
        &mut self,
        formula: (&str, Effort),
        inputs: &[usize],
        outputs: &[(&str, usize)],
    ) {
        drop(self.compute_any(formula, inputs, outputs));
    }

    /// Runs a formula, and gives the temporary place of each result by its name.
    pub(super) fn evaluate(
        &mut self,
        formula: (&str, Effort),
        inputs: &[usize],
    ) -> impl Fn(&str) -> Place + use<> {
        self.compute_any(formula, inputs, &[])
    }

    fn compute_any(
        &mut self,
        (source, effort): (&str, Effort),
        inputs: &[usize],
        outputs: &[(&str, usize)],
    ) -> impl Fn(&str) -> Place + use<> {
        let planned = plan(source, &self.program.config, effort);
        let index = {
            let planned = planned.clone();
            move |name: &str| {
                let found = planned.0.operations().iter().rposition(|it| it.name == name);
                found.expect("tests assemble every program")
            }
        };
        let outputs: Vec<_> = outputs.iter().map(|&(name, slot)| (index(name), slot)).collect();
        // Reports show the point formulas' schedules alone, so their extra copies stand apart.
        let is_apart = effort == Effort::Full && self.phase != &super::PRECOMPUTE;
        let after = if is_apart { &WRITE_BACK } else { self.phase };
        let places = self.schedule((&planned.0, &planned.1), inputs, &outputs, after);
        move |name| places[index(name)]
    }

    fn schedule(
        &mut self,
        planned: (&Formula, &Schedule),
        inputs: &[usize],
        outputs: &[(usize, usize)],
        after: &'static Phase,
    ) -> Vec<Place> {
        let (config, first_temporary) = (self.program.config, self.first_temporary);
        let (mut commands, places) =
            block::lower(&config, planned, &Binding { inputs, outputs, first_temporary });
        let names = &mut self.program.names;
        names
            .extend((names.len() - first_temporary..places.len()).map(|index| format!("t{index}")));
        if config.memory == Memory::Central {
            commands = central::through_registers(&config, &commands);
        }
        commands.sort_by_key(|timed| timed.start);

        // An instruction waits for the units whose commands are due to have ended by its start.
        let mut running: Vec<Timed> = Vec::new();
        for group in commands.chunk_by(|a, b| a.start == b.start) {
            let ended = running.extract_if(.., |timed| timed.end <= group[0].start);
            let waits_for = ended.fold(0, |mask, timed| mask | timed.command.unit.bit());
            self.program.instructions.push(Instruction {
                waits_for: if group[0].start == 0 { EVERY_UNIT } else { waits_for },
                commands: group.iter().map(|timed| timed.command).collect(),
                flow: Flow::Next,
                phase: Some(if group[0].is_write_back { after } else { self.phase }),
            });
            running.extend(group);
        }
        places
    }

    /// Copies each value to a slot of every memory. The adder's status then tells of the last.
    pub(super) fn copy(&mut self, from: impl IntoIterator<Item = Place>, to: &[usize]) {
        for (from, &slot) in from.into_iter().zip(to) {
            self.program.instructions.push(Instruction {
                waits_for: EVERY_UNIT,
                commands: vec![block::copy(from, slot)],
                flow: Flow::Next,
                phase: Some(self.phase),
            });
        }
    }

    /// [`Self::copy`] between variables.
    pub(super) fn assign(&mut self, to: &[usize], from: &[usize]) {
        self.copy(from.iter().map(|&slot| self.place(slot)).collect::<Vec<_>>(), to);
    }

    /// The address of the next instruction.
    fn here(&self) -> usize {
        self.program.instructions.len()
    }

    /// An instruction without commands. It waits for no unit but to see a status, so its clock is
    /// hidden behind whatever is running.
    fn flow(&mut self, flow: Flow) {
        let waits_for = if matches!(flow, Flow::IfZero(_)) { Unit::Adder.bit() } else { 0 };
        self.program.instructions.push(Instruction {
            waits_for,
            commands: Vec::new(),
            flow,
            phase: None,
        });
    }

    pub(super) fn jump(&mut self) -> Forward {
        self.branch(Flow::Jump(0))
    }

    /// The adder tests a value by copying it onto itself.
    pub(super) fn if_zero(&mut self, value: Place) -> Forward {
        self.copy([value], &[value.slot]);
        self.branch(Flow::IfZero(0))
    }

    fn branch(&mut self, flow: Flow) -> Forward {
        self.flow(flow);
        Forward(self.here() - 1)
    }

    /// Makes the next instruction the target of `branches`.
    pub(super) fn land(&mut self, branches: impl IntoIterator<Item = Forward>) {
        let here = self.here();
        for Forward(address) in branches {
            if let Flow::Jump(target) | Flow::IfZero(target) | Flow::IfBit(_, target) =
                &mut self.program.instructions[address].flow
            {
                *target = here;
            }
        }
    }

    /// Runs `body` with the index from `count` − 1 down to 0.
    pub(super) fn repeat(&mut self, count: usize, body: impl FnOnce(&mut Self)) {
        self.flow(Flow::Count(count - 1));
        let top = self.here();
        body(self);
        self.flow(Flow::Repeat(top));
    }

    /// Runs `body` with the value of a bit of the scalar register.
    pub(super) fn on_bit(&mut self, offset: usize, mut body: impl FnMut(&mut Self, bool)) {
        let one = self.branch(Flow::IfBit(offset, 0));
        body(self, false);
        let end = self.jump();
        self.land([one]);
        body(self, true);
        self.land([end]);
    }
}

/// A search takes far longer than a run, so each is done once in a process.
fn plan(source: &str, config: &Config, effort: Effort) -> Arc<(Formula, Schedule)> {
    type Asked = (String, Units, Scheduler);
    type Entry = Arc<OnceLock<Arc<(Formula, Schedule)>>>;
    static PLANS: LazyLock<Mutex<HashMap<Asked, Entry>>> = LazyLock::new(Mutex::default);
    let (units, scheduler) = (config.units(), config.scheduler);
    let mut plans = PLANS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let entry = plans.entry((source.to_owned(), units, scheduler)).or_default().clone();
    drop(plans);
    let search = || {
        let formula = Formula::parse(source).expect("tests assemble every program");
        let schedule = scheduler.shortest(&formula, units, effort);
        Arc::new((formula, schedule))
    };
    entry.get_or_init(search).clone()
}
