//! Keys of several shapes, and recipes for the recombination of their halves.

use cryptosim_catalog::host::length;
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::prime::{is_prime, random_prime};
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::{Private, RsaKey};
use num_bigint::BigUint;
use rayon::prelude::*;

use super::draw::Draw;
use super::{Moduli, Recipes};
use crate::target::Target;
use crate::words::Fill;

/// Keys in the order of [`Moduli`]: an ordinary one, two near the top, then the other shapes.
pub(super) fn keys(target: &Target, seed: u64) -> Vec<RsaKey> {
    let (long, short) = (target.bits.div_ceil(2), target.bits / 2);
    let shorter = short - target.word.0.min(short / 2);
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
    let usual = if target.bits > 32 { 65_537 } else { 3 };
    // An inner word of zeros in p and of ones in q, where enough other bits are left to find primes.
    let patterned = [(long, Fill::Zeros), (short, Fill::Ones)].map(|(bits, fill)| {
        let mut random = Random::new(seed, "primes", 3);
        let candidates = std::iter::repeat_with(|| {
            let mut candidate = random.odd(bits) | power_of_two(bits - 2);
            target.word.set(&mut candidate, 1, fill);
            candidate
        });
        candidates.take(if short >= 2 * target.word.0 + 16 { usize::MAX } else { 0 }).find(is_prime)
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

type Halves = fn(&mut Draw<'_>, &Private) -> [BigUint; 2];

pub(super) fn halves(recipes: &mut Recipes, moduli: &Moduli) {
    let shapes: [Halves; 9] = [
        |draw, key| [BigUint::ZERO, draw.random.below(&key.q)],
        |draw, key| [draw.random.below(&key.p), BigUint::ZERO],
        |draw, key| {
            let same = draw.random.below((&key.p).min(&key.q));
            [same.clone(), same]
        },
        |_, key| [BigUint::ZERO, &key.q - 1u32],
        |_, key| [&key.p - 1u32, 1u32.into()],
        |_, key| [1u32.into(), &key.q - 1u32],
        // Differences of 1 and −1, and an mq that is 0 mod p.
        |draw, key| {
            let mq = draw.random.below(&key.q);
            [(&mq + 1u32) % &key.p, mq]
        },
        |draw, key| {
            let mq = draw.random.below(&key.q);
            [(&mq + &key.p - 1u32) % &key.p, mq]
        },
        |draw, key| [draw.random.below(&key.p), &key.p % &key.q],
    ];
    for modulus in std::iter::once(&moduli.main).chain(&moduli.shapes) {
        for shape in shapes {
            recipes.add(modulus, move |draw| {
                let key = draw.modulus.key.as_ref()?.private.as_ref()?;
                let [mp, mq] = shape(draw, key);
                draw.giving_result(&key.recombine(&mp, &mq).1)
            });
        }
        recipes.add(modulus, |draw| draw.giving_result(&(draw.n() - 1u32)));
        // Extreme words in h and in the result, and a carry from mq that runs through all of h·q.
        for _ in 0..3 {
            recipes.add(modulus, |draw| {
                let key = draw.modulus.key.as_ref()?.private.as_ref()?;
                let result =
                    (draw.edgy() & ones(length(&key.p))) * &key.q + draw.random.below(&key.q);
                draw.giving_result(&result)
            });
        }
        recipes
            .add(modulus, |draw| Some(draw.edgy()).and_then(|result| draw.giving_result(&result)));
        recipes.add(modulus, |draw| draw.giving_result(&power_of_two(length(draw.n()) - 1)));
    }
}
