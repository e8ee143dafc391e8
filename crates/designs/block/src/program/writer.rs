//! A program while it is written.

use cryptosim_kernel::{Bits, Phase};

use super::{Program, Routine, WIPE};
use crate::instruction::{Instruction, Number, Op, Space};
use crate::map::{BUS_BITS, Field, words};
use crate::{Core, Map, Word, word_at};

pub(super) struct Writer {
    pub(super) program: Program,
    /// That of the instructions which come next.
    pub(super) phase: &'static Phase,
}

/// All words of `field`.
fn in_buffer(space: Space, field: &Field) -> Number {
    Number { space, offset: BUS_BITS * field.offset, length: BUS_BITS * field.words() }
}

impl Writer {
    /// The wipe comes first.
    pub(super) fn new(core: Core, map: Map) -> Self {
        let (instructions, constants) = Default::default();
        Self {
            program: Program {
                core,
                map,
                instructions,
                entries: [0; 3],
                constants,
                store_words: 0,
            },
            phase: &WIPE,
        }
    }

    pub(super) fn input(&self, name: &str) -> Number {
        let field = self.program.map.inputs.iter().find(|it| it.name == name);
        in_buffer(Space::Inputs, field.expect("the map has the program's inputs"))
    }

    pub(super) fn output(&self, name: &str) -> Number {
        let field = self.program.map.outputs.iter().find(|it| it.name == name);
        in_buffer(Space::Outputs, field.expect("the map has the program's outputs"))
    }

    /// Sets this many words of the store aside.
    pub(super) fn reserve(&mut self, length: usize) -> Number {
        self.program.store_words += length;
        Number { space: Space::Store, offset: self.program.store_words - length, length }
    }

    pub(super) fn constant_words(&mut self, words: impl IntoIterator<Item = Word>) -> Number {
        let offset = self.program.constants.len();
        self.program.constants.extend(words);
        Number { space: Space::Constants, offset, length: self.program.constants.len() - offset }
    }

    pub(super) fn constant(&mut self, value: &Bits, words: usize) -> Number {
        let width = self.program.core.word_bits();
        self.constant_words((0..words).map(|word| word_at(value, word * width, width)))
    }

    pub(super) fn limited(&mut self, op: Op, target: Number, source: Number, limit: usize) {
        let unit = if target.space.is_buffer() { self.program.core.word_bits() } else { 1 };
        let words = if op.is_order() { 1 } else { target.length.div_ceil(unit) };
        self.program.instructions.push(Instruction {
            op,
            target,
            source,
            words,
            limit,
            is_last: false,
            phase: self.phase,
        });
    }

    /// Over all words of `target`. A shorter `source` has zeros above it.
    pub(super) fn pass(&mut self, op: Op, target: Number, source: Number) {
        self.limited(op, target, source, source.length);
    }

    pub(super) fn set(&mut self, target: Number, source: Number) {
        self.pass(Op::Move, target, source);
    }

    /// Sets `target` to a number in a buffer, and requires it to fit.
    pub(super) fn load(&mut self, target: Number, source: Number) {
        self.set(target, source);
        let width = self.program.core.word_bits();
        let excess = source.above(target.length * width);
        if excess.length > 0 {
            self.pass(
                Op::Match,
                Number { length: excess.length.div_ceil(width), ..Number::ZERO },
                excess,
            );
        }
    }

    pub(super) fn check(&mut self, number: usize) {
        self.limited(Op::Check, Number::ZERO, Number::ZERO, number);
    }

    /// Overwrites both buffers and the store, which must have all of its numbers by now.
    pub(super) fn wipe_own(&mut self) {
        let Program { map, store_words, .. } = &self.program;
        let lengths = [BUS_BITS * words(&map.inputs), BUS_BITS * words(&map.outputs), *store_words];
        for (space, length) in
            [Space::Inputs, Space::Outputs, Space::Store].into_iter().zip(lengths)
        {
            if length > 0 {
                self.set(Number { space, offset: 0, length }, Number::ZERO);
            }
        }
    }

    /// Ends the wipe. Both kinds of job start next, unless [`Self::begin_job`] sets them apart.
    pub(super) fn end_wipe(&mut self) {
        // It waits for the cores. It is all of a verifier's wipe, as nothing there is secret.
        for core in 0..self.program.core.count() {
            self.set(
                Number { length: 1, ..Number::ZERO },
                Number { space: Space::Core(core), ..Number::ZERO },
            );
        }
        self.stop();
        self.program.entries[Routine::FirstJob as usize] = self.program.instructions.len();
        self.begin_job();
    }

    pub(super) fn begin_job(&mut self) {
        self.program.entries[Routine::Job as usize] = self.program.instructions.len();
    }

    fn stop(&mut self) {
        self.program.instructions.last_mut().expect("a routine has an instruction").is_last = true;
    }

    pub(super) fn finish(mut self) -> Program {
        self.stop();
        // A memory has an address of one bit at least.
        self.program.constants.resize(self.program.constants.len().max(2), 0);
        self.program
    }

    /// Writes what `work` does for each of two `halves`. On two cores they take turns at each start, so both are busy.
    pub(super) fn for_both<T>(&mut self, halves: &[T; 2], work: impl Fn(&mut Self, &T)) {
        let (start, phase) = (self.program.instructions.len(), self.phase);
        let both = halves.each_ref().map(|half| {
            self.phase = phase;
            work(self, half);
            self.program.instructions.split_off(start)
        });
        let takes_turns = self.program.core.count() == 2;
        let ends_turn =
            |it: &Instruction| takes_turns && matches!(it.op, Op::Start | Op::StartShort);
        let mut turns = both.each_ref().map(|half| half.split_inclusive(ends_turn));
        while let due @ ([Some(_), _] | [_, Some(_)]) = turns.each_mut().map(Iterator::next) {
            self.program.instructions.extend(due.into_iter().flatten().flatten().cloned());
        }
    }
}
