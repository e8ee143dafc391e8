//! 2P, for any point of the curve.

use super::points::{self, CURVE_D, P, RESULT};
use crate::{Case, Error, FieldSpec, Operation, PointFields, PointJob, Target, Values};

const FIELDS: &[FieldSpec] = &points::joined::<11>(&[&P, &RESULT, &[CURVE_D]]);

pub(super) static OPERATION: Operation = points::operation("point-double", FIELDS, answer);

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    points::answer(target, PointJob::Double(PointFields::FIRST.of(target, case)?), values)
}
