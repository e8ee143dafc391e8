//! Reduction modulo p = 2^n − c with a short c. A *fold* replaces the bits from n up by c times their
//! value. Two folds leave less than 2p; a third, or a subtraction of p, ends the work.

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use super::wide::{self, PRIME};
use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::words::Format;
use crate::{Aim, Case, Work};

pub(super) const FAMILY: &str = "pseudo-Mersenne";

/// The limbs that DSP blocks and well-known libraries use for these primes.
const USUAL_LIMBS: [usize; 4] = [17, 26, 51, 52];

/// The c of a modulus 2^n − c, if it is short enough for two folds.
pub(super) fn constant(modulus: &BigUint) -> Option<BigUint> {
    let c = power_of_two(modulus.bits() as usize) - modulus;
    (modulus.bits() >= 32 && 4 * c.bits() <= modulus.bits()).then_some(c)
}

pub(super) struct PseudoMersenne {
    aim: Aim,
    p: BigUint,
    /// Where it folds, and what a unit there is worth.
    edge: usize,
    c: BigUint,
    listing: Listing,
    exactly_p: usize,
    just_below_p: usize,
    above_p: usize,
    carries_again: usize,
    limbs: Vec<Limbs>,
}

/// The events at one width of limb.
struct Limbs {
    format: Format,
    count: usize,
    /// The first of each fold's ripples, by limb.
    folds: [usize; 2],
    /// The same for the last addition of c.
    last: usize,
    leaves_low_limb: usize,
}

impl PseudoMersenne {
    /// One that folds at p's own length, and one that folds at the end of its top word.
    pub(super) fn all(aim: &Aim) -> Vec<Self> {
        let Some(p) = aim.modulus.as_ref().filter(|&p| constant(p).is_some()) else {
            return Vec::new();
        };
        let bits = p.bits() as usize;
        let mut edges = vec![bits, bits.next_multiple_of(aim.model_word_bits())];
        edges.dedup();
        edges.into_iter().map(|edge| Self::new(aim, p, edge)).collect()
    }

    fn new(aim: &Aim, p: &BigUint, edge: usize) -> Self {
        let name = format!("when folding at bit {edge}");
        let (mut listing, c) = (Listing::new(FAMILY, &name), power_of_two(edge) % p);
        let own = aim.model_word_bits();
        let usual = USUAL_LIMBS.into_iter().filter(|&it| it != own && edge == p.bits() as usize);
        // What the second fold can add.
        let most = ((ones(edge) + &c * (wide::largest(aim) >> edge)) >> edge) * &c;
        let limbs = |bits: usize| {
            let count = edge / bits;
            listing.context = format!("{name} in limbs of {bits} bits");
            let folds = ["first", "second"]
                .map(|fold| listing.add_ripple(&format!("a carry of the {fold} fold"), count));
            let last = listing.add_ripple("a carry of the trial addition of c", count);
            let leaves =
                Status::open_if((&most + &c).bits() > bits as u64, "the third fold is too small");
            let leaves_low_limb =
                listing.add("a third fold that carries out of the low limb", leaves);
            Limbs { format: Format::new(bits), count, folds, last, leaves_low_limb }
        };
        let limbs = [own].into_iter().chain(usual).map(limbs).collect();
        listing.context = name;
        let vanishes = Status::open_if(wide::may_vanish(aim), PRIME);
        let has_gap = Status::open_if(c.bits() > 1, "there is no such number");
        let mut add = |what, status| listing.add(&format!("a second fold {what}"), status);
        Self {
            exactly_p: add("of an exact multiple of p", vanishes),
            just_below_p: add("of p - 1", Status::Open),
            above_p: add("between p and the edge", has_gap),
            carries_again: add("that carries again", Status::Open),
            aim: aim.clone(),
            p: p.clone(),
            edge,
            c,
            limbs,
            listing,
        }
    }
}

impl Algorithm for PseudoMersenne {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(&self, observed: &Observed, hit: &mut dyn FnMut(usize)) {
        let Case { a, b, .. } = observed.case;
        let halves = |value: BigUint| [&value & ones(self.edge), (value >> self.edge) * &self.c];
        let first = halves(a * b);
        let second = halves(&first[0] + &first[1]);
        let folded = &second[0] + &second[1];
        let has_carried = folded.bits() > self.edge as u64;
        let residue = &folded % &self.p;
        for (event, is_hit) in [
            (self.exactly_p, residue == BigUint::ZERO && folded >= self.p),
            (self.just_below_p, &residue + 1u32 == self.p),
            (self.above_p, !has_carried && &folded + &self.c > power_of_two(self.edge)),
            (self.carries_again, has_carried),
        ] {
            if is_hit {
                hit(event);
            }
        }
        for Limbs { format, count, folds, last, leaves_low_limb } in &self.limbs {
            let mut add = |first: usize, [x, y]: [&BigUint; 2]| {
                let [x, y] = [x, y].map(|it| format.split(it, *count));
                format.passed_carries(&x, &y, |limb| hit(first + limb));
            };
            add(folds[0], first.each_ref());
            add(folds[1], second.each_ref());
            add(*last, [&folded, &self.c]);
            let low = |value: &BigUint| value & ones(format.bits);
            if has_carried && (low(&folded) + low(&self.c)).bits() > format.bits as u64 {
                hit(*leaves_low_limb);
            }
        }
    }

    /// After two folds the value is its residue, or that and p, so choosing the residue sets them.
    fn propose(&self, _: &[bool], random: &mut Random) -> Vec<Case> {
        let (aim, widths) = (&self.aim, Vec::from_iter(self.limbs.iter().map(|it| it.format.bits)));
        let mut cases = wide::edgy_cases(aim, &widths, random);
        for &bits in widths.iter().cycle().take(64) {
            let Some(congruent) = wide::Congruent::draw(aim, random) else { continue };
            let limbs = 1 + random.index((2 * self.c.bits() as usize).div_ceil(bits));
            let (short_bits, multiple) =
                (random.index(2 * self.c.bits() as usize + 1), 1 + random.index(3));
            // A small residue with a zero low limb, and ones within c of a small multiple of c.
            let crossing = (random.bits(short_bits) >> bits << bits) | power_of_two(bits * limbs);
            let near = &self.c * multiple - random.below(&self.c) - 1u32;
            for residue in
                [crossing + random.below(&self.c.clone().min(power_of_two(bits - 1))), near]
            {
                cases.push(congruent.case(&residue, random));
            }
        }
        if aim.work == Work::Reduce {
            cases.push(Case::single(self.p.clone(), wide::largest(aim)));
            // A low half that is the negative of what is folded onto it passes a carry through every limb.
            let high = random.bits((2 * aim.bits).saturating_sub(self.edge));
            let low =
                (power_of_two(self.edge) - ((&high * &self.c) & ones(self.edge))) & ones(self.edge);
            cases.push(Case::single(self.p.clone(), high << self.edge | low));
        }
        cases
    }
}
