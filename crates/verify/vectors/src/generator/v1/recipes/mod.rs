//! Recipes that construct corner cases backwards from the state that is wanted.

mod arithmetic;
mod crt;
mod draw;
mod moduli;
mod points;

use std::sync::Arc;

use cryptosim_ops::{Field, Op, describe};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;

pub(crate) use self::draw::{ATTEMPTS, Recipe};
use self::draw::{Draw, Recipes};
pub(crate) use self::moduli::{
    LONGEST_PRIME, Moduli, check_key_size, high_prime, ordinary_primes, usual_key,
};
use super::{Aim, Modulus, Sketch};
use crate::generator::V1Op;
use crate::{Cases, Error};

/// Every recipe for `aim`: at most 256, whatever its sizes, unless it takes a toy curve whole.
pub(crate) fn recipes(aim: &Aim, moduli: &Moduli) -> Vec<Recipe> {
    if let Some(group) = &aim.group {
        return points::recipes(aim.op, group, &moduli.main);
    }
    let mut recipes = Recipes::default();
    arithmetic::operands(&mut recipes, aim, moduli);
    arithmetic::results(&mut recipes, aim, moduli);
    let multiplies = matches!(aim.op, V1Op::Modexp | V1Op::Montmul);
    let has_radix = aim.r_bits > 0;
    if aim.op == V1Op::RsaCrt {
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
    if aim.op == V1Op::Modexp {
        arithmetic::exponents(&mut recipes, aim, moduli);
    }
    arithmetic::each_modulus(&mut recipes, moduli);
    assert!(recipes.0.len() <= 256);
    recipes.0
}

/// A recipe for each of the user's `pairs`.
pub(super) fn given(pairs: &Cases, moduli: &Moduli) -> Result<Vec<Recipe>, Error> {
    let mut recipes = Recipes::default();
    for position in 0..pairs.count() {
        let case = pairs.get(describe(Op::Modexp), position)?;
        let pair = [Field::Base, Field::Exponent].map(|field| case[&field].clone());
        recipes.add(&moduli.main, move |_| Some(pair.clone()));
    }
    Ok(recipes.0)
}

/// The new full-length modulus of a uniform case, unless that is pinned or a key's.
pub(super) fn own_modulus(aim: &Aim, random: &mut Random) -> Option<BigUint> {
    (aim.pinned.is_none() && aim.op != V1Op::RsaCrt).then(|| random.odd(aim.bits))
}

/// A case with uniform operands. Its `modulus` was drawn from `random` just before.
pub(super) fn uniform(aim: &Aim, modulus: &Arc<Modulus>, random: &mut Random) -> Sketch {
    let mut draw = Draw { aim, modulus, random };
    if let Some(group) = &aim.group {
        return points::uniform(draw, group);
    }
    let [a, b] = [draw.any(), draw.any()];
    let operands = if aim.op == V1Op::Modexp {
        [a, draw.random.bits(aim.exponent_bits.unwrap_or(aim.bits))]
    } else {
        draw.pair(a, b)
    };
    Sketch::new(modulus, operands)
}
