//! The cases that the word-level models find, and composite cases whose first squares they are.

use cryptosim_carries::{Case, Models, Work};
use cryptosim_catalog::host::length;
use cryptosim_ops::Field;
use cryptosim_reference::curve::Curve;
use cryptosim_reference::montgomery::negated_inverse;
use num_bigint::BigUint;

use super::coordinates::{apart, on_points, with_coordinate};
use crate::carries::Carries;
use crate::generator::V2Op;
use crate::generator::sequence::Progress;
use crate::generator::v2::{Draft, Drawing, Scope, Style, batches};

/// The products of 64-bit words that the answers to one view's cases may take.
const WORK: usize = 1 << 30;

/// Points to start from. Each has a partner at a given distance with even odds.
const STARTS: usize = 12;

pub(super) fn cases(
    scope: &Scope,
    carries: &Carries,
    progress: &mut dyn FnMut(Progress),
) -> Vec<Draft> {
    let views: Vec<_> =
        carries.views.iter().map(|models| search(scope, models, progress)).collect();
    let longest = views.iter().map(Vec::len).max().unwrap_or(0);
    let in_turn: Vec<&Case> =
        (0..longest).flat_map(|rank| views.iter().filter_map(move |view| view.get(rank))).collect();
    let mut drawing = Drawing::new(scope, "searched");
    match (scope.op, &scope.shared) {
        (V2Op::RsaCrt, Some(modulus)) => {
            let half = |view: usize, rank: usize| Some(&views.get(view)?.get(rank)?.a);
            let case = |rank| {
                let key = modulus.private()?;
                let mut or_any = |a: Option<&BigUint>, prime| {
                    a.cloned().unwrap_or_else(|| drawing.random.below(prime))
                };
                let halves = [or_any(half(0, rank), &key.p), or_any(half(1, rank), &key.q)];
                Some(Draft::new(modulus, [(Field::Base, key.recombine(&halves[0], &halves[1]).1)]))
            };
            (0..longest).filter_map(case).collect()
        }
        (V2Op::X25519, Some(modulus)) => {
            let p = modulus.n();
            let beside = |(rank, case): (usize, &&Case)| {
                let u = if rank % 2 == 0 { &case.a + 1u32 } else { &case.a + p - 1u32 };
                drawing.case(modulus, Style::Uniform).with(Field::U, u % p)
            };
            in_turn.iter().enumerate().map(beside).collect()
        }
        _ => match scope.curve() {
            Some(curve) => on_curve(&mut drawing, curve, &in_turn, progress),
            None => batches::map("moduli", &in_turn, progress, |_, &Case { modulus, a, b }| {
                Draft::of_numbers(&scope.modulus(modulus.clone()), a.clone(), b.clone())
            }),
        },
    }
}

/// The best cases of one view. A composite operation's are taken out of Montgomery form.
fn search(scope: &Scope, models: &Models, progress: &mut dyn FnMut(Progress)) -> Vec<Case> {
    let (aim, most, total) = (models.aim(), most_cases(scope), models.search_steps());
    if most == 0 {
        return Vec::new();
    }
    let mut report = |done| progress(Progress { label: "search", done, total });
    report(0);
    let plain = |(case, _): (Case, _)| {
        if !aim.squares_only || aim.work != Work::Montmul {
            return case;
        }
        let n = &case.modulus;
        let r_inv = (n * negated_inverse(n, aim.r_bits) + 1u32) >> aim.r_bits;
        Case { a: &case.a * r_inv % n, ..case }
    };
    models.search(most, &mut report).into_iter().map(plain).collect()
}

/// For each view. With the corners, a 256-bit set has at most 4,096 directed vectors.
fn most_cases(scope: &Scope) -> usize {
    let target = &scope.target;
    let pinned = target.pinned.get(&Field::Exponent).map(length);
    let exponent_bits = target.exponent_bits.filter(|_| target.hardware.is_present()).or(pinned);
    let has_pinned_point = target.pinned.contains_key(&Field::X);
    // The second is how many products of full width an answer costs.
    let (usual, products) = match scope.op {
        V2Op::Montmul | V2Op::Modmul | V2Op::Reduce => (3300, 8),
        V2Op::Modinv => (3000, 256),
        V2Op::Modexp => (1800, 8 + exponent_bits.unwrap_or(0)),
        V2Op::RsaCrt => (1800, target.bits / 4),
        V2Op::ScalarMult | V2Op::PointDouble if has_pinned_point => (0, 1),
        V2Op::ScalarMult | V2Op::PointDouble => (1500, 16 * target.bits),
        V2Op::PointAdd => (850, 16 * target.bits),
        V2Op::X25519 => (1500, 1),
        V2Op::Modadd | V2Op::Modsub => (0, 1),
    };
    usual.min((WORK / products / target.bits.div_ceil(64).pow(2)).max(64))
}

fn on_curve(
    drawing: &mut Drawing<'_>,
    curve: &Curve,
    cases: &[&Case],
    progress: &mut dyn FnMut(Progress),
) -> Vec<Draft> {
    let scope = drawing.scope;
    let modulus = scope.modulus(curve.p().clone());
    let lift = |_, case: &&Case| with_coordinate(curve, &case.a);
    let points: Vec<_> =
        batches::map("points", cases, progress, lift).into_iter().flatten().collect();
    let mut drafts = on_points(scope, &modulus, &points);
    if scope.op == V2Op::PointAdd {
        let starts = [Style::Uniform; STARTS].map(|style| drawing.point(curve, style));
        let pairs =
            batches::map("pairs", cases, progress, |_, case| apart(curve, &starts, &case.a));
        let sums =
            pairs.iter().flatten().map(|[p, q]| Draft::of_points(&modulus, BigUint::ZERO, [p, q]));
        drafts.splice(..0, sums);
    }
    drafts
}
