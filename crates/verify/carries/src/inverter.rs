//! Inversion by the binary Euclidean algorithm (Hankerson, Menezes and Vanstone, "Guide to Elliptic
//! Curve Cryptography", Algorithm 2.22), and Kaliski's "The Montgomery inverse and its applications".
//!
//! Both reduce a pair (u, v) = (a, N) to 1 by halving and subtracting, and so share its events. The
//! first keeps a cofactor x for each modulo N, and halves an odd one as (x + N) / 2. Kaliski's doubles
//! the other cofactor, and counts the halvings. Fermat's method is an exponentiation, so its events are
//! the multiplier's.

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::reducer::edgy_residue;
use crate::words::{Format, Word, passed_borrows};
use crate::{Aim, Case};

/// A run takes time by the bits times the words. This is the work of one round of proposals.
const PROPOSAL_WORK: usize = 1 << 21;

/// The steps by which a long run may fall short of its bound.
const NEARLY: u64 = 6;

pub(crate) struct Inverter {
    aim: Aim,
    listing: Listing,
    shortest: usize,
    longest: usize,
    /// The first algorithm stops when either is 1, so its long runs are others than Kaliski's.
    late_one: usize,
    busiest: usize,
    carries_out: usize,
    zero_word: usize,
    /// By word.
    pair_borrows: usize,
    cofactor_borrows: usize,
    halving_carries: usize,
    correction_carries: usize,
}

/// A number of the algorithm, and a format's worth of arithmetic on it.
struct Register(Vec<Word>);

impl Register {
    fn is_odd(&self) -> bool {
        self.0[0] & 1 == 1
    }

    fn is_one(&self) -> bool {
        self.0[0] == 1 && self.0[1..].iter().all(|&word| word == 0)
    }

    fn is_below(&self, other: &Self) -> bool {
        self.0.iter().rev().lt(other.0.iter().rev())
    }

    /// Adds `other`, or with `subtracts` its complement and one. Gives the carry out.
    fn add(&mut self, other: &Self, subtracts: bool, format: Format) -> bool {
        let flip = if subtracts { format.ones } else { 0 };
        self.0.iter_mut().zip(&other.0).fold(subtracts, |mut carry, (word, &other)| {
            (*word, carry) = format.add(*word, other ^ flip, carry);
            carry
        })
    }

    fn halve(&mut self, top: bool, format: Format) {
        self.0.iter_mut().rfold(top, |above, word| {
            let low = *word & 1 == 1;
            *word = *word >> 1 | if above { format.top_bit() } else { 0 };
            low
        });
    }
}

impl Inverter {
    /// `None` for an even modulus, which no halving suits.
    pub(crate) fn new(aim: &Aim) -> Option<Self> {
        let mut listing = Listing::new("inversion", "in a binary inversion");
        let (words, modulus) = (aim.words(), aim.largest_modulus());
        let is_long = (&modulus * 2u32 - 2u32).bits() > aim.bits as u64;
        let if_free = if aim.modulus.is_none() { Status::Open } else { Status::Absent };
        let if_long = Status::open_if(is_long, "2N fits in K bits");
        let if_split = Status::open_if(words > 1, "N is one word");
        let inner = words - 1;
        modulus.bit(0).then(|| Self {
            aim: aim.clone(),
            shortest: listing.add("the shortest run", Status::Open),
            longest: listing.add("the longest run", Status::Open),
            late_one: listing.add("nearly 2K halvings before u or v is 1", Status::Open),
            busiest: listing.add("nearly 3K halvings and subtractions before u or v is 1", if_free),
            carries_out: listing.add("a carry out of x + N before it is halved", if_long),
            zero_word: listing.add("a difference whose low word is zero", if_split),
            pair_borrows: listing.add_ripple("a borrow of u - v", inner),
            cofactor_borrows: listing.add_ripple("a borrow of the cofactors' difference", inner),
            halving_carries: listing.add_ripple("a carry of x + N before it is halved", inner),
            correction_carries: listing
                .add_ripple("a carry of adding N to a negative cofactor", inner),
            listing,
        })
    }
}

