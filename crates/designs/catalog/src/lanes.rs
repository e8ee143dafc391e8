//! Many exponentiations at once, and which of them num-bigint does again.

use std::ops::Range;

use cryptosim_kernel::Isa;
pub use cryptosim_lanes::{MOST_LANES, Power};
use cryptosim_reference::prime;
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::Error;

/// A seeded sample takes one answer of every this many.
pub const SAMPLE_PERIOD: u64 = 64;

/// Which answers of a batch are held against num-bigint. The residue test covers all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// A sample with this seed.
    Sample(u64),
    /// Every one.
    All,
}

impl Check {
    /// [`Self::All`] if `all` is asked for, or else the sample with this `seed`.
    pub fn new(all: bool, seed: u64) -> Self {
        if all { Self::All } else { Self::Sample(seed) }
    }

    /// Whether it takes the answer with this `number`, one of `all`. A sample takes one of each
    /// period, and one of a last period that is cut short.
    pub fn takes(self, number: u64, all: Range<u64>) -> bool {
        let Self::Sample(seed) = self else { return true };
        let first = number - (number - all.start) % SAMPLE_PERIOD;
        let count = SAMPLE_PERIOD.min(all.end - first) as usize;
        first + Random::new(seed, "sample", first).index(count) as u64 == number
    }
}

/// The answers to `powers`, worked out side by side in vector lanes.
pub fn exponentiate(powers: &[Power<'_>]) -> Result<Vec<BigUint>, Error> {
    cryptosim_lanes::exponentiate(Isa::detect(), powers).map_err(|_| Error::WrongResult)
}

/// [`prime::is_prime`] of each of `candidates`. Its first round is to base 2, so Fermat's test to that
/// base, which the lanes can do, settles nearly every composite in the same way.
pub fn are_prime(candidates: &[BigUint]) -> Result<Vec<bool>, Error> {
    let (two, mut verdicts) = (BigUint::from(2u32), vec![false; candidates.len()]);
    let mut open = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        match prime::by_trial_division(candidate) {
            Some(verdict) => verdicts[index] = verdict,
            None => open.push((index, candidate - 1u32)),
        }
    }
    let powers: Vec<_> = open
        .iter()
        .map(|(index, exponent)| Power { base: &two, exponent, modulus: &candidates[*index] })
        .collect();
    for ((index, _), power) in open.iter().zip(exponentiate(&powers)?) {
        verdicts[*index] = power.bits() == 1 && prime::is_prime(&candidates[*index]);
    }
    Ok(verdicts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_takes_one_of_any_count_and_moves_with_its_seed() {
        let taken = |seed| -> Vec<_> {
            let places =
                |count| (0..count).filter(move |&it| Check::Sample(seed).takes(it, 0..count));
            (1..=SAMPLE_PERIOD).flat_map(places).collect()
        };
        assert_eq!(taken(1).len() as u64, SAMPLE_PERIOD);
        assert_ne!(taken(1), taken(2));
    }

    #[test]
    fn a_batch_finds_the_same_primes_and_is_not_fooled_by_a_fermat_liar() {
        let liar = 2089 * 4177u64;
        assert_eq!(BigUint::from(2u32).modpow(&(liar - 1).into(), &liar.into()), 1u32.into());
        let numbers = (0..3000).chain(liar - 500..liar + 500).map(BigUint::from);
        let numbers: Vec<_> = numbers.collect();
        assert_eq!(are_prime(&numbers), Ok(numbers.iter().map(prime::is_prime).collect()));
    }
}
