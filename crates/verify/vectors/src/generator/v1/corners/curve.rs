//! The corners of operations on points. The manual defines each tag in words.

use cryptosim_catalog::host::length;
use cryptosim_reference::curve::{Curve, Point, Search};
use cryptosim_reference::montgomery::power_of_two;
use num_bigint::BigUint;
use num_traits::Zero;

use super::table::{is, is_single_bit};
use super::{recognise, two_words};
use crate::generator::V1Op::{self, PointAdd, PointDouble, ScalarMult};
use crate::generator::corner::{Bar, open};
use crate::generator::v1::{Aim, Comb, Group, Sketch};
use crate::words::Fill::Zeros;

const ALL: &[V1Op] = &[ScalarMult, PointAdd, PointDouble];
const TIMES: &[V1Op] = &[ScalarMult];
const PLUS: &[V1Op] = &[PointAdd];

/// A worked-out case.
pub(super) struct OnCurve<'a> {
    aim: &'a Aim,
    curve: &'a Curve,
    k: &'a BigUint,
    points: &'a [Point; 2],
    result: &'a Point,
    /// The additions of the left-to-right binary method, and of our comb, that the formula fails on.
    binary: Vec<Exception>,
    comb: Vec<Exception>,
}

struct Exception {
    /// Whether the two points are equal. If not, they are opposite.
    are_equal: bool,
    is_last_column: bool,
}

type Row = super::Row<fn(&OnCurve<'_>) -> bool>;

#[rustfmt::skip]
pub(super) static CORNERS: &[Row] = &[
    Row::new("scalar-zero", TIMES, |s| s.k.is_zero(), open),
    Row::new("scalar-one", TIMES, |s| is(s.k, 1), open),
    Row::new("scalar-two", TIMES, |s| is(s.k, 2), open),
    Row::new("scalar-n-minus-one", TIMES, |s| s.k + 1u32 == *s.curve.order(), open),
    Row::new("scalar-n", TIMES, |s| s.k == s.curve.order(), open),
    Row::new("scalar-n-plus-one", TIMES, |s| *s.k == s.curve.order() + 1u32, open),
    Row::new("scalar-n-plus-two", TIMES, |s| *s.k == s.curve.order() + 2u32, open),
    Row::new("scalar-unreduced", TIMES, |s| s.k >= s.curve.order(), open),
    Row::new("scalar-long", TIMES, |s| length(s.k) > length(s.curve.order()), open),
    Row::new("scalar-single-bit", TIMES, |s| is_single_bit(s.k), open),
    Row::new("scalar-all-ones", TIMES, |s| length(s.k) > 2 && is_single_bit(&(s.k + 1u32)), open),
    Row::new("scalar-zero-word", TIMES, |s| s.aim.word.any(s.k, s.aim.word.inside(s.k), Zeros), three_scalar_words),
    Row::new("scalar-short", TIMES, |s| length(s.k) > 2 && s.is_short(s.k), two_words),

    Row::new("binary-adds-equal", TIMES, |s| s.binary.iter().any(|it| it.are_equal), open),
    Row::new("binary-adds-opposite", TIMES, |s| s.binary.iter().any(|it| !it.are_equal), open),
    Row::new("binary-midway", TIMES, |s| s.binary.iter().any(|it| !it.is_last_column), open),
    Row::new("comb-adds-equal", TIMES, |s| s.comb.iter().any(|it| it.are_equal), open),
    Row::new("comb-adds-opposite", TIMES, |s| s.comb.iter().any(|it| !it.are_equal), open),

    Row::new("points-equal", PLUS, |s| s.pair(|p, q| p == q), open),
    Row::new("points-opposite", PLUS, |s| s.pair(|p, q| p.0 == q.0 && s.is_minus(p.1, q.1)), open),
    Row::new("points-same-y", PLUS, |s| s.pair(|p, q| p.0 != q.0 && p.1 == q.1), open),
    Row::new("points-opposite-y", PLUS, |s| s.pair(|p, q| p.0 != q.0 && s.is_minus(p.1, q.1)), open),
    Row::new("second-infinity", PLUS, |s| s.points[1] == Point::Infinity, open),

    Row::new("point-infinity", ALL, |s| s.points[0] == Point::Infinity, open),
    Row::new("point-generator", ALL, |s| s.points.contains(s.curve.generator()), open),
    Row::new("x-zero", ALL, |s| any(s.points, |x, _| x.is_zero()), b_is_square),
    Row::new("y-zero", ALL, |s| any(s.points, |_, y| y.is_zero()), even_size),
    Row::new("x-short", ALL, |s| any(s.points, |x, _| s.is_short(x)), two_words),
    Row::new("y-short", ALL, |s| any(s.points, |_, y| s.is_short(y)), two_words),
    Row::new("x-near-p", ALL, |s| any(s.points, |x, _| 2 * length(&(s.curve.p() - x)) <= s.curve.bits()), open),

    Row::new("result-infinity", ALL, |s| *s.result == Point::Infinity, open),
    Row::new("result-x-zero", ALL, |s| any([s.result], |x, _| x.is_zero()), b_is_square),
    Row::new("result-y-zero", ALL, |s| any([s.result], |_, y| y.is_zero()), even_size),
    Row::new("result-x-short", ALL, |s| any([s.result], |x, _| s.is_short(x)), two_words),
    Row::new("result-y-short", ALL, |s| any([s.result], |_, y| s.is_short(y)), two_words),
];

pub(super) fn reached(
    aim: &Aim,
    group: &Group,
    sketch: &Sketch,
    result: &Point,
) -> Vec<&'static str> {
    let (curve, k, points) = (&group.curve, &sketch.operands[0], &sketch.points);
    let mut seen = OnCurve { aim, curve, k, points, result, binary: Vec::new(), comb: Vec::new() };
    if aim.op == ScalarMult {
        let order = group.order_of(&points[0]);
        let comb = Comb::new(length(curve.order()).max(length(k)));
        seen.binary = exceptions(k, &order, length(k), &[[0]]);
        seen.comb = exceptions(k, &order, comb.columns, &comb.teeth);
    }
    recognise(CORNERS, aim.op, |is_seen| is_seen(&seen))
}

