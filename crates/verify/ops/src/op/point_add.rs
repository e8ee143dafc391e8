//! P + Q, for any two points of the curve.

use super::points::{self, CURVE_D, P, Q, RESULT};
use crate::{Case, Error, FieldSpec, Operation, PointFields, PointJob, Target, Values};

const FIELDS: &[FieldSpec] = &points::joined::<16>(&[&P, &Q, &RESULT, &[CURVE_D]]);

pub(super) static OPERATION: Operation = points::operation("point-add", FIELDS, answer);

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (p, q) = (PointFields::FIRST.of(target, case)?, PointFields::SECOND.of(target, case)?);
    points::answer(target, PointJob::Add(p, q), values)
}
