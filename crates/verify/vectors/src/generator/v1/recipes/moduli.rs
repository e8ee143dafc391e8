//! The shaped moduli of a set, and its seeded keys.

use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_ops::Target;
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::prime::{is_prime, random_prime, small_factors};
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_text::require;
use num_bigint::BigUint;
use num_traits::One;
use rayon::prelude::*;

use crate::Error;
use crate::generator::V1Op;
use crate::generator::v1::{Aim, Modulus};
use crate::words::Fill;

/// Finding a longer prime takes from seconds to an hour.
pub(crate) const LONGEST_PRIME: usize = 2048;

pub(crate) struct Moduli {
    /// Full length and without structure; a prime where that is quick to find.
    pub(crate) main: Arc<Modulus>,
    /// Its top word is all ones, so an operand's can be too.
    pub(crate) high: Arc<Modulus>,
    /// 2^K − small, where products can pass 2^K.
    pub(crate) near_top: Arc<Modulus>,
    /// It has a square factor, so non-zero operands can give zero.
    pub(crate) square: Arc<Modulus>,
    /// Every shape but the main one.
    pub(crate) shapes: Vec<Arc<Modulus>>,
}

impl Moduli {
    /// A shape of more than `longest_tested` bits is not tested for primality.
    pub(crate) fn new(aim: &Aim, seed: u64, longest_tested: usize) -> Self {
        if let Some(pinned) = &aim.pinned {
            return Self::of(pinned.clone(), vec![pinned.clone(); 3]);
        }
        if aim.op == V1Op::RsaCrt {
            return Self::of_keys(aim, seed, ordinary_primes(aim, seed));
        }
        let shapes = shapes(aim, &mut Random::new(seed, "moduli", 0));
        let modulus = |n| Modulus::tested_up_to(longest_tested, n, aim.r_bits);
        let mut all: Vec<_> = shapes.into_par_iter().map(modulus).collect();
        Self::of(all.remove(0), all)
    }

    /// Keys of every shape. The main one has the `ordinary` primes.
    pub(crate) fn of_keys(aim: &Aim, seed: u64, ordinary: [BigUint; 2]) -> Self {
        let keys = keys(aim, seed, ordinary).into_iter();
        let mut all: Vec<_> = keys.map(|key| Modulus::of_key(key, aim.r_bits)).collect();
        Self::of(all.remove(0), all)
    }

    /// `shapes` starts with the high, near-top and square moduli.
    fn of(main: Arc<Modulus>, shapes: Vec<Arc<Modulus>>) -> Self {
        let [high, near_top, square] = [0, 1, 2].map(|place| shapes[place].clone());
        Self { main, high, near_top, square, shapes }
    }
}

fn shapes(aim: &Aim, random: &mut Random) -> Vec<BigUint> {
    let Aim { bits, word, .. } = *aim;
    let (words, top) = (aim.words(), power_of_two(bits));
    let small = random.odd((bits / 2).clamp(1, 8));

    // At least 3/4 of 2^K, but with room above it for products that do not carry out.
    let is_placed = |n: &BigUint| bits < 8 || n >> (length(n) - 3) == BigUint::from(6u32);
    let prime = random_prime(random, bits.min(LONGEST_PRIME), is_placed);
    let (main, second) = if bits <= LONGEST_PRIME {
        (prime, random.odd(bits))
    } else {
        let is_rough = |n: &BigUint| is_placed(n) && small_factors(n).next().is_none();
        (std::iter::repeat_with(|| random.odd(bits)).find(is_rough).unwrap_or_default(), prime)
    };

    let square = BigUint::from(if bits < 24 { 9u32 } else { 251 * 251 });
    let cofactor = (&top - 1u32 - random.bits(bits - 2)) / &square;
    let cofactor = if cofactor.bit(0) || cofactor.bits() == 0 { cofactor } else { cofactor - 1u32 };
    // Ones down to where a product can still reach 2^K, and at least through the top word.
    let gap = ((words - 1) * word.0).min((2 * bits).saturating_sub(aim.r_bits + 4));
    let high = &top - random.odd(gap.max(1));
    let mut with = |fills: &dyn Fn(usize) -> Option<Fill>| {
        let mut n = random.odd(bits);
        for (position, fill) in (0..words).filter_map(|position| Some((position, fills(position)?)))
        {
            word.set(&mut n, position, fill);
        }
        n & ones(bits)
    };
    let inner = |parity, fill| {
        move |at: usize| (at % 2 == parity && 0 < at && at + 1 < words).then_some(fill)
    };
    let mut shapes = vec![
        main,
        high,
        &top - &small,
        cofactor * square,
        second,
        &top - 1u32,
        (&top >> 1) + small,
        (&top >> 1) + 1u32,
        with(&|at| inner(1, Fill::Zeros)(at).or(inner(0, Fill::Ones)(at))),
        with(&|at| inner(1, Fill::Ones)(at).or(inner(0, Fill::Zeros)(at))),
        with(&|at| (at == 0).then_some(Fill::Zeros)),
        with(&|at| (at == 0).then_some(Fill::Ones)),
    ];
    let short = [bits - 1, (words - 1) * word.0, word.0.min(bits / 2), 2];
    shapes.extend(short.map(|bits| random.odd(bits.max(2))));
    // At toy sizes a shape may leave nothing.
    shapes.into_iter().map(|n| (n | BigUint::one()).max(3u32.into())).collect()
}

