//! The bit that CIOS keeps above its words from one row to the next. It may meet a row's high word of all ones, but only
//! if N is so near 2^K that its top word is all ones too.

use cryptosim_reference::montgomery::{negated_inverse, ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::{Aim, Case};

const TRIES: usize = 4;

pub(crate) struct KeptBit {
    aim: Aim,
    word_bits: usize,
    rows: usize,
    /// By the operand that is scanned, then by the product, then by row.
    listing: Listing,
}

impl KeptBit {
    pub(crate) fn all(aim: &Aim) -> impl Iterator<Item = Self> {
        [32, 64].into_iter().filter(|&it| aim.bits.is_multiple_of(it) && it < aim.bits).map(|word_bits| {
            let (rows, mut listing) = (aim.bits / word_bits, Listing::new("CIOS's top bit", format!("in CIOS with {word_bits}-bit words")));
            let is_near = aim.largest_modulus() >> (aim.bits - word_bits) == ones(word_bits);
            for (scanned, product) in ["a", "b"].into_iter().flat_map(|it| [(it, "a*b"), (it, "q*N")]) {
                listing.add_each(rows, |row| {
                    let status = if row == 0 { Status::Absent } else { Status::open_if(is_near, "the modulus is too far below a power of two") };
                    (format!("the kept bit meets a high word of all ones from {product}, in the row for word {row} of {scanned}"), status)
                });
            }
            Self { aim: aim.clone(), word_bits, rows, listing }
        })
    }
}

impl Algorithm for KeptBit {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(
        &self,
        Observed { case: Case { modulus, a, b }, .. }: &Observed,
        hit: &mut dyn FnMut(usize),
    ) {
        let (bits, word, whole) = (self.aim.bits, &ones(self.word_bits), &ones(self.aim.bits));
        let n_prime = negated_inverse(modulus, self.word_bits);
        for (order, [scanned, other]) in [[a, b], [b, a]].into_iter().enumerate() {
            let mut t = BigUint::ZERO;
            for row in 0..self.rows {
                let first = (&t & whole) + ((scanned >> (row * self.word_bits)) & word) * other;
                let second = (&first & whole) + (((&first & word) * &n_prime) & word) * modulus;
                let highs = [first >> bits, &second >> bits];
                let meetings = (0..2).filter(|&it| t.bit(bits as u64) && highs[it] == *word);
                meetings.for_each(|product| hit((2 * order + product) * self.rows + row));
                t = ((((t >> bits) + &highs[0]) << bits) + second) >> self.word_bits;
            }
        }
    }

    /// If the scanned words and the digits of q are all ones so far, and the other operand is near N, the sum is near 2N.
    fn propose(&self, _: &[bool], random: &mut Random) -> Vec<Case> {
        let (aim, mut cases) = (&self.aim, Vec::new());
        let lengths =
            (1..=self.rows).flat_map(|row| [(row, row - 1), (row, row)]).flat_map(|it| [it; TRIES]);
        for (scanned_bits, q_bits) in
            lengths.map(|(scanned, q)| (scanned * self.word_bits, q * self.word_bits))
        {
            let tail = random.index(aim.bits - self.word_bits);
            let modulus = aim
                .modulus
                .clone()
                .unwrap_or_else(|| (ones(aim.bits) - random.bits(tail)) | BigUint::from(1u32));
            let scanned = (random.below(&modulus) | ones(scanned_bits)).min(&modulus - 1u32);
            // The low words of scanned·other + q·N vanish for q = −1.
            let step = power_of_two(q_bits);
            let low = scanned.modinv(&step).unwrap_or_default() * &modulus % &step;
            let other = (&modulus - 1u32 + &step - &low) / &step * &step + low;
            let other = if other >= step { other - step } else { other } % &modulus;
            cases.extend([(scanned.clone(), other.clone()), (other, scanned)].map(|(a, b)| Case {
                modulus: modulus.clone(),
                a,
                b,
            }));
        }
        cases
    }
}
