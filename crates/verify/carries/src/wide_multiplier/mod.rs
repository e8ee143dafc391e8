//! Multipliers whose additions are wider than a word: Karatsuba's, Booth's, and those in tiles for DSP blocks.
//!
//! Each addition is a *site*, whose two terms follow from a and b. While all but a few bits of one operand stay
//! as they are, the sum is linear in those bits, so a carry through any of its words can be solved for.

mod booth;
mod karatsuba;
mod linear;
mod tiles;

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::{BigInt, BigUint};
use rayon::prelude::*;

use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::{Aim, Case};

/// The words that an adder of any width is most often cut into.
const USUAL_WORDS: [usize; 3] = [16, 32, 64];

/// The tries at one event in each round of the search.
const TRIES: usize = 24;

/// The bits that are solved for, beyond those of the word that they must set.
const SPARE_BITS: usize = 6;

/// Where one term is far shorter than a word, a carry comes in only if it has passed so many bits below it too.
const LEAD_BITS: usize = 10;

type Terms = Box<dyn Fn(&BigUint, &BigUint) -> [BigUint; 2] + Send + Sync>;

/// One addition or subtraction.
struct Site {
    what: String,
    subtracts: bool,
    /// It is linear within each piece of so many bits of an operand.
    piece_bits: usize,
    /// A subtraction's first is never less than its second.
    terms: Terms,
}

/// The events of a site in words of one width. The first is that of word 0, which has none.
struct Ripple {
    word_bits: usize,
    first: usize,
    words: usize,
}

/// One way to multiply.
struct Sites {
    aim: Aim,
    listing: Listing,
    sites: Vec<(Site, Vec<Ripple>)>,
}

pub(crate) fn all(aim: &Aim) -> Vec<Box<dyn Algorithm>> {
    let sums = karatsuba::all(aim).into_iter().chain(tiles::all(aim)).chain([booth::triples(aim)]);
    sums.map(|it| Box::new(it) as _).chain([Box::new(booth::Digits::new(aim)) as _]).collect()
}

/// The `bits` of `value` from `low` up.
fn field(value: &BigUint, low: usize, bits: usize) -> BigUint {
    (value >> low) & ones(bits)
}

impl Site {
    fn sum(
        what: &str,
        piece_bits: usize,
        terms: impl Fn(&BigUint, &BigUint) -> [BigUint; 2] + Send + Sync + 'static,
    ) -> Self {
        Self { what: what.to_owned(), subtracts: false, piece_bits, terms: Box::new(terms) }
    }

    fn outcome(&self, [a, b]: &[BigUint; 2]) -> BigInt {
        let [x, y] = (self.terms)(a, b).map(BigInt::from);
        if self.subtracts { x - y } else { x + y }
    }

    /// The bits that pass a carry on, and those into which one comes.
    fn carries(&self, a: &BigUint, b: &BigUint) -> [BigUint; 2] {
        let [x, y] = (self.terms)(a, b);
        let (differing, outcome) = (&x ^ &y, if self.subtracts { &x - &y } else { &x + &y });
        let coming = outcome ^ &differing;
        [if self.subtracts { differing ^ ones(x.bits() as usize) } else { differing }, coming]
    }
}

fn passes([passing, coming]: &[BigUint; 2], word: usize, word_bits: usize) -> bool {
    let low = (word * word_bits) as u64;
    coming.bit(low) && (low..low + word_bits as u64).all(|bit| passing.bit(bit))
}

impl Sites {
    fn new(aim: &Aim, family: &'static str, context: String) -> Self {
        Self { aim: aim.clone(), listing: Listing::new(family, context), sites: Vec::new() }
    }

