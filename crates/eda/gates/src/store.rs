//! A memory in every lane. Lanes that give the same address are served together.

use crate::lanes::{Lanes, number};

/// What a bit holds until it is first written, by its place in the whole memory.
pub(crate) type Initial<'a> = &'a dyn Fn(usize) -> Lanes;

/// A word takes room only once it is used.
#[derive(Clone)]
pub(crate) struct Store {
    width: usize,
    /// The address of word 0.
    offset: u64,
    words: Vec<Option<Box<[Lanes]>>>,
}

impl Store {
    pub(crate) fn new(width: usize, depth: usize, offset: u64) -> Self {
        Self { width, offset, words: vec![None; depth] }
    }

    /// The word with this `number`, from 0, if there is one.
    #[inline(always)]
    pub(crate) fn word(&mut self, number: u64, initial: Initial<'_>) -> Option<&mut [Lanes]> {
        let (width, number) = (self.width, usize::try_from(number).ok()?);
        let fresh = || (number * width..(number + 1) * width).map(initial).collect();
        Some(self.words.get_mut(number)?.get_or_insert_with(fresh))
    }

    /// Shows `visit` each word that any of these `lanes` address, with those lanes.
    #[inline(always)]
    pub(crate) fn each(
        &mut self,
        address: &[Lanes],
        lanes: Lanes,
        initial: Initial<'_>,
        mut visit: impl FnMut(&mut [Lanes], Lanes),
    ) {
        for (first, group) in lanes.groups(address) {
            if let Some(word) = self.word(number(address, first).wrapping_sub(self.offset), initial)
            {
                visit(word, group);
            }
        }
    }
}
