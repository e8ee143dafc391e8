//! The subtraction that ends a Montgomery product. The product before it is below 2N.

use cryptosim_reference::montgomery::{negated_inverse, ones};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use super::wide::{edgy_cases, zero_product};
use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::words::passed_borrows;
use crate::{Aim, Case};

pub(super) struct Subtraction {
    aim: Aim,
    listing: Listing,
    /// The first event of a product that is below N, and of one that is not.
    firsts: [usize; 2],
}

impl Subtraction {
    pub(super) fn new(aim: &Aim) -> Self {
        let mut listing = Listing::new("final subtraction", "in the final subtraction");
        let (format, words, modulus) = (aim.format(), aim.words(), aim.largest_modulus());
        // A result r comes from r + N only if r < a·b/R, and its words are all ones where a borrow passed.
        let most_result = modulus.pow(2) >> aim.r_bits;
        let firsts = [("stays", true), ("is reduced", false)].map(|(outcome, stays)| {
            listing.add_each(words, |word| {
                let through = ones(format.bits) << (word * format.bits);
                let status = match (word, stays) {
                    (0, _) => Status::Absent,
                    (_, true) => Status::Open,
                    (_, false) => Status::open_if(
                        through < most_result,
                        "the product cannot exceed N by so much",
                    ),
                };
                (format!("a borrow through word {word} of a product that {outcome}"), status)
            })
        });
        Self { aim: aim.clone(), listing, firsts }
    }
}

impl Algorithm for Subtraction {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(&self, observed: &Observed, hit: &mut dyn FnMut(usize)) {
        let Case { modulus, a, b } = observed.case;
        let (r_bits, product) = (self.aim.r_bits, a * b);
        let quotient = (&product * negated_inverse(modulus, r_bits)) & ones(r_bits);
        let raw: BigUint = (product + quotient * modulus) >> r_bits;
        let first = self.firsts[usize::from(raw >= *modulus)];
        let [raw, n] = [&raw, modulus].map(|it| self.aim.format().split(it, self.aim.words()));
        passed_borrows(&raw, &n, |word| hit(first + word));
    }

    fn propose(&self, _: &[bool], random: &mut Random) -> Vec<Case> {
        let mut cases = edgy_cases(&self.aim, &[self.aim.model_word_bits()], random);
        cases.extend(zero_product(&self.aim, random));
        cases
    }
}
