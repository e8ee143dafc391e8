//! A dual-port block RAM. A read gives its word on the next clock.

use cryptosim_kernel::Bits;

/// Which of the two ports.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Port {
    First,
    Second,
}

#[derive(Clone, Debug)]
pub(crate) struct Ram {
    /// Slot i is words i·s to i·s + s − 1, least significant first.
    pub(crate) words: Vec<u32>,
    /// Each port's output register. It keeps its word until the next read.
    pub(crate) data: [u32; 2],
    slot_words: usize,
}

impl Ram {
    pub(crate) fn new(slots: usize, slot_words: usize) -> Self {
        Self { words: vec![0; slots * slot_words], data: [0; 2], slot_words }
    }

    /// The address of a slot's top word.
    #[inline(always)]
    pub(crate) fn last_word(&self) -> usize {
        self.slot_words - 1
    }

    #[inline(always)]
    pub(crate) fn read(&mut self, port: Port, slot: usize, word: usize) {
        self.data[port as usize] = self.words[slot * self.slot_words + word];
    }

    #[inline(always)]
    pub(crate) fn data(&self, port: Port) -> u32 {
        self.data[port as usize]
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, slot: usize, word: usize, value: u32) {
        self.words[slot * self.slot_words + word] = value;
    }

    pub(crate) fn slot(&self, slot: usize) -> &[u32] {
        &self.words[slot * self.slot_words..][..self.slot_words]
    }
}

/// The numbers of the memories or units in `mask`.
pub(crate) fn members(mask: u32) -> impl Iterator<Item = usize> {
    let rest = std::iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)));
    rest.take_while(|&mask| mask != 0).map(|mask| mask.trailing_zeros() as usize)
}

/// The number whose words these are.
pub(crate) fn join(words: &[u32]) -> Bits {
    let mut value = Bits::default();
    value.assign_words(words);
    value
}
