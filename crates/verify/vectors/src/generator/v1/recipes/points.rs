//! Recipes for scalars and points.

use std::sync::Arc;

use cryptosim_catalog::host::length;
use cryptosim_reference::curve::{Curve, Point, Search};
use cryptosim_reference::montgomery::{ones, power_of_two};
use cryptosim_reference::random::Random;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::draw::{ATTEMPTS, Draw, Recipe};
use crate::generator::V1Op;
use crate::generator::v1::{Comb, Group, Modulus, Sketch};
use crate::words::Words;

/// A curve with no more cases than this is taken whole.
const MOST_WHOLE: u64 = 16_384;

/// What a recipe on a curve works with.
struct Pick<'a> {
    group: &'a Group,
    curve: &'a Curve,
    word: Words,
    random: &'a mut Random,
}

/// k, P and Q.
type Inputs = (BigUint, Point, Point);
type Shape<T> = fn(&mut Pick<'_>) -> Option<T>;

#[rustfmt::skip]
const POINTS: [Shape<Point>; 10] = [
    |it| Some(it.curve.generator().clone()),
    |it| Some(it.curve.negate(it.curve.generator())),
    |_| Some(Point::Infinity),
    |it| it.lift(&BigUint::ZERO),
    |it| it.of_order_two(),
    |it| it.short().and_then(|x| it.lift(&x)),
    |it| it.small().and_then(|x| it.lift(&x)),
    |it| it.small().and_then(|gap| it.lift(&(it.curve.p() - gap))),
    |it| it.short().and_then(|y| it.curve.with_y(&y)),
    |it| it.small().and_then(|y| it.curve.with_y(&y)),
];

#[rustfmt::skip]
const SCALARS: [Shape<BigUint>; 20] = [
    |_| Some(0u32.into()),
    |_| Some(1u32.into()),
    |_| Some(2u32.into()),
    |_| Some(3u32.into()),
    |it| Some(it.n() - 2u32),
    |it| Some(it.n() - 1u32),
    |it| Some(it.n().clone()),
    |it| Some(it.n() + 1u32),
    |it| Some(it.n() + 2u32),
    |it| Some(it.n() >> 1u32),
    |it| Some(power_of_two(length(it.n()) - 1)),
    |it| Some(ones(length(it.n()) - 1)),
    |it| Some(ones(length(it.n()))),
    |it| it.short(),
    |it| Some(it.scalar()).map(|k| &k ^ it.word.get(&k, 1) << it.word.0),
    // On the way, the binary method adds P to −P, or to P.
    |it| Some(it.n() * 4u32 + 3u32),
    |it| Some((it.n() + 2u32) * 4u32 + 1u32),
    |it| it.comb_doubles(0, 1),
    |it| it.comb_doubles(1, 1),
    // On some curves, P-256 among them, only a longer scalar does it.
    |it| (2..8).find_map(|multiple| it.comb_doubles(1, multiple)),
];

/// Q for a given P.
const PARTNERS: [fn(&Curve, &Point) -> Option<Point>; 5] = [
    |_, point| Some(point.clone()),
    |curve, point| Some(curve.negate(point)),
    |curve, point| Some(curve.negate(&curve.add(point, point))),
    |curve, point| curve.level_with(point),
    |curve, point| Some(curve.negate(&curve.level_with(point)?)),
];

struct Book<'a> {
    modulus: &'a Arc<Modulus>,
    recipes: Vec<Recipe>,
}

impl Book<'_> {
    fn add(&mut self, make: impl Fn(&mut Pick<'_>) -> Option<Inputs> + Send + Sync + 'static) {
        let make = move |draw: &mut Draw<'_>| {
            let inputs =
                make(&mut Pick::new(draw.aim.group.as_ref()?, draw.aim.word, draw.random))?;
            Some(sketch(draw, inputs))
        };
        self.recipes.push(Recipe { modulus: self.modulus.clone(), make: Box::new(make) });
    }
}

pub(super) fn recipes(op: V1Op, group: &Group, modulus: &Arc<Modulus>) -> Vec<Recipe> {
    let mut book = Book { modulus, recipes: Vec::new() };
    for shape in POINTS {
        book.add(move |it| Some((it.scalar(), shape(it)?, it.point())));
        book.add(move |it| shape(it).and_then(|result| it.leading_to(op, &result)));
        if op == V1Op::PointAdd {
            book.add(move |it| Some((BigUint::ZERO, it.point(), shape(it)?)));
            book.add(move |it| shape(it).map(|point| (BigUint::ZERO, point.clone(), point)));
        }
    }
    for shape in SCALARS.into_iter().filter(|_| op == V1Op::ScalarMult) {
        book.add(move |it| Some((shape(it)?, it.curve.generator().clone(), Point::Infinity)));
        book.add(move |it| Some((shape(it)?, it.point(), Point::Infinity)));
    }
    for partner in PARTNERS.into_iter().filter(|_| op == V1Op::PointAdd) {
        book.add(move |it| {
            let point = it.point();
            Some((BigUint::ZERO, point.clone(), partner(it.curve, &point)?))
        });
    }
    for inputs in whole(op, group).into_iter().flatten() {
        book.add(move |_| Some(inputs.clone()));
    }
    book.recipes
}

