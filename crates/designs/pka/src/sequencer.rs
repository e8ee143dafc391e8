//! The sequencer. It counts through an instruction's steps and its pause, while it fetches the next.
//!
//! Nothing that the datapath works out reaches its counters. The index only moves addresses.

use crate::microcode::Bases;
use crate::program::Instruction;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sequencer {
    pub(crate) running: bool,
    /// The address of the instruction after the present one.
    pub(crate) pc: usize,
    /// That of the one in the program memory's output register.
    pub(crate) next: usize,
    /// That of the one whose fields the registers hold.
    pub(crate) present: usize,
    /// The finished turns of the loop.
    pub(crate) turn: usize,
    pub(crate) micro_pc: usize,
    /// The instruction's cycles after this one.
    pub(crate) left: usize,
    pub(crate) pause: usize,
    pub(crate) index: u32,
}

impl Sequencer {
    /// Just after the edge that samples `start`.
    pub(crate) fn started(program: &[Instruction]) -> Self {
        let mut sequencer = Self { running: true, ..Self::default() };
        sequencer.load(program);
        sequencer
    }

    /// The present instruction's addresses with the index added, after a constant 0.
    #[inline(always)]
    pub(crate) fn bases(&self, program: &[Instruction]) -> Bases {
        program[self.present].bases_at(self.index)
    }

    /// One edge. Gives the address of the step that it issues.
    #[inline(always)]
    pub(crate) fn step(&mut self, program: &[Instruction]) -> usize {
        let (present, fetched) = (&program[self.present], self.pc);
        let is_issuing = self.left >= self.pause;
        let issued = if is_issuing { self.micro_pc } else { 0 };
        self.micro_pc = self.micro_pc.wrapping_add(is_issuing.into());
        match self.left.checked_sub(1) {
            Some(left) => self.left = left,
            None if present.is_last => self.running = false,
            None => self.load(program),
        }
        self.next = fetched;
        issued
    }

    fn load(&mut self, program: &[Instruction]) {
        let next = &program[self.next];
        (self.present, self.micro_pc) = (self.next, next.start);
        (self.left, self.pause) = (next.cycles() - 1, next.pause);
        let goes_back = next.repeats > 0 && self.turn != next.repeats;
        if next.repeats > 0 {
            self.turn = if goes_back { self.turn + 1 } else { 0 };
        }
        self.pc = if goes_back || next.is_last { next.target } else { self.pc + 1 };
    }
}
