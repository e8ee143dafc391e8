//! Barrett's reduction (Menezes, van Oorschot and Vanstone, "Handbook of Applied Cryptography", 14.42).
//!
//! It estimates the quotient of T by N as ⌊⌊T / 2^low⌋ · μ / 2^(all − low)⌋, with μ = ⌊2^all / N⌋. The
//! estimate is never too high, and each unit that it is too low takes one *correction*, a subtraction of N.

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;
use num_integer::Integer;

use super::wide::{self, PRIME};
use crate::algorithm::{Algorithm, EventTable, Listing, Observed, Status};
use crate::words::passed_borrows;
use crate::{Aim, Case, Work};

const MOST_CORRECTIONS: usize = 3;
const TOO_GOOD: &str = "the estimate of the quotient is never that far off";

/// How much of T the estimate drops.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    /// All but one of N's words, as in the handbook.
    Words,
    /// All but one of N's bits.
    Bits,
    /// All of N's bits, which saves a multiplier's row and may cost a third correction.
    Half,
}

impl Cut {
    pub(super) const ALL: [Self; 3] = [Self::Words, Self::Bits, Self::Half];
}

pub(super) struct Barrett {
    aim: Aim,
    cut: Cut,
    listing: Listing,
    /// Each is the first of a run of events, by the number of corrections.
    corrections: usize,
    exact: usize,
    /// These are by word.
    borrows: usize,
    correction_borrows: usize,
    just_below: usize,
    overflows: usize,
    /// A register or a comparison that is one bit short shows only in these.
    overflows_twice: usize,
    stays_long: usize,
    wraps: usize,
}

impl Barrett {
    pub(super) fn new(aim: &Aim, cut: Cut) -> Self {
        let name = match cut {
            Cut::Words => "in Barrett's reduction by words",
            Cut::Bits => "in Barrett's reduction by bits",
            Cut::Half => "in Barrett's reduction from the upper half",
        };
        let (mut listing, most) = (Listing::new("Barrett", name), most_corrections(aim, cut));
        let (may_vanish, words) = (wide::may_vanish(aim), aim.words());
        let counted = |count: usize| Status::open_if(count <= most, TOO_GOOD);
        let corrections = listing.add_each(MOST_CORRECTIONS + 1, |count| {
            let plural = if count == 1 { "" } else { "s" };
            (format!("a remainder that takes {count} correction{plural}"), counted(count))
        });
        let exact = listing.add_each(MOST_CORRECTIONS + 1, |count| {
            let status = match count {
                0 => Status::Absent,
                _ if !may_vanish => Status::Impossible(PRIME),
                _ => counted(count),
            };
            (format!("a remainder of exactly {count} times N"), status)
        });
        let just_below = listing.add("a remainder of N - 1", Status::Open);
        let long = |corrections: u32, spare_bits: u64| {
            let fits = |n: &BigUint| {
                (n * (1 - corrections) + shortfall(aim, cut, n)).bits() <= n.bits() + spare_bits
            };
            Status::open_if(!aim.modulus.as_ref().is_some_and(fits), TOO_GOOD)
        };
        Self {
            aim: aim.clone(),
            cut,
            corrections,
            exact,
            just_below,
            borrows: listing.add_ripple("a borrow of T - q*N", words),
            correction_borrows: listing.add_ripple("a correction's borrow", words),
            overflows: listing.add("a remainder longer than N", Status::Open),
            overflows_twice: listing.add("a remainder two bits longer than N", long(0, 1)),
            stays_long: listing
                .add("a remainder that is longer than N after a correction", long(1, 0)),
            wraps: listing.add("low words of T that are below those of q*N", Status::Open),
            listing,
        }
    }
}

/// The estimate's `low` and `all`.
fn shifts(aim: &Aim, cut: Cut, modulus: &BigUint) -> (usize, usize) {
    let (bits, word_bits) = (modulus.bits() as usize, aim.model_word_bits());
    let whole = bits.next_multiple_of(word_bits);
    match cut {
        Cut::Words => (whole - word_bits, 2 * whole),
        Cut::Bits => (bits - 1, 2 * bits),
        Cut::Half => (bits, 2 * bits),
    }
}

/// The most by which a remainder exceeds N. Before it is rounded down, the estimate is short by less
/// than T·f/2^all + 2^low/N, where f is the fraction that μ drops.
fn shortfall(aim: &Aim, cut: Cut, modulus: &BigUint) -> BigUint {
    let (low, all) = shifts(aim, cut, modulus);
    let dropped = wide::largest(aim) * (power_of_two(all) % modulus);
    dropped.div_ceil(&power_of_two(all)) + power_of_two(low)
}