    /// Its events are in words of each of these `widths`, up to the last that a carry can leave.
    fn add(&mut self, site: Site, widths: &[usize]) {
        let mut random = Random::new(0, "sizes", 0);
        let mut draw =
            |place| if place == 0 { ones(self.aim.bits) } else { random.bits(self.aim.bits) };
        let length = |place| {
            let [x, y] = (site.terms)(&draw(place), &draw(place));
            if site.subtracts { x } else { x + y }.bits() as usize
        };
        let bits = (0..16).map(length).max().unwrap_or(0);
        let ripple = |&word_bits: &usize| {
            let (words, carry) = (
                bits.saturating_sub(1) / word_bits,
                if site.subtracts { "borrow" } else { "carry" },
            );
            let event = |word| {
                let what =
                    format!("a {carry} through {word_bits}-bit word {word} of {}", site.what);
                (what, if word == 0 { Status::Absent } else { Status::Open })
            };
            Ripple { word_bits, first: self.listing.add_each(words, event), words }
        };
        let ripples = widths.iter().map(ripple).collect();
        self.sites.push((site, ripples));
    }

    /// One try at a carry through that `word` of `site`. Half start from patterns, which cause other events by the way.
    fn solve(
        &self,
        site: &Site,
        word: usize,
        word_bits: usize,
        random: &mut Random,
    ) -> Option<Case> {
        let (aim, bound) = (&self.aim, self.aim.largest_modulus());
        let is_patterned = random.index(2) == 0;
        let mut operands = [(); 2].map(|()| {
            if is_patterned { aim.patterned_below(&bound, random) } else { random.below(&bound) }
        });
        let (own, piece) =
            (random.index(2), random.index(aim.bits.div_ceil(site.piece_bits)) * site.piece_bits);
        let piece_bits = site.piece_bits.min(aim.bits - piece);
        let below = random.index(2) * LEAD_BITS;
        let (run_low, run_bits) = (word * word_bits - below, word_bits + below);
        let bits = piece_bits.min(run_bits + SPARE_BITS);
        let low = piece + random.index(piece_bits - bits + 1);
        let cleared = &operands[own] ^ (field(&operands[own], low, bits) << low);
        let mut outcome = |knob: &BigUint| {
            operands[own] = &cleared | (knob << low);
            site.outcome(&operands)
        };
        // A carry leaves zeros in the word that it passes, and a borrow ones.
        let offset = outcome(&BigUint::ZERO)
            + BigInt::from(u8::from(site.subtracts)) * BigInt::from(power_of_two(run_low));
        let slope = outcome(&1u32.into()) - outcome(&BigUint::ZERO);
        let knob = linear::clearing([slope, offset], run_low, run_bits)
            .filter(|it| it.bits() <= bits as u64)?;
        operands[own] = cleared | (knob << low);
        let [a, b] = operands;
        let is_solved = *(&a).max(&b) < bound && passes(&site.carries(&a, &b), word, word_bits);
        is_solved.then(|| aim.case_of(a, b, random))
    }
}

impl Algorithm for Sites {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(&self, Observed { case, .. }: &Observed, hit: &mut dyn FnMut(usize)) {
        for (site, ripples) in &self.sites {
            let carries = site.carries(&case.a, &case.b);
            for &Ripple { word_bits, first, words } in ripples {
                (1..words)
                    .filter(|&word| passes(&carries, word, word_bits))
                    .for_each(|word| hit(first + word));
            }
        }
    }

    fn propose(&self, wanted: &[bool], random: &mut Random) -> Vec<Case> {
        let ripples =
            self.sites.iter().flat_map(|(site, ripples)| ripples.iter().map(move |it| (site, it)));
        let events = ripples.flat_map(|(site, it)| {
            (1..it.words)
                .filter(|word| wanted[it.first + word])
                .map(move |word| (site, word, it.word_bits))
        });
        let seeded = Vec::from_iter(events.map(|it| (it, random.word())));
        let solve = |&((site, word, word_bits), seed)| {
            let random = &mut Random::new(seed, "site", 0);
            (0..TRIES).find_map(|_| self.solve(site, word, word_bits, random))
        };
        seeded.par_iter().filter_map(solve).collect()
    }
}
