//! What the operations on a curve share.

use cryptosim_catalog::ecc::{Curve, Job, Point};
use cryptosim_text::refuse;

use crate::target::Target;
use crate::vector::{Bound, Case, PointFields, Values};
use crate::{Error, Field};

pub(super) const CYCLE_CONVENTION: &str = "rising edges after the one that samples start, up to and \
    including the one that raises done, less any precompute_cycles; the host's writes and reads \
    are not counted";

/// The point in `fields`. Its coordinates may be unreduced, unless a design is to load them.
pub(super) fn read(target: &Target, case: &Case<'_>, fields: PointFields) -> Result<Point, Error> {
    let reduced = |field| match target.hardware.is_present() {
        true => case.below(field, Bound::Modulus).cloned(),
        false => case.within(field, target.bits).map(|value| value % case.n()),
    };
    let (x, y) = (reduced(fields.x)?, reduced(fields.y)?);
    Ok(if case.operands[&fields.infinity].bit(0) { Point::Infinity } else { Point::Affine(x, y) })
}

/// Adds the curve, and the answer to the `job` on it. Gives a design's cycles for its tables.
pub(super) fn answer(
    target: &Target,
    values: &mut Values,
    job: impl FnOnce(&Curve) -> Result<Job, cryptosim_catalog::Error>,
) -> Result<Option<u64>, Error> {
    let missing = || refuse!(Missing, "curve", "points need a curve; give ‹curve›");
    let curve = target.curve.as_ref().ok_or_else(missing)?;
    let (result, precompute_cycles) = target.hardware.on_curve(&job(curve)?, values)?;
    values.extend(PointFields::RESULT.write(&result));
    values.extend([
        (Field::A, curve.a().clone()),
        (Field::B, curve.b().clone()),
        (Field::Order, curve.order().clone()),
    ]);
    Ok(precompute_cycles)
}
