//! What the operations on a curve share.

use cryptosim_reference::curve::{Curve, Edwards, Point};
use cryptosim_text::{refuse, require};
use num_bigint::BigUint;

use crate::case::Bound;
use crate::operation::{AnswerRule, OnDesign};
use crate::spec::{constant, operand, output};
use crate::{Case, Error, Field, FieldSpec, Operation, Role, Structure, Target, Values};

pub(crate) const OF_CURVE: &[FieldSpec] =
    &[constant(Field::A), constant(Field::B), constant(Field::Order)];

/// An Edwards curve has it in place of b.
pub(super) const CURVE_D: FieldSpec = constant(Field::named(&"curve_d")).optional();

pub(super) const P: [FieldSpec; 5] =
    PointFields::FIRST.listed(operand(Field::X).fixed(), Role::Constant, ["z1 pz zp p1z", "t1 pt"]);
pub(super) const Q: [FieldSpec; 5] =
    PointFields::SECOND.listed(operand(Field::X).fixed(), Role::Constant, ["qz zq p2z", "qt"]);
pub(super) const RESULT: [FieldSpec; 5] = PointFields::RESULT.listed(
    output(Field::X),
    Role::Output,
    ["resz rz zr z3 z qz", "rest rt t3 t"],
);

/// The lists of `parts` in one, which has `N` entries.
pub(super) const fn joined<const N: usize>(parts: &[&[FieldSpec]]) -> [FieldSpec; N] {
    let (mut all, mut count, mut part) = ([CURVE_D; N], 0, 0);
    while part < parts.len() {
        let mut place = 0;
        while place < parts[part].len() {
            all[count] = parts[part][place];
            (count, place) = (count + 1, place + 1);
        }
        part += 1;
    }
    assert!(count == N);
    all
}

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

/// The fields that hold a point. Infinity is (0, 0) with its flag set.
#[derive(Clone, Copy)]
pub struct PointFields {
    /// Its x.
    pub x: Field,
    /// Its y.
    pub y: Field,
    /// Its flag.
    pub infinity: Field,
    /// Its Z, for a core that works in projective coordinates. No vector holds it.
    pub z: Field,
    /// Likewise its T = X·Y/Z, for a core that works in extended ones.
    pub t: Field,
}

impl PointFields {
    /// Those of P.
    pub const FIRST: Self = Self::new([Field::X, Field::Y, Field::Infinity], [&"z", &"t"]);
    /// Those of Q.
    pub const SECOND: Self = Self::new([Field::X2, Field::Y2, Field::Infinity2], [&"z2", &"t2"]);
    /// Those of the point that results.
    pub const RESULT: Self = Self::new(
        [Field::ResultX, Field::ResultY, Field::ResultInfinity],
        [&"result_z", &"result_t"],
    );

    const fn new([x, y, infinity]: [Field; 3], [z, t]: [&'static &'static str; 2]) -> Self {
        Self { x, y, infinity, z: Field::named(z), t: Field::named(t) }
    }

    /// Their lines in a list of fields. Z and T have this `role` and these `ports`, and the others are
    /// `like` this one.
    const fn listed(self, like: FieldSpec, role: Role, ports: [&'static str; 2]) -> [FieldSpec; 5] {
        let coordinate = like.masked(self.infinity, true);
        [
            FieldSpec { field: self.x, ..coordinate },
            FieldSpec { field: self.y, ..coordinate },
            FieldSpec { field: self.infinity, width: self.infinity.usual_width(), ..like },
            FieldSpec { field: self.z, role, ports: ports[0], ..coordinate }.optional(),
            FieldSpec { field: self.t, role, ports: ports[1], ..coordinate }.optional(),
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
    if let Some(curve) = &target.edwards {
        return on_edwards(curve, job, values);
    }
    let missing = || refuse!(Missing, "curve", "points need a curve; give ‹curve›");
    let curve = target.curve.as_ref().ok_or_else(missing)?;
    let result = target.hardware.on_curve(curve, job, values)?;
    values.extend(PointFields::RESULT.write(&result));
    values.extend(of_curve(curve));
    Ok(())
}

pub(crate) fn of_curve(curve: &Curve) -> [(Field, BigUint); 3] {
    [
        (Field::A, curve.a().clone()),
        (Field::B, curve.b().clone()),
        (Field::Order, curve.order().clone()),
    ]
}

fn on_edwards(curve: &Edwards, job: PointJob, values: &mut Values) -> Result<(), Error> {
    let checked = |point: &Point| {
        require!(
            curve.contains(point),
            OutOfRange,
            "operands",
            "the point is not on {}, whose neutral element is (0, 1)",
            curve.name
        );
        Result::<_, Error>::Ok(point.clone())
    };
    let result = match &job {
        PointJob::Multiply(scalar, point) => {
            require!(
                scalar.bits() <= 2 * curve.p.bits(),
                OutOfRange,
                "operands",
                "the scalar is more than twice as long as p"
            );
            curve.multiply(scalar, &checked(point)?)
        }
        PointJob::Add(p, q) => curve.add(&checked(p)?, &checked(q)?),
        PointJob::Double(point) => curve.add(&checked(point)?, point),
    };
    values.extend(PointFields::RESULT.write(&result));
    values.extend([
        (Field::A, curve.a.clone()),
        (CURVE_D.field, curve.d.clone()),
        (Field::Order, curve.order.clone()),
    ]);
    Ok(())
}
