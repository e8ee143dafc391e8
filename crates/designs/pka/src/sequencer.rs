//! The sequencer. It counts through an instruction's steps and its pause, while it fetches the next.
//!
//! Nothing that the datapath works out reaches its counters. The index only moves addresses.

use std::ops::Range;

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

    /// How many of the next `limit` edges belong to the present instruction, and the addresses of the
    /// steps that the first of them issue. The others issue step 0.
    #[inline(always)]
    pub(crate) fn stretch(&self, limit: u64) -> (usize, Range<usize>) {
        let edges = limit.min(self.left as u64 + 1) as usize;
        let steps = (self.left + 1).saturating_sub(self.pause).min(edges);
        (edges, self.micro_pc..self.micro_pc + steps)
    }

    /// Takes such a stretch of `edges`.
    #[inline(always)]
    pub(crate) fn pass(&mut self, edges: usize, program: &[Instruction]) {
        self.micro_pc = self.stretch(edges as u64).1.end;
        // An instruction has two edges or more, and its first fetches the next.
        self.next = self.pc;
        match self.left.checked_sub(edges) {
            Some(left) => self.left = left,
            None if program[self.present].is_last => (self.running, self.left) = (false, 0),
            None => self.load(program),
        }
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