fn most_corrections(aim: &Aim, cut: Cut) -> usize {
    let Some(modulus) = &aim.modulus else { return 2 + usize::from(cut == Cut::Half) };
    usize::try_from(shortfall(aim, cut, modulus).div_ceil(modulus)).unwrap_or(usize::MAX)
}

/// A product near N² that is a multiple of N, for a free modulus at or just above `least`. With
/// N = u·v it is (N − u)(N − v). A u just longer than a word keeps both operands, and N, near enough.
fn exact_multiple(aim: &Aim, least: &BigUint, random: &mut Random) -> Option<Case> {
    let u_bits = aim.model_word_bits() + 2 + random.index(3);
    let u = random.odd(u_bits);
    let v = least.div_ceil(&u) | BigUint::from(1u32);
    let modulus = &u * &v;
    let is_free = aim.modulus.is_none() && !aim.squares_only && aim.work == Work::Modmul;
    is_free.then(|| Case { a: &modulus - u, b: &modulus - v, modulus })
}

impl Algorithm for Barrett {
    fn table(&self) -> &dyn EventTable {
        &self.listing
    }

    fn observe(&self, observed: &Observed, hit: &mut dyn FnMut(usize)) {
        let Case { modulus, a, b } = observed.case;
        let ((low, all), wide) = (shifts(&self.aim, self.cut, modulus), a * b);
        // A modulus shorter than K may leave T beyond what its μ is for.
        if wide < *modulus || wide.bits() > all as u64 {
            return;
        }
        let multiple = (((&wide >> low) * (power_of_two(all) / modulus)) >> (all - low)) * modulus;
        let remainder = &wide - &multiple;
        let (count, residue) = remainder.div_rem(modulus);
        let count = usize::try_from(count).unwrap_or(usize::MAX).min(MOST_CORRECTIONS);
        hit(self.corrections + count);
        let kept = ones(all - low);
        for (event, is_hit) in [
            (self.exact + count, residue == BigUint::ZERO && count > 0),
            (self.just_below, &remainder + 1u32 == *modulus),
            (self.overflows, remainder.bits() > modulus.bits()),
            (self.overflows_twice, remainder.bits() > modulus.bits() + 1),
            (self.stays_long, count > 0 && (&remainder - modulus).bits() > modulus.bits()),
            (self.wraps, (&wide & &kept) < (&multiple & &kept)),
        ] {
            if is_hit {
                hit(event);
            }
        }
        let split = |value: &BigUint| self.aim.format().split(value, self.aim.words());
        passed_borrows(&split(&wide), &split(&multiple), |word| hit(self.borrows + word));
        passed_borrows(&split(&remainder), &split(modulus), |word| {
            hit(self.correction_borrows + word)
        });
    }

    fn propose(&self, _: &[bool], random: &mut Random) -> Vec<Case> {
        let (aim, one) = (&self.aim, BigUint::from(1u32));
        let mut cases = wide::edgy_cases(aim, &[aim.model_word_bits()], random);
        for _ in 0..wide::proposals(aim) / 16 {
            cases.extend(wide::zero_product(aim, random));
            // With N = 2^K − c and c² just below N, the fraction that μ drops is all but 1.
            let worst = power_of_two(aim.bits)
                - (power_of_two(aim.bits).sqrt() - random.index(64).min(aim.bits / 4));
            let modulus = match (&aim.modulus, random.index(2)) {
                (None, 0) => (worst + 1u32) | &one,
                _ => aim.draw_modulus(random),
            };
            cases.extend(exact_multiple(aim, &modulus, random));
            // (N − x)(N − y) is near N², and leaves the small x·y.
            let [a, b] = [(); 2].map(|()| {
                let short_bits = random.index(modulus.bits() as usize / 2 + 1);
                &modulus - 1u32 - random.bits(short_bits) % &modulus
            });
            let b = if aim.squares_only { a.clone() } else { b };
            let (low, all) = shifts(aim, self.cut, &modulus);
            // The estimate loses most when the bits that it drops are ones.
            let bound = wide::largest(aim).min(ones(all));
            let dropping = wide::large_below(&bound, random) | ones(low);
            cases.extend(wide::near(aim, &modulus, &dropping, random));
            // The low words of T wrap when they are all but zero.
            let wrapping = random.below(&bound) >> (all - low) << (all - low);
            cases.extend(wide::near(aim, &modulus, &wrapping, random));
            cases.push(match aim.work {
                Work::Reduce => Case::single(modulus.clone(), &modulus * a),
                _ => Case { modulus, a, b },
            });
        }
        cases
    }
}
