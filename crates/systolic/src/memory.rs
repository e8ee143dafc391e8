//! The memories around an array.

use cryptosim_kernel::Bits;

use crate::UNIT_BITS;

/// A memory of bytes that reads without a clock.
#[derive(Clone, Debug)]
pub(crate) struct Memory(pub(crate) Vec<u8>);

impl Memory {
    pub(crate) fn new(value: &Bits, bytes: usize) -> Self {
        Self((0..bytes).map(|byte| value.limb_at(UNIT_BITS * byte) as u8).collect())
    }

    /// Zero beyond the last byte: the loop runs three iterations past the array's width.
    #[inline(always)]
    pub(crate) fn bit(&self, index: usize) -> bool {
        self.0.get(index / UNIT_BITS).is_some_and(|byte| byte >> (index % UNIT_BITS) & 1 == 1)
    }

    /// The `width` bits from bit `low` up.
    pub(crate) fn digit(&self, low: usize, width: usize) -> usize {
        (0..width).map(|bit| usize::from(self.bit(low + bit)) << bit).sum()
    }

    pub(crate) fn value(&self) -> Bits {
        let mut value = Bits::default();
        value.deposit_fields(UNIT_BITS, self.0.iter().copied().map(u64::from));
        value
    }
}
