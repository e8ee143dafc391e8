//! Sums and differences in which a carry or a borrow passes through each word, before the
//! correction by N and within it.

use cryptosim_catalog::host::length;
use num_bigint::BigUint;

use crate::generator::V2Op;
use crate::generator::v1::recipes::Moduli;
use crate::generator::v2::{Draft, Drawing, Scope};
use crate::words::Fill;

/// With more words than this, each case has several of the positions.
const MOST_GROUPS: usize = 64;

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