/// Every point, with every other point or every scalar up to n + 2, if those are few.
fn whole(op: V1Op, group: &Group) -> Option<Vec<Inputs>> {
    let (size, n) = (group.size.to_u32()?, group.curve.order().to_u32()?);
    let scalars = if op == V1Op::ScalarMult { u64::from(n) + 3 } else { 1 };
    let others = if op == V1Op::PointAdd { size as usize } else { 1 };
    let count = (scalars * others as u64).checked_mul(size.into())?;
    let points: Vec<Point> = (count <= MOST_WHOLE).then(|| group.curve.points().collect())?;
    let pairs = points.iter().flat_map(|p| points.iter().take(others).map(move |q| (p, q)));
    Some(pairs.flat_map(|(p, q)| (0..scalars).map(|k| (k.into(), p.clone(), q.clone()))).collect())
}

pub(super) fn uniform(draw: Draw<'_>, group: &Group) -> Sketch {
    let mut pick = Pick::new(group, draw.aim.word, draw.random);
    let inputs = (pick.scalar(), pick.point(), pick.point());
    sketch(&draw, inputs)
}

/// Blanks what the operation does not take, so that equal cases compare equal.
fn sketch(draw: &Draw<'_>, (k, p, q): Inputs) -> Sketch {
    let k = if draw.aim.op == V1Op::ScalarMult { k } else { BigUint::ZERO };
    let q = if draw.aim.op == V1Op::PointAdd { q } else { Point::Infinity };
    Sketch { points: [p, q], ..Sketch::new(draw.modulus, [k, BigUint::ZERO]) }
}

impl<'a> Pick<'a> {
    fn new(group: &'a Group, word: Words, random: &'a mut Random) -> Self {
        Self { group, curve: &group.curve, word, random }
    }

    fn n(&self) -> &'a BigUint {
        self.curve.order()
    }

    fn scalar(&mut self) -> BigUint {
        self.random.below(self.curve.order())
    }

    fn lift(&mut self, x: &BigUint) -> Option<Point> {
        self.curve.lift(x, self.random.bits(1).bit(0))
    }

    /// Half of all x have a point.
    fn point(&mut self) -> Point {
        let found = (0..ATTEMPTS).find_map(|_| {
            let x = self.random.below(self.curve.p());
            self.lift(&x)
        });
        found.unwrap_or_else(|| self.curve.generator().clone())
    }

    /// A value whose top word is zero.
    fn short(&mut self) -> Option<BigUint> {
        let bits = (self.curve.bits() - 1) / self.word.0 * self.word.0;
        (bits > 0).then(|| self.random.bits(bits))
    }

    fn small(&mut self) -> Option<BigUint> {
        Some(self.random.bits((self.curve.bits() / 2).min(8))).filter(|it| it.bits() > 0)
    }

    fn of_order_two(&mut self) -> Option<Point> {
        let twos = self.group.size.trailing_zeros().filter(|&twos| twos > 0)?;
        let start = self.curve.multiply(&(&self.group.size >> twos), &self.point());
        let doublings = std::iter::successors(Some(start), |it| Some(self.curve.add(it, it)));
        doublings.take(twos as usize).take_while(|it| *it != Point::Infinity).last()
    }

    /// A k of 2e mod n, plus what is added later, whose last column has the entry e in `table`.
    /// The sum before that addition is then e·P too.
    fn comb_doubles(&mut self, table: usize, multiple: u32) -> Option<BigUint> {
        let zero = self.n() * multiple;
        let teeth = Comb::new(length(&zero)).teeth;
        let digit = |k: &BigUint, table: usize| -> BigUint {
            teeth[table]
                .iter()
                .filter(|&&tooth| k.bit(tooth as u64))
                .map(|&it| power_of_two(it))
                .sum()
        };
        let bits = self.random.bits(teeth[1][1] + 1);
        let (entry, later) =
            (digit(&bits, table), if table == 0 { digit(&bits, 1) } else { BigUint::ZERO });
        let k = &entry * 2u32 + &later + zero;
        let is_as_planned = digit(&k, table) == entry && (table == 1 || digit(&k, 1) == later);
        (is_as_planned && entry.bits() > 0).then_some(k)
    }

    /// Inputs on which `op` gives `result`, as a rule.
    fn leading_to(&mut self, op: V1Op, result: &Point) -> Option<Inputs> {
        let (curve, size) = (self.curve, &self.group.size);
        if op == V1Op::PointAdd {
            let point = self.point();
            return Some((BigUint::ZERO, curve.add(result, &curve.negate(&point)), point));
        }
        let k = if op == V1Op::ScalarMult { self.scalar() } else { 2u32.into() };
        let point = curve.multiply(&k.modinv(size).or_else(|| k.modinv(self.n()))?, result);
        Some((k, point, Point::Infinity))
    }
}
