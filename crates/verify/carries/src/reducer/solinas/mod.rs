//! The fast reductions for the NIST primes.
//!
//! The 32-bit words of a product are rearranged into *terms* as long as p, which are added or
//! subtracted. A core may reduce after each term, or sum them all and then *fold* what lies above
//! p's bits back in.

mod prime;
mod search;

use cryptosim_reference::random::Random;
use num_bigint::{BigInt, Sign};
use num_integer::Integer;

pub(super) use self::prime::Prime;
use super::wide::{self, PRIME};
use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::words::{Format, passed_borrows};
use crate::{Aim, Case};

pub(super) const FAMILY: &str = "Solinas";

const NAME: &str = "in Solinas's reduction";
const SHORT_TERM: &str = "the term is always below p";
const SMALL_SUM: &str = "the terms cannot add up to so much";
const NEAR_RANGE: &str = "a fold misses the range of p by too little";

pub(super) struct Solinas {
    aim: Aim,
    prime: Prime,
    listing: Listing,
    terms: Vec<TermEvents>,
    /// The least value of the sum's bits above p's, and the first event of a run by that value.
    least_top: i64,
    tops: usize,
    /// By word.
    zero_low_words: usize,
    fold_ripples: usize,
    /// Of subtracting p from a fold that stays, and from one that is reduced.
    last_borrows: [usize; 2],
    added_back: usize,
    carries_again: usize,
    borrows_again: usize,
    above_p: usize,
    multiple: usize,
}

struct TermEvents {
    unreduced: usize,
    /// One correction of the reduced running sum is not enough.
    escapes: usize,
    /// The running sum is within 2^-16 of p, or of zero.
    near_ends: [usize; 2],
    /// By word.
    ripples: usize,
}

impl Solinas {
    pub(super) fn new(aim: &Aim) -> Option<Self> {
        let prime = Prime::of(aim.modulus.as_ref()?)?;
        let (mut listing, words) = (Listing::new(FAMILY, NAME), prime.words);
        let mut most = vec![u32::MAX.into(); 2 * words];
        most[2 * words - 1] = Format::new(32).split(&wide::largest(aim), 2 * words)[2 * words - 1];
        let term = |(index, most): (usize, &BigInt)| {
            let status = Status::open_if(*most.magnitude() >= prime.p, SHORT_TERM);
            // The first term has no sum before it.
            let with_sum = if index == 0 { Status::Absent } else { status };
            let zeros = most.trailing_zeros().unwrap_or(0) as usize / 32;
            let ripple = format!("a carry or borrow of term {index}");
            let mut add =
                |what, status| listing.add(&format!("term {index} at or above p{what}"), status);
            TermEvents {
                unreduced: add("", status),
                escapes: add(", and a running sum that one correction does not reduce", with_sum),
                near_ends: [", and a running sum near p", ", and a running sum near 0"]
                    .map(|it| add(it, with_sum)),
                ripples: listing.add_ripple_with(&ripple, words, |word| match index {
                    0 => Status::Absent,
                    _ => Status::open_if(word > zeros, "the term has no lower word"),
                }),
            }
        };
        let terms = prime.values(&most).iter().enumerate().map(term).collect();

        let (p, capacity) = (BigInt::from(prime.p.clone()), BigInt::from(1) << (32 * words));
        let [least_sum, most_sum]: [BigInt; 2] =
            [false, true].map(|is_highest| prime.values(&prime.extreme(is_highest)).iter().sum());
        let [least_top, most_top] =
            [&least_sum, &most_sum].map(|sum| i64::try_from(sum >> (32 * words)).unwrap_or(0));
        let borrows_again = Status::open_if(least_sum < -&p, SMALL_SUM);
        let carries_again = Status::open_if(most_sum >= &p + &capacity, SMALL_SUM);
        // From here up p is all ones, and a fold outside its range is all but all ones or all zeros.
        let first_full_word = (capacity - p).bits().div_ceil(32) as usize;
        let tops = listing.add_each((most_top - least_top) as usize + 1, |step| {
            (format!("a sum with {} above p's bits", least_top + step as i64), Status::Open)
        });
        let negative = Status::open_if(least_top < 0, "no term is subtracted");
        let zero_low_words = listing.add_each(words, |count| {
            let status = if count == 0 { Status::Absent } else { negative };
            (format!("a negative sum whose low {count} words are zero"), status)
        });
        let fold_ripples = listing.add_ripple("a carry or borrow of the fold", words);
        let mut correction =
            |what, inner| {
                let near = Status::Impossible(NEAR_RANGE);
                listing.add_ripple_with(what, words, |word| {
                    if word < first_full_word { inner } else { near }
                })
            };
        let reduced =
            correction("a borrow of subtracting p from a fold that is reduced", Status::Open);
        let added_back = correction("a carry of adding p to a negative fold", borrows_again);
        let stays = listing.add_ripple("a borrow of subtracting p from a fold that stays", words);
        let vanishes = Status::open_if(wide::may_vanish(aim), PRIME);
        Some(Self {
            carries_again: listing.add("a fold that carries again", carries_again),
            borrows_again: listing.add("a fold that borrows again", borrows_again),
            above_p: listing.add("a fold that lands at or above p, with no carry", Status::Open),
            multiple: listing.add("a sum that is a non-zero multiple of p", vanishes),
            aim: aim.clone(),
            prime,
            terms,
            least_top,
            tops,
            zero_low_words,
            fold_ripples,
            last_borrows: [stays, reduced],
            added_back,
            listing,
        })
    }

