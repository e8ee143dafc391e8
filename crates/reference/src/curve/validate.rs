//! What makes seven numbers a curve.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use super::{Curve, LONGEST_FIELD, Point, Search};
use crate::prime::is_prime;

/// Below this p the points are counted; n is searched for factors up to it too.
const SMALL: u32 = 1 << 12;

impl Curve {
    /// On a fault, the parameter to blame and why.
    pub(super) fn validate(&self) -> Result<(), (&'static str, String)> {
        let require = |holds: bool, parameter, message: &str| {
            if holds { Ok(()) } else { Err((parameter, message.to_owned())) }
        };
        let Self { p, a, b, generator, order, cofactor, .. } = self;
        let too_long = format!("p has {} bits; the limit is {LONGEST_FIELD}", self.bits());
        require(self.bits() <= LONGEST_FIELD, "p", &too_long)?;
        require(self.bits() > 2, "p", "p is below 5; give a larger prime")?;
        require(is_prime(p), "p", "p is composite; the field needs a prime")?;
        for (name, value) in ["a", "b", "gx", "gy"].into_iter().zip(&self.parameters()[1..]) {
            require(value < p, name, &format!("{name} is not below p; reduce it"))?;
        }
        let is_smooth = !((a.pow(3) * 4u32 + b * b * 27u32) % p).is_zero();
        require(
            is_smooth,
            "b",
            "the curve is singular, as 4a^3 + 27b^2 is 0 mod p; change a or b",
        )?;
        require(self.contains(generator), "gy", "the base point (gx, gy) is not on the curve")?;

        let annuls = |scalar: &BigUint| self.multiply(scalar, generator) == Point::Infinity;
        let is_multiple = !order.is_zero() && order.bits() <= p.bits() + 1 && annuls(order);
        require(is_multiple, "n", "n is not the order of the base point: n*G is not infinity")?;
        if let Some(factor) = factors(order).into_iter().find(|factor| annuls(&(order / factor))) {
            let message =
                format!("n is not the order of the base point, but a multiple: n/{factor} will do");
            return Err(("n", message));
        }
        let count = order * cofactor;
        if p.to_u32().is_some_and(|p| p < SMALL) {
            let points = self.points().count();
            return require(
                count == points.into(),
                "h",
                &format!("the curve has {points} points, which is not n*h"),
            );
        }
        // Hasse: the count is within 2√p of p + 1.
        let is_near = (&count).max(&(p + 1u32)) - (&count).min(&(p + 1u32)) <= (p * 4u32).sqrt();
        require(is_near, "h", "n*h is too far from p to be the number of points; check h")
    }
}

/// The small primes that divide `number`, and what is left of it.
fn factors(number: &BigUint) -> Vec<BigUint> {
    let (mut rest, mut factors) = (number.clone(), Vec::new());
    for divisor in 2..SMALL {
        while (&rest % divisor).is_zero() {
            rest /= divisor;
            factors.push(divisor.into());
        }
    }
    factors.extend((!rest.is_one()).then_some(rest));
    factors.dedup();
    factors
}
