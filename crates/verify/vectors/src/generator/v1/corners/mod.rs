//! The corners, as tables for numbers and for points.

mod corner;
mod curve;
mod table;

use cryptosim_ops::{PointFields, Values};

use self::corner::Corner;
use super::aim::Aim;
use super::sketch::Sketch;
use crate::generator::V1Op;
use crate::generator::domain::OUT_OF_DOMAIN;
use crate::generator::sequence::Origin;

pub(crate) fn of(kind: V1Op) -> impl Iterator<Item = &'static Corner> {
    let of_numbers = table::CORNERS.iter().map(|corner| corner as &Corner);
    let of_points = curve::CORNERS.iter().map(|corner| corner as &Corner);
    of_numbers.chain(of_points).filter(move |corner| corner.kinds.contains(&kind))
}

/// Every tag that a vector of `kind` can have.
pub(crate) fn names(kind: V1Op) -> Vec<&'static str> {
    let general = [Origin::Directed.tag(), Origin::Random.tag(), OUT_OF_DOMAIN];
    general.into_iter().chain(of(kind).map(|corner| corner.name)).collect()
}

/// The tags of `sketch`, which came to `values`.
pub(crate) fn tags(
    aim: &Aim,
    sketch: &Sketch,
    values: &Values,
    origin: Origin,
) -> Vec<&'static str> {
    match &aim.group {
        Some(group) => curve::tags(aim, group, sketch, &PointFields::RESULT.read(values), origin),
        None => table::tags(aim, sketch, values, origin),
    }
}
