//! The corners, as tables for numbers and for points.

mod curve;
mod table;

use cryptosim_ops::{PointFields, Values};

use super::{Aim, Sketch};
use crate::generator::V1Op;
use crate::generator::corner::{Bar, Corner, PINNED};
use crate::generator::tag::{DIRECTED, OUT_OF_DOMAIN, RANDOM};

/// A row of either table.
type Row<Test = dyn Sync> = Corner<V1Op, Aim, Test>;

fn rows(op: V1Op) -> impl Iterator<Item = &'static Row> {
    let of_numbers = table::CORNERS.iter().map(|corner| corner as &Row);
    let of_points = curve::CORNERS.iter().map(|corner| corner as &Row);
    of_numbers.chain(of_points).filter(move |corner| corner.ops.contains(&op))
}

/// The names of the corners of `op`.
pub(crate) fn of(op: V1Op) -> impl Iterator<Item = &'static str> {
    rows(op).map(|corner| corner.name)
}

/// Every tag that a vector of `op` can have.
pub(crate) fn names(op: V1Op) -> Vec<&'static str> {
    [DIRECTED, RANDOM, OUT_OF_DOMAIN].into_iter().chain(of(op)).collect()
}

/// Each corner, and why `aim` rules it out if its directed cases do not reach it.
pub(crate) fn barred(aim: &Aim) -> impl Iterator<Item = (&'static str, Bar)> {
    rows(aim.op).map(|corner| {
        let is_of_modulus = ["modulus-", "primes-"].iter().any(|it| corner.name.starts_with(it));
        let pinned = (is_of_modulus && aim.pinned.is_some()).then_some(PINNED);
        (corner.name, pinned.or_else(|| (corner.bar)(aim)))
    })
}

/// The corners that `sketch` reaches, which came to `values`.
pub(crate) fn reached(aim: &Aim, sketch: &Sketch, values: &Values) -> Vec<&'static str> {
    match &aim.group {
        Some(group) => curve::reached(aim, group, sketch, &PointFields::RESULT.read(values)),
        None => table::reached(aim, sketch, values),
    }
}

fn recognise<T>(table: &[Row<T>], op: V1Op, passes: impl Fn(&T) -> bool) -> Vec<&'static str> {
    let reached = table.iter().filter(|it| it.ops.contains(&op) && passes(&it.is_seen));
    reached.map(|corner| corner.name).collect()
}

fn two_words(aim: &Aim) -> Bar {
    (aim.words() < 2).then_some("an operand is a single word")
}
