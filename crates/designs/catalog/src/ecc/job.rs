//! One operation on a curve, validated.

use std::fmt;

use num_bigint::BigUint;

use super::{Curve, Point};
use crate::Error;
use crate::error::LONGEST_SCALAR;
use crate::number::length;

/// k·P, P + Q or 2P.
#[derive(Clone, PartialEq, Eq)]
pub struct Job {
    pub(super) curve: Curve,
    pub(super) point: Point,
    pub(super) work: Work,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Work {
    Multiply(BigUint),
    Add(Point),
    Double,
}

impl Job {
    /// k·P. The scalar has up to 4,096 bits and is not reduced.
    pub fn multiply(curve: &Curve, scalar: BigUint, point: Point) -> Result<Self, Error> {
        if length(&scalar) > LONGEST_SCALAR {
            return Err(Error::ScalarTooLong(length(&scalar)));
        }
        Self::new(curve, point, Work::Multiply(scalar))
    }

    /// P + Q.
    pub fn add(curve: &Curve, left: Point, right: Point) -> Result<Self, Error> {
        if !curve.contains(&right) {
            return Err(Error::OffCurve);
        }
        Self::new(curve, left, Work::Add(right))
    }

    /// 2P.
    pub fn double(curve: &Curve, point: Point) -> Result<Self, Error> {
        Self::new(curve, point, Work::Double)
    }

    fn new(curve: &Curve, point: Point, work: Work) -> Result<Self, Error> {
        if curve.contains(&point) {
            Ok(Self { curve: curve.clone(), point, work })
        } else {
            Err(Error::OffCurve)
        }
    }
}

/// Leaves out the scalar, which may be a private key.
impl fmt::Debug for Job {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut job = formatter.debug_struct("Job");
        job.field("curve", &self.curve.name()).field("point", &self.point).finish_non_exhaustive()
    }
}
