//! Probable primes.

use std::sync::LazyLock;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use crate::random::Random;

const TRIAL_LIMIT: u32 = 2048;

static SMALL_PRIMES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let is_prime = |n: &u32| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
    (2..TRIAL_LIMIT).filter(is_prime).collect()
});

/// The verdict of division by the small primes, if that settles it.
pub fn by_trial_division(candidate: &BigUint) -> Option<bool> {
    match candidate.to_u32().filter(|&small| small < TRIAL_LIMIT) {
        Some(small) => Some(SMALL_PRIMES.binary_search(&small).is_ok()),
        None => factors_among(&SMALL_PRIMES, candidate).next().map(|_| false),
    }
}

/// Trial division, then Miller–Rabin. It catches mistakes, not numbers built to fool it.
pub fn is_prime(candidate: &BigUint) -> bool {
    if let Some(verdict) = by_trial_division(candidate) {
        return verdict;
    }
    // Twelve prime bases are exact to 64 bits. Long composites almost never pass even one.
    let rounds = if candidate.bits() <= 256 { 12 } else { 2 };
    SMALL_PRIMES[..rounds].iter().all(|&base| is_strong_probable_prime(candidate, base))
}

/// The primes below 256 that divide `number`.
pub fn small_factors(number: &BigUint) -> impl Iterator<Item = u32> {
    factors_among(&SMALL_PRIMES[..SMALL_PRIMES.partition_point(|&prime| prime < 256)], number)
}

/// The product of five small primes fits a word, so one long division serves them all.
fn factors_among(primes: &[u32], number: &BigUint) -> impl Iterator<Item = u32> {
    primes.chunks(5).flat_map(move |primes| {
        let product: u128 = primes.iter().copied().map(u128::from).product();
        let digits = number.iter_u64_digits().map(u128::from);
        let rest = digits.rfold(0, |rest, digit| (rest << 64 | digit) % product) as u64;
        primes.iter().copied().filter(move |&prime| rest.is_multiple_of(prime.into()))
    })
}

fn is_strong_probable_prime(candidate: &BigUint, base: u32) -> bool {
    let minus_one = candidate - 1u32;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    let mut power = BigUint::from(base).modpow(&(&minus_one >> twos), candidate);
    power.is_one()
        || (0..twos).any(|_| {
            let reached = power == minus_one;
            power = &power * &power % candidate;
            reached
        })
}

/// A random prime of exactly `bits` bits, at least two, among those that are `wanted`.
pub fn random_prime(
    random: &mut Random,
    bits: usize,
    wanted: impl Fn(&BigUint) -> bool,
) -> BigUint {
    loop {
        let candidate = random.odd(bits);
        if wanted(&candidate) && is_prime(&candidate) {
            return candidate;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_counts_the_primes_below_ten_thousand() {
        assert_eq!((0..10_000u32).filter(|&n| is_prime(&n.into())).count(), 1229);
    }

    #[test]
    fn it_tells_mersenne_primes_from_their_product_and_from_a_pseudoprime() {
        let mersenne = |exponent: u32| (BigUint::one() << exponent) - 1u32;
        assert!(is_prime(&mersenne(127)) && is_prime(&mersenne(521)));
        assert!(!is_prime(&(mersenne(127) * mersenne(521))));
        assert!(!is_prime(&BigUint::from(3_825_123_056_546_413_051_u64)));
    }
}
