//! The adders in carry-propagate mode.
//!
//! On its clock, a slice adds two bits to the carry that the slice below left in its C, and leaves
//! its own carry there. So a span of n slices takes n clocks.

use crate::slices::{Register, Span};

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
    /// moves up one slice.
    pub(crate) fn settle<const COUNT: usize>(
        ripples: [Option<Self>; COUNT],
    ) -> [Option<Self>; COUNT] {
        let mut all = ripples.map(Option::unwrap_or_default);
        for _ in 0..all.iter().map(|ripple| ripple.span.length).max().unwrap_or(0) {
            for ripple in &mut all {
                ripple.carries = ripple.generates | ripple.propagates & ripple.carries << 1;
            }
        }
        std::array::from_fn(|index| ripples[index].and(Some(all[index])))
    }

    /// Leaves the span's carries in `c` and its sum bits in `sums`.
    pub(crate) fn write(self, c: &mut Register, sums: &mut Register) {
        c.write(self.span, self.carries);
        sums.write(self.span, self.propagates ^ (self.carries << 1 | self.carry_in));
    }
}
