//! Seeded keys of several shapes.

use cryptosim_ops::Target;
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::prime::{is_prime, random_prime};
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_text::require;
use num_bigint::BigUint;

use crate::Error;
use crate::generator::V1Op;
use crate::generator::v1::Aim;
use crate::words::Fill;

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
pub(super) fn keys(aim: &Aim, seed: u64, [large, middle]: [BigUint; 2]) -> Vec<RsaKey> {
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
