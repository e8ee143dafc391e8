//! 2P, for any point of the curve.

use cryptosim_catalog::ecc::Job;

use super::operation::{OnDesign, Operation, Structure};
use super::points;
use crate::Error;
use crate::Field::{self, Cycles, Infinity, ResultInfinity, ResultX, ResultY, X, Y};
use crate::target::Target;
use crate::vector::{Case, PointFields, Values};

const USUAL: &[Field] = &[X, Y, Infinity, ResultX, ResultY, ResultInfinity];

pub(super) static OPERATION: Operation = Operation {
    name: "point-double",
    aliases: &[],
    structure: Structure::Curve,
    operands: &[X, Y, Infinity],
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
    let point = points::read(target, case, PointFields::FIRST)?;
    points::answer(target, values, |curve| Job::double(curve, point)).map(drop)
}
