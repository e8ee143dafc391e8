//! Ser2Par and Par2Ser: a register that takes words of one width and gives words of another.

use cryptosim_kernel::Bits;

#[derive(Clone, Debug)]
pub(crate) struct Gearbox {
    from: usize,
    to: usize,
    pub(crate) held: Bits,
    /// How many bits it holds.
    pub(crate) fill: usize,
}

impl Gearbox {
    pub(crate) fn new(from: usize, to: usize) -> Self {
        Self { from, to, held: Bits::default(), fill: 0 }
    }

    /// The most bits that it holds.
    pub(crate) fn width(&self) -> usize {
        let (wide, narrow) = (self.from.max(self.to), self.from.min(self.to));
        if wide.is_multiple_of(narrow) { wide } else { wide + narrow - 1 }
    }

    /// The word on its output, if it has a whole one or no more is coming.
    pub(crate) fn take(&mut self, is_last: bool) -> Option<Bits> {
        if self.fill < self.to && !(is_last && self.fill > 0) {
            return None;
        }
        let word = Bits::from_limbs(self.held.field(0, self.to).collect());
        self.fill = self.fill.saturating_sub(self.to);
        self.held = Bits::from_limbs(self.held.field(self.to, self.fill).collect());
        Some(word)
    }

    pub(crate) fn has_room(&self) -> bool {
        self.fill < self.to
    }

    pub(crate) fn put(&mut self, word: impl IntoIterator<Item = u64>) {
        self.held.deposit(self.fill, word);
        self.fill += self.from;
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::new(self.from, self.to);
    }
}
