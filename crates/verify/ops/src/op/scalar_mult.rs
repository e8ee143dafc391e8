//! k·P. The scalar is not reduced.

use super::points::{self, CURVE_D, P, RESULT};
use crate::Field::{Cycles, PrecomputeCycles, Scalar};
use crate::operation::OnDesign;
use crate::spec::operand;
use crate::{Case, Error, FieldSpec, Operation, PointFields, PointJob, Target, Values};

const FIELDS: &[FieldSpec] =
    &points::joined::<12>(&[&[operand(Scalar).secret()], &P, &RESULT, &[CURVE_D]]);

pub(super) static OPERATION: Operation = Operation {
    aliases: &["point-mult"],
    on_design: Some(OnDesign {
        usual_fields: |usual| [usual, vec![Cycles, PrecomputeCycles]].concat(),
        ..points::ON_DESIGN
    }),
    cost_driver: Some(Scalar),
    ..points::operation("scalar-mult", FIELDS, answer)
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (scalar, point) = (case.operands[&Scalar].clone(), PointFields::FIRST.of(target, case)?);
    points::answer(target, PointJob::Multiply(scalar, point), values)
}
