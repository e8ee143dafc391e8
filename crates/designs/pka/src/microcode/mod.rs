//! What the datapath does on one clock, and the routines that work out a sum clock by clock.

mod routine;

pub(crate) use self::routine::{Factor, Modulus, Routine, Sum, Term};

/// The most multipliers.
pub(crate) const LANES: usize = 2;

/// The addresses that an instruction holds: four operands, and its destination.
pub(crate) const BASES: usize = 5;

/// Those by [`Address::base`]. There are as many as its three bits can name.
pub(crate) type Bases = [u32; 8];

/// The [`Address::base`] of the destination. The operands' come before it, from 1.
pub(crate) const DESTINATION: u8 = BASES as u8;

/// Word 0 of a memory is always 0, and an idle lane multiplies it by itself. The low words of a sum
/// that is being reduced follow it.
pub(crate) const SCRATCH: usize = 1;

/// The edges after a step is issued until each register holds its part of it.
pub(crate) mod age {
    pub(crate) const MICRO: usize = 1;
    pub(crate) const ADDRESSES: usize = 2;
    pub(crate) const DATA: usize = 3;
    pub(crate) const FACTORS: usize = 4;
    pub(crate) const PARTIALS: usize = 5;
    pub(crate) const ROWS: usize = 6;
    /// The quotient too.
    pub(crate) const PRODUCT: usize = 7;
    pub(crate) const TERM: usize = 8;
    pub(crate) const SUM: usize = 9;
    /// In the memories, or the index.
    pub(crate) const STORED: usize = 10;
}

/// The clocks from a step to the first that can use its result by each way.
pub(crate) mod distance {
    use super::age;

    pub(crate) const MEMORY: usize = age::STORED - age::ADDRESSES;
    /// On that clock only, as the accumulator then shifts the word out.
    pub(crate) const ACCUMULATOR: usize = age::SUM - age::DATA;
    pub(crate) const QUOTIENT: usize = age::PRODUCT - age::DATA;
    pub(crate) const INDEX: usize = age::STORED;
}

/// A word of the memories.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Address {
    /// Which of the instruction's addresses it counts from; 0 for none.
    pub(crate) base: u8,
    pub(crate) offset: u32,
}

impl Address {
    #[inline(always)]
    pub(crate) fn among(self, bases: &Bases) -> usize {
        bases[usize::from(self.base) % bases.len()].wrapping_add(self.offset) as usize
    }
}

/// Where a multiplier's first factor comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Source {
    #[default]
    Memory,
    /// Its low word.
    Accumulator,
    Quotient,
}

/// What becomes of a product.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scale {
    #[default]
    One,
    Two,
    /// Only its high word is added.
    High,
    /// Nothing is added, and its low word becomes the quotient. Only the first lane can do this.
    Quotient,
}

/// What one lane does with its two words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Order {
    pub(crate) source: Source,
    pub(crate) scale: Scale,
    pub(crate) negates: bool,
}

/// What the accumulator adds the terms to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Carry {
    #[default]
    Keep,
    /// Its sum without the low word, at the start of a column.
    Shift,
    Clear,
}

/// Where the accumulator's low word then goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Store {
    #[default]
    Nowhere,
    /// To the memories.
    Word,
    /// Likewise, with the next bit as its sign.
    Top,
    /// To the sequencer, which adds it to the addresses of table entries.
    Index,
}

/// All of a step but its addresses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Orders {
    pub(crate) lanes: [Order; LANES],
    pub(crate) carry: Carry,
    pub(crate) store: Store,
}

/// One word of microcode. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) orders: Orders,
    /// Each lane's x and y.
    pub(crate) from: [[Address; 2]; LANES],
    pub(crate) to: Address,
}
