//! Cases that need no generator: uniform words, patterned words, and those of the scale model.

use cryptosim::BigUint;
use cryptosim_reference::random::Random;

use crate::multipliers::{Case, observe};

#[derive(Clone, Copy)]
pub(crate) enum Recipe {
    Uniform,
    /// Each word is 0, 1, 2, all ones, all ones less 1 or 2, the top bit, or uniform.
    Patterned,
    /// Three words in four are all ones.
    Heavy,
}

pub(crate) struct Draws {
    pub(crate) bits: usize,
    pub(crate) words: usize,
    /// Without one, each case draws a full-length modulus by the same recipe.
    pub(crate) modulus: Option<BigUint>,
}

impl Draws {
    /// One case in four is a square.
    pub(crate) fn cases(&self, recipe: Recipe, count: usize) -> impl Iterator<Item = Case> {
        let mut random = Random::new(1, "scorer", 0);
        (0..count).map(move |index| {
            let mut draw = || self.value(recipe, &mut random);
            let ends = (BigUint::from(1u32) << (self.bits * self.words - 1)) + 1u32;
            let n = self.modulus.clone().unwrap_or_else(|| draw() | ends);
            let a = draw() % &n;
            let b = if index % 4 == 0 { a.clone() } else { draw() % &n };
            Case { n, a, b }
        })
    }

    fn value(&self, recipe: Recipe, random: &mut Random) -> BigUint {
        let ones = u64::MAX >> (64 - self.bits);
        (0..self.words).fold(BigUint::ZERO, |high, _| {
            let (any, choice) = (random.word() & ones, random.word() as usize);
            let word = match recipe {
                Recipe::Uniform => any,
                Recipe::Patterned => {
                    [0, 1, 2, ones, ones - 1, ones - 2, ones / 2 + 1, any][choice % 8]
                }
                Recipe::Heavy => [ones, ones, ones, any][choice % 4],
            };
            (high << self.bits) + word
        })
    }

    /// The events that occur in a scale model: the same multipliers with as many words, of 8 bits.
    /// There a carry of one in 2^W is one in 256, so chance finds it with no solver to trust.
    pub(crate) fn caused_at_small_scale(&self) -> Vec<bool> {
        let modulus = self.modulus.as_ref().map(|modulus| shrink(modulus, 8 * 32 / self.bits));
        let small = Self { bits: 8, words: self.words, modulus };
        let recipes = [Recipe::Uniform, Recipe::Patterned, Recipe::Heavy];
        let cases = recipes.into_iter().flat_map(|recipe| small.cases(recipe, 1 << 14));
        observe(small.bits, small.words, cases).caused
    }
}

/// Cuts each 32 bits of a modulus to their top `bits`. Words of 0, 1 and all ones stay so.
fn shrink(modulus: &BigUint, bits: usize) -> BigUint {
    let pieces = modulus.iter_u32_digits().rev();
    let pieces = pieces.map(|piece| if piece == 1 { 1 } else { piece >> (32 - bits) });
    pieces.fold(BigUint::ZERO, |high, piece| (high << bits) + piece) | BigUint::from(1u32)
}
