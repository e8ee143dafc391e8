//! Seeded keys of several shapes.

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::prime::{is_prime, random_prime};
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use num_bigint::BigUint;
use rayon::prelude::*;

use crate::generator::v1::aim::Aim;
use crate::words::Fill;

/// An ordinary key, two near the top, then the other shapes.
pub(super) fn keys(aim: &Aim, seed: u64) -> Vec<RsaKey> {
    let (long, short) = (aim.bits.div_ceil(2), aim.bits / 2);
    let shorter = short - aim.word.0.min(short / 2);
    let prime = |(index, bits): (usize, usize)| {
        // With their top two bits set, two primes have a product of full length.
        random_prime(&mut Random::new(seed, "primes", index as u64), bits, |p| {
            p.bit(bits as u64 - 2)
        })
    };
    let next_below = |bound: &BigUint| {
        let mut odd_numbers = std::iter::successors(Some(bound - 2u32), |odd| Some(odd - 2u32));
        odd_numbers.find(is_prime).unwrap_or_default()
    };
    let mut primes: Vec<BigUint> =
        [long, short, shorter].into_par_iter().enumerate().map(prime).collect();
    if primes[0] == primes[1] {
        primes[1] = next_below(&primes[0]);
    }
    primes.sort();
    let [small, middle, large] = [&primes[0], &primes[1], &primes[2]];
    let top = next_below(&(ones(long) + 2u32));
    let under_top = next_below(&(ones(short) + 2u32).min(top.clone()));

    // The public exponent is the first of its series that suits both primes.
    let key = |p: &BigUint, q: &BigUint, least: u32| {
        (least..least + 1000)
            .step_by(2)
            .find_map(|e| RsaKey::from_primes(p.clone(), q.clone(), e.into()))
    };
    let usual = if aim.bits > 32 { 65_537 } else { 3 };
    // An inner word of zeros in p and of ones in q, where enough other bits are left to find primes.
    let patterned = [(long, Fill::Zeros), (short, Fill::Ones)].map(|(bits, fill)| {
        let mut random = Random::new(seed, "primes", 3);
        let candidates = std::iter::repeat_with(|| {
            let mut candidate = random.odd(bits) | power_of_two(bits - 2);
            aim.word.set(&mut candidate, 1, fill);
            candidate
        });
        candidates.take(if short >= 2 * aim.word.0 + 16 { usize::MAX } else { 0 }).find(is_prime)
    });
    let pairs = [
        (large, middle, usual),
        (&top, &under_top, usual),
        (&under_top, &top, 3),
        (middle, large, 3),
        (large, small, usual),
        (small, large, usual),
    ];
    let patterned = patterned[0].iter().zip(&patterned[1]).map(|(p, q)| (p, q, usual));
    pairs.into_iter().chain(patterned).filter_map(|(p, q, least)| key(p, q, least)).collect()
}