/// Follows a comb in multiples of a point of this `order`. The binary method has one tooth.
fn exceptions<const TEETH: usize>(
    k: &BigUint,
    order: &BigUint,
    columns: usize,
    tables: &[[usize; TEETH]],
) -> Vec<Exception> {
    let (mut sum, mut found) = (BigUint::ZERO, Vec::new());
    for column in (0..columns).rev() {
        sum = (sum << 1u32) % order;
        for teeth in tables {
            let set = teeth.iter().filter(|&tooth| k.bit((tooth + column) as u64));
            let entry = set.map(|&tooth| power_of_two(tooth)).sum::<BigUint>() % order;
            let are_equal = sum == entry;
            sum = (sum + &entry) % order;
            if !entry.is_zero() && (are_equal || sum.is_zero()) {
                found.push(Exception { are_equal, is_last_column: column == 0 });
            }
        }
    }
    found
}

type Coordinates<'a> = (&'a BigUint, &'a BigUint);

fn any<'a>(
    points: impl IntoIterator<Item = &'a Point>,
    test: impl Fn(&BigUint, &BigUint) -> bool,
) -> bool {
    points.into_iter().filter_map(Point::coordinates).any(|(x, y)| test(x, y))
}

impl OnCurve<'_> {
    fn pair(&self, test: impl Fn(Coordinates<'_>, Coordinates<'_>) -> bool) -> bool {
        let [p, q] = self.points.each_ref().map(Point::coordinates);
        p.zip(q).is_some_and(|(p, q)| test(p, q))
    }

    fn is_minus(&self, left: &BigUint, right: &BigUint) -> bool {
        ((left + right) % self.curve.p()).is_zero()
    }

    fn is_short(&self, value: &BigUint) -> bool {
        !value.is_zero() && length(value) <= (self.aim.words() - 1) * self.aim.word.0
    }
}

fn three_scalar_words(aim: &Aim) -> Bar {
    let order = aim.group.as_ref()?.curve.order();
    (length(order) <= 2 * aim.word.0).then_some("a scalar has no inner word")
}

fn b_is_square(aim: &Aim) -> Bar {
    let point = aim.group.as_ref()?.curve.lift(&BigUint::ZERO, false);
    point.is_none().then_some("b has no square root")
}

fn even_size(aim: &Aim) -> Bar {
    aim.group.as_ref()?.size.bit(0).then_some("the curve has no point of order 2")
}
