//! Points of a twisted Edwards curve. Its addition has no exceptions, but the faster formulas that
//! cores use have some, at equal points and at those of small order.

use cryptosim_carries::{Aim, Models};
use cryptosim_ops::Field::{Scalar, X, X2, Y, Y2};
use cryptosim_ops::Op::{self, PointAdd, PointDouble, ScalarMult};
use cryptosim_ops::{PointFields, Target, Values};
use cryptosim_reference::curve::{Edwards, Point};
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::family::{self, Family, Row, any};
use crate::generator::corner::{Bar, open};
use crate::generator::sequence::Progress;
use crate::generator::v2::{self, Style, batches};
use crate::{Error, Parameters};

const ALL: &[Op] = &[ScalarMult, PointAdd, PointDouble];

/// The cases that the search for rare carries may give.
const MOST_SEARCHED: usize = 2000;

/// Scalars on the base point, for a core that has no other.
const FRESH: usize = 128;

#[rustfmt::skip]
pub(super) static CORNERS: &[Row<Points>] = &[
    Row::new("point-neutral", ALL, |it, v| it.points(v).contains(&Edwards::neutral()), open),
    Row::new("point-generator", ALL, |it, v| it.points(v).contains(&it.curve.generator), open),
    Row::new("point-small-order", ALL, |it, v| it.points(v).iter().any(|p| it.small.contains(p) && *p != Edwards::neutral()), open),
    Row::new("x-zero", ALL, |_, v| any(v, &[X, X2], Zero::is_zero), open),
    Row::new("y-zero", ALL, |_, v| any(v, &[Y, Y2], Zero::is_zero), open),
    Row::new("coordinate-near-power", ALL, |_, v| any(v, &[X, Y, X2, Y2], v2::is_near_power), open),
    Row::new("coordinate-unreduced", ALL, |it, v| any(v, &[X, Y, X2, Y2], |x| *x >= it.curve.p), open),
    Row::new("points-equal", &[PointAdd], |it, v| it.difference(v) == Edwards::neutral(), open),
    Row::new("points-apart-by-small", &[PointAdd], |it, v| it.small.contains(&it.difference(v)), open),
    Row::new("result-neutral", ALL, |_, v| PointFields::RESULT.read(v) == Edwards::neutral(), open),
    Row::new("scalar-zero", &[ScalarMult], |_, v| v[&Scalar].is_zero(), open),
    Row::new("scalar-one", &[ScalarMult], |_, v| v[&Scalar].is_one(), open),
    Row::new("scalar-n-minus-one", &[ScalarMult], |it, v| &v[&Scalar] + 1u32 == it.curve.order, open),
    Row::new("scalar-n", &[ScalarMult], |it, v| v[&Scalar] == it.curve.order, open),
    Row::new("scalar-unreduced", &[ScalarMult], |it, v| v[&Scalar] >= it.curve.order, open),
];

pub(super) struct Points {
    op: Op,
    curve: Edwards,
    /// Those whose order divides the cofactor.
    small: Vec<Point>,
    aim: Aim,
}

fn case(scalar: BigUint, [p, q]: [&Point; 2]) -> Values {
    let points = PointFields::FIRST.write(p).into_iter().chain(PointFields::SECOND.write(q));
    points.chain([(Scalar, scalar)]).collect()
}

impl Points {
    pub(super) fn new(parameters: &Parameters, target: &Target) -> Self {
        let curve = target.edwards.clone().expect("the parameters have an Edwards curve");
        let (op, products) = (parameters.op, family::products(parameters, Some(curve.p.clone())));
        let aim = Aim { squares_only: op != PointAdd, ..products };
        Self { op, small: curve.small_points(), curve, aim }
    }

    /// The operands, reduced.
    fn points(&self, values: &Values) -> Vec<Point> {
        let reduced = |field| Some(values.get(&field)? % &self.curve.p);
        let point = |[x, y]: [_; 2]| Some(Point::Affine(reduced(x)?, reduced(y)?));
        [[X, Y], [X2, Y2]].into_iter().filter_map(point).collect()
    }

    fn difference(&self, values: &Values) -> Point {
        let points = self.points(values);
        self.curve.add(&points[0], &self.curve.negate(&points[1]))
    }

    fn with_coordinate(&self, value: &BigUint) -> Option<Point> {
        self.curve.lift(value, value.bit(1)).or_else(|| self.curve.with_x(value))
    }

    /// Half of the uniform ones are multiples of G, and the rest are any.
    fn point(&self, style: Style, random: &mut Random) -> Point {
        let curve = &self.curve;
        let point = loop {
            let y = family::below(&self.aim, &curve.p, style, random);
            if let Some(point) = curve.lift(&y, random.index(2) == 1) {
                break point;
            }
        };
        let is_cleared = style == Style::Uniform && random.index(2) == 0;
        if is_cleared { curve.multiply(&curve.cofactor, &point) } else { point }
    }

