//! `fast` mode: each instruction is finished before the next starts, with no pipeline.

use cryptosim_kernel::{Bits, PhaseCycles};

use crate::arithmetic::{Wide, Word, join};
use crate::microcode::{Address, DESTINATION, Scale, Source, Store, age};
use crate::program::{Instruction, Program};

/// An instruction that has run.
pub struct Completion<'a> {
    /// Which it is.
    pub instruction: &'a Instruction,
    /// The first cycle on which all of its result is stored.
    pub cycle: u64,
    address: Option<usize>,
    words: &'a [Word],
    word_bits: usize,
}

impl Completion<'_> {
    /// The addresses of its result; `None` for the index.
    pub fn place(&self) -> Option<std::ops::Range<usize>> {
        self.address.map(|first| first..first + self.words.len())
    }

    /// Its result in two's complement, with the sign above its words.
    pub fn value(&self) -> Bits {
        let mut value = Bits::default();
        join(self.words, self.word_bits, &mut value);
        if self.words.last().is_some_and(|top| *top < 0) {
            value.flip(self.words.len() * self.word_bits);
        }
        value
    }
}

/// Runs `program` on a value for each of its inputs. Gives what the host reads, and the cycles.
pub fn jump(
    program: &Program,
    inputs: &[Bits],
    mut observe: impl FnMut(Completion<'_>),
) -> (Bits, PhaseCycles) {
    let (format, lanes) = (program.format(), program.config.lanes());
    let (mut memory, mut cycles) = (program.loaded(inputs), PhaseCycles::default());
    let (mut sum, mut quotient, mut index) = (Wide::default(), 0, [0]);
    for instruction in program.trace() {
        let bases = instruction.bases_at(index[0] as u32);
        let place = |it: Address| it.among(&bases);
        let steps = &program.microcode[instruction.start..][..instruction.steps];
        for step in steps {
            sum = format.kept(sum, step.orders.carry);
            for (order, [x, y]) in step.orders.lanes.into_iter().zip(step.from).take(lanes) {
                // A word from the accumulator is also on its way to the scratch word that x names.
                let x = match order.source {
                    Source::Memory | Source::Accumulator => memory[place(x)],
                    Source::Quotient => quotient,
                };
                let product = format.product([x, memory[place(y)]]);
                if order.scale == Scale::Quotient {
                    quotient = format.word(product);
                }
                sum = format.add(sum, product, order);
            }
            match step.orders.store {
                Store::Nowhere => {}
                Store::Index => index = [format.word(sum)],
                store => memory[place(step.to)] = format.stored(sum, store),
            }
        }
        let (last, first) = (&steps[steps.len() - 1], bases[usize::from(DESTINATION)] as usize);
        let address = (last.orders.store != Store::Index).then_some(first);
        observe(Completion {
            instruction,
            cycle: cycles.total() + (steps.len() - 1 + age::STORED) as u64,
            address,
            words: address.map_or(&index, |first| &memory[first..=place(last.to)]),
            word_bits: format.word_bits,
        });
        cycles.add(instruction.phase, instruction.cycles() as u64);
    }
    (program.result(&memory), cycles)
}
