//! The blocks wired together, and one rising edge.

use std::sync::Arc;

use cryptosim_kernel::{Bits, Circuit, Phase, Position, Probes};

use crate::adder::Adder;
use crate::control::Control;
use crate::dsp_multiplier::{DspMultiplier, State};
use crate::memory::{Ram, join, members};
use crate::mover::Mover;
use crate::multiplier::Multiplier;
use crate::program::slots::REGISTER_SLOTS;
use crate::program::{Command, Instruction, Place, Program, Unit};
use crate::rules::{BrokenRule, Rules};
use crate::{Operands, WORD_BITS};

/// A processor that runs one program.
#[derive(Clone)]
pub struct Processor {
    pub(crate) program: Arc<Program>,
    pub(crate) control: Control,
    pub(crate) multipliers: Vec<Lane>,
    pub(crate) adder: Adder,
    pub(crate) mover: Mover,
    pub(crate) rams: Vec<Ram>,
    /// The memory that the adder and the host use.
    home: usize,
    /// The status lines: a bit for each unit that is busy.
    busy: u32,
    /// The units that the next instruction waits for, or all after the last.
    waits_for: u32,
    rules: Rules,
    fault: Option<BrokenRule>,
    /// Of the last commands issued.
    phase: &'static Phase,
}

/// Either kind of multiplier.
#[derive(Clone)]
pub(crate) enum Lane {
    Word(Multiplier),
    Dsp(Box<DspMultiplier>),
}

impl Lane {
    #[inline(always)]
    fn is_busy(&self) -> bool {
        match self {
            Self::Word(unit) => unit.is_busy(),
            Self::Dsp(unit) => unit.state != State::Idle,
        }
    }

    fn start(&mut self, command: &Command) {
        match self {
            Self::Word(unit) => unit.start(command),
            Self::Dsp(unit) => unit.start(command),
        }
    }

    /// It must be busy.
    #[inline(always)]
    fn run(&mut self, ram: &mut Ram, limit: u64) -> u64 {
        match self {
            Self::Word(unit) if limit == 1 => {
                unit.edge(ram);
                1
            }
            Self::Word(unit) => unit.run(ram, limit),
            Self::Dsp(unit) => unit.run(ram, limit),
        }
    }
}

impl Processor {
    /// The state just after the edge that starts `program`. The host has written the operands
    /// through the multiplexer, to all memories at once.
    pub fn start(program: Arc<Program>, operands: &Operands) -> Self {
        let (config, slots) = (program.config, program.names.len());
        let ram = |memory: usize| {
            let is_shared = config.shared_memories() >> memory & 1 == 1;
            Ram::new(if is_shared { slots } else { REGISTER_SLOTS }, config.words())
        };
        let mut rams: Vec<Ram> = (0..config.memories()).map(ram).collect();
        let mut rules = Rules::new(config, slots);
        for (slot, value) in program.host_writes(operands) {
            rules.host_wrote(slot);
            // p and p′ reach the multipliers' registers too.
            let reached =
                if program.inputs.contains(&slot) { config.shared_memories() } else { !0 };
            for memory in members(reached).take_while(|&memory| memory < config.memories()) {
                for word in 0..config.words() {
                    rams[memory].write(slot, word, value.limb_at(word * WORD_BITS) as u32);
                }
            }
        }
        Self {
            control: Control::start(operands.scalar.clone()),
            multipliers: (0..config.multipliers)
                .map(|_| {
                    config.ring().map_or(Lane::Word(Multiplier::default()), |it| {
                        Lane::Dsp(Box::new(DspMultiplier::new(it)))
                    })
                })
                .collect(),
            adder: Adder::default(),
            mover: Mover::default(),
            rams,
            home: config.home(),
            busy: 0,
            waits_for: program.instructions[0].waits_for,
            rules,
            fault: None,
            phase: program.first_phase(),
            program,
        }
    }

    /// The rule that the program broke, if it stopped on one.
    pub fn fault(&self) -> Option<BrokenRule> {
        self.fault
    }

    /// The address of the instruction that is issued next.
    pub fn next_instruction(&self) -> usize {
        self.control.pc
    }

    fn instruction(&self) -> &Instruction {
        &self.program.instructions[self.control.pc]
    }

    /// The busy units that hold up the next instruction, or the end.
    fn awaited(&self, busy: u32) -> u32 {
        busy & self.waits_for
    }

