//! Cases for a double-width value. `reduce` takes it as it is. A product cannot be any value, short of
//! factoring it, but it can share that value's upper half, or its residue.

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::{Aim, Case, Work};

/// The cases that a reducer proposes at a time, for operands of one word. Each costs by its length.
const PROPOSALS: usize = 1 << 14;

pub(super) fn proposals(aim: &Aim) -> usize {
    (PROPOSALS / aim.words()).clamp(16, 1024)
}

/// The most that a reducer is given.
pub(super) fn largest(aim: &Aim) -> BigUint {
    match aim.work {
        Work::Reduce => ones(2 * aim.bits),
        Work::Montmul | Work::Modmul | Work::Modinv => (aim.largest_modulus() - 1u32).pow(2),
    }
}

/// Cases whose value is `wide`, or agrees with it in its upper half.
pub(super) fn near(aim: &Aim, modulus: &BigUint, wide: &BigUint, random: &mut Random) -> Vec<Case> {
    let case = |a, b| Case { modulus: modulus.clone(), a, b };
    if aim.work == Work::Reduce {
        return vec![case(wide.clone(), 1u32.into())];
    }
    if aim.squares_only {
        return [0u32, 1].map(|up| wide.sqrt() + up).map(|root| case(root.clone(), root)).into();
    }
    // A power of two moves a window of words exactly.
    let shift = wide.trailing_zeros().unwrap_or(0).min(modulus.bits() - 1);
    let shifted = case(power_of_two(shift as usize), wide >> shift);
    if shifted.b < *modulus {
        return vec![shifted];
    }
    let least = wide / modulus + 1u32;
    if least >= *modulus {
        return Vec::new();
    }
    let a = random.below(&(modulus - &least)) + least;
    [0u32, 1].map(|up| case(a.clone(), wide / &a + up)).into()
}

/// Makes cases with a given residue. They share one operand, since inverting it is most of the work.
pub(super) struct Congruent<'a> {
    aim: &'a Aim,
    pub(super) modulus: BigUint,
    a: BigUint,
    /// What takes a residue to the b that gives it.
    factor: BigUint,
}

impl<'a> Congruent<'a> {
    /// `None` if the operand drawn has no inverse.
    pub(super) fn draw(aim: &'a Aim, random: &mut Random) -> Option<Self> {
        let modulus = aim.draw_modulus(random);
        let a = large_below(&modulus, random);
        let factor = match aim.work {
            Work::Reduce => BigUint::ZERO,
            Work::Montmul => (a.modinv(&modulus)? << aim.r_bits) % &modulus,
            Work::Modmul | Work::Modinv => a.modinv(&modulus)?,
        };
        Some(Self { aim, modulus, a, factor })
    }

    /// A case whose result is `residue`. For a square, it needs a prime modulus that is 3 mod 4.
    pub(super) fn case(&self, residue: &BigUint, random: &mut Random) -> Case {
        let (Self { aim, a, factor, .. }, modulus) = (self, self.modulus.clone());
        if aim.work == Work::Reduce {
            let bound =
                if random.index(2) == 0 { modulus.clone() } else { largest(aim) / &modulus };
            let wide = large_below(&bound, random) * &modulus + residue;
            return Case::single(modulus, wide);
        }
        if aim.squares_only && aim.modulus.is_some() && aim.bits <= LONGEST_ROOT {
            let square = (residue * factor * a) % &modulus;
            let root = square.modpow(&((&modulus + 1u32) >> 2u32), &modulus);
            let root = (&modulus - &root).max(root);
            return Case { modulus, a: root.clone(), b: root };
        }
        Case { a: a.clone(), b: residue * factor % &modulus, modulus }
    }
}

/// A root costs an exponentiation, which only a curve's field is short enough for.
const LONGEST_ROOT: usize = 600;

/// Uniform, or just below `bound`, where estimates are at their worst.
pub(super) fn large_below(bound: &BigUint, random: &mut Random) -> BigUint {
    let short_bits = random.index(bound.bits() as usize);
    if random.index(2) == 0 { random.below(bound) } else { bound - 1u32 - random.bits(short_bits) }
}

/// A residue at either end of its range, or one with a run of zeros or ones that a carry or a borrow
/// must cross. `unit` is the width of the words in that run.
pub(crate) fn edgy_residue(modulus: &BigUint, unit: usize, random: &mut Random) -> BigUint {
    let bits = modulus.bits() as usize;
    let words = bits.div_ceil(unit);
    let (low, high) = (random.index(words), 1 + random.index(words));
    let (low, high) = (unit * low.min(high - 1), bits.min(unit * high.max(low + 1)));
    let short_bits = if random.index(2) == 0 { random.index(3) } else { random.index(bits) };
    let (run, short) = (ones(high) - ones(low), random.bits(short_bits));
    let (uniform, capacity) = (random.below(modulus), power_of_two(bits));
    let residue = match random.index(8) {
        0 => short,
        1 => modulus * 2u32 - 1u32 - short,
        // What N leaves of a power of two, and so where a sum outgrows its bits.
        2 => capacity + short,
        3 => capacity - 1u32 - short,
        4 | 5 => &uniform - (&uniform & run),
        6 => uniform | run,
        _ => (&uniform - (&uniform & &run)) | (modulus & run),
    };
    residue % modulus
}

/// Cases with [`edgy_residue`]s, at each of the `units`.
pub(super) fn edgy_cases(aim: &Aim, units: &[usize], random: &mut Random) -> Vec<Case> {
    let (mut cases, batch) = (Vec::new(), 16);
    for _ in 0..proposals(aim) / batch {
        let Some(congruent) = Congruent::draw(aim, random) else { continue };
        for &unit in units.iter().cycle().take(batch) {
            let residue = edgy_residue(&congruent.modulus, unit, random);
            cases.push(congruent.case(&residue, random));
        }
    }
    cases
}

/// Two non-zero operands whose product is a multiple of a modulus that is free, and so has factors.
pub(super) fn zero_product(aim: &Aim, random: &mut Random) -> Option<Case> {
    if aim.modulus.is_some() || aim.work == Work::Reduce || aim.bits < 6 {
        return None;
    }
    let (first, square) = (random.odd(aim.bits / 3), |it: &BigUint| it * it);
    let second = (aim.draw_modulus(random) / square(&first)) | BigUint::from(1u32);
    let modulus = square(&first) * &second;
    let mut operand = || large_below(&first, random) * &first * &second;
    let a = operand();
    let b = if aim.squares_only { a.clone() } else { operand() };
    Some(Case { modulus, a, b })
}

/// Whether a product of non-zero operands can be a multiple of N, as far as is cheap to tell.
pub(super) fn may_vanish(aim: &Aim) -> bool {
    let is_field = |modulus: &BigUint| {
        aim.bits <= LONGEST_ROOT && cryptosim_reference::prime::is_prime(modulus)
    };
    aim.work == Work::Reduce || !aim.modulus.as_ref().is_some_and(is_field)
}

pub(super) const PRIME: &str = "no product of non-zero operands is a multiple of a prime";
