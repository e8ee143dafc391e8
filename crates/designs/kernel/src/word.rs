//! Datapath words whose width is chosen at run time.

use crate::Bits;
use crate::bits::low_mask;

/// A word stored in `L` limbs. Bits above its [`WordFormat`]'s width are always zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<const L: usize>([u64; L]);

impl<const L: usize> Word<L> {
    /// All zeros.
    pub const ZERO: Self = Self([0; L]);

    /// Zero or one.
    #[inline(always)]
    pub fn from_bit(bit: bool) -> Self {
        let mut word = Self::ZERO;
        word.0[0] = u64::from(bit);
        word
    }

    /// Bit 0.
    #[inline(always)]
    pub fn low_bit(self) -> bool {
        self.0[0] & 1 == 1
    }

    /// The number of bits in which `other` differs.
    #[inline(always)]
    pub fn toggles(self, other: Self) -> u32 {
        (0..L).map(|limb| (self.0[limb] ^ other.0[limb]).count_ones()).sum()
    }

    /// Little-endian limbs.
    pub fn limbs(self) -> [u64; L] {
        self.0
    }
}

/// A word width of up to `64 * L` bits, and the combinational logic at that width.
#[derive(Clone, Copy, Debug)]
pub struct WordFormat<const L: usize> {
    width: usize,
    mask: [u64; L],
    top: [u64; L],
}

impl<const L: usize> WordFormat<L> {
    /// The format that fills its limbs. Code inlined against it loses its masks.
    pub const FULL: Self = Self::new(64 * L);

    /// Words of `width` bits, from 1 to `64 * L`.
    pub const fn new(width: usize) -> Self {
        assert!(width >= 1 && width <= 64 * L);
        let (mut mask, mut top) = ([0; L], [0; L]);
        let mut limb = 0;
        while limb * 64 < width {
            mask[limb] = low_mask(width - limb * 64);
            limb += 1;
        }
        top[(width - 1) / 64] = 1 << ((width - 1) % 64);
        Self { width, mask, top }
    }

    /// Bits in a word.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    /// A carry-propagate adder: the sum and the carry out.
    #[inline(always)]
    pub fn add(&self, left: Word<L>, right: Word<L>, mut carry: bool) -> (Word<L>, bool) {
        let mut sum = Word::ZERO;
        for limb in 0..L {
            // Ones above the word pass its carry on to the top of the last limb.
            let padded = left.0[limb] | !self.mask[limb];
            (sum.0[limb], carry) = padded.carrying_add(right.0[limb], carry);
            sum.0[limb] &= self.mask[limb];
        }
        (sum, carry)
    }

    /// Whether this is [`Self::FULL`].
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.width == 64 * L
    }

    /// Shifts right by one, with `incoming` as the new top bit.
    #[inline(always)]
    pub fn halve(&self, word: Word<L>, incoming: bool) -> Word<L> {
        let fill = u64::from(incoming).wrapping_neg();
        let mut half = Word::ZERO;
        for limb in 0..L {
            let above = word.0.get(limb + 1).map_or(0, |next| next << 63);
            half.0[limb] = word.0[limb] >> 1 | above | self.top[limb] & fill;
        }
        half
    }

    /// Shifts left by one, with `incoming` as the new low bit; also gives the bit shifted out.
    #[inline(always)]
    pub fn double(&self, word: Word<L>, incoming: bool) -> (Word<L>, bool) {
        self.add(word, word, incoming)
    }

    /// Inverts every bit.
    #[inline(always)]
    pub fn invert(&self, word: Word<L>) -> Word<L> {
        Word(std::array::from_fn(|limb| word.0[limb] ^ self.mask[limb]))
    }

    /// The low `count` words of `value`, least significant first.
    pub fn split(&self, value: &Bits, count: usize) -> Vec<Word<L>> {
        let word = |index: usize| {
            Word(std::array::from_fn(|limb| {
                value.limb_at(index * self.width + 64 * limb) & self.mask[limb]
            }))
        };
        (0..count).map(word).collect()
    }

    /// Puts `words`, least significant first, into `value`, which is zero.
    pub fn join(&self, words: impl IntoIterator<Item = Word<L>>, value: &mut Bits) {
        if self.width == 64 * L {
            return value.assign(words.into_iter().flat_map(|word| word.0));
        }
        for (index, word) in words.into_iter().enumerate() {
            value.deposit(index * self.width, word.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_carry_leaves_at_the_word_width() {
        for width in [1, 4, 63, 64, 65, 127, 128] {
            let format = WordFormat::<2>::new(width);
            let ones = format.invert(Word::ZERO);
            assert_eq!(format.add(ones, Word::ZERO, false), (ones, false));
            assert_eq!(format.add(ones, Word::ZERO, true), (Word::ZERO, true));
            assert_eq!(format.add(ones, ones, true), (ones, true));
            assert_eq!(format.halve(ones, true), ones);
        }
    }

    #[test]
    fn halving_crosses_limbs_and_fills_the_top_bit() {
        let format = WordFormat::<2>::new(70);
        assert_eq!(format.halve(Word([2, 1]), true), Word([1 << 63 | 1, 1 << 5]));
    }

    #[test]
    fn split_and_join_are_inverses() {
        let value = Bits::from_limbs(vec![0x0123_4567_89ab_cdef, u64::MAX, 0x55]);
        let format = WordFormat::<1>::new(17);
        let mut joined = Bits::default();
        format.join(format.split(&value, 8), &mut joined);
        assert_eq!(joined, value);
    }
}
