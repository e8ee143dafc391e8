//! The carries inside the recombination of a key's halves, and keys with a long prime.

use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_ops::Field;
use cryptosim_reference::montgomery::{Constants, power_of_two};
use cryptosim_reference::rsa::Private;
use num_bigint::BigUint;

use super::numbers::differences;
use crate::generator::v1::Modulus;
use crate::generator::v1::recipes::{Moduli, high_prime, usual_key};
use crate::generator::v2::{ATTEMPTS, Draft, Drawing, Scope, Style, garner};
use crate::words::Fill;

/// Each vector costs two exponentiations, so with more words than this it has several positions.
fn most_groups(scope: &Scope) -> usize {
    if scope.target.bits <= 2048 { 16 } else { 4 }
}

pub(super) fn corners(scope: &Scope, moduli: &Moduli) -> Vec<Draft> {
    let (mut drawing, mut drafts) = (Drawing::new(scope, "halves"), Vec::new());
    // The last two have their primes just below the top, in either order.
    let keys = [&moduli.main, &moduli.high, &moduli.near_top];
    let count = if scope.target.key.is_some() { 1 } else { 3 };
    for (place, modulus) in keys.into_iter().take(count).enumerate() {
        let Some(key) = modulus.private() else { continue };
        let mut halves = Vec::new();
        if place < 2 {
            // An mq that fits both primes keeps the difference as it was drawn.
            let fitting = |[_, mq]: &[BigUint; 2]| *mq < key.q;
            let pairs = differences(&mut drawing, &key.p, most_groups(scope));
            halves.extend(pairs.into_iter().filter(fitting));
        }
        for difference in through_h(&mut drawing, key) {
            let mq = drawing.random.below(&key.q);
            halves.push([(difference + &mq) % &key.p, mq]);
        }
        drafts
            .extend(halves.iter().filter_map(|[mp, mq]| giving(modulus, &key.recombine(mp, mq).1)));
    }
    for modulus in lopsided_keys(scope) {
        drafts.extend([Style::Uniform; 2].map(|style| drawing.case(&modulus, style)));
        drafts.extend(giving(&modulus, &(modulus.n() - 2u32)));
    }
    drafts
}

fn giving(modulus: &Arc<Modulus>, result: &BigUint) -> Option<Draft> {
    let base = result.modpow(&modulus.key.as_ref()?.public_exponent, modulus.n());
    Some(Draft::new(modulus, [(Field::Base, base)]))
}

/// Differences of the halves for which a product on the way to h needs its subtraction of p: with a
/// borrow through each word, or after a carry out of the top.
fn through_h(drawing: &mut Drawing<'_>, key: &Private) -> Vec<BigUint> {
    let (scope, p) = (drawing.scope, &key.p);
    let constants = Constants::new(p.clone(), scope.target.half_r_bits);
    let (words, room) =
        (length(p).div_ceil(scope.word.0), power_of_two(scope.target.half_bits) - p);
    let (groups, mut differences) = (words.min(most_groups(scope)), Vec::new());
    for step in garner::steps(key, &constants) {
        let Some(inverse) = (&step.scale * &step.constant * &constants.r_inv % p).modinv(p) else {
            continue;
        };
        // A product exceeds p only if its residue is below the upper half of a·b.
        let reach = ((p * &step.constant) >> constants.r_bits).max(1u32.into());
        let mut aim_at = |residue: &mut dyn FnMut() -> Option<BigUint>| {
            let mut candidates = (0..ATTEMPTS).map_while(|_| Some(residue()? * &inverse % p));
            differences.extend(candidates.find(|d| step.raw(&constants, d) >= *p));
        };
        for group in 0..groups {
            aim_at(&mut || {
                Some(drawing.with_runs(&reach, (group..words).step_by(groups), Fill::Ones))
            });
        }
        aim_at(&mut || drawing.between(&room, &reach));
    }
    differences
}

/// Keys of full length whose p, or whose q, has more than half the bits.
fn lopsided_keys(scope: &Scope) -> Vec<Arc<Modulus>> {
    let Some(wide) = &scope.lopsided else { return Vec::new() };
    let (long, short) = rayon::join(
        || high_prime(scope.seed, 4, wide.half_bits),
        || high_prime(scope.seed, 5, wide.bits - wide.half_bits),
    );
    let keys = [(&long, &short), (&short, &long)].map(|(p, q)| usual_key(&scope.classic, p, q));
    keys.into_iter().flatten().map(|key| Modulus::of_key(key, wide.r_bits)).collect()
}
