//! Generator 1's directed cases. The operations that it lacks take its products, with R = 1.

use std::sync::Arc;

use cryptosim_ops::Field;
use cryptosim_reference::random::Random;

use crate::generator::V2Op;
use crate::generator::sequence::Progress;
use crate::generator::v1::recipes::{LONGEST_PRIME, Moduli, Recipe, recipes};
use crate::generator::v2::{Draft, Scope, batches};

pub(super) fn moduli(scope: &Scope) -> Moduli {
    let seeded = scope.shared.as_ref().filter(|_| scope.target.key.is_none());
    match seeded.and_then(|modulus| modulus.private()) {
        Some(key) => Moduli::of_keys(&scope.classic, scope.seed, [key.p.clone(), key.q.clone()]),
        None => Moduli::new(&scope.classic, scope.seed, LONGEST_PRIME),
    }
}

/// They are seeded as in generator 1, so a deep set has every directed vector of the old one.
pub(super) fn cases(
    scope: &Scope,
    moduli: &Moduli,
    progress: &mut dyn FnMut(Progress),
) -> Vec<Draft> {
    let recipes: Vec<_> = recipes(&scope.classic, moduli).into_iter().map(Arc::new).collect();
    let draw = |position, recipe: &_| {
        follow(scope, recipe, &mut Random::new(scope.seed, "directed", position as u64))
    };
    batches::map("corners", &recipes, progress, draw).concat()
}

/// The cases that one draw of `recipe` gives.
pub(in crate::generator::v2) fn follow(
    scope: &Scope,
    recipe: &Arc<Recipe>,
    random: &mut Random,
) -> Vec<Draft> {
    let Some(classic) = recipe.draw(&scope.classic, random) else { return Vec::new() };
    let (operands, [a, b]) = (classic.case(scope.classic.op).operands, &classic.operands);
    let draft = Draft { modulus: classic.modulus.clone(), operands, recipe: Some(recipe.clone()) };
    if scope.op == V2Op::Reduce {
        vec![draft.with(Field::A, a * b)]
    } else if scope.op == V2Op::Modinv {
        // Some recipes shape the operand, and some the product, which becomes the result.
        let n = classic.modulus.n();
        let inverse = (a * b % n).modinv(n).map(|inverse| draft.clone().with(Field::A, inverse));
        let is_few =
            a.bits() > 0 || n.bits() as usize == scope.target.bits || scope.shared.is_some();
        is_few.then_some(draft).into_iter().chain(inverse).collect()
    } else {
        vec![draft]
    }
}