    /// The ripples of `sum` + `addend`, in p's bits.
    fn ripples(&self, sum: &BigInt, addend: &BigInt, mut hit: impl FnMut(usize)) {
        let (format, words) = (Format::new(32), self.prime.words);
        let low = sum.mod_floor(&(BigInt::from(1) << (32 * words)));
        let [x, y] = [&low, addend].map(|it| format.split(it.magnitude(), words));
        match addend.sign() {
            Sign::Minus => passed_borrows(&x, &y, &mut hit),
            Sign::Plus | Sign::NoSign => format.passed_carries(&x, &y, &mut hit),
        }
    }
}

impl Algorithm for Solinas {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(&self, observed: &Observed, hit: &mut dyn FnMut(usize)) {
        let Case { a, b, .. } = observed.case;
        let (words, wide, p) = (self.prime.words, a * b, BigInt::from(self.prime.p.clone()));
        if wide.bits() > 64 * words as u64 {
            return;
        }
        let mut hit_if = |event, is_hit: bool| {
            if is_hit {
                hit(event);
            }
        };
        let (values, mut sum) =
            (self.prime.values(&Format::new(32).split(&wide, 2 * words)), BigInt::ZERO);
        for (index, (value, events)) in values.iter().zip(&self.terms).enumerate() {
            if value.magnitude() >= p.magnitude() {
                let (running, margin) = (sum.mod_floor(&p), &p >> 16u32);
                let next = &running + value;
                hit_if(events.unreduced, true);
                hit_if(events.escapes, index > 0 && (next >= &p * 2 || next < -&p));
                hit_if(events.near_ends[0], index > 0 && running >= &p - &margin);
                hit_if(events.near_ends[1], index > 0 && running < margin);
            }
            self.ripples(&sum, value, |word| hit_if(events.ripples + word, true));
            sum += value;
        }

        let capacity = BigInt::from(1) << (32 * words);
        let (top, low) = sum.div_mod_floor(&capacity);
        hit_if(self.tops + (i64::try_from(&top).unwrap_or(0) - self.least_top) as usize, true);
        let zeros = (sum.trailing_zeros().unwrap_or(0) as usize / 32).min(words - 1);
        hit_if(self.zero_low_words + zeros, zeros > 0 && sum.sign() == Sign::Minus);
        hit_if(self.multiple, sum.sign() != Sign::NoSign && sum.is_multiple_of(&p));
        let fold = top * (&capacity - &p);
        self.ripples(&low, &fold, |word| hit_if(self.fold_ripples + word, true));
        let folded = low + fold;
        hit_if(self.carries_again, folded >= capacity);
        hit_if(self.borrows_again, folded.sign() == Sign::Minus);
        hit_if(self.above_p, p <= folded && folded < capacity);
        let (first, correction) = match folded.sign() {
            Sign::Minus => (self.added_back, p),
            Sign::Plus | Sign::NoSign => (self.last_borrows[usize::from(folded >= p)], -p),
        };
        self.ripples(&folded, &correction, |word| hit_if(first + word, true));
    }

    fn propose(&self, _: &[bool], random: &mut Random) -> Vec<Case> {
        let mut cases = wide::edgy_cases(&self.aim, &[32], random);
        cases.extend(search::cases(&self.aim, &self.prime, random));
        cases
    }
}
