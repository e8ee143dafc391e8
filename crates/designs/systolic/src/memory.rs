//! The memories around an array.

use cryptosim_kernel::{Bits, Probes};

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

    /// The `width` bits, at most 8, from bit `low` up.
    #[inline(always)]
    pub(crate) fn digit(&self, low: usize, width: usize) -> usize {
        let byte = |index| self.0.get(index).map_or(0, |&byte| usize::from(byte));
        let pair = byte(low / UNIT_BITS + 1) << UNIT_BITS | byte(low / UNIT_BITS);
        pair >> (low % UNIT_BITS) & ((1 << width) - 1)
    }

    pub(crate) fn flip(&mut self, index: usize) {
        self.0[index / UNIT_BITS] ^= 1 << (index % UNIT_BITS);
    }

    /// Declares the memory that `find` gives of a `circuit`.
    pub(crate) fn declare<C>(
        probes: &mut Probes<C>,
        circuit: &C,
        name: &str,
        find: impl Fn(&C) -> &Self + Send + Sync + 'static,
    ) {
        let shape = (find(circuit).0.len(), UNIT_BITS);
        probes.memory(&format!("memory.{name}"), shape, move |it, value| find(it).read(value));
    }

    /// Sets `value` to the bytes.
    fn read(&self, value: &mut Bits) {
        value.assign_fields(UNIT_BITS, self.0.iter().copied().map(u64::from));
    }

    pub(crate) fn value(&self) -> Bits {
        let mut value = Bits::default();
        self.read(&mut value);
        value
    }
}
