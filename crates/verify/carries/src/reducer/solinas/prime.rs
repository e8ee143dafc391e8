//! The terms of the four NIST primes (FIPS 186-4, appendix D.2).

use cryptosim_reference::curve::Curve;
use num_bigint::{BigInt, BigUint, Sign};

use crate::words::Word;

/// In place of a word of the product.
const O: usize = usize::MAX;

/// A term's sign and weight, and the product's word at each of its places, the highest first.
type Term = (i32, &'static [usize]);

/// The terms after the product's lower half.
const PRIMES: [(&str, &[Term]); 4] = [
    (
        "P-192",
        &[(1, &[O, O, 7, 6, 7, 6]), (1, &[9, 8, 9, 8, O, O]), (1, &[11, 10, 11, 10, 11, 10])],
    ),
    (
        "P-224",
        &[
            (1, &[10, 9, 8, 7, O, O, O]),
            (1, &[O, 13, 12, 11, O, O, O]),
            (-1, &[13, 12, 11, 10, 9, 8, 7]),
            (-1, &[O, O, O, O, 13, 12, 11]),
        ],
    ),
    (
        "P-256",
        &[
            (2, &[15, 14, 13, 12, 11, O, O, O]),
            (2, &[O, 15, 14, 13, 12, O, O, O]),
            (1, &[15, 14, O, O, O, 10, 9, 8]),
            (1, &[8, 13, 15, 14, 13, 11, 10, 9]),
            (-1, &[10, 8, O, O, O, 13, 12, 11]),
            (-1, &[11, 9, O, O, 15, 14, 13, 12]),
            (-1, &[12, O, 10, 9, 8, 15, 14, 13]),
            (-1, &[13, O, 11, 10, 9, O, 15, 14]),
        ],
    ),
    (
        "P-384",
        &[
            (2, &[O, O, O, O, O, 23, 22, 21, O, O, O, O]),
            (1, &[23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12]),
            (1, &[20, 19, 18, 17, 16, 15, 14, 13, 12, 23, 22, 21]),
            (1, &[19, 18, 17, 16, 15, 14, 13, 12, 20, O, 23, O]),
            (1, &[O, O, O, O, 23, 22, 21, 20, O, O, O, O]),
            (1, &[O, O, O, O, O, O, 23, 22, 21, O, O, 20]),
            (-1, &[22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 23]),
            (-1, &[O, O, O, O, O, O, O, 23, 22, 21, 20, O]),
            (-1, &[O, O, O, O, O, O, O, 23, 23, O, O, O]),
        ],
    ),
];

/// One of the four primes.
pub(crate) struct Prime {
    pub(super) p: BigUint,
    /// Of 32 bits, in p.
    pub(super) words: usize,
    /// Each is added once, or subtracted once if it is marked so. Its words are lowest first.
    pub(super) terms: Vec<(bool, Vec<usize>)>,
}

impl Prime {
    pub(crate) fn of(modulus: &BigUint) -> Option<Self> {
        let is_it = |name| Curve::named(name).is_some_and(|curve| curve.p() == modulus);
        let (_, table) = PRIMES.into_iter().find(|(name, _)| is_it(name))?;
        let words = modulus.bits() as usize / 32;
        let mut terms = vec![(false, (0..words).collect())];
        for &(weight, places) in table {
            let term = (weight < 0, places.iter().rev().copied().collect());
            terms.extend(std::iter::repeat_n(term, weight.unsigned_abs() as usize));
        }
        Some(Self { p: modulus.clone(), words, terms })
    }

    /// The value of each term for a product's `words`, with its sign.
    pub(super) fn values(&self, words: &[Word]) -> Vec<BigInt> {
        let value = |(is_negative, places): &(bool, Vec<usize>)| {
            let digits =
                places.iter().map(|&place| words.get(place).map_or(0, |&word| word as u32));
            BigInt::new(if *is_negative { Sign::Minus } else { Sign::Plus }, digits.collect())
        };
        self.terms.iter().map(value).collect()
    }

    /// The words of the product for which the sum is at its highest, or its lowest.
    pub(super) fn extreme(&self, is_highest: bool) -> Vec<Word> {
        let raises = |word: usize| {
            let alone: Vec<Word> = (0..2 * self.words).map(|it| Word::from(it == word)).collect();
            self.values(&alone).into_iter().sum::<BigInt>().sign() == Sign::Plus
        };
        (0..2 * self.words)
            .map(|word| if raises(word) == is_highest { u32::MAX.into() } else { 0 })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use cryptosim_reference::random::Random;

    use super::*;
    use crate::words::Format;

    #[test]
    fn the_terms_add_up_to_the_value_modulo_p() {
        for (name, _) in PRIMES {
            let prime = Prime::of(Curve::named(name).unwrap().p()).unwrap();
            let wide = Random::new(1, name, 0).bits(64 * prime.words);
            let sum: BigInt =
                prime.values(&Format::new(32).split(&wide, 2 * prime.words)).iter().sum();
            assert_eq!((sum - BigInt::from(wide)) % BigInt::from(prime.p), BigInt::ZERO, "{name}");
        }
    }
}
