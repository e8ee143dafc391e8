//! 2P, for any point of the curve.

use super::points::{self, P, RESULT};
use crate::{Case, Error, FieldSpec, Operation, PointFields, PointJob, Target, Values};

const FIELDS: &[FieldSpec] = &[P[0], P[1], P[2], RESULT[0], RESULT[1], RESULT[2]];

pub(super) static OPERATION: Operation = points::operation("point-double", FIELDS, answer);

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    points::answer(target, PointJob::Double(PointFields::FIRST.of(target, case)?), values)
}
