//! Families of operands: unreduced and double-width ones, runs of ones, powers of two, sums that
//! ripple; and even moduli.

use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_ops::Field;
use cryptosim_reference::montgomery::{ones, power_of_two};
use num_bigint::BigUint;

use crate::generator::V2Op;
use crate::generator::v1::Modulus;
use crate::generator::v1::recipes::Moduli;
use crate::generator::v2::{Draft, Drawing, Scope, Style};
use crate::words::Fill;

/// Special primes are made of 32-bit words, whatever the core's are.
const SPECIAL_WORD_BITS: usize = 32;

/// Bits from 0 up to `bits`, the same distance apart: each 32nd where those are `most` or fewer.
pub(super) fn boundaries(bits: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let unit = if bits >= 4 * SPECIAL_WORD_BITS { SPECIAL_WORD_BITS } else { bits.div_ceil(8) };
    (0..=bits).step_by(bits.div_ceil(most).next_multiple_of(unit))
}

/// Operands in [N, 2^K), under moduli that leave little room above them, and much.
pub(super) fn unreduced(scope: &Scope, main: &Arc<Modulus>) -> Vec<Draft> {
    let (mut drawing, bits) = (Drawing::new(scope, "unreduced"), scope.target.bits);
    let end = power_of_two(bits);
    let near_half = (&end >> 1u32) + drawing.random.odd((bits / 2).max(1));
    let short = drawing.random.odd(bits.saturating_sub(scope.word.0).max(bits / 2).max(2));
    let others = [near_half, short].into_iter().filter(|_| scope.shared.is_none());
    let takes_two = scope.operation.has_operand(Field::B);

    let mut drafts = Vec::new();
    for modulus in [main.clone()].into_iter().chain(others.map(|n| scope.modulus(n))) {
        let (n, room) = (modulus.n(), &end - modulus.n());
        let mut values = vec![n + 1u32, &end - 1u32, n * 2u32 - 1u32];
        values.extend(
            [Style::Uniform, Style::Patterned].map(|style| n + drawing.below(&room, style)),
        );
        // Multiples give zero, so they are few: N itself, and the largest under a short modulus.
        let largest = (&end - 1u32) / n * n;
        let multiples = [(n, Arc::ptr_eq(&modulus, main)), (&largest, largest > *n)];
        values.extend(multiples.into_iter().filter(|it| it.1).map(|it| it.0.clone()));
        for value in values {
            let other = drawing.random.below(n);
            drafts.push(Draft::of_numbers(&modulus, value.clone(), other.clone()));
            if takes_two {
                drafts.push(Draft::of_numbers(&modulus, other, value.clone()));
                drafts.push(Draft::of_numbers(&modulus, value.clone(), value));
            }
        }
    }
    drafts
}

/// Products that are one run of ones, 2^i·(2^j − 1). They make the terms of a special reduction
/// largest on one side and zero on the other.
pub(super) fn runs(scope: &Scope, modulus: &Arc<Modulus>) -> Vec<Draft> {
    let (n, mut drafts) = (modulus.n(), Vec::new());
    let ends = boundaries(length(n), if length(n) <= 384 { 12 } else { 8 });
    for (shift, run) in ends.clone().flat_map(|i| ends.clone().skip(1).map(move |j| (i, j))) {
        let (a, b) = (power_of_two(shift), ones(run));
        if scope.op == V2Op::Reduce {
            drafts.push(Draft::new(modulus, [(Field::A, a * b)]));
        } else if a < *n && b < *n {
            drafts.push(Draft::of_numbers(modulus, a.clone(), b.clone()));
            drafts.push(Draft::of_numbers(modulus, b, a));
        }
    }
    drafts
}

/// Values to reduce that lie at a multiple of N, or at the end of one or two operands' width.
pub(super) fn wide(scope: &Scope, moduli: &Moduli) -> Vec<Draft> {
    let (mut drawing, bits) = (Drawing::new(scope, "wide"), scope.target.bits);
    let shortest = moduli.shapes.iter().min_by_key(|it| it.n()).unwrap_or(&moduli.main);
    let mut drafts = Vec::new();
    for modulus in [&moduli.main, &moduli.near_top, shortest] {
        let (n, end) = (modulus.n(), power_of_two(2 * bits));
        let any_multiple = (drawing.random.below(n) + 1u32) * n;
        let multiples =
            [n.clone(), n * 2u32, any_multiple, n * n, n << bits, (&end - 1u32) / n * n];
        let powers = [2u32.into(), power_of_two(bits), &end >> 1u32, end];
        for edge in multiples.into_iter().chain(powers) {
            let values = [&edge - 1u32, &edge + 1u32, edge];
            drafts.extend(values.map(|a| Draft::new(modulus, [(Field::A, a)])));
        }
    }
    drafts
}

