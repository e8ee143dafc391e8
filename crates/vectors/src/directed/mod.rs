//! Recipes that construct corner cases backwards from the state that is wanted.

mod arithmetic;
mod crt;
mod draw;
mod exponents;
mod moduli;
mod points;

use std::sync::Arc;

use cryptosim_reference::random::Random;

use self::draw::Draw;
pub(crate) use self::moduli::Moduli;
use crate::case::{Case, Operands};
use crate::modulus::Modulus;
use crate::target::Target;
use crate::{Hex, Op};

/// Most draws succeed at even odds or better, so this many fail only where the state is out of reach.
const ATTEMPTS: usize = 48;

type Make = dyn Fn(&mut Draw<'_>) -> Option<Case> + Send + Sync;

/// One way to draw a case of a certain shape.
pub(crate) struct Recipe {
    modulus: Arc<Modulus>,
    make: Box<Make>,
}

impl Recipe {
    /// A case of this shape, if the target's sizes allow one.
    pub(crate) fn draw(&self, target: &Target, random: &mut Random) -> Option<Case> {
        let mut draw = Draw { target, modulus: &self.modulus, random };
        (0..ATTEMPTS).find_map(|_| (self.make)(&mut draw))
    }
}

#[derive(Default)]
struct Recipes(Vec<Recipe>);

impl Recipes {
    fn add(
        &mut self,
        modulus: &Arc<Modulus>,
        make: impl Fn(&mut Draw<'_>) -> Option<Operands> + Send + Sync + 'static,
    ) {
        let make = move |draw: &mut Draw<'_>| {
            Some(Case::new(draw.modulus, make(draw).filter(|operands| draw.accepts(operands))?))
        };
        self.0.push(Recipe { modulus: modulus.clone(), make: Box::new(make) });
    }
}

/// Every recipe for `target`: at most 256, whatever its sizes, unless it takes a toy curve whole.
pub(crate) fn recipes(target: &Target, moduli: &Moduli) -> Vec<Recipe> {
    if let Some(group) = &target.group {
        return points::recipes(target.op, group, &moduli.main);
    }
    let mut recipes = Recipes::default();
    arithmetic::operands(&mut recipes, target, moduli);
    arithmetic::results(&mut recipes, target, moduli);
    if target.op == Op::RsaCrt {
        crt::halves(&mut recipes, moduli);
    } else {
        arithmetic::reductions(&mut recipes, target, moduli);
    }
    if matches!(target.op, Op::Modexp | Op::Montmul) {
        arithmetic::products(&mut recipes, target, moduli);
    }
    if target.op == Op::Modexp {
        exponents::shapes(&mut recipes, target, moduli);
    }
    arithmetic::each_modulus(&mut recipes, moduli);
    debug_assert!(recipes.0.len() <= 256);
    recipes.0
}

/// A recipe for each pair of `operands`.
pub(crate) fn given(operands: &[[Hex; 2]], moduli: &Moduli) -> Vec<Recipe> {
    let mut recipes = Recipes::default();
    for pair in operands {
        let pair = pair.clone().map(|it| it.0);
        recipes.add(&moduli.main, move |_| Some(pair.clone()));
    }
    recipes.0
}

/// A case with uniform operands, and a new full-length modulus unless that is pinned or a key's.
pub(crate) fn uniform(target: &Target, moduli: &Moduli, random: &mut Random) -> Case {
    let modulus = match (&target.pinned, target.op) {
        (Some(_), _) | (_, Op::RsaCrt) => moduli.main.clone(),
        _ => Modulus::new(random.odd(target.bits), target.r_bits),
    };
    let mut draw = Draw { target, modulus: &modulus, random };
    if let Some(group) = &target.group {
        return points::uniform(draw, group);
    }
    let [a, b] = [draw.any(), draw.any()];
    let operands = match target.op {
        Op::Modexp => [a, draw.random.bits(target.exponent_bits.unwrap_or(target.bits))],
        _ => draw.pair(a, b),
    };
    Case::new(&modulus, operands)
}
