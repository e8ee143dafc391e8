//! A ring's sizes, and the clocks that follow from them.
//!
//! With L levels in the multiplier, an element takes the slots of a row in this order. A slot is a
//! clock, and its sum is in the element's register L clocks later.
//!
//! ```text
//! slot   0      L          2L      2L+1      2L+2    ⋯   2L+2M
//!        Open   Quotient   Clear   Multiply  Reduce  ⋯   Top
//!        aᵢ·b₀  u₀·N′ = q  q·n₀    aᵢ·b₁     q·n₁    ⋯   the two carries
//! ```

/// The sizes of a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// S, from 8 to 64.
    pub word_bits: usize,
    /// M, the words of an operand.
    pub words: usize,
    /// The processing elements.
    pub elements: usize,
    /// L, the registers from a multiplier's inputs to its sum, from 1 to 3.
    pub depth: usize,
}

impl Shape {
    /// R is 2 to this power.
    pub fn r_bits(&self) -> usize {
        self.words * self.word_bits
    }

    /// The clocks from a row's start until its first word of t can enter the next row's.
    pub(crate) fn least_spacing(&self) -> usize {
        2 * self.depth + 3
    }

    /// The clocks that a row keeps its element.
    pub(crate) fn row_clocks(&self) -> usize {
        2 * self.words + 3 * self.depth
    }

    /// The clocks from one row's start to the next. An element must be free when its turn returns.
    pub fn spacing(&self) -> usize {
        self.least_spacing().max(self.row_clocks().div_ceil(self.elements))
    }

    /// The same after a product's last row: its first word must pass through the memories.
    pub(crate) fn last_spacing(&self) -> usize {
        self.spacing().max(3 * self.depth + 5)
    }

    /// The clocks from one product's start to the next.
    pub fn period(&self) -> u64 {
        ((self.words - 1) * self.spacing() + self.last_spacing()) as u64
    }

    /// The clocks from a product's start until the memories hold it.
    pub fn latency(&self) -> u64 {
        ((self.words - 1) * self.spacing() + self.row_clocks() + 3) as u64
    }

    /// The edges of a job that is one product: one to start, S to find N′, and one to raise `done`.
    pub fn lone_cycles(&self) -> u64 {
        self.word_bits as u64 + self.latency() + 2
    }

    /// From one slot of memory Y to the next. It is a power of two, so that an address needs no adder.
    pub fn slot_words(&self) -> usize {
        self.words.next_power_of_two().max(2)
    }

    /// The number of elements past which no product is quicker.
    pub fn most_useful(&self) -> usize {
        let period = |elements| Self { elements, ..*self }.period();
        let plenty = self.row_clocks().div_ceil(self.least_spacing());
        (1..plenty).find(|&elements| period(elements) == period(plenty)).unwrap_or(plenty)
    }
}
