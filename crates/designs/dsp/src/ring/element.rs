//! One processing element: a multiplier with an adder behind it, as a DSP block has.
//!
//! ```text
//!   aᵢ, q or u₀ ─► [x] ─┐
//!                       × ─► [product] ─► + ─► [sum] ─► t, to the next element
//!             y ─► [ ] ─┘       t, u₀, carry ─┘
//! ```
//!
//! Depth 2 lacks the input registers, and depth 1 the product's too. The slots of aᵢ·B and of q·N
//! take turns, so each has a carry chain of its own, and a carry always waits one slot.

use std::ops::{Add, BitAnd, Mul, Shr};

/// What an element does in a slot. The values are the codes in waveforms and in the twin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SlotWork {
    /// Nothing: the sum stays.
    #[default]
    Idle = 0,
    /// u₀ ← aᵢ·b₀ + t₀.
    Open = 1,
    /// q ← u₀·N′.
    Quotient = 2,
    /// q·n₀ + u₀, whose low word is zero.
    Clear = 3,
    /// uⱼ ← aᵢ·bⱼ + tⱼ + carry.
    Multiply = 4,
    /// tⱼ₋₁ ← q·nⱼ + uⱼ + carry.
    Reduce = 5,
    /// The top word of t is the two carries. It fits, as t < 3N < R.
    Top = 6,
}

/// What travels beside a word of B or N: a [`SlotWork`] and two flags, in the bits of the twin's token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Token(pub(crate) u8);

impl Token {
    pub(crate) const BITS: usize = 5;
    /// A product's last row goes to the collector, and not to the next element.
    const LAST: u8 = 1 << 3;
    /// Its first row starts from t = 0.
    const FIRST: u8 = 1 << 4;

    /// An idle slot has no flags.
    #[inline(always)]
    pub(crate) fn new(op: SlotWork, is_first: bool, is_last: bool) -> Self {
        let flags = (u8::from(is_first) * Self::FIRST) | (u8::from(is_last) * Self::LAST);
        Self(if op == SlotWork::Idle { 0 } else { op as u8 | flags })
    }

    #[inline(always)]
    pub(crate) fn of(word: impl Into<u64>) -> Self {
        Self(word.into() as u8)
    }

    #[inline(always)]
    pub(crate) fn op(self) -> SlotWork {
        use SlotWork::*;
        [Idle, Open, Quotient, Clear, Multiply, Reduce, Top, Idle][usize::from(self.0 % 8)]
    }

    pub(crate) fn is_first(self) -> bool {
        self.0 & Self::FIRST != 0
    }

    pub(crate) fn is_last(self) -> bool {
        self.0 & Self::LAST != 0
    }
}

/// The integer that holds a word: `u32` for words of up to 32 bits, and `u64` above.
pub trait Word: Copy + Default + Into<u64> + Into<Self::Sum> + Send + Sync + 'static {
    /// It holds x·y + addend + carry, which is at most 2^(2S) − 1.
    type Sum: Copy
        + Default
        + Into<u128>
        + Add<Output = Self::Sum>
        + Mul<Output = Self::Sum>
        + BitAnd<Output = Self::Sum>
        + Shr<u32, Output = Self::Sum>
        + Send
        + Sync;

    /// The low bits of `value`.
    fn of(value: u64) -> Self;

    /// The low bits of `sum`.
    fn of_sum(sum: Self::Sum) -> Self;
}

macro_rules! word {
    ($word:ty, $sum:ty) => {
        impl Word for $word {
            type Sum = $sum;

            #[inline(always)]
            fn of(value: u64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn of_sum(sum: $sum) -> Self {
                sum as Self
            }
        }
    };
}
word!(u32, u64);
word!(u64, u128);

/// Where a sum parts into its two words.
#[derive(Clone, Copy)]
pub(crate) struct Halves<W: Word> {
    bits: u32,
    mask: W::Sum,
}

impl<W: Word> Halves<W> {
    pub(crate) fn new(bits: usize) -> Self {
        Self { bits: bits as u32, mask: W::of(u64::MAX >> (64 - bits)).into() }
    }

    #[inline(always)]
    pub(crate) fn low(self, sum: W::Sum) -> W {
        W::of_sum(sum & self.mask)
    }

    #[inline(always)]
    fn high(self, sum: W::Sum) -> W {
        W::of_sum(sum >> self.bits)
    }
}

/// An element's registers, but for its shift registers, which [`Tapes`](super::tapes::Tapes) hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Element<W: Word> {
    pub(crate) a: W,
    pub(crate) is_last: bool,
    pub(crate) q: W,
    /// u₀, until q·n₀ is there.
    pub(crate) u: W,
    pub(crate) carry: W,
    pub(crate) x: W,
    pub(crate) product: W::Sum,
    pub(crate) sum: W::Sum,
}

/// What an element sees on one edge.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<W> {
    /// The slot that enters the multiplier, and the word on the bus of A.
    pub(crate) entering: SlotWork,
    pub(crate) a: W,
    /// The multiplier's y: at depth 3 that of the slot before.
    pub(crate) y: W,
    /// The slot that has reached the adder, and its word of t.
    pub(crate) adding: SlotWork,
    pub(crate) t: W,
}

impl<W: Word> Element<W> {
    #[inline(always)]
    pub(crate) fn edge<const DEPTH: usize>(&mut self, halves: Halves<W>, inputs: Inputs<W>) {
        let wide = <W as Into<W::Sum>>::into;
        let (low, high) = (halves.low(self.sum), halves.high(self.sum));
        let x = match inputs.entering {
            SlotWork::Open => inputs.a,
            SlotWork::Multiply => self.a,
            SlotWork::Quotient | SlotWork::Clear => low,
            SlotWork::Reduce => self.q,
            SlotWork::Idle | SlotWork::Top => W::default(),
        };
        let product = wide(if DEPTH == 3 { self.x } else { x }) * wide(inputs.y);
        let added = if DEPTH == 1 { product } else { self.product };
        (self.x, self.product) = (x, product);
        self.sum = match inputs.adding {
            SlotWork::Idle => self.sum,
            SlotWork::Open => added + wide(inputs.t),
            SlotWork::Quotient => added,
            SlotWork::Clear => added + wide(self.u),
            SlotWork::Multiply => added + wide(inputs.t) + wide(self.carry),
            SlotWork::Reduce => added + wide(low) + wide(self.carry),
            SlotWork::Top => wide(high) + wide(self.carry),
        };
        if matches!(inputs.adding, SlotWork::Multiply | SlotWork::Reduce) {
            self.carry = high;
        }
        match inputs.entering {
            SlotWork::Open => self.a = x,
            SlotWork::Quotient => (self.u, self.carry) = (low, high),
            SlotWork::Clear => self.q = low,
            SlotWork::Idle | SlotWork::Multiply | SlotWork::Reduce | SlotWork::Top => {}
        }
    }
}
