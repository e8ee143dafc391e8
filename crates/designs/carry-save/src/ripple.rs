//! The adders in carry-propagate mode.
//!
//! On its clock, a slice adds two bits to the carry that the slice below left in its C, and leaves
//! its own carry there. So a span of n slices takes n clocks.

use crate::slices::{Register, Span};

/// Few carries run further than this.
const CLOCKS_BETWEEN_LOOKS: usize = 12;

/// One clock: `slice` adds `x` and `y`, leaves its carry in `c` and gives its sum bit.
#[inline(always)]
pub(crate) fn add_slice(slice: usize, x: bool, y: bool, c: &mut Register) -> bool {
    let carry = c.bit(slice.wrapping_sub(1));
    c.set(slice, x & y | (x ^ y) & carry);
    x ^ y ^ carry
}

/// One addition through one span of slices.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ripple {
    span: Span,
    generates: u64,
    propagates: u64,
    carry_in: u64,
    carries: u64,
}

impl Ripple {
    /// The addition of the limbs `x` and `y` in `span`, whose carries live in `c`.
    pub(crate) fn new(span: Span, x: u64, y: u64, c: &Register) -> Self {
        let (propagates, carry_in) = (x ^ y, c.bit_below(span) << span.low);
        let generates = (x & y) >> span.low << span.low | propagates & carry_in;
        Self { span, generates, propagates, carry_in, carries: 0 }
    }

    /// Clocks additions side by side until each is through its span. On each clock, every carry
    /// moves up one slice. Once a clock changes nothing, nor do those after it.
    pub(crate) fn settle<const COUNT: usize>(
        ripples: [Option<Self>; COUNT],
    ) -> [Option<Self>; COUNT] {
        let mut all = ripples.map(Option::unwrap_or_default);
        let clocks = all.iter().map(|ripple| ripple.span.length).max().unwrap_or(0);
        for _ in (0..clocks).step_by(CLOCKS_BETWEEN_LOOKS) {
            let mut changed = 0;
            for ripple in &mut all {
                (1..CLOCKS_BETWEEN_LOOKS).for_each(|_| _ = ripple.clock());
                changed |= ripple.clock();
            }
            if changed == 0 {
                break;
            }
        }
        std::array::from_fn(|index| ripples[index].and(Some(all[index])))
    }

    /// Gives the carries that changed. Those within the span stay once its clocks are over.
    #[inline(always)]
    fn clock(&mut self) -> u64 {
        let before = self.carries;
        self.carries = self.generates | self.propagates & before << 1;
        before ^ self.carries
    }

    /// Leaves the span's carries in `c` and its sum bits in `sums`.
    #[inline(always)]
    pub(crate) fn write(self, c: &mut Register, sums: &mut Register) {
        c.write(self.span, self.carries);
        sums.write(self.span, self.propagates ^ (self.carries << 1 | self.carry_in));
    }
}
