//! Scalars for windowed and Booth-recoded methods, and fresh ones for a fixed base.

use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_reference::curve::Point;
use cryptosim_reference::montgomery::{ones, power_of_two};
use num_bigint::BigUint;

use crate::generator::v1::Modulus;
use crate::generator::v2::corners::WINDOWS;
use crate::generator::v2::{Draft, Drawing, Scope, Style};

/// With 256 scalars, a table of 5-bit windows has each entry read all but surely.
const FRESH: usize = 256;

pub(super) fn corners(scope: &Scope, modulus: &Arc<Modulus>) -> Vec<Draft> {
    let Some(curve) = scope.curve() else { return Vec::new() };
    let (mut drawing, n) = (Drawing::new(scope, "scalars"), curve.order());
    let on = |scalar, point: &Point| Draft::of_points(modulus, scalar, [point, &Point::Infinity]);
    let mut drafts = Vec::new();
    for scalar in window_breakers(n) {
        drafts.push(on(scalar.clone(), curve.generator()));
        drafts.push(on(scalar, &drawing.point(curve, Style::Uniform)));
    }
    let styles = [Style::Uniform, Style::Uniform, Style::Uniform, Style::Patterned];
    for style in styles.into_iter().cycle().take(FRESH) {
        drafts.push(on(drawing.below(n, style), curve.generator()));
    }
    drafts
}

/// The scalars on which a windowed method in a group of order `n` is likeliest to go wrong.
pub(in crate::generator) fn window_breakers(n: &BigUint) -> impl Iterator<Item = BigUint> {
    WINDOWS.flat_map(|window| [doubling(n, window), repeating(n, window)]).flatten()
}

/// Scalars whose last addition meets P + P. For k = n + 2d to end in the digit d, that must be −n
/// modulo 2^`window`: positive, or negative if digits are signed. A core that makes its scalar odd
/// or short by negation meets the same at n − k.
fn doubling(n: &BigUint, window: usize) -> Vec<BigUint> {
    let negative = n & ones(window);
    let positive = power_of_two(window) - &negative;
    let below = (*n > &negative * 2u32).then(|| n - &negative * 2u32);
    [n + &positive * 2u32, negative * 2u32].into_iter().chain(below).collect()
}

/// Scalars whose every window is at the edge where a signed digit turns negative and carries.
fn repeating(n: &BigUint, window: usize) -> Vec<BigUint> {
    let (bits, half) = (length(n) - 1, power_of_two(window - 1));
    let each_window = ones(bits.next_multiple_of(window)) / ones(window);
    [&half - 1u32, &half + 1u32, half].map(|digit| (digit * &each_window) & ones(bits)).into()
}