    fn special_points(&self, random: &mut Random) -> Vec<Values> {
        let Edwards { p, generator, order, .. } = &self.curve;
        let (curve, any) = (&self.curve, self.point(Style::Uniform, random));
        let mut points =
            [&self.small[..], &[generator.clone(), curve.negate(generator), any.clone()]].concat();
        points.extend(self.small.iter().map(|it| curve.add(it, &any)));
        points.push(curve.negate(&any));
        let partners = if self.op == PointAdd { &points[..] } else { &points[..1] };
        let pairs = points.iter().flat_map(|left| partners.iter().map(move |right| [left, right]));
        let mut cases = Vec::from_iter(pairs.map(|pair| case(random.below(order), pair)));

        let edges =
            (32..p.bits()).step_by(32).chain([p.bits() - 1]).map(|bit| power_of_two(bit as usize));
        for edge in edges.chain([p.clone(), 6u32.into()]) {
            let near =
                (0..8u32).filter_map(|step| self.with_coordinate(&((&edge + p + step - 4u32) % p)));
            cases.extend(near.map(|point| case(3u32.into(), [&point, &any])));
        }
        // A port has room for p more in the least coordinates.
        for point in (0..8u32).filter_map(|it| self.with_coordinate(&it.into())) {
            let plain = case(random.below(order), [&point, &point]);
            let with_p = |field| {
                plain
                    .iter()
                    .map(move |(&own, it)| (own, if own == field { it + p } else { it.clone() }))
            };
            cases.extend([X, Y, X2, Y2].map(|field| with_p(field).collect()));
        }
        cases
    }

    fn special_scalars(&self, random: &mut Random) -> Vec<Values> {
        let Edwards { p, generator, order: n, cofactor, .. } = &self.curve;
        let mut scalars = Vec::from_iter((0..4u32).flat_map(|it| [it.into(), n + it - 1u32]));
        let (top, short) = (p.bits() as usize - 1, n.bits() as usize - 1);
        // RFC 8032's secret scalars have that top bit, and are multiples of the cofactor.
        let clamped = power_of_two(top) + random.bits(top) / cofactor * cofactor;
        scalars.extend([
            ones(short),
            power_of_two(short),
            power_of_two(top),
            ones(top + 1),
            clamped,
        ]);
        scalars.extend(v2::window_breakers(n));
        let any = self.point(Style::Uniform, random);
        let on_both = |scalar: BigUint| [generator, &any].map(|it| case(scalar.clone(), [it, it]));
        let fresh = (0..FRESH).map(|_| case(random.below(n), [generator; 2]));
        scalars.into_iter().flat_map(on_both).chain(fresh).collect()
    }

    /// Points whose coordinates cause the rare carries in their first products.
    fn searched(&self, progress: &mut dyn FnMut(Progress)) -> Vec<Values> {
        let (models, curve) = (Models::new(self.aim.clone()), &self.curve);
        let total = models.search_steps();
        progress(Progress { label: "search", done: 0, total });
        let found = models
            .search(MOST_SEARCHED, &mut |done| progress(Progress { label: "search", done, total }));
        let lift = |place: usize, (factors, _): &(cryptosim_carries::Case, _)| {
            let by_y = || curve.lift(&factors.a, false).zip(curve.lift(&factors.b, true));
            let (p, q) =
                by_y().or_else(|| curve.with_x(&factors.a).zip(curve.with_x(&factors.b)))?;
            Some(case((2 + place % 2).into(), [&p, &q]))
        };
        batches::map("points", &found, progress, lift).into_iter().flatten().collect()
    }
}

impl Family for Points {
    fn stage(
        &self,
        number: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<Vec<Values>>, Error> {
        Ok(match number {
            0 => {
                let random = |name| Random::new(self.aim.seed, name, 0);
                let scalars =
                    (self.op == ScalarMult).then(|| self.special_scalars(&mut random("scalars")));
                Some(
                    [self.special_points(&mut random("points")), scalars.unwrap_or_default()]
                        .concat(),
                )
            }
            1 => Some(self.searched(progress)),
            _ => None,
        })
    }

    fn draw(&self, style: Style, random: &mut Random) -> Result<Values, Error> {
        let scalar = family::below(&self.aim, &self.curve.order, style, random).max(BigUint::one());
        let [p, q] = [(); 2].map(|()| self.point(style, random));
        let has_fixed_base = self.op == ScalarMult && random.index(4) == 0;
        Ok(case(scalar, [if has_fixed_base { &self.curve.generator } else { &p }, &q]))
    }

    fn reached(&self, values: &Values) -> Vec<&'static str> {
        family::reached(CORNERS, self.op, self, values)
    }

    fn corners(&self) -> Vec<(&'static str, Bar)> {
        family::barred(CORNERS, self.op, self)
    }
}
