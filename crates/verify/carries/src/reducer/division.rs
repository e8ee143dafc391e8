//! Long division (Knuth, "The Art of Computer Programming", volume 2, Algorithm 4.3.1 D).
//!
//! N is shifted until its top bit is set. Each quotient digit is first estimated from N's top word,
//! which may be two too high, and then from its top two. If that is still one too high, the partial
//! remainder goes negative and N is *added back*.

use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use num_bigint::BigUint;
use num_integer::Integer;

use super::wide;
use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::words::Word;
use crate::{Aim, Case};

pub(super) struct Division {
    aim: Aim,
    /// N's words. A free modulus has K bits.
    words: usize,
    listing: Listing,
    /// Each is the first of a run of events, by digit.
    one_too_high: usize,
    two_too_high: usize,
    saturated: usize,
    added_back: usize,
    /// By word.
    carries: usize,
}

impl Division {
    /// `None` if N is too short for the estimate to miss any of it.
    pub(super) fn new(aim: &Aim) -> Option<Self> {
        let (format, modulus) = (aim.format(), aim.largest_modulus());
        let words = (modulus.bits() as usize).div_ceil(format.bits);
        let n = format.split(&(&modulus << (words * format.bits - modulus.bits() as usize)), words);
        let &[.., _, second, first] = &n[..] else { return None };

        let mut listing = Listing::new("long division", "in long division");
        let most = wide::largest(aim) / &modulus;
        let digits = (most.bits() as usize / format.bits).min(words);
        let mut each = |what: &str, status| {
            listing.add_each(digits, |digit| (format!("{what} at digit {digit}"), status))
        };
        // The first estimate is over by less than 1 + (second + 1) / first.
        let far = Status::open_if(
            aim.modulus.is_none() || second >= first,
            "N's top word alone gives the digit to within one",
        );
        Some(Self {
            aim: aim.clone(),
            words,
            one_too_high: each("an estimate one too high", Status::Open),
            two_too_high: each("an estimate two too high", far),
            saturated: each("an estimate that does not fit a word", Status::Open),
            added_back: each("adding N back", Status::Open),
            carries: listing.add_ripple("a carry of adding N back", words - 1),
            listing,
        })
    }

    fn digits(&self) -> usize {
        self.two_too_high - self.one_too_high
    }
}

impl Algorithm for Division {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(&self, observed: &Observed, hit: &mut dyn FnMut(usize)) {
        let Case { modulus, a, b } = observed.case;
        let (format, words) = (self.aim.format(), self.words);
        let Some(shift) = (words * format.bits).checked_sub(modulus.bits() as usize) else {
            return;
        };
        let (n, wide) = (modulus << shift, (a * b) << shift);
        let top = |value: &BigUint, count: usize| value >> ((words - count) * format.bits);
        let (first, first_two, most) = (top(&n, 1), top(&n, 2), BigUint::from(format.ones));

        let mut remainder = (&wide >> (self.digits() * format.bits)) % &n;
        for (digit, word) in format.split(&wide, self.digits()).into_iter().enumerate().rev() {
            let partial = (remainder << format.bits) + word;
            let (right, estimate);
            ((right, remainder), estimate) = (partial.div_rem(&n), top(&partial, 1) / &first);
            if estimate > most {
                hit(self.saturated + digit);
            }
            match Word::try_from(estimate.min(most.clone()) - &right) {
                Ok(1) => hit(self.one_too_high + digit),
                Ok(2) => hit(self.two_too_high + digit),
                _ => {}
            }
            if (top(&partial, 2) / &first_two).min(most.clone()) > right {
                hit(self.added_back + digit);
                let negative = ones(words * format.bits) + 1u32 + &remainder - &n;
                let [negative, n] = [&negative, &n].map(|it| format.split(it, words - 1));
                format.passed_carries(&negative, &n, |word| hit(self.carries + word));
            }
        }
    }

    fn propose(&self, wanted: &[bool], random: &mut Random) -> Vec<Case> {
        let (aim, format) = (&self.aim, self.aim.format());
        let mut cases = wide::edgy_cases(aim, &[format.bits], random);
        let open: Vec<usize> = (0..self.carries).filter(|&event| wanted[event]).collect();
        for turn in 0..wide::proposals(aim) {
            let modulus = aim.draw_modulus(random);
            let digit = open.get(turn % open.len().max(1)).map_or(0, |event| event % self.digits());
            // A remainder that has N's top two words takes an add-back. Zeros below them pass its carry.
            let shift = self.words * format.bits - modulus.bits() as usize;
            let cleared = ((1 + random.index(self.words - 2)) * format.bits).saturating_sub(shift);
            let remainder = match random.index(3) {
                0 => &modulus - 1u32,
                1 => &modulus >> cleared << cleared,
                _ => wide::large_below(&modulus, random),
            };
            let below = digit * format.bits;
            let bound = ((wide::largest(aim) / &modulus) >> below) + 1u32;
            let mut quotient = random.below(&bound);
            if random.index(2) == 0 {
                // The first estimate is worst for a high digit.
                quotient |= BigUint::from(format.ones ^ (format.ones >> 4));
            }
            let value = ((quotient * &modulus + &remainder) << below) + random.bits(below);
            cases.extend(wide::near(aim, &modulus, &value, random));
            if digit == 0
                && let Some(congruent) = wide::Congruent::draw(aim, random)
            {
                let residue = &congruent.modulus >> cleared << cleared;
                cases.push(congruent.case(&residue, random));
            }
        }
        cases
    }
}
