//! A processing unit. P and Z are two of them.
//!
//! ```text
//!       fetch        │     execute      │      write back
//!  U ──────► left ───┼──► ┌───────┐     │   ┌► halve ──► U
//!  V ──────► right ──┼──► │ adder ├► sum┼───┼► register A
//!  ▲ {A₀, q}         │    └─carry─┘     │   └► memory section
//! ```
//!
//! The loop computes U ← (U + V) / 2 a word at a time. A word of the half needs bit 0 of the next
//! word of the sum, which the adder is just producing. The last word takes the adder's carry
//! instead, so U + V may be one bit longer than the M words.

use std::cell::Cell;
use std::ops::Range;

use cryptosim_kernel::{Bits, ShiftRegister, Word, WordFormat};

use crate::control::Addresses;
use crate::memory::Row;

/// What a pipeline stage does with its word. The values are the codes in waveforms and the twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StageWork {
    Idle = 0,
    Load = 1,
    Prepare = 2,
    Iterate = 3,
    Compare = 4,
    Output = 5,
}

/// The registers between the stages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pipeline<const L: usize> {
    pub(crate) execute_op: StageWork,
    pub(crate) left: Word<L>,
    pub(crate) right: Word<L>,
    /// U₀ at the start of this iteration: whether V includes N.
    pub(crate) q: bool,
    pub(crate) write_op: StageWork,
    pub(crate) sum: Word<L>,
    pub(crate) carry: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Unit<const L: usize> {
    pub(crate) a: ShiftRegister,
    pub(crate) u: Vec<Word<L>>,
    pub(crate) pipeline: Pipeline<L>,
}

/// What all stages of both units see in one cycle.
#[derive(Clone, Copy)]
pub(crate) struct Cycle<'a, const L: usize> {
    pub(crate) format: &'a WordFormat<L>,
    pub(crate) words: usize,
    pub(crate) addresses: Addresses,
}

impl<const L: usize> Unit<L> {
    pub(crate) fn new(format: &WordFormat<L>, words: usize) -> Self {
        Self {
            a: ShiftRegister::new(words * format.width(), &Bits::default()),
            u: vec![Word::ZERO; words],
            pipeline: Pipeline {
                execute_op: StageWork::Idle,
                left: Word::ZERO,
                right: Word::ZERO,
                q: false,
                write_op: StageWork::Idle,
                sum: Word::ZERO,
                carry: false,
            },
        }
    }

    /// Clocks the execute and write-back stages, and gives the word of U that the fetch stage sees.
    #[inline(always)]
    pub(crate) fn execute_and_write(&mut self, cycle: Cycle<'_, L>) -> Word<L> {
        if self.pipeline.write_op == StageWork::Load {
            self.a.shift_in(cycle.format.width(), self.pipeline.sum.limbs());
        }
        self.pipeline.execute_and_write(cycle, &mut self.u)
    }

    /// One edge on which every stage holds a word of the loop, unless the unit sits that out.
    #[inline(always)]
    pub(crate) fn iterate(&mut self, cycle: Cycle<'_, L>, row: &Row<L>) {
        let (Self { a, u, pipeline }, word) = (self, cycle.addresses.fetch);
        if pipeline.execute_op != StageWork::Iterate {
            return;
        }
        if word >= 2 {
            let (fetched, v) = (u[word], row[pipeline.entry(a.low_bit())]);
            u[word - 2] = pipeline.stream_edge(cycle.format, fetched, v);
        } else {
            // True already; saying so lets the compiler drop the stages' other branches.
            pipeline.write_op = StageWork::Iterate;
            let fetched = pipeline.execute_and_write(cycle, u);
            pipeline.fetch_iteration(word, fetched, a.low_bit(), row);
        }
        if word + 1 == cycle.words {
            a.shift();
        }
    }
}

impl<const L: usize> Pipeline<L> {
    /// The stages are clocked last to first, so each reads its inputs before they change. Reading
    /// U after writing it is the bypass that M = 2 needs; M = 1 needs the adder's output as well.
    #[inline(always)]
    pub(crate) fn execute_and_write(&mut self, cycle: Cycle<'_, L>, u: &mut [Word<L>]) -> Word<L> {
        let Cycle { format, words, addresses } = cycle;
        let subtracts = matches!(self.execute_op, StageWork::Compare | StageWork::Output);
        let carry_in = if addresses.execute == 0 { subtracts } else { self.carry };
        let (sum, carry) = format.add(self.left, self.right, carry_in);

        if self.write_op == StageWork::Iterate {
            let above = if addresses.write + 1 == words { self.carry } else { sum.low_bit() };
            u[addresses.write] = format.halve(self.sum, above);
        }
        self.write_op = self.execute_op;
        if self.execute_op != StageWork::Idle {
            (self.sum, self.carry) = (sum, carry);
        }
        if words == 1 && self.execute_op == StageWork::Iterate {
            format.halve(sum, carry)
        } else {
            u[addresses.fetch]
        }
    }

    /// The loop's edges that fetch `words`, from word 2 up. All stages are then within one iteration.
    /// `watch` is shown the registers before and after each edge, and the word of U that it writes.
    #[inline(always)]
    pub(crate) fn stream(
        &mut self,
        format: &WordFormat<L>,
        words: Range<usize>,
        (u, rows): (&mut [Word<L>], &[Row<L>]),
        a_bit: bool,
        mut watch: impl FnMut([(Self, Word<L>); 2]),
    ) {
        let entry = self.entry(a_bit);
        let u = Cell::from_mut(&mut u[words.start - 2..words.end]).as_slice_of_cells();
        for ((written, fetched), row) in u.iter().zip(&u[2..]).zip(&rows[words]) {
            let before = (*self, written.get());
            written.set(self.stream_edge(format, fetched.get(), row[entry]));
            watch([before, (*self, written.get())]);
        }
    }

    /// One such edge, which fetches `u` and `v`. Gives the word that it writes back.
    #[inline(always)]
    fn stream_edge(&mut self, format: &WordFormat<L>, u: Word<L>, v: Word<L>) -> Word<L> {
        let (sum, carry) = format.add(self.left, self.right, self.carry);
        let written = format.halve(self.sum, sum.low_bit());
        (self.sum, self.carry, self.left, self.right) = (sum, carry, u, v);
        written
    }

    /// The column of a row that is V in this iteration.
    #[inline(always)]
    fn entry(&self, a_bit: bool) -> usize {
        2 * usize::from(a_bit) + usize::from(self.q)
    }

    /// Clocks the fetch stage with two operands for the adder.
    #[inline(always)]
    pub(crate) fn fetch(&mut self, op: StageWork, left: Word<L>, right: Word<L>) {
        (self.execute_op, self.left, self.right) = (op, left, right);
    }

    /// Clocks the fetch stage with a word of U and of the V that `a_bit` and q select.
    #[inline(always)]
    pub(crate) fn fetch_iteration(
        &mut self,
        address: usize,
        u: Word<L>,
        a_bit: bool,
        row: &Row<L>,
    ) {
        if address == 0 {
            self.q = u.low_bit();
        }
        self.fetch(StageWork::Iterate, u, row[self.entry(a_bit)]);
    }

    /// Clocks the fetch stage with a bubble.
    #[inline(always)]
    pub(crate) fn fetch_nothing(&mut self) {
        self.execute_op = StageWork::Idle;
    }
}
