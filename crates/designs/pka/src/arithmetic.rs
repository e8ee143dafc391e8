//! The datapath's sums and products, which both modes share.

use cryptosim_kernel::Bits;

use crate::DIGIT_BITS;
use crate::microcode::{Carry, Order, Scale, Store};

/// A word with its sign.
pub(crate) type Word = i128;

const DIGIT_MASK: i64 = (1 << DIGIT_BITS) - 1;

/// The accumulator's bits above a product's: a column has at most 2^8 terms of twice a product, and a sign.
pub(crate) const GUARD_BITS: usize = 10;

/// `upper`·2^17 + `lower`. Its 146 bits are more than any integer type has. At 68 bits a number has at
/// most 16 words and a column 64 products, so `upper` stays below 2^126. Narrower words need only `lower`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wide {
    upper: i128,
    lower: i128,
}

impl Wide {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self {
            upper: self.upper.wrapping_add(other.upper),
            lower: self.lower.wrapping_add(other.lower),
        }
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self {
            upper: self.upper.wrapping_sub(other.upper),
            lower: self.lower.wrapping_sub(other.lower),
        }
    }

    /// Its two's complement in `width` bits, into a zero.
    pub(crate) fn show(self, width: usize, value: &mut Bits) {
        let high = self.above(64);
        let limbs = [self.low() as u64, high as u64, (high >> 64) as u64];
        let mask = |low: usize| u64::MAX >> (low + 64).saturating_sub(width);
        value.assign((0..width).step_by(64).zip(limbs).map(|(low, limb)| limb & mask(low)));
    }

    /// Its low 128 bits.
    #[inline(always)]
    fn low(self) -> i128 {
        (self.upper << DIGIT_BITS).wrapping_add(self.lower)
    }

    /// Without its low `bits`, of which there are at least 17.
    #[inline(always)]
    fn above(self, bits: usize) -> i128 {
        self.upper.wrapping_add(self.lower >> DIGIT_BITS) >> (bits - DIGIT_BITS)
    }
}

impl From<Word> for Wide {
    #[inline(always)]
    fn from(lower: Word) -> Self {
        Self { upper: 0, lower }
    }
}

/// The logic for words of W bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub(crate) word_bits: usize,
}

impl Format {
    #[inline(always)]
    pub(crate) fn product(self, [x, y]: [Word; 2]) -> Wide {
        let times = |x: i64, y: i64| i128::from(x).wrapping_mul(y.into());
        if self.word_bits < 64 {
            return times(x as i64, y as i64).into();
        }
        let by = |part: i64| y.wrapping_mul(part.into());
        Wide { upper: by((x >> DIGIT_BITS) as i64), lower: by(x as i64 & DIGIT_MASK) }
    }

    /// The low W bits, without a sign.
    #[inline(always)]
    pub(crate) fn word(self, value: Wide) -> Word {
        value.low() & !(-1 << self.word_bits)
    }

    /// What a memory takes from the accumulator's `sum`.
    #[inline(always)]
    pub(crate) fn stored(self, sum: Wide, store: Store) -> Word {
        let above = 127 - self.word_bits;
        if store == Store::Top { sum.low() << above >> above } else { self.word(sum) }
    }

    #[inline(always)]
    fn above_word(self, value: Wide) -> Wide {
        value.above(self.word_bits).into()
    }

    #[inline(always)]
    fn scaled(self, product: Wide, scale: Scale) -> Wide {
        match scale {
            Scale::One => product,
            Scale::Two => product.plus(product),
            Scale::High => self.above_word(product),
            Scale::Quotient => Wide::default(),
        }
    }

    /// What a lane gives the accumulator. A negative one is inverted, and the accumulator adds the 1.
    pub(crate) fn term(self, product: Wide, order: Order) -> Wide {
        let scaled = self.scaled(product, order.scale);
        if order.negates { Wide::from(-1).minus(scaled) } else { scaled }
    }

    /// What the accumulator's `sum` gives the next one.
    #[inline(always)]
    pub(crate) fn kept(self, sum: Wide, carry: Carry) -> Wide {
        match carry {
            Carry::Keep => sum,
            Carry::Shift => self.above_word(sum),
            Carry::Clear => Wide::default(),
        }
    }

    /// `sum` with one lane's `product`.
    #[inline(always)]
    pub(crate) fn add(self, sum: Wide, product: Wide, order: Order) -> Wide {
        if order.scale == Scale::One && !order.negates {
            return sum.plus(product);
        }
        let scaled = self.scaled(product, order.scale);
        if order.negates { sum.minus(scaled) } else { sum.plus(scaled) }
    }

    /// The low `count` words of `value`.
    pub(crate) fn split(self, value: &Bits, count: usize) -> impl Iterator<Item = Word> {
        (0..count).map(move |index| {
            let limbs = value.field(index * self.word_bits, self.word_bits);
            limbs.zip([0, 64]).map(|(limb, low)| Word::from(limb) << low).sum()
        })
    }
}

/// Puts the low `width` bits of each of `words` side by side into a zero, the first lowest.
pub(crate) fn join(words: &[Word], width: usize, value: &mut Bits) {
    for (index, word) in words.iter().enumerate() {
        let bits = word & !(-1 << width);
        value.deposit(index * width, [bits as u64, (bits >> 64) as u64]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_widest_products_keep_every_bit_and_their_sign() {
        let (format, most) = (Format { word_bits: 68 }, (1 << 68) - 1);
        let square = format.product([most, most]);
        assert_eq!((format.word(square), format.above_word(square).low()), (1, most - 1));
        let negative = format.product([-1 << 68, most]);
        assert_eq!((format.word(negative), format.above_word(negative).low()), (0, -most));
        let mut bits = Bits::default();
        Wide::from(-2).show(130, &mut bits);
        assert_eq!(bits.limbs(), [u64::MAX - 1, u64::MAX, 3]);
    }
}
