//! P + Q, for any two points of the curve.

use cryptosim_catalog::ecc::Job;

use super::operation::{OnDesign, Operation, Structure};
use super::points;
use crate::Error;
use crate::Field::{
    self, Cycles, Infinity, Infinity2, ResultInfinity, ResultX, ResultY, X, X2, Y, Y2,
};
use crate::target::Target;
use crate::vector::{Case, PointFields, Values};

const USUAL: &[Field] = &[X, Y, Infinity, X2, Y2, Infinity2, ResultX, ResultY, ResultInfinity];

pub(super) static OPERATION: Operation = Operation {
    name: "point-add",
    aliases: &[],
    structure: Structure::Curve,
    operands: &[X, Y, Infinity, X2, Y2, Infinity2],
    usual_fields: USUAL,
    width: Target::usual_width,
    answer,
    powers: None,
    takes_even_modulus: false,
    check_defined: None,
    on_design: Some(OnDesign {
        usual_fields: &[USUAL, &[Cycles]],
        cycle_convention: &[points::CYCLE_CONVENTION],
    }),
    steps: None,
    wrong_r: None,
};

fn answer(target: &Target, case: &Case<'_>, values: &mut Values) -> Result<(), Error> {
    let p = points::read(target, case, PointFields::FIRST)?;
    let q = points::read(target, case, PointFields::SECOND)?;
    points::answer(target, values, |curve| Job::add(curve, p, q)).map(drop)
}