impl Algorithm for Inverter {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(&self, observed: &Observed, hit: &mut dyn FnMut(usize)) {
        let Case { modulus, a, .. } = observed.case;
        let (format, words) = (self.aim.format(), self.aim.words());
        let register = |value: &BigUint| Register(format.split(value, words));
        // The top word has no word above it to pass a carry to.
        let (n, inner, top_bits) =
            (register(modulus), ..words - 1, self.aim.bits - (words - 1) * format.bits);
        let mut sides =
            [(a, 1u32), (modulus, 0)].map(|(value, x)| (register(value), register(&x.into())));
        let (mut halvings, mut subtractions, mut until_one) = (0, 0, None);
        loop {
            for (value, x) in &mut sides {
                while !value.is_odd() {
                    let mut carry = false;
                    if x.is_odd() {
                        let passed = |word| hit(self.halving_carries + word);
                        format.passed_carries(&x.0[inner], &n.0, passed);
                        carry = x.add(&n, false, format);
                        if carry || x.0[words - 1] >> (top_bits - 1) > 1 {
                            hit(self.carries_out);
                        }
                    }
                    x.halve(carry, format);
                    value.halve(false, format);
                    halvings += 1;
                }
            }
            if sides.iter().any(|(value, _)| value.is_one()) {
                until_one.get_or_insert([halvings, halvings + subtractions]);
            }
            // Kaliski's goes on until the two are equal, which they are at 1.
            if sides.iter().all(|(value, _)| value.is_one()) {
                break;
            }
            if sides[0].0.is_below(&sides[1].0) {
                sides.swap(0, 1);
            }
            let [(larger, x), (smaller, other)] = &mut sides;
            let is_euclids = !smaller.is_one();
            passed_borrows(&larger.0[inner], &smaller.0, |word| hit(self.pair_borrows + word));
            larger.add(smaller, true, format);
            subtractions += 1;
            if larger.0[0] == 0 {
                hit(self.zero_word);
            }
            // The first algorithm has stopped once either is 1.
            let mut hit = |event| {
                if is_euclids {
                    hit(event);
                }
            };
            passed_borrows(&x.0[inner], &other.0, |word| hit(self.cofactor_borrows + word));
            if !x.add(other, true, format) {
                let passed = |word| hit(self.correction_carries + word);
                format.passed_carries(&x.0[inner], &n.0, passed);
                x.add(&n, false, format);
            }
        }
        let bits = modulus.bits() - 1;
        if halvings <= bits {
            hit(self.shortest);
        } else if halvings == 2 * bits {
            hit(self.longest);
        }
        let [early_halvings, early_steps] = until_one.unwrap_or_default();
        if early_halvings + NEARLY >= 2 * bits {
            hit(self.late_one);
        }
        if early_steps + NEARLY >= 3 * bits && self.aim.modulus.is_none() {
            hit(self.busiest);
        }
    }

    fn propose(&self, _: &[bool], random: &mut Random) -> Vec<Case> {
        let (aim, unit) = (&self.aim, self.aim.model_word_bits());
        let modulus = aim.draw_modulus(random);
        let top = power_of_two(modulus.bits() as usize - 1);
        let mut cases = Vec::from([1u32.into(), top].map(|a| Case::single(modulus.clone(), a)));
        // u comes down to a small odd m, and then v to 1 a bit at a time. From 2^K − m, each of those
        // halvings follows a subtraction.
        for odd in [3u32, 5, 7, 11] {
            let busiest = (ones(aim.bits).max(odd.into()) - odd) + 1u32;
            for modulus in [busiest, modulus.clone()] {
                let shift = (&modulus / odd).bits().saturating_sub(1);
                cases.push(Case::single(modulus, BigUint::from(odd) << shift));
            }
        }
        for _ in 0..(PROPOSAL_WORK / aim.bits / aim.words()).clamp(8, 512) {
            let modulus = aim.draw_modulus(random);
            let edgy = edgy_residue(&modulus, unit, random);
            let a = match random.index(4) {
                0 => Some(edgy),
                // The first difference is N − a.
                1 => Some((&modulus - edgy) & ones(aim.bits)),
                // The last cofactors are the result times small powers of two.
                _ => edgy.modinv(&modulus).map(|a| (a << random.index(4)) % &modulus),
            };
            cases.extend(a.map(|a| Case::single(modulus, a)));
        }
        cases
    }
}