/// Below this there are too few primes for keys of every shape.
const SHORTEST_SEEDED_KEY: usize = 16;

pub(crate) fn check_key_size(op: V1Op, target: &Target) -> Result<(), Error> {
    require!(
        op != V1Op::RsaCrt || target.key.is_some() || target.bits >= SHORTEST_SEEDED_KEY,
        OutOfRange,
        "bits",
        "seeded keys need ‹bits› {SHORTEST_SEEDED_KEY} or more; below that, give ‹key›"
    );
    Ok(())
}

/// With their top two bits set, two primes have a product of full length.
pub(crate) fn high_prime(seed: u64, index: u64, bits: usize) -> BigUint {
    random_prime(&mut Random::new(seed, "primes", index), bits, |p| p.bit(bits as u64 - 2))
}

/// Two primes without structure, the larger first.
pub(crate) fn ordinary_primes(aim: &Aim, seed: u64) -> [BigUint; 2] {
    let (long, short) = (aim.bits.div_ceil(2), aim.bits / 2);
    let (p, q) = rayon::join(|| high_prime(seed, 0, long), || high_prime(seed, 1, short));
    let q = if p == q { next_below(&p) } else { q };
    if p > q { [p, q] } else { [q, p] }
}

pub(crate) fn usual_key(aim: &Aim, p: &BigUint, q: &BigUint) -> Option<RsaKey> {
    key(p, q, if aim.bits > 32 { 65_537 } else { 3 })
}

/// The public exponent is the first from `least` on that suits both primes.
fn key(p: &BigUint, q: &BigUint, least: u32) -> Option<RsaKey> {
    (least..least + 1000)
        .step_by(2)
        .find_map(|e| RsaKey::from_primes(p.clone(), q.clone(), e.into()))
}

fn next_below(bound: &BigUint) -> BigUint {
    let mut odd_numbers = std::iter::successors(Some(bound - 2u32), |odd| Some(odd - 2u32));
    odd_numbers.find(is_prime).unwrap_or_default()
}

/// The key of the ordinary primes, two near the top, then the other shapes.
fn keys(aim: &Aim, seed: u64, [large, middle]: [BigUint; 2]) -> Vec<RsaKey> {
    let (long, short) = (aim.bits.div_ceil(2), aim.bits / 2);
    let small = || high_prime(seed, 2, short - aim.word.0.min(short / 2));
    let tops = || {
        let top = next_below(&(ones(long) + 2u32));
        (next_below(&(ones(short) + 2u32).min(top.clone())), top)
    };
    // An inner word of zeros in p and of ones in q, where enough other bits are left to find primes.
    let patterned = |bits: usize, fill| {
        let mut random = Random::new(seed, "primes", 3);
        let candidates = std::iter::repeat_with(|| {
            let mut candidate = random.odd(bits) | power_of_two(bits - 2);
            aim.word.set(&mut candidate, 1, fill);
            candidate
        });
        candidates.take(if short >= 2 * aim.word.0 + 16 { usize::MAX } else { 0 }).find(is_prime)
    };
    let (((under_top, top), small), (with_zeros, with_ones)) = rayon::join(
        || rayon::join(tops, small),
        || rayon::join(|| patterned(long, Fill::Zeros), || patterned(short, Fill::Ones)),
    );
    let keys = [
        usual_key(aim, &large, &middle),
        usual_key(aim, &top, &under_top),
        key(&under_top, &top, 3),
        key(&middle, &large, 3),
        usual_key(aim, &large, &small),
        usual_key(aim, &small, &large),
        with_zeros.zip(with_ones).and_then(|(p, q)| usual_key(aim, &p, &q)),
    ];
    keys.into_iter().flatten().collect()
}
