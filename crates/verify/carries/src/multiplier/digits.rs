//! Working backwards from the quotient digits q, for the events that depend on q and N alone.

use cryptosim_reference::montgomery::{negated_inverse, ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::Case;
use crate::words::{Format, Word};

/// A case whose quotient is `digits`: a·b ≡ −q·N mod R. Where N is far below R, a reduced operand has
/// too few bits for that, and only the low digits come out as asked.
pub(super) fn realise(
    format: Format,
    n: &[Word],
    digits: &[Word],
    is_square: bool,
    random: &mut Random,
) -> Option<Case> {
    let (modulus, r_bits) = (format.join(n), n.len() * format.bits);
    let bits =
        if modulus.bits() as usize + 3 >= r_bits { r_bits } else { modulus.bits() as usize - 1 };
    let (mask, multiple) = (ones(bits), format.join(digits) * &modulus);
    let (a, b) = if is_square {
        let root = square_root(&((power_of_two(bits) - (multiple & &mask)) & &mask), bits)?;
        let root = if random.index(2) == 0 { root } else { power_of_two(bits) - root };
        let root = if root < modulus { root } else { root ^ power_of_two(bits - 1) };
        (root.clone(), root)
    } else {
        let a = random.below(&modulus) | BigUint::from(1u32);
        let b = (multiple * negated_inverse(&a, bits)) & mask;
        (a, b)
    };
    (a < modulus && b < modulus).then_some(Case { modulus, a, b })
}

/// A square root modulo 2^`bits` of a `value` that is 1 modulo 8. Newton's iteration on the inverse
/// root nearly doubles the correct bits.
fn square_root(value: &BigUint, bits: usize) -> Option<BigUint> {
    if bits < 3 || value % 8u32 != 1u32.into() {
        return None;
    }
    let (mask, mut inverse, mut correct) = (ones(bits + 1), BigUint::from(1u32), 3);
    while correct < bits {
        let square = (value * &inverse * &inverse) & &mask;
        inverse = ((inverse * (&mask + 4u32 - square)) >> 1u32) & &mask;
        correct = 2 * correct - 2;
    }
    Some((inverse * value) & ones(bits))
}

/// The digits q from 1 up for which the word of q·`n` at n's top word is `target`. With one free word
/// there is about one, so it cannot be left to chance.
pub(super) fn multiples_with(
    format: Format,
    n: &[Word],
    target: Word,
) -> impl Iterator<Item = Word> + use<> {
    let below = format.bits * (n.len() - 1);
    let (factor, modulus) = (format.join(n), power_of_two(below + format.bits));
    let next = move |from: Word| {
        // from + x is a solution when x·factor lands in the window, moved back by from·factor.
        let start =
            ((BigUint::from(target) << below) + &modulus - &factor * from % &modulus) % &modulus;
        let end = &start + ones(below);
        let step = match end >= modulus {
            true => BigUint::ZERO,
            false => least_multiple(factor.clone(), &modulus, start, end)?,
        };
        Word::try_from(step + from).ok().filter(|&digit| digit <= format.ones)
    };
    std::iter::successors(next(1), move |&digit| next(digit.checked_add(1)?))
}

/// The least x with `low` ≤ x·`factor` mod `modulus` ≤ `high`, by Euclid's descent.
fn least_multiple(
    factor: BigUint,
    modulus: &BigUint,
    low: BigUint,
    high: BigUint,
) -> Option<BigUint> {
    if factor == BigUint::ZERO {
        return (low == BigUint::ZERO).then_some(low);
    }
    let ceiling = |value: &BigUint| (value + &factor - 1u32) / &factor;
    if ceiling(&low) * &factor <= high {
        return Some(ceiling(&low));
    }
    // No multiple lies in the window before it wraps, so find how often it must wrap.
    let [from, to] = [&high, &low].map(|end| &factor - end % &factor);
    let wraps = least_multiple(modulus % &factor, &factor, from, to)?;
    Some(ceiling(&(wraps * modulus + low)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digits_are_those_that_a_scan_finds() {
        let (format, mut random) = (Format::new(8), Random::new(1, "test", 0));
        for _ in 0..200 {
            let n = format.split(&random.bits(24), 3);
            for target in [0, 255] {
                let is_it =
                    |&digit: &Word| format.split(&(format.join(&n) * digit), 3)[2] == target;
                let scanned: Vec<_> = (1..256).filter(is_it).collect();
                assert_eq!(multiples_with(format, &n, target).collect::<Vec<_>>(), scanned);
            }
        }
    }

    #[test]
    fn a_root_squares_to_its_value() {
        let value = Random::new(1, "test", 0).bits(253) * 8u32 + 1u32;
        assert_eq!(square_root(&value, 256).unwrap().pow(2) & ones(256), value);
    }
}
