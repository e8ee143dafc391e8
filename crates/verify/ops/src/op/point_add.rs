//! P + Q, for any two points of the curve.

use super::points::{self, P, Q, RESULT};
use crate::{Case, Error, FieldSpec, Operation, PointFields, PointJob, Target, Values};

const FIELDS: &[FieldSpec] = &[P[0], P[1], P[2], Q[0], Q[1], Q[2], RESULT[0], RESULT[1], RESULT[2]];

pub(super) static OPERATION: Operation = points::operation("point-add", FIELDS, answer);

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (p, q) = (PointFields::FIRST.of(target, case)?, PointFields::SECOND.of(target, case)?);
    points::answer(target, PointJob::Add(p, q), values)
}
