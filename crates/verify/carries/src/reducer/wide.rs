//! Cases for a double-width value. `reduce` takes it as it is. A product cannot be any value, short of
//! factoring it, but it can share that value's upper half, or its residue.

use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::prime::is_prime;
use cryptosim_reference::random::Random;
use cryptosim_reference::root::square_root;
use num_bigint::BigUint;
use rayon::prelude::*;

use crate::{Aim, Case, Work};

/// The cases that a reducer proposes at a time, for operands of one word. Each costs by its length.
const PROPOSALS: usize = 1 << 14;

/// The cases that share a modulus and an operand.
const BATCH: usize = 16;

pub(super) fn proposals(aim: &Aim) -> usize {
    (PROPOSALS / aim.words()).clamp(BATCH, 1024)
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

    /// A case whose result is `residue`. For a square, that must have a root modulo a pinned prime.
    pub(super) fn case(&self, residue: &BigUint, random: &mut Random) -> Case {
        let (Self { aim, a, factor, .. }, modulus) = (self, self.modulus.clone());
        if aim.work == Work::Reduce {
            let bound =
                if random.index(2) == 0 { modulus.clone() } else { largest(aim) / &modulus };
            let wide = large_below(&bound, random) * &modulus + residue;
            return Case::single(modulus, wide);
        }
        if takes_roots(aim)
            && let Some(root) = square_root(&(residue * factor * a % &modulus), &modulus)
        {
            let root = (&modulus - &root).max(root);
            return Case { modulus, a: root.clone(), b: root };
        }
        Case { a: a.clone(), b: residue * factor % &modulus, modulus }
    }
}

/// A root costs an exponentiation, which only a curve's field is short enough for.
const LONGEST_ROOT: usize = 600;

fn takes_roots(aim: &Aim) -> bool {
    aim.squares_only && aim.modulus.is_some() && aim.bits <= LONGEST_ROOT
}

/// Uniform, or just below `bound`, where estimates are at their worst.
pub(super) fn large_below(bound: &BigUint, random: &mut Random) -> BigUint {
    let short_bits = random.index(bound.bits() as usize);
    if random.index(2) == 0 { random.below(bound) } else { bound - 1u32 - random.bits(short_bits) }
}

/// A residue at either end of its range, or with a run of zeros or ones that a carry or a borrow
/// must cross, or both. `unit` is the width of the words in that run.
pub(crate) fn edgy_residue(modulus: &BigUint, unit: usize, random: &mut Random) -> BigUint {
    let bits = modulus.bits() as usize;
    let words = bits.div_ceil(unit);
    let (low, high) = (random.index(words), 1 + random.index(words));
    let (low, high) = (unit * low.min(high - 1), bits.min(unit * high.max(low + 1)));
    let short_bits = if random.index(2) == 0 { random.index(3) } else { random.index(bits) };
    let (run, short) = (ones(high) - ones(low), random.bits(short_bits));
    let (capacity, kind) = (power_of_two(bits), random.index(8));
    let plain = match kind {
        0 | 1 => short,
        2 | 3 => modulus * 2u32 - 1u32 - short,
        // What N leaves of a power of two, and so where a sum outgrows its bits.
        4 if random.index(2) == 0 => capacity + short,
        4 => capacity - 1u32 - short,
        _ => random.below(modulus),
    } % modulus;
    // A rare correction needs a residue at an end, and its own ripple needs a run there too.
    let filled = match random.index(if kind < 5 { 8 } else { 4 }) {
        0 | 1 => BigUint::ZERO,
        2 => run.clone(),
        3 => modulus & &run,
        _ => return plain,
    };
    ((&plain - (&plain & run)) | filled) % modulus
}

/// Cases with [`edgy_residue`]s, at each of the `units`.
pub(super) fn edgy_cases(aim: &Aim, units: &[usize], random: &mut Random) -> Vec<Case> {
    let batch = |seed| {
        let random = &mut Random::new(seed, "edgy", 0);
        let Some(congruent) = Congruent::draw(aim, random) else { return Vec::new() };
        let case = |&unit| congruent.case(&edgy_residue(&congruent.modulus, unit, random), random);
        units.iter().cycle().take(BATCH).map(case).collect()
    };
    // A root costs more than all else that a case takes.
    let batches = proposals(aim) / BATCH / if takes_roots(aim) { 2 } else { 1 };
    let seeds: Vec<u64> = (0..batches).map(|_| random.word()).collect();
    seeds.into_par_iter().flat_map_iter(batch).collect()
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
    let is_field = |modulus: &BigUint| aim.bits <= LONGEST_ROOT && is_prime(modulus);
    aim.work == Work::Reduce || !aim.modulus.as_ref().is_some_and(is_field)
}

pub(super) const PRIME: &str = "no product of non-zero operands is a multiple of a prime";
