//! The edges of RFC 7748's function: clamping, the forms of u, small orders, and chosen results.

use cryptosim_ops::Field;
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use cryptosim_reference::x25519::{BASE_POINT, ENCODED_BITS, clamped, prime, x25519};
use num_bigint::BigUint;
use rayon::prelude::*;

use super::numbers::boundaries;
use crate::generator::v2::corners::{NEAR, is_on_twist};
use crate::generator::v2::{Draft, Drawing, Scope, Style};

/// The order of the base point, less 2^252.
const ORDER_EXCESS: u128 = 0x14de_f9de_a2f7_9cd6_5812_631a_5cf5_d3ed;

/// The u of a point of order 8. That of the other such pair is its inverse.
const ORDER_EIGHT: [u128; 2] =
    [0x00b8_495f_1605_6286_fdb1_329c_eb8d_09da, 0x6ac4_9ff1_fae3_5616_aeb8_413b_7c7a_ebe0];

/// Scalars on the base point, for a core that has no other.
const FRESH: usize = 64;

pub(super) fn corners(scope: &Scope) -> Vec<Draft> {
    let (mut drawing, p) = (Drawing::new(scope, "x25519"), prime());
    let modulus = scope.modulus(p.clone());
    let case =
        |[scalar, u]: [BigUint; 2]| Draft::new(&modulus, [(Field::Scalar, scalar), (Field::U, u)]);
    let mut pairs = Vec::new();
    for scalar in scalars(&mut drawing.random) {
        pairs.extend([[scalar.clone(), BASE_POINT.into()], [scalar, drawing.random.below(&p)]]);
    }
    for u in coordinates(&mut drawing.random, &p) {
        pairs.push([drawing.random.bits(ENCODED_BITS), u]);
    }
    pairs.extend(with_short_results(scope.seed, &p));
    for style in [Style::Uniform, Style::Patterned].into_iter().cycle().take(FRESH) {
        pairs.push([drawing.below(&power_of_two(ENCODED_BITS), style), BASE_POINT.into()]);
    }
    pairs.into_iter().map(case).collect()
}

fn order() -> BigUint {
    power_of_two(252) + ORDER_EXCESS
}

/// The extremes, each bit that clamping changes alone, and the neighbours of multiples of the order.
fn scalars(random: &mut Random) -> Vec<BigUint> {
    let plain = clamped(&random.bits(ENCODED_BITS));
    let mut scalars =
        vec![BigUint::ZERO, ones(ENCODED_BITS), power_of_two(254), clamped(&ones(255))];
    scalars.extend([0, 1, 2, 254, 255].map(|bit| &plain ^ power_of_two(bit)));
    let below_multiples = (4..8u32).map(|multiple| (order() * multiple) >> 3u32 << 3u32);
    scalars.extend(below_multiples.flat_map(|below| [&below + 8u32, below]));
    scalars.extend([power_of_two(254) + 8u32, plain]);
    scalars
}

fn coordinates(random: &mut Random, p: &BigUint) -> Vec<BigUint> {
    let (top, eighth) = (
        power_of_two(255),
        BigUint::from(ORDER_EIGHT[0]) << 128u32 | BigUint::from(ORDER_EIGHT[1]),
    );
    // Orders 2 and 4, on the curve and on its twist, and order 8.
    let mut all = vec![BigUint::ZERO, 1u32.into(), p - 1u32];
    all.extend(eighth.modinv(p));
    all.extend([&eighth + &top, eighth]);
    // Every u from p up, and the small values that those stand for.
    all.extend((0..19u32).flat_map(|excess| [p + excess, (excess + 2).into()]));
    all.extend([0, 1, BASE_POINT].into_iter().flat_map(|u| [&top + u, &top + p + u]));
    all.extend([ones(ENCODED_BITS), &top + random.below(p), &top + random.below(p)]);
    all.extend((2..2 + NEAR).map(|gap| p - gap));
    // Powers of two at the edges of 32-bit words and of 51-bit limbs.
    let edges = boundaries(255, 8).skip(1).chain((51..255).step_by(51)).chain([254]);
    all.extend(edges.map(power_of_two).flat_map(|power| [&power - 1u32, &power + 1u32, power]));
    all
}

/// Inputs whose results have leading zeros, or lie just below p.
fn with_short_results(seed: u64, p: &BigUint) -> Vec<[BigUint; 2]> {
    let shapes = [8, 32, 64, 128, 192, 224, 248].map(|bits| (bits, false));
    let find = |(place, (bits, is_below_p)): (usize, (usize, bool))| {
        let mut random = Random::new(seed, "x25519 results", place as u64);
        let [scalar, inverse] = inverse_scalars(&mut random);
        // One u in eight of those on the curve has the base point's order, and so can be a result.
        (0..256).find_map(|_| {
            let short = random.bits(bits) + 2u32;
            let result =
                Some(if is_below_p { p - short } else { short }).filter(|u| !is_on_twist(u, p))?;
            let u = x25519(&inverse, &result);
            (x25519(&scalar, &u) == result).then(|| [scalar.clone(), u])
        })
    };
    let shapes: Vec<_> = shapes.into_iter().chain([(8, true), (64, true)]).collect();
    shapes.into_par_iter().enumerate().filter_map(find).collect()
}

/// Two clamped scalars whose product is 1 or −1 modulo the order. A u does not tell those apart.
fn inverse_scalars(random: &mut Random) -> [BigUint; 2] {
    let order = order();
    loop {
        let scalar = clamped(&random.bits(ENCODED_BITS));
        let inverse = (&scalar * 8u32).modinv(&order).unwrap_or_default() * 8u32;
        if inverse == clamped(&inverse) {
            return [scalar, inverse];
        }
    }
}
