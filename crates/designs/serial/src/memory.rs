//! The memory section that both units read V from.

use cryptosim_kernel::{Word, WordFormat};

/// Columns of a row. The loop picks V by the two bits {A₀, q}, so column 0 is the constant zero.
pub(crate) const N: usize = 1;
pub(crate) const TWO_B: usize = 2;
pub(crate) const TWO_B_PLUS_N: usize = 3;

/// One word each of 0, N, 2B and 2B + N.
pub(crate) type Row<const L: usize> = [Word<L>; 4];

#[derive(Clone, Debug)]
pub(crate) struct MemorySection<const L: usize> {
    pub(crate) rows: Vec<Row<L>>,
    /// The left shifter's flip-flop: the top bit of B's previous word.
    pub(crate) shifted_out: bool,
}

impl<const L: usize> MemorySection<L> {
    pub(crate) fn new(words: usize) -> Self {
        Self { rows: vec![[Word::ZERO; 4]; words], shifted_out: false }
    }

    /// Clocks the left shifter: word `address` of 2B from the same word of B.
    pub(crate) fn double(&mut self, format: &WordFormat<L>, address: usize, b: Word<L>) -> Word<L> {
        let doubled;
        (doubled, self.shifted_out) = format.double(b, address != 0 && self.shifted_out);
        doubled
    }
}
