//! Recipes that construct corner cases backwards from the state that is wanted.

mod arithmetic;
mod crt;
mod draw;
mod exponents;
mod keys;
mod moduli;
mod points;
mod recipe;

use std::sync::Arc;

use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use self::draw::Draw;
pub(crate) use self::keys::{check_key_size, high_prime, ordinary_primes, usual_key};
pub(crate) use self::moduli::{LONGEST_PRIME, Moduli};
pub(crate) use self::recipe::Recipe;
use self::recipe::Recipes;
use super::aim::{Aim, Kind};
use super::draft::Draft;
use super::modulus::Modulus;
use crate::Hex;

/// Every recipe for `aim`: at most 256, whatever its sizes, unless it takes a toy curve whole.
pub(crate) fn recipes(aim: &Aim, moduli: &Moduli) -> Vec<Recipe> {
    if let Some(group) = &aim.group {
        return points::recipes(aim.kind, group, &moduli.main);
    }
    let mut recipes = Recipes::default();
    arithmetic::operands(&mut recipes, aim, moduli);
    arithmetic::results(&mut recipes, aim, moduli);
    let multiplies = matches!(aim.kind, Kind::Modexp | Kind::Montmul);
    let has_radix = aim.r_bits > 0;
    if aim.kind == Kind::RsaCrt {
        crt::halves(&mut recipes, moduli);
    } else if has_radix || !multiplies {
        arithmetic::reductions(&mut recipes, aim, moduli);
    }
    if multiplies {
        arithmetic::zero_divisors(&mut recipes, moduli);
    }
    if multiplies && has_radix {
        arithmetic::products(&mut recipes, aim, moduli);
    }
    if aim.kind == Kind::Modexp {
        exponents::shapes(&mut recipes, aim, moduli);
    }
    arithmetic::each_modulus(&mut recipes, moduli);
    debug_assert!(recipes.0.len() <= 256);
    recipes.0
}

/// A recipe for each pair of `operands`.
pub(super) fn given(operands: &[Vec<Hex>], moduli: &Moduli) -> Vec<Recipe> {
    let mut recipes = Recipes::default();
    for pair in operands {
        let pair = [pair[0].0.clone(), pair[1].0.clone()];
        recipes.add(&moduli.main, move |_| Some(pair.clone()));
    }
    recipes.0
}

/// The new full-length modulus of a uniform case, unless that is pinned or a key's.
pub(super) fn own_modulus(aim: &Aim, random: &mut Random) -> Option<BigUint> {
    (aim.pinned.is_none() && aim.kind != Kind::RsaCrt).then(|| random.odd(aim.bits))
}

/// A case with uniform operands. Its `modulus` was drawn from `random` just before.
pub(super) fn uniform(aim: &Aim, modulus: &Arc<Modulus>, random: &mut Random) -> Draft {
    let mut draw = Draw { aim, modulus, random };
    if let Some(group) = &aim.group {
        return points::uniform(draw, group);
    }
    let [a, b] = [draw.any(), draw.any()];
    let operands = if aim.kind == Kind::Modexp {
        [a, draw.random.bits(aim.exponent_bits.unwrap_or(aim.bits))]
    } else {
        draw.pair(a, b)
    };
    Draft::new(modulus, operands)
}
