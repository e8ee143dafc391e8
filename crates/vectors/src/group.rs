//! A curve with everything that is worked out once for it.

use cryptosim_catalog::{Mode, ecc};
use cryptosim_reference::curve::{Curve, Point};
use cryptosim_reference::prime::small_factors;
use num_bigint::BigUint;
use num_traits::Zero;

use crate::error::require;
use crate::{Domain, Error, Parameters};

pub(crate) struct Group {
    pub(crate) curve: Curve,
    /// n·h.
    pub(crate) size: BigUint,
    /// What the size is known to divide by.
    factors: Vec<BigUint>,
    pub(crate) design: Option<(ecc::Design, Mode)>,
}

impl Group {
    /// The group of a set on a curve.
    pub(crate) fn of(parameters: &Parameters, mode: Mode) -> Result<Option<Self>, Error> {
        let op = parameters.op;
        let Some((domain, p)) = parameters.curve.as_ref().zip(parameters.modulus.as_ref()) else {
            require!(!op.is_on_curve(), "--op {op} needs a curve; give --curve");
            return Ok(None);
        };
        require!(op.is_on_curve(), "--op {op} takes a modulus and no curve");
        let Domain { name, a, b, gx, gy, n, h } = domain;
        let curve = Curve::new(name, [p, a, b, gx, gy, n, h].map(|it| it.0.clone()))
            .map_err(|cause| Error::Invalid(format!("the curve is not valid: {cause}")))?;
        let size = curve.order() * curve.cofactor();
        let large = [curve.order(), curve.cofactor()].into_iter().filter(|it| it.bits() > 8);
        let factors = small_factors(&size).map(BigUint::from).chain(large.cloned()).collect();
        let design = parameters.design.map(|spec| spec.build_ecc(parameters.bits)).transpose()?;
        Ok(Some(Self { curve, size, factors, design: design.map(|design| (design, mode)) }))
    }

    /// The order of `point`, or a multiple of it if the size has large unknown factors.
    pub(crate) fn order_of(&self, point: &Point) -> BigUint {
        let mut order = self.size.clone();
        for factor in &self.factors {
            while (&order % factor).is_zero()
                && self.curve.multiply(&(&order / factor), point) == Point::Infinity
            {
                order /= factor;
            }
        }
        order
    }
}
