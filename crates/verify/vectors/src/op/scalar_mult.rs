//! k·P. The scalar is not reduced.

use cryptosim_catalog::ecc::Job;

use super::operation::{OnDesign, Operation, Structure};
use super::points;
use crate::Error;
use crate::Field::{
    self, Cycles, Infinity, PrecomputeCycles, ResultInfinity, ResultX, ResultY, Scalar, X, Y,
};
use crate::target::Target;
use crate::vector::{Case, PointFields, Values};

const USUAL: &[Field] = &[Scalar, X, Y, Infinity, ResultX, ResultY, ResultInfinity];

pub(super) static OPERATION: Operation = Operation {
    name: "scalar-mult",
    aliases: &["point-mult"],
    structure: Structure::Curve,
    operands: &[Scalar, X, Y, Infinity],
    usual_fields: USUAL,
    width: Target::usual_width,
    answer,
    powers: None,
    takes_even_modulus: false,
    check_defined: None,
    on_design: Some(OnDesign {
        usual_fields: &[USUAL, &[Cycles, PrecomputeCycles]],
        cycle_convention: &[points::CYCLE_CONVENTION],
    }),
    steps: None,
    wrong_r: None,
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let (scalar, point) =
        (case.operands[&Scalar].clone(), points::read(target, case, PointFields::FIRST)?);
    let cycles = points::answer(target, values, |curve| Job::multiply(curve, scalar, point))?;
    values.extend(cycles.map(|cycles| (PrecomputeCycles, cycles.into())));
    Ok(())
}