    /// Clocks each of `units` up to `limit` times, and gives the edges until the last fell idle.
    /// The rules make sure that none touches another's words, so their order does not matter.
    #[inline(always)]
    fn clock(&mut self, units: u32, limit: u64) -> u64 {
        let Self { multipliers, adder, mover, rams, home, busy, .. } = self;
        let mut longest = 0;
        let mut note = |unit: Unit, edges: u64, is_busy: bool| {
            longest = edges.max(longest);
            if !is_busy {
                *busy &= !unit.bit();
            }
        };
        for (number, (lane, ram)) in multipliers.iter_mut().zip(&mut *rams).enumerate() {
            if units & Unit::Multiplier(number).bit() != 0 {
                note(Unit::Multiplier(number), lane.run(ram, limit), lane.is_busy());
            }
        }
        if units & Unit::Adder.bit() != 0 {
            note(Unit::Adder, adder.run(rams, *home, limit), adder.is_busy());
        }
        if units & Unit::Mover.bit() != 0 {
            note(Unit::Mover, mover.run(rams, *home, limit), mover.busy);
        }
        longest
    }

    #[inline(never)]
    fn clock_once(&mut self, units: u32) {
        self.clock(units, 1);
    }

    fn issue(&mut self, mut busy: u32, zero: bool) -> Result<(), BrokenRule> {
        let Program { config, instructions, .. } = &*self.program;
        let instruction = &instructions[self.control.pc];
        for command in &instruction.commands {
            self.rules.enter(command, busy)?;
            busy |= command.unit.bit();
            self.busy |= command.unit.bit();
            match command.unit {
                Unit::Multiplier(number) => self.multipliers[number].start(command),
                Unit::Adder => self.adder.start(command, command.targets(config)),
                Unit::Mover => self.mover.start(command, &mut self.rams, config.home()),
            }
        }
        self.phase = instruction.phase.unwrap_or(self.phase);
        self.control.issue(instruction.flow, zero);
        self.waits_for = if self.control.running { self.instruction().waits_for } else { !0 };
        Ok(())
    }
}

impl Circuit for Processor {
    fn step(&mut self) {
        let (busy, zero) = (self.busy, self.adder.zero);
        self.clock_once(busy);
        if self.control.running && self.awaited(busy) == 0 {
            self.fault = self.issue(busy, zero).err();
        }
    }

    #[inline(always)]
    fn steady_step(&mut self) -> bool {
        if self.awaited(self.busy) == 0 || self.fault.is_some() {
            return false;
        }
        // Mostly the multipliers alone are busy, each within a word. That calls nothing.
        let mut others = self.busy;
        for (number, (lane, ram)) in self.multipliers.iter_mut().zip(&mut self.rams).enumerate() {
            if let Lane::Word(unit) = lane
                && unit.accumulating_edge(ram)
            {
                others ^= Unit::Multiplier(number).bit();
            }
        }
        if others != 0 {
            self.clock_once(others);
        }
        true
    }

    fn run(&mut self, limit: u64) -> u64 {
        let busy = self.busy;
        let awaited = self.awaited(busy);
        if awaited == 0 {
            self.step();
            return 1;
        }
        let edges = self.clock(awaited, limit);
        self.clock(busy & !awaited, edges);
        edges
    }

    fn fork(&self, flipped: &[usize]) -> Option<Self> {
        let mut copy = self.clone();
        flipped.iter().for_each(|&place| copy.control.scalar.flip(place));
        Some(copy)
    }

    fn phase(&self) -> Option<&'static Phase> {
        match (self.fault, self.awaited(self.busy), self.control.running) {
            (Some(_), ..) | (_, 0, false) => None,
            (_, 0, true) => self.instruction().phase.or(Some(self.phase)),
            _ => Some(self.phase),
        }
    }

    fn position(&self) -> Option<Position> {
        let counters = vec![("index", self.control.index), ("instruction", self.control.pc)];
        Some(Position { phase: self.phase()?, counters })
    }

    fn probes(&self) -> Probes<Self> {
        crate::probes::declare(self)
    }

    fn result(&self) -> Bits {
        let value = |place: &Place| join(self.rams[place.memory].slot(place.slot));
        self.program.pack(self.program.outputs.iter().map(value), self.adder.zero)
    }
}
