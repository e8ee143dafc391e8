//! Recipes for the recombination of a key's halves.

use cryptosim_catalog::host::length;
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::rsa::Private;
use num_bigint::BigUint;

use super::draw::{Draw, Recipes};
use super::moduli::Moduli;

type Halves = fn(&mut Draw<'_>, &Private) -> [BigUint; 2];

pub(super) fn halves(recipes: &mut Recipes, moduli: &Moduli) {
    let shapes: [Halves; 9] = [
        |draw, key| [BigUint::ZERO, draw.random.below(&key.q)],
        |draw, key| [draw.random.below(&key.p), BigUint::ZERO],
        |draw, key| {
            let same = draw.random.below((&key.p).min(&key.q));
            [same.clone(), same]
        },
        |_, key| [BigUint::ZERO, &key.q - 1u32],
        |_, key| [&key.p - 1u32, 1u32.into()],
        |_, key| [1u32.into(), &key.q - 1u32],
        // Differences of 1 and −1, and an mq that is 0 mod p.
        |draw, key| {
            let mq = draw.random.below(&key.q);
            [(&mq + 1u32) % &key.p, mq]
        },
        |draw, key| {
            let mq = draw.random.below(&key.q);
            [(&mq + &key.p - 1u32) % &key.p, mq]
        },
        |draw, key| [draw.random.below(&key.p), &key.p % &key.q],
    ];
    for modulus in std::iter::once(&moduli.main).chain(&moduli.shapes) {
        for shape in shapes {
            recipes.result(modulus, move |draw| {
                let key = draw.modulus.private()?;
                let [mp, mq] = shape(draw, key);
                Some(key.recombine(&mp, &mq).1)
            });
        }
        recipes.result(modulus, |draw| Some(draw.n() - 1u32));
        // Extreme words in h and in the result, and a carry from mq that runs through all of h·q.
        for _ in 0..3 {
            recipes.result(modulus, |draw| {
                let key = draw.modulus.private()?;
                Some((draw.edgy() & ones(length(&key.p))) * &key.q + draw.random.below(&key.q))
            });
        }
        recipes.result(modulus, |draw| Some(draw.edgy()));
        recipes.result(modulus, |draw| Some(power_of_two(length(draw.n()) - 1)));
    }
}
