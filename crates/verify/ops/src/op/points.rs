//! What the operations on a curve share.

use cryptosim_reference::curve::Point;
use cryptosim_text::refuse;
use num_bigint::BigUint;

use crate::case::Bound;
use crate::operation::{AnswerRule, OnDesign};
use crate::spec::{constant, operand, output};
use crate::{Case, Error, Field, FieldSpec, Operation, Structure, Target, Values};

pub(crate) const OF_CURVE: &[FieldSpec] =
    &[constant(Field::A), constant(Field::B), constant(Field::Order)];

pub(super) const P: [FieldSpec; 3] = PointFields::FIRST.listed(operand(Field::X).fixed());
pub(super) const Q: [FieldSpec; 3] = PointFields::SECOND.listed(operand(Field::X).fixed());
pub(super) const RESULT: [FieldSpec; 3] = PointFields::RESULT.listed(output(Field::X));

pub(super) const ON_DESIGN: OnDesign = OnDesign {
    usual_fields: |usual| [usual, vec![Field::Cycles]].concat(),
    cycle_convention: &["rising edges after the one that samples start, up to and including the \
        one that raises done, less any precompute_cycles; the host's writes and reads are not \
        counted"],
};

/// What a design can do on a curve.
pub enum PointJob {
    /// k·P.
    Multiply(BigUint, Point),
    /// P + Q.
    Add(Point, Point),
    /// 2P.
    Double(Point),
}

/// The three fields that hold a point. Infinity is (0, 0) with its flag set.
#[derive(Clone, Copy)]
pub struct PointFields {
    /// Its x.
    pub x: Field,
    /// Its y.
    pub y: Field,
    /// Its flag.
    pub infinity: Field,
}

impl PointFields {
    /// Those of P.
    pub const FIRST: Self = Self { x: Field::X, y: Field::Y, infinity: Field::Infinity };
    /// Those of Q.
    pub const SECOND: Self = Self { x: Field::X2, y: Field::Y2, infinity: Field::Infinity2 };
    /// Those of the point that results.
    pub const RESULT: Self =
        Self { x: Field::ResultX, y: Field::ResultY, infinity: Field::ResultInfinity };

    /// Their lines in a list of fields, each otherwise `like` this one.
    const fn listed(self, like: FieldSpec) -> [FieldSpec; 3] {
        [
            FieldSpec { field: self.x, ..like }.masked(self.infinity, true),
            FieldSpec { field: self.y, ..like }.masked(self.infinity, true),
            FieldSpec { field: self.infinity, width: self.infinity.usual_width(), ..like },
        ]
    }

    /// The point that `values` have in them.
    pub fn read(self, values: &Values) -> Point {
        match values[&self.infinity].bits() {
            0 => Point::Affine(values[&self.x].clone(), values[&self.y].clone()),
            _ => Point::Infinity,
        }
    }

    /// The flag comes first, as it decides whether the coordinates mean anything.
    pub fn write(self, point: &Point) -> [(Field, BigUint); 3] {
        let (x, y) = point.coordinates().unwrap_or((&BigUint::ZERO, &BigUint::ZERO));
        let flag = (*point == Point::Infinity).into();
        [(self.infinity, flag), (self.x, x.clone()), (self.y, y.clone())]
    }

    /// The point of `case`. Its coordinates may be unreduced, unless a design is to load them.
    pub(super) fn of(self, target: &Target, case: &Case<'_>) -> Result<Point, Error> {
        let reduced = |field| match target.hardware.is_present() {
            true => case.below(field, Bound::Modulus).cloned(),
            false => case.within(field, target.bits).map(|value| value % case.n()),
        };
        let (x, y) = (reduced(self.x)?, reduced(self.y)?);
        Ok(if case.operands[&self.infinity].bit(0) { Point::Infinity } else { Point::Affine(x, y) })
    }
}

/// An operation that a design does on a curve. Even one sum may cost an inversion.
pub(super) const fn operation(
    name: &'static str,
    fields: &'static [FieldSpec],
    answer: AnswerRule,
) -> Operation {
    Operation {
        on_design: Some(ON_DESIGN),
        products: |it| 32 * it.bits,
        ..Operation::new(name, Structure::Curve, fields, answer)
    }
}

/// Adds the curve, and the answer to the `job` on it.
pub(super) fn answer(target: &Target, job: PointJob, values: &mut Values) -> Result<(), Error> {
    let missing = || refuse!(Missing, "curve", "points need a curve; give ‹curve›");
    let curve = target.curve.as_ref().ok_or_else(missing)?;
    let result = target.hardware.on_curve(curve, job, values)?;
    values.extend(PointFields::RESULT.write(&result));
    values.extend([
        (Field::A, curve.a().clone()),
        (Field::B, curve.b().clone()),
        (Field::Order, curve.order().clone()),
    ]);
    Ok(())
}
