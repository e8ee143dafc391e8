//! A vector's tags: how it was made, generator 1's corners where they apply, then the new ones.

use std::sync::Arc;

use cryptosim_ops::{Field, PointFields, Values};
use cryptosim_reference::curve::Point;
use num_bigint::BigUint;

use super::corners::{CORNERS, Row, Worked};
use super::scope::classic_op;
use super::{Scope, Style};
use crate::generator::corner::Bar;
use crate::generator::tag::{DIRECTED, GIVEN, OUT_OF_DOMAIN, RANDOM, with_domain};
use crate::generator::v1::Modulus;
use crate::generator::{V2Op, v1};

pub(crate) const PATTERNED: &str = "patterned";
pub(in crate::generator) const UNIFORM: &str = "uniform";

/// Where a case comes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Recipe,
    User,
    Drawn(Style),
}

impl Source {
    fn tags(self) -> Vec<&'static str> {
        match self {
            Self::Recipe => vec![DIRECTED],
            Self::User => vec![DIRECTED, GIVEN],
            Self::Drawn(style) => vec![RANDOM, style.tag()],
        }
    }
}

/// Every tag that a vector of `op` can have.
pub(crate) fn names(op: V2Op) -> Vec<&'static str> {
    let origins = [DIRECTED, RANDOM, GIVEN, PATTERNED, UNIFORM];
    let classic = v1::corners::of(classic_op(op));
    let corners = classic.filter(|name| inherits(op, name)).chain(own(op).map(|it| it.name));
    origins.into_iter().chain([OUT_OF_DOMAIN]).chain(corners).collect()
}

fn own(op: V2Op) -> impl Iterator<Item = &'static Row> {
    CORNERS.iter().filter(move |corner| corner.ops.contains(&op))
}

/// Whether `op` has this corner of the operation that it borrows from.
fn inherits(op: V2Op, name: &str) -> bool {
    let is_replaced = own(op).any(|corner| corner.name == name);
    let is_plain = !needs_radix(V2Op::Montmul, name);
    !is_replaced
        && match op {
            V2Op::Modexp | V2Op::Montmul | V2Op::Modadd | V2Op::Modsub | V2Op::RsaCrt => true,
            V2Op::ScalarMult | V2Op::PointAdd | V2Op::PointDouble => true,
            V2Op::Modmul => is_plain,
            V2Op::Reduce => is_plain && !["operands-equal", "operand-unreduced"].contains(&name),
            V2Op::Modinv => is_plain && !["operands-equal", "result-zero"].contains(&name),
            V2Op::X25519 => false,
        }
}

/// Whether this corner of `op` means nothing without Montgomery form.
fn needs_radix(op: V2Op, name: &str) -> bool {
    let is_of_product =
        ["raw-", "quotient-", "carry-", "borrow-"].iter().any(|it| name.starts_with(it));
    name == "operand-r-mod-n" || is_of_product && matches!(op, V2Op::Modexp | V2Op::Montmul)
}

/// The tags of the vector that has these `values`.
pub(super) fn of(
    scope: &Scope,
    modulus: &Arc<Modulus>,
    values: &Values,
    source: Source,
) -> Vec<&'static str> {
    let (op, has_radix) = (scope.op, modulus.constants.r_bits > 0);
    let sketch = sketch(scope, modulus, values);
    let classic = v1::corners::reached(&scope.classic, &sketch, values).into_iter();
    let applies = |name: &&str| inherits(op, name) && (has_radix || !needs_radix(op, name));
    let seen = Worked::new(scope, modulus, values);

    let mut tags = source.tags();
    tags.extend(classic.filter(applies));
    tags.extend(own(op).filter(|corner| (corner.is_seen)(&seen)).map(|corner| corner.name));
    // A core takes the modulus that its user pinned, whatever its shape.
    with_domain(tags, |tag| scope.target.modulus.is_none() || !tag.contains("modulus"))
}

/// The inputs among `values` as generator 1 holds them. Its points are reduced.
fn sketch(scope: &Scope, modulus: &Arc<Modulus>, values: &Values) -> v1::Sketch {
    let first_of = |fields: [Field; 3]| {
        fields.iter().find_map(|field| values.get(field)).cloned().unwrap_or(BigUint::ZERO)
    };
    let operands = [[Field::Scalar, Field::Base, Field::A], [Field::Exponent, Field::B, Field::A]];
    let mut sketch = v1::Sketch::new(modulus, operands.map(first_of));
    for (point, fields) in sketch.points.iter_mut().zip([PointFields::FIRST, PointFields::SECOND]) {
        if scope.curve().is_some()
            && values.contains_key(&fields.x)
            && let Point::Affine(x, y) = fields.read(values)
        {
            *point = Point::Affine(x % modulus.n(), y % modulus.n());
        }
    }
    sketch
}

/// Each corner, and why `scope` rules it out. `is_whole` says that every stage was constructed.
pub(super) fn barred(scope: &Scope, is_whole: bool) -> impl Iterator<Item = (&'static str, Bar)> {
    let (op, is_even) = (scope.op, scope.target.modulus.as_ref().is_some_and(|n| !n.bit(0)));
    let inherited = v1::corners::barred(&scope.classic).filter(move |it| inherits(op, it.0));
    let classic = inherited.map(move |(name, bar)| {
        // Generator 1's bounds on a product hold for reduced operands, which a stage may yet exceed.
        let is_of_size = name.starts_with("raw-") || name == "result-zero";
        let no_radix =
            (is_even && needs_radix(op, name)).then_some("an even modulus has no Montgomery form");
        (name, no_radix.or(bar.filter(|_| is_whole || !is_of_size)))
    });
    classic.chain(own(op).map(|corner| (corner.name, (corner.bar)(scope))))
}
