//! Valid points with a chosen coordinate: near a power of two, unreduced, or found by the search.

use std::sync::Arc;

use cryptosim_ops::Field;
use cryptosim_reference::curve::{Curve, Point, Search};
use cryptosim_reference::montgomery::power_of_two;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::numbers::boundaries;
use crate::generator::V2Op;
use crate::generator::v1::Modulus;
use crate::generator::v2::corners::NEAR;
use crate::generator::v2::{ATTEMPTS, Draft, Drawing, Scope, Style};

pub(super) fn corners(scope: &Scope, modulus: &Arc<Modulus>) -> Vec<Draft> {
    let Some(curve) = scope.curve() else { return Vec::new() };
    let mut drawing = Drawing::new(scope, "coordinates");
    let points = near_powers(curve, &modulus.constants.r_inv);
    [unreduced(&mut drawing, curve, modulus), on_points(scope, modulus, &points)].concat()
}

/// Points with a coordinate of 2^k plus or minus a little, for each k at the edge of a word.
fn near_powers(curve: &Curve, r_inv: &BigUint) -> Vec<Point> {
    let (p, bits) = (curve.p(), curve.bits());
    let edges = boundaries(bits, 8).skip(1).chain([bits]).flat_map(|bit| [bit - 1, bit]);
    let around =
        |bit| (0..=2 * NEAR).map(move |step| (power_of_two(bit) + p * NEAR + step - NEAR) % p);
    let with = |value: BigUint| {
        let as_x = [false, true].map(|is_odd| curve.lift(&value, is_odd));
        let others = [curve.with_y(&value), curve.lift(&(value * r_inv % p), false)];
        as_x.into_iter().chain(others).flatten()
    };
    edges.flat_map(around).collect::<Vec<_>>().into_par_iter().flat_map_iter(with).collect()
}

/// Each coordinate of each operand with p added, where the port has room for that.
fn unreduced(drawing: &mut Drawing<'_>, curve: &Curve, modulus: &Arc<Modulus>) -> Vec<Draft> {
    let (p, mut drafts) = (curve.p(), Vec::new());
    let room = (power_of_two(drawing.scope.target.bits) - p).min(p.clone());
    // A bound of 1 gives the coordinate p itself.
    for bound in [&room, &room, &BigUint::from(1u32)] {
        for field in [Field::X, Field::Y, Field::X2, Field::Y2] {
            let attempts = if bound.bits() > 1 { ATTEMPTS } else { 1 };
            let found = (0..attempts).find_map(|_| {
                let value = drawing.random.below(bound);
                let is_x = matches!(field, Field::X | Field::X2);
                let point = if is_x { drawing.lift(curve, &value) } else { curve.with_y(&value) };
                point.map(|point| (point, value))
            });
            let Some((point, value)) = found else { continue };
            let (scalar, other) =
                (drawing.random.below(curve.order()), drawing.point(curve, Style::Uniform));
            let is_first = matches!(field, Field::X | Field::Y);
            // An adder that compares its inputs must see that these are the same point.
            let pairs =
                [if is_first { [&point, &other] } else { [&other, &point] }, [&point, &point]];
            if is_first || drawing.scope.op == V2Op::PointAdd {
                let lifted =
                    |pair| Draft::of_points(modulus, scalar.clone(), pair).with(field, &value + p);
                drafts.extend(pairs.map(lifted));
            }
        }
    }
    drafts
}

/// Cases that have each of `points`: times 2 or 3, or added to a neighbour.
pub(super) fn on_points(scope: &Scope, modulus: &Arc<Modulus>, points: &[Point]) -> Vec<Draft> {
    let case = |(place, point): (usize, &Point)| {
        // The next but one, as the next may be its negative.
        let neighbour = &points[(place + 2) % points.len()];
        let is_taken = scope.op == V2Op::PointAdd && place % 4 >= 2;
        (!is_taken).then(|| Draft::of_points(modulus, (2 + place % 2).into(), [point, neighbour]))
    };
    points.iter().enumerate().filter_map(case).collect()
}

/// A point that has `value` as its x or as its y. Three values in four have one.
pub(super) fn with_coordinate(curve: &Curve, value: &BigUint) -> Option<Point> {
    curve.lift(value, value.bit(1)).or_else(|| curve.with_y(value))
}

/// Two points whose x differ by `difference`, which is what an addition squares first.
pub(super) fn apart(curve: &Curve, starts: &[Point], difference: &BigUint) -> Option<[Point; 2]> {
    starts.iter().find_map(|start| {
        let (x, y) = start.coordinates()?;
        Some([start.clone(), curve.lift(&((x + difference) % curve.p()), y.bit(0))?])
    })
}
