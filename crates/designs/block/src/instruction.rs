//! The steward's instructions: what they mean, how long they take, and their bits.

use cryptosim_kernel::{Bits, Phase};

/// The values are the codes in the Verilog.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    /// The target becomes the source.
    Move = 0,
    Add = 1,
    /// Adds if the last result was negative.
    Restore = 2,
    /// `limit` times: doubles the target, and then subtracts the source, or adds it to a negative one.
    /// That keeps a number from −N up to N within those bounds.
    Double = 3,
    Subtract = 4,
    /// Requires the two to be equal.
    Match = 5,
    /// Requires the target to be the smaller.
    Below = 6,
    /// Starts the target's core, on `limit` bits of its exponent.
    Start = 8,
    /// The same on as many bits as the last number from a buffer had, so that the time tells them.
    StartShort = 9,
    /// Records, as check number `limit`, whether all that was required since the last has held.
    Check = 10,
}

impl Op {
    /// Whether it moves no word.
    pub(crate) fn is_order(self) -> bool {
        matches!(self, Self::Start | Self::StartShort | Self::Check)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    /// It reads as zeros.
    Nothing,
    Constants,
    Inputs,
    Outputs,
    Store,
    Core(usize),
}

impl Space {
    /// Whether its addresses count bits, and not words.
    pub(crate) fn is_buffer(self) -> bool {
        matches!(self, Self::Inputs | Self::Outputs)
    }

    pub(crate) fn core(self) -> Option<usize> {
        if let Self::Core(core) = self { Some(core) } else { None }
    }

    fn code(self) -> usize {
        match self {
            Self::Nothing => 0,
            Self::Constants => 1,
            Self::Inputs => 2,
            Self::Outputs => 3,
            Self::Store => 4,
            Self::Core(core) => 6 + core,
        }
    }
}

/// A number's place. In a buffer, the offset and the length are in bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub(crate) space: Space,
    pub(crate) offset: usize,
    pub(crate) length: usize,
}

impl Number {
    pub(crate) const ZERO: Self = Self { space: Space::Nothing, offset: 0, length: 0 };

    /// Its lowest words or bits, up to this `length`.
    pub(crate) fn low(self, length: usize) -> Self {
        Self { length: self.length.min(length), ..self }
    }

    /// What lies above those.
    pub(crate) fn above(self, length: usize) -> Self {
        Self { offset: self.offset + length, length: self.length.saturating_sub(length), ..self }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub(crate) op: Op,
    pub(crate) target: Number,
    pub(crate) source: Number,
    /// Of the steward, in the target.
    pub(crate) words: usize,
    /// The source's length, unless the operation says otherwise.
    pub(crate) limit: usize,
    pub(crate) is_last: bool,
    pub(crate) phase: &'static Phase,
}

/// The bits of the fields whose size depends on the program.
#[derive(Clone, Copy, Debug)]
pub struct Widths {
    /// An address in any space.
    pub offset: usize,
    /// The count of a target's words, less one.
    pub words: usize,
    /// A limit.
    pub limit: usize,
}

impl Instruction {
    /// The edges before the one on which it needs its cores to be idle.
    pub(crate) const FETCHING: u64 = 2;

    /// The edges from that one on, with words of `word_bits`.
    pub(crate) fn cycles(&self, word_bits: usize) -> u64 {
        let beats = |it: Number| if it.space.is_buffer() { word_bits } else { 1 };
        let adding = if self.op == Op::Move { 0 } else { 2 };
        let reading = 1 + usize::from(self.source.space.is_buffer());
        let pass = 1 + self.words * (reading + beats(self.source) + adding + beats(self.target));
        match self.op {
            op if op.is_order() => 2,
            Op::Double => (self.limit * pass) as u64,
            _ => pass as u64,
        }
    }

    pub(crate) fn cores(&self) -> impl Iterator<Item = usize> {
        [self.target, self.source].into_iter().filter_map(|it| it.space.core())
    }

    /// Its bits, and their number.
    pub(crate) fn encode(&self, widths: Widths) -> (Bits, usize) {
        let fields = [
            (self.limit, widths.limit),
            (self.words - 1, widths.words),
            (self.source.offset, widths.offset),
            (self.target.offset, widths.offset),
            (self.source.space.code(), 3),
            (self.target.space.code(), 3),
            (self.op as usize, 4),
            (self.is_last.into(), 1),
        ];
        let (mut bits, mut low) = (Bits::default(), 0);
        for (value, width) in fields {
            bits.deposit(low, [value as u64]);
            low += width;
        }
        (bits, low)
    }
}

impl std::fmt::Display for Instruction {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { op, target, source, words, limit, phase, .. } = self;
        let place = |it: &Number| format!("{:?}[{}]", it.space, it.offset);
        match op {
            Op::Check => write!(out, "{}: Check {limit}", phase.name),
            Op::Start | Op::StartShort => {
                write!(out, "{}: {op:?} {}, {limit}", phase.name, place(target))
            }
            _ => write!(
                out,
                "{}: {op:?} {}, {words} words, {}, {limit}",
                phase.name,
                place(target),
                place(source)
            ),
        }
    }
}