/// Elements to invert that a binary method only halves: powers of two, their negatives, their inverses.
pub(super) fn powers(scope: &Scope, moduli: &Moduli) -> Vec<Draft> {
    let mut drafts = Vec::new();
    let both = [&moduli.main, &moduli.near_top];
    for modulus in &both[..if scope.shared.is_some() { 1 } else { 2 }] {
        let (n, top) = (modulus.n(), length(modulus.n()) - 1);
        let edges = boundaries(top, 16).flat_map(|bit| [bit.saturating_sub(1), bit, bit + 1]);
        for power in edges.chain([top]).map(power_of_two).filter(|power| power < n) {
            let elements = [power.modinv(n), Some(n - &power), Some(power)].into_iter().flatten();
            drafts.extend(elements.map(|a| Draft::new(modulus, [(Field::A, a)])));
        }
    }
    drafts
}

/// A few cases under even moduli: any, a power of two, the largest, and one with a zero low word.
pub(super) fn even(scope: &Scope) -> Vec<Draft> {
    let (mut drawing, bits) = (Drawing::new(scope, "even"), scope.target.bits);
    let low = scope.word.0.min(bits / 2);
    let shapes: [BigUint; 4] = [
        drawing.random.odd(bits) - 1u32,
        power_of_two(bits - 1),
        ones(bits) - 1u32,
        drawing.random.odd(bits - low) << low,
    ];
    let mut drafts = Vec::new();
    for n in shapes.into_iter().filter(|n| scope.draws_even_moduli() && length(n) > 2) {
        let (largest, modulus) = (&n - 1u32, scope.modulus(n));
        let exponent = drawing.random.odd(scope.target.exponent_bits.unwrap_or(bits).min(17));
        for style in [Style::Uniform, Style::Patterned] {
            drafts.push(drawing.case(&modulus, style).with(Field::Exponent, exponent.clone()));
        }
        drafts.push(Draft::of_numbers(&modulus, largest.clone(), largest));
    }
    drafts
}

/// With more words than this, each case has several of the positions.
const MOST_GROUPS: usize = 64;

/// Sums and differences in which a carry or a borrow passes through each word, before the
/// correction by N and within it.
pub(super) fn ripples(scope: &Scope, moduli: &Moduli) -> Vec<Draft> {
    let (mut drawing, mut drafts) = (Drawing::new(scope, "sums"), Vec::new());
    let both = [&moduli.main, &moduli.high];
    for modulus in &both[..if scope.shared.is_some() { 1 } else { 2 }] {
        let n = modulus.n();
        for [a, b] in differences(&mut drawing, n, MOST_GROUPS) {
            // If a − b is r, then r + b is a.
            let a = if scope.op == V2Op::Modadd { (a + n - &b) % n } else { a };
            drafts.push(Draft::of_numbers(modulus, a, b));
        }
    }
    drafts
}

/// Pairs below `n` with a word of zeros or ones in their difference or in the first, in each
/// position, with and without a borrow out of the top.
pub(super) fn differences(
    drawing: &mut Drawing<'_>,
    n: &BigUint,
    most_groups: usize,
) -> Vec<[BigUint; 2]> {
    let words = length(n).div_ceil(drawing.scope.word.0);
    let (groups, mut pairs) = (words.min(most_groups), Vec::new());
    for (group, fill) in (0..groups).flat_map(|it| [(it, Fill::Zeros), (it, Fill::Ones)]) {
        let shaped = drawing.with_runs(n, (group..words).step_by(groups), fill);
        for difference in [(n - &shaped) % n, shaped.clone()] {
            let least_borrowing = n - &difference;
            let seconds = [
                drawing.between(&BigUint::ZERO, &least_borrowing),
                drawing.between(&least_borrowing, n),
            ];
            pairs.extend(seconds.into_iter().flatten().map(|b| [(&difference + &b) % n, b]));
        }
        if drawing.scope.op == V2Op::Modadd {
            let seconds = [drawing.between(&BigUint::ZERO, &shaped), drawing.between(&shaped, n)];
            pairs.extend(seconds.into_iter().flatten().map(|b| [shaped.clone(), b]));
        }
    }
    pairs
}
