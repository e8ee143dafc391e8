//! What the operations on a curve share.

use cryptosim_catalog::ecc::{Curve, Job};
use cryptosim_text::refuse;

use crate::target::Target;
use crate::vector::{PointFields, Values};
use crate::{Error, Field};

pub(super) const CYCLE_CONVENTION: &str = "rising edges after the one that samples start, up to and \
    including the one that raises done, less any precompute_cycles; the host's writes and reads \
    are not counted";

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
