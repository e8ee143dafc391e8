//! A program as the bits of its three memories. The twin takes the same fields apart.

use cryptosim_kernel::{Bits, counter_width};

use super::{Instruction, Program};
use crate::arithmetic::join;
use crate::microcode::{Address, BASES, Step};

/// An instruction's pause is at most the pipeline's depth.
pub(crate) const PAUSE_BITS: usize = 4;

/// What chooses among no base and an instruction's five.
pub(crate) const BASE_BITS: usize = 3;

/// The bits of the fields whose size depends on the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Widths {
    /// An address of the memories.
    pub address: usize,
    /// The offset of an x or of a result. Only a y is ever a constant, with a whole address.
    pub offset: usize,
    /// An address of the program.
    pub pc: usize,
    /// One of the microcode.
    pub micro_pc: usize,
    /// The cycles of an instruction.
    pub cycles: usize,
    /// The turns of a loop.
    pub turn: usize,
}

/// What a memory holds at power-up.
pub struct Rom<'a> {
    /// The bits in a word.
    pub width: usize,
    /// Each word, with the statement that it is or starts.
    pub words: Vec<(Bits, Option<&'a str>)>,
}

/// Values with their widths, the lowest first.
pub(crate) type Fields = Vec<(usize, usize)>;

pub(crate) fn width(fields: &Fields) -> usize {
    fields.iter().map(|&(_, width)| width).sum()
}

pub(crate) fn pack(fields: impl IntoIterator<Item = (usize, usize)>, bits: &mut Bits) {
    fields.into_iter().fold(0, |low, (value, width)| {
        bits.deposit(low, [value as u64]);
        low + width
    });
}

/// With an offset of this `width`.
pub(crate) fn address(it: Address, width: usize) -> [(usize, usize); 2] {
    [(it.offset as usize, width), (it.base.into(), BASE_BITS)]
}

impl Widths {
    pub(crate) fn instruction(&self, it: &Instruction) -> Fields {
        let own = [
            (it.start, self.micro_pc),
            (it.cycles() - 1, self.cycles),
            (it.pause, PAUSE_BITS),
            (it.target, self.pc),
            (it.repeats, self.turn),
            ((it.repeats > 0).into(), 1),
            (it.is_last.into(), 1),
        ];
        let bases = (1..=BASES).map(|base| (it.bases[base] as usize, self.address));
        let indexed = (1..=BASES).map(|base| (it.indexed[base] as usize & 1, 1));
        own.into_iter().chain(indexed).chain(bases).collect()
    }

    pub(crate) fn step(&self, step: &Step, lanes: usize) -> Fields {
        let mut fields = vec![(step.orders.carry as usize, 2), (step.orders.store as usize, 2)];
        fields.extend(address(step.to, self.offset));
        for (it, [x, y]) in step.orders.lanes.into_iter().zip(step.from).take(lanes) {
            fields.extend([
                (it.source as usize, 2),
                (it.scale as usize, 2),
                (it.negates.into(), 1),
            ]);
            fields.extend([address(x, self.offset), address(y, self.address)].concat());
        }
        fields
    }
}

impl<'a> Rom<'a> {
    fn new(words: impl Iterator<Item = (Fields, Option<&'a str>)>) -> Self {
        let mut rom = Self { width: 0, words: Vec::new() };
        for (fields, remark) in words {
            let mut bits = Bits::default();
            rom.width = width(&fields);
            pack(fields, &mut bits);
            rom.words.push((bits, remark));
        }
        rom
    }
}

impl Program {
    /// The least that hold it.
    pub fn widths(&self) -> Widths {
        let offsets = self.microcode.iter().flat_map(|it| [it.to, it.from[0][0], it.from[1][0]]);
        let most = |of: fn(&Instruction) -> usize| self.instructions.iter().map(of).max();
        Widths {
            address: counter_width(self.image.len() - 1),
            offset: counter_width(offsets.map(|it| it.offset as usize).max().unwrap_or(0)),
            pc: counter_width(self.instructions.len() - 1),
            micro_pc: counter_width(self.microcode.len()),
            cycles: counter_width(most(|it| it.cycles() - 1).unwrap_or(0)).max(PAUSE_BITS),
            turn: counter_width(most(|it| it.repeats).unwrap_or(0)),
        }
    }

    /// The instructions, the microcode and the words of a lane's memory.
    pub fn roms(&self) -> [Rom<'_>; 3] {
        let (widths, width) = (self.widths(), self.config.word_bits() + 1);
        let instructions = self.instructions.iter();
        let steps = self.microcode.iter().enumerate().map(|(address, step)| {
            let user = instructions.clone().find(|it| it.start == address);
            (widths.step(step, self.config.lanes()), user.map(|it| it.statement.as_str()))
        });
        let word = |word| {
            let mut bits = Bits::default();
            join(word, width, &mut bits);
            (bits, None)
        };
        [
            Rom::new(instructions.clone().map(|it| (widths.instruction(it), Some(&*it.statement)))),
            Rom::new(steps),
            Rom { width, words: self.image.chunks(1).map(word).collect() },
        ]
    }
}
