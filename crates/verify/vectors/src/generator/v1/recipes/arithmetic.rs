//! Recipes for operands, exponents, results and the values before the final subtraction.

use std::cmp::Ordering::{Greater, Less};

use cryptosim_catalog::host::length;
use cryptosim_reference::montgomery::{ones, power_of_two};
use num_bigint::BigUint;

use super::draw::{Draw, GROUPS, Recipes};
use super::moduli::Moduli;
use crate::generator::V1Op;
use crate::generator::v1::Aim;
use crate::words::Fill::{Ones, Zeros};

type Shape = fn(&mut Draw<'_>) -> BigUint;

const ANY: Shape = |draw| draw.any();
const ZERO: Shape = |_| BigUint::ZERO;
const ONE: Shape = |_| 1u32.into();
const TWO: Shape = |_| 2u32.into();
const LARGEST: Shape = |draw| draw.n() - 1u32;
const R_MOD_N: Shape = |draw| draw.modulus.constants.r_mod_n.clone();
const R2_MOD_N: Shape = |draw| draw.modulus.constants.r2_mod_n.clone();
const TOP_BIT: Shape = |draw| power_of_two(length(draw.n()) - 1);
const ALL_ONES: Shape = |draw| ones(length(draw.n()) - 1);
const EDGY: Shape = |draw| draw.edgy();

fn is_binary(aim: &Aim) -> bool {
    matches!(aim.op, V1Op::Montmul | V1Op::Modadd | V1Op::Modsub)
}

fn groups(aim: &Aim) -> std::ops::Range<usize> {
    0..aim.words().min(GROUPS)
}

/// Every word position, or `most` of them spread from the lowest to the highest.
fn positions(aim: &Aim, most: usize) -> impl Iterator<Item = usize> + use<> {
    let (highest, count) = (aim.words() - 1, aim.words().min(most));
    (0..count).map(move |step| step * highest / (count - 1).max(1))
}

fn shaped(a: Shape, b: Shape) -> impl Fn(&mut Draw<'_>) -> Option<[BigUint; 2]> {
    move |draw| {
        let (a, b) = (a(draw), b(draw));
        Some(draw.pair(a, b))
    }
}

pub(super) fn operands(recipes: &mut Recipes, aim: &Aim, moduli: &Moduli) {
    let main = &moduli.main;
    for shape in [ANY, ONE, TWO, LARGEST, R_MOD_N, R2_MOD_N, TOP_BIT, ALL_ONES, ZERO] {
        recipes.add(main, shaped(shape, ANY));
        if is_binary(aim) {
            recipes.add(main, shaped(ANY, shape));
            recipes.add(main, move |draw| Some(shape(draw)).map(|value| [value.clone(), value]));
        }
    }
    // A squarer doubles its cross products, and these words fill the doubled one's top word.
    for [even, odd] in [[0u32, 1], [1, 0]] {
        recipes.add(&moduli.high, move |draw| {
            let (word, top) = (draw.aim.word, draw.aim.words() - 1);
            let pattern = |at: usize| match at % 2 {
                _ if at == top && top > 1 => ones(word.0 - 1),
                0 => ones(word.0 - 1) + 1u32 + even,
                _ => ones(word.0) - (1 - odd),
            };
            let value = word.join((0..=top).rev().map(pattern)) % draw.n();
            if is_binary(draw.aim) {
                Some([value.clone(), value])
            } else {
                draw.reducing_to(&value)
            }
        });
    }
    if is_binary(aim) {
        for (a, b) in [(ZERO, LARGEST), (LARGEST, ONE), (ZERO, ONE)] {
            recipes.add(main, shaped(a, b));
        }
    }
    // Single bits on either side of a word boundary, and in the middle.
    for bit in [aim.word.0 - 1, aim.word.0, aim.bits / 2] {
        recipes.add(main, move |draw| {
            let (a, b) = (power_of_two(bit), draw.any());
            (a < *draw.n()).then(|| draw.pair(a, b))
        });
        if is_binary(aim) {
            recipes.add(main, move |draw| {
                (bit + 1 < length(draw.n())).then(|| [draw.any(), power_of_two(bit)])
            });
        }
    }
    let fills = [(Zeros, Ones), (Ones, Zeros), (Ones, Ones)];
    for group in groups(aim) {
        for &(a, b) in &fills[..if is_binary(aim) { 3 } else { 2 }] {
            recipes.add(&moduli.high, move |draw| {
                let (a, b) = (draw.filled(group, a), draw.filled(group, b));
                Some(draw.pair(a, b))
            });
        }
    }
}

pub(super) fn results(recipes: &mut Recipes, aim: &Aim, moduli: &Moduli) {
    let lowest_word: Shape = |draw| draw.random.odd(draw.aim.word.0.min(length(draw.n()) - 1));
    let all_but_top: Shape =
        |draw| draw.random.odd(((draw.aim.words() - 1) * draw.aim.word.0).max(1));
    for shape in [ONE, TWO, LARGEST, lowest_word, all_but_top] {
        recipes.result(&moduli.main, move |draw| Some(shape(draw)));
    }
    for (group, fill) in groups(aim).flat_map(|group| [(group, Zeros), (group, Ones)]) {
        recipes.result(&moduli.main, move |draw| Some(draw.filled(group, fill)));
    }
}

/// The comparison with N and the subtraction that follows it.
pub(super) fn reductions(recipes: &mut Recipes, aim: &Aim, moduli: &Moduli) {
    let (main, word_bits, bits) = (&moduli.main, aim.word.0, aim.bits);
    recipes.raw(main, |draw| Some(draw.n() - 1u32));
    recipes.raw(main, |draw| Some(draw.n() + 1u32));
    if matches!(aim.op, V1Op::Modadd | V1Op::Modsub) {
        recipes.raw(main, |draw| Some(draw.n().clone()));
    }
    for modulus in [&moduli.near_top, &moduli.high] {
        for above in 0..3u32 {
            recipes.raw(modulus, move |_| Some(ones(bits) + above));
        }
    }
    for (position, side) in positions(aim, 16).flat_map(|at| [(at, Less), (at, Greater)]) {
        if aim.op == V1Op::Modsub {
            recipes.add(main, move |draw| {
                Some(draw.any()).and_then(|b| Some([draw.beside(&b, position, side)?, b]))
            });
        } else {
            recipes.raw(main, move |draw| draw.beside(draw.n(), position, side));
        }
    }
    for high in positions(aim, 4).map(|at| (at + 1).min(aim.words() - 1).max(1) * word_bits) {
        // A borrow from the lowest word that runs through this one, and a carry that does.
        recipes.raw(main, move |draw| Some(draw.n() + ones(high.min(bits - 1))));
        recipes.raw(main, move |draw| {
            let upper = draw.between(&(draw.n() >> 1), draw.n())? >> high;
            (upper.bits() > 0).then(|| upper << high)
        });
    }
    // The same through the top word, which needs N's own to be all ones.
    recipes.raw(&moduli.near_top, |draw| Some(draw.n() * 2u32 - 2u32));
}

/// Products of zero from operands that are not.
pub(super) fn zero_divisors(recipes: &mut Recipes, moduli: &Moduli) {
    for modulus in [&moduli.square, &moduli.square, &moduli.high] {
        recipes.add(modulus, |draw| {
            let Some(factor) =
                draw.modulus.square_factor.or(draw.modulus.factor.filter(|_| is_binary(draw.aim)))
            else {
                return Some(draw.any()).map(|other| draw.pair(draw.n().clone(), other));
            };
            let cofactor = draw.n() / factor;
            let a = draw.between(&1u32.into(), &factor.into())? * &cofactor;
            let b = draw.between(&1u32.into(), &cofactor)? * factor;
            Some(draw.pair(a, b))
        });
    }
}

/// What only a Montgomery product has: quotient digits and operands above N.
pub(super) fn products(recipes: &mut Recipes, aim: &Aim, moduli: &Moduli) {
    for fill in [Zeros, Ones] {
        for group in groups(aim) {
            recipes.add(&moduli.main, move |draw| {
                let mut quotient = draw.random.bits(draw.aim.r_bits);
                draw.fill(&mut quotient, group, fill);
                draw.giving_quotient(&quotient)
            });
        }
    }
    for modulus in [&moduli.main, &moduli.near_top] {
        recipes.add(modulus, |draw| draw.giving_quotient(&ones(draw.aim.r_bits)));
    }
    if aim.op == V1Op::Montmul {
        // A quotient of zero throughout: a·b is a multiple of R.
        recipes.add(&moduli.main, |draw| {
            let (half, rest) = (draw.aim.r_bits / 2, draw.aim.r_bits.div_ceil(2));
            Some([draw.any() >> half << half, draw.any() >> rest << rest])
                .filter(|pair| pair.iter().all(|x| x.bits() > 0))
        });
    }
    if aim.allows_unreduced() {
        let lifted: Shape = |draw| draw.any() + draw.n();
        let highest: Shape = |draw| draw.n() * 2u32 - 1u32;
        recipes.add(&moduli.main, shaped(lifted, ANY));
        recipes.add(&moduli.main, shaped(|draw| ones(length(draw.n())), ANY));
        if aim.op == V1Op::Montmul {
            recipes.add(&moduli.main, shaped(ANY, lifted));
            recipes.add(&moduli.main, shaped(ONE, |draw| draw.n().clone()));
        }
        for modulus in [&moduli.main, &moduli.high, &moduli.near_top] {
            recipes.add(modulus, shaped(highest, highest));
        }
    }
}

/// The extremes again under every shape of modulus, where carries line up that otherwise never do.
pub(super) fn each_modulus(recipes: &mut Recipes, moduli: &Moduli) {
    for modulus in &moduli.shapes {
        recipes.add(modulus, shaped(LARGEST, LARGEST));
        recipes.add(modulus, |draw| draw.reducing_to(&1u32.into()));
        recipes.add(modulus, |draw| draw.reducing_to(&(draw.n() - 1u32)));
        let shapes =
            [(EDGY, Some(EDGY)), (EDGY, None), (ALL_ONES, Some(LARGEST)), (ANY, Some(TWO))];
        let is_full = length(modulus.n()) == length(moduli.main.n());
        for (a, b) in shapes.into_iter().take(if is_full { 4 } else { 1 }) {
            recipes.add(modulus, move |draw| {
                let a = a(draw);
                match b {
                    // An exponentiation's products see the base's residue, not the base.
                    _ if !is_binary(draw.aim) => draw.reducing_to(&a),
                    // A subtraction adds N back only if it borrows.
                    Some(b) if draw.aim.op == V1Op::Modsub => {
                        let b = b(draw);
                        Some(if a < b { [a, b] } else { [b, a] })
                    }
                    Some(b) => Some([a, b(draw)]),
                    None => Some([a.clone(), a]),
                }
            });
        }
    }
}

pub(super) fn exponents(recipes: &mut Recipes, aim: &Aim, moduli: &Moduli) {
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
    for (position, fill) in [(1, Zeros), (1, Ones), (0, Zeros)] {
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
