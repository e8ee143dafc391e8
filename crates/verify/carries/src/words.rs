//! Words of the core's width, and seeded ways to fill them.

use cryptosim_kernel::Bits;
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

pub(crate) type Word = u128;

/// Words of one width, from 8 to 128 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub(crate) bits: usize,
    pub(crate) ones: Word,
}

impl Format {
    pub(crate) fn new(bits: usize) -> Self {
        Self { bits, ones: Word::MAX >> (128 - bits) }
    }

    pub(crate) fn top_bit(self) -> Word {
        1 << (self.bits - 1)
    }

    /// The low and the high word of x·y.
    #[inline(always)]
    pub(crate) fn multiply(self, x: Word, y: Word) -> (Word, Word) {
        self.multiply_add(x, y, [0, 0])
    }

    /// The same with two words added, which cannot overflow.
    #[inline(always)]
    pub(crate) fn multiply_add(self, x: Word, y: Word, [first, second]: [Word; 2]) -> (Word, Word) {
        if self.bits <= 32 {
            let sum = x as u64 * y as u64 + first as u64 + second as u64;
            return ((sum & self.ones as u64).into(), (sum >> self.bits).into());
        }
        if self.bits <= 64 {
            let sum = Word::from(x as u64) * Word::from(y as u64) + first + second;
            return (sum & self.ones, sum >> self.bits);
        }
        let (low, high) = x.carrying_mul_add(y, first, second);
        (low & self.ones, high << (128 - self.bits) | low >> (self.bits - 1) >> 1)
    }

    #[inline(always)]
    pub(crate) fn add(self, x: Word, y: Word, carry: bool) -> (Word, bool) {
        let (sum, overflows) = x.carrying_add(y, carry);
        (sum & self.ones, overflows | (sum > self.ones))
    }

    /// The inverse of `odd` modulo 2^W. Newton's iteration doubles the correct bits: 3, 6, ... 192.
    pub(crate) fn inverse(self, odd: Word) -> Word {
        let refine = |x: Word, _| x.wrapping_mul(Word::wrapping_sub(2, odd.wrapping_mul(x)));
        (0..6).fold(odd, refine) & self.ones
    }

    /// The low `count` words of `value`, the lowest first.
    pub(crate) fn split(self, value: &BigUint, count: usize) -> Vec<Word> {
        let bits = Bits::from_limbs(value.to_u64_digits());
        let word = |index| {
            let limbs = bits.field(index * self.bits, self.bits).enumerate();
            limbs.map(|(place, limb)| Word::from(limb) << (64 * place)).sum()
        };
        (0..count).map(word).collect()
    }

    pub(crate) fn join(self, words: &[Word]) -> BigUint {
        let mut bits = Bits::default();
        for (index, &word) in words.iter().enumerate() {
            bits.deposit(index * self.bits, [word as u64, (word >> 64) as u64]);
        }
        let halves = bits.limbs().iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]);
        BigUint::new(halves.collect())
    }

    pub(crate) fn uniform(self, random: &mut Random) -> Word {
        (Word::from(random.word()) << 64 | Word::from(random.word())) & self.ones
    }

    /// One of the words whose products and sums lie at the ends of their range, or a uniform one.
    pub(crate) fn patterned(self, random: &mut Random) -> Word {
        let (ones, top) = (self.ones, self.top_bit());
        let edges = [0, 0, 1, 2, ones, ones, ones, ones - 1, ones - 2, top, top - 1, top + 1];
        edges.get(random.index(edges.len() + 2)).copied().unwrap_or_else(|| self.uniform(random))
    }

    /// `count` patterned words. In every other draw they come in runs, as long ripples need.
    pub(crate) fn pattern(self, count: usize, random: &mut Random) -> Vec<Word> {
        let (repeats, mut word) = (random.index(2) * 2, self.patterned(random));
        let next = |_| {
            if random.index(3) >= repeats {
                word = self.patterned(random);
            }
            word
        };
        (0..count).map(next).collect()
    }

    /// The words of x + y through which a carry passes: they add up to all ones, and one comes in.
    pub(crate) fn passed_carries(self, x: &[Word], y: &[Word], mut hit: impl FnMut(usize)) {
        x.iter().zip(y).enumerate().fold(false, |carry, (index, (&x, &y))| {
            if carry && x == self.ones - y {
                hit(index);
            }
            self.add(x, y, carry).1
        });
    }
}

/// The words of x − y through which a borrow passes: they are equal, and one comes in.
pub(crate) fn passed_borrows(x: &[Word], y: &[Word], mut hit: impl FnMut(usize)) {
    x.iter().zip(y).enumerate().fold(false, |borrow, (index, (x, y))| {
        if borrow && x == y {
            hit(index);
        }
        x < y || borrow && x == y
    });
}

/// One of `items`.
pub(crate) fn one_of<T: Clone>(items: &[T], random: &mut Random) -> T {
    items[random.index(items.len())].clone()
}
