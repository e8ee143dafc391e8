//! Operands at the ends of what a port or a small reducer takes, words that strain Booth's digits, and
//! products that differ from N in just one bit.

use cryptosim_carries::Case;
use cryptosim_ops::Op;
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use itertools::Itertools;
use num_bigint::BigUint;

use crate::Parameters;

/// A modulus of up to this many bits is reduced in one step, with constants that are as short as may be.
const SMALL_BITS: u64 = 32;

/// Of the largest operands, so many are tried, and so many of their products kept.
const TRIED: u32 = 2048;
const KEPT: usize = 96;

/// The cases of each width of word.
const STRAINED: usize = 24;

/// A longer modulus gets no cases for each of its bits.
const MOST_WALKED: usize = 576;

pub(super) fn cases(parameters: &Parameters) -> Vec<Case> {
    let (&Parameters { op, bits, seed, .. }, pinned) =
        (parameters, parameters.modulus.as_ref().map(|it| &it.0));
    let random = &mut Random::new(seed, "ends", 0);
    let near = |bits: usize| (ones(bits) - 18u32 * u32::from(bits > 5)).max(3u32.into());
    let moduli = pinned
        .map_or_else(|| vec![near(bits), near(bits - 1), random.odd(bits)], |it| vec![it.clone()]);
    let pairs = |n: &BigUint, random: &mut Random| match op {
        Op::Modadd | Op::Modsub => both_ends(n, bits),
        Op::Modmul | Op::Montmul => {
            [just_above_multiples(n), low_ones(n), strained(n, random)].concat()
        }
        Op::Reduce => [just_above_multiples(n), low_ones(n)]
            .concat()
            .into_iter()
            .map(|[a, b]| [a * b, 1u32.into()])
            .chain(wide_ends(n, bits))
            .collect(),
        _ => Vec::new(),
    };
    let of_sums = matches!(op, Op::Modadd | Op::Modsub);
    let of_modulus = |n: &BigUint| {
        Vec::from_iter(pairs(n, random).into_iter().map(|[a, b]| Case { modulus: n.clone(), a, b }))
    };
    let taken = moduli.iter().take(if of_sums { usize::MAX } else { 1 });
    let mut cases = Vec::from_iter(taken.flat_map(of_modulus));
    if bits <= MOST_WALKED && matches!(op, Op::Modmul | Op::Montmul) {
        cases.extend(walking(parameters, pinned));
    }
    cases
}

/// Each bit of a comparator decides only where the two numbers differ in it alone. So for each bit k, one product
/// comes to 2^k below an N that has that bit. Another comes to 2^k − 1 above an N that lacks it, so that a borrow
/// reaches bit k. Each has its own N, lest all share an event that a diagnosis would then blame.
fn walking(parameters: &Parameters, pinned: Option<&BigUint>) -> Vec<Case> {
    let (&Parameters { op, bits, seed, r_bits, .. }, mut cases) = (parameters, Vec::new());
    let (r, length) = (
        power_of_two(if op == Op::Montmul { r_bits } else { 0 }),
        pinned.map_or(bits, |n| n.bits() as usize),
    );
    let random = &mut Random::new(seed, "walking", 0);
    for (place, is_below) in (0..length).cartesian_product([true, false]) {
        let n = pinned.cloned().unwrap_or_else(|| {
            let mut n = random.odd(bits);
            n.set_bit(place as u64, is_below || place == 0 || place + 1 == bits);
            n
        });
        let result = if is_below { &n - power_of_two(place) } else { ones(place) };
        let mut factors = std::iter::repeat_with(|| random.below(&n));
        let factor = factors.find_map(|a| Some((a.modinv(&n)?, a)));
        cases.extend(factor.map(|(inverse, a)| Case {
            a,
            b: result * &r * inverse % &n,
            modulus: n,
        }));
    }
    cases
}

/// Unreduced operands against each other, which take a second carry or borrow.
fn both_ends(n: &BigUint, bits: usize) -> Vec<[BigUint; 2]> {
    let top = ones(bits);
    let ends = [BigUint::ZERO, 1u32.into(), n - 1u32, n.clone(), &top / n * n, &top - 1u32, top];
    ends.iter().cartesian_product(&ends).map(|(a, b)| [a.clone(), b.clone()]).collect()
}

/// A short constant errs most on a large product whose residue is small.
fn just_above_multiples(n: &BigUint) -> Vec<[BigUint; 2]> {
    let largest =
        (1..=TRIED).filter(|it| n.bits() <= SMALL_BITS && *n > (*it).into()).map(|it| n - it);
    let inverses = largest.filter_map(|a| Some((a.modinv(n)?, a)));
    let pairs = inverses.flat_map(|(inverse, a)| {
        [1u32, 2, 3, 5].map(|residue| [a.clone(), &inverse * residue % n])
    });
    pairs.sorted_by_cached_key(|[a, b]| std::cmp::Reverse(a * b)).take(KEPT).collect()
}

/// Products whose bits below N's length are all ones, which a fold or a truncation loses most of.
fn low_ones(n: &BigUint) -> Vec<[BigUint; 2]> {
    let whole = power_of_two(n.bits() as usize);
    let largest = (1..=TRIED / 16)
        .filter(|it| n.bits() <= 2 * SMALL_BITS && *n > (*it).into())
        .map(|it| n - it);
    let pairs =
        largest.filter_map(|a| Some([&whole - a.modinv(&whole)?, a])).filter(|[b, _]| b < n);
    pairs.sorted_by_cached_key(|[a, b]| std::cmp::Reverse(a * b)).take(KEPT / 4).collect()
}

/// The last multiples of N that a reducer's port holds.
fn wide_ends(n: &BigUint, bits: usize) -> Vec<[BigUint; 2]> {
    let last = ones(2 * bits) / n;
    let multiples = (0..4u32).filter(|it| last > (*it).into()).map(|it| (&last - it) * n);
    multiples.flat_map(|it| [&it - 1u32, &it + 1u32, it]).map(|a| [a, 1u32.into()]).collect()
}

/// Words of 0x55…55, 0x55…56 and 0xaa…aa, whose every digit is at an edge, and whose triples are all ones or just past.
fn strained(n: &BigUint, random: &mut Random) -> Vec<[BigUint; 2]> {
    let bits = n.bits() as usize;
    let mut operand = |word_bits: usize| {
        let third = ones(word_bits) / 3u32;
        let words =
            [&third + 1u32, &third << 1u32, third, power_of_two(word_bits - 1), ones(word_bits)];
        let (mut value, mut word) = (BigUint::ZERO, random.index(3));
        for _ in 0..bits.div_ceil(word_bits) {
            value = value << word_bits | &words[word];
            word = if random.index(2) == 0 { word } else { random.index(words.len()) };
        }
        let value = value & ones(bits);
        if value < *n { value } else { value & ones(bits - 1) }
    };
    [16, 32, 64]
        .into_iter()
        .flat_map(|it| [it; STRAINED])
        .map(|it| [operand(it), operand(it)])
        .collect()
}
