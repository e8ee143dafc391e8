//! Recipes for the exponent.

use cryptosim_reference::montgomery::{ones, power_of_two};
use num_bigint::BigUint;

use super::moduli::Moduli;
use super::recipe::Recipes;
use crate::generator::v1::Aim;
use crate::words::Fill;

pub(super) fn shapes(recipes: &mut Recipes, aim: &Aim, moduli: &Moduli) {
    let (main, word) = (&moduli.main, aim.word);
    let full = aim.exponent_bits.unwrap_or(aim.bits);
    let fixed = [0u32, 1, 2, 3, 4, 7, 65_537].map(BigUint::from);
    let patterns = [power_of_two(full - 1), ones(full), power_of_two(word.0), ones(word.0)];
    for exponent in fixed.into_iter().chain(patterns) {
        recipes.add(main, move |draw| Some([draw.any(), exponent.clone()]));
    }
    recipes.add(main, |_| Some([BigUint::ZERO, BigUint::ZERO]));
    recipes.add(main, |draw| Some([draw.n() - 1u32, 2u32.into()]));

    let lengths = [word.0 - 1, word.0, word.0 + 1, full - 1, full, aim.bits + 1, aim.bits + 4];
    for length in lengths.into_iter().filter(|&length| length > 0) {
        recipes.add(main, move |draw| {
            Some([draw.any(), draw.random.bits(length) | power_of_two(length - 1)])
        });
    }
    let three_words = full.min(3 * word.0).max(2 * word.0 + 1);
    for (position, fill) in [(1, Fill::Zeros), (1, Fill::Ones), (0, Fill::Zeros)] {
        recipes.add(main, move |draw| {
            let mut exponent = draw.random.odd(three_words);
            word.set(&mut exponent, position, fill);
            Some([draw.any(), exponent])
        });
    }
    // Full-length exponents carry structured residues through many products.
    for modulus in [&moduli.near_top, &moduli.high] {
        recipes.add(modulus, move |draw| Some([draw.any(), draw.random.odd(full)]));
    }
}
