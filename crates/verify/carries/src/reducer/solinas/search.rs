//! Products whose terms lie at the ends of their range.

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::Prime;
use crate::reducer::wide;
use crate::words::{Format, Word, one_of};
use crate::{Aim, Case, Work};

const DRAWS: usize = 1024;

pub(super) fn cases(aim: &Aim, prime: &Prime, random: &mut Random) -> Vec<Case> {
    let (format, words) = (Format::new(32), prime.words);
    let extremes = [false, true].map(|is_highest| prime.extreme(is_highest));
    let mut cases = Vec::new();
    for _ in 0..DRAWS {
        let mut value = match random.index(4) {
            0 => one_of(&extremes, random),
            1 => (0..2 * words).map(|_| format.uniform(random)).collect(),
            _ => format.pattern(2 * words, random),
        };
        for _ in 0..random.index(3) {
            value[random.index(2 * words)] = format.patterned(random);
        }
        // A term reaches p when its upper words are all ones.
        let term = random.index(prime.terms.len());
        for &place in prime.terms[term].1.iter().rev().take(random.index(words + 1)) {
            if let Some(word) = value.get_mut(place) {
                *word = format.ones;
            }
        }
        // A product with a power of two is exactly the window of words that the other operand has.
        let is_whole = aim.work == Work::Reduce || random.index(3) == 0;
        let first = if is_whole { 0 } else { random.index(words) };
        if !is_whole {
            value[..first].fill(0);
            value[first + words..].fill(0);
        }
        if random.index(4) > 0 {
            let before = if random.index(2) == 0 { term } else { prime.terms.len() };
            steer(prime, &mut value, first, before.max(1), random);
        }
        cases.extend(wide::near(aim, &prime.p, &format.join(&value), random));
        let [a, b] = [(); 2].map(|()| run_of_ones(words, random));
        let b = if aim.squares_only { a.clone() } else { b };
        cases.extend((aim.work != Work::Reduce).then(|| Case { modulus: prime.p.clone(), a, b }));
    }
    cases.extend((1..words).filter_map(|zeros| negative(aim, prime, zeros, random)));
    cases
}

/// A case whose sum is negative, and ends in this many zero words. The residue gives the zeros.
/// Doubling a and halving b keeps it and changes the terms, until their sum is that residue less p.
fn negative(aim: &Aim, prime: &Prime, zeros: usize, random: &mut Random) -> Option<Case> {
    if aim.squares_only {
        return None;
    }
    let (p, format) = (&prime.p, Format::new(32));
    // A sum seldom falls far below zero.
    let depth = random.odd(32 * (prime.words - zeros) - 8) << (32 * zeros);
    let (congruent, residue) = (wide::Congruent::draw(aim, random)?, p - depth);
    let first = congruent.case(&residue, random);
    let next = |Case { modulus, a, b }: &Case| {
        if aim.work == Work::Reduce {
            return Some(congruent.case(&residue, random));
        }
        let b = if b.bit(0) { b + p } else { b.clone() } >> 1u32;
        Some(Case { modulus: modulus.clone(), a: a * 2u32 % p, b })
    };
    let is_negative = |Case { a, b, .. }: &Case| {
        let values = prime.values(&format.split(&(a * b), 2 * prime.words));
        values.iter().sum::<BigInt>() < BigInt::ZERO
    };
    std::iter::successors(Some(first), next).take(DRAWS).find(is_negative)
}

/// Sets the lower half's words from `first` up, so that the sum of `terms` terms is at an edge. That
/// half is a term of its own, and in no other.
fn steer(prime: &Prime, value: &mut [Word], first: usize, terms: usize, random: &mut Random) {
    let (format, bits) = (Format::new(32), 32 * prime.words);
    let others: BigInt = prime.values(value)[1..terms].iter().sum();
    let modulus = if random.index(2) == 0 { prime.p.clone() } else { power_of_two(bits) };
    let target = BigInt::from(wide::edgy_residue(&modulus, 32, random));
    let low = (target - others).mod_floor(&modulus.into());
    value[first..prime.words].copy_from_slice(&format.split(low.magnitude(), prime.words)[first..]);
}

/// 2^i − 2^j at the edges of words, give or take a little.
fn run_of_ones(words: usize, random: &mut Random) -> BigUint {
    let [one, other] = [(); 2].map(|()| 32 * random.index(words + 1));
    let run =
        if one == other { power_of_two(one) } else { ones(one.max(other)) - ones(one.min(other)) };
    run + one_of(&[0u32, 1, 1, 1, 2], random) - 1u32
}
