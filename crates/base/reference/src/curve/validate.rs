//! What makes seven numbers a curve.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use super::file::PARAMETERS;
use super::{Curve, LONGEST_FIELD, Point, Search};
use crate::prime::is_prime;
use crate::random::Random;

/// Below this p the points are counted; n is searched for factors up to it too.
const SMALL: u32 = 1 << 12;

/// The points that test a cofactor. Each exposes a wrong one about one time in four, or more often.
const PROBES: usize = 64;

/// The parameter to blame, and why.
pub(super) type Fault = (&'static str, String);

pub(super) fn require(holds: bool, parameter: &'static str, message: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err((parameter, message.to_owned())) }
}

/// The first of the `parameters` is p, and the next four are elements of its field.
pub(super) fn check_field(
    names: [&'static str; 7],
    parameters: &[BigUint; 7],
) -> Result<(), Fault> {
    let (p, bits) = (&parameters[0], parameters[0].bits() as usize);
    require(
        bits <= LONGEST_FIELD,
        "p",
        &format!("p has {bits} bits; the limit is {LONGEST_FIELD}"),
    )?;
    require(bits > 2, "p", "p is below 5; give a larger prime")?;
    require(is_prime(p), "p", "p is composite; the field needs a prime")?;
    let mut elements = names.into_iter().zip(parameters).skip(1).take(4);
    elements.try_for_each(|(name, it)| {
        require(it < p, name, &format!("{name} is not below p; reduce it"))
    })
}

/// Hasse's bound: the `count` of points is within 2√p of p + 1.
pub(super) fn check_hasse(p: &BigUint, count: &BigUint) -> Result<(), Fault> {
    let is_near = count.max(&(p + 1u32)) - count.min(&(p + 1u32)) <= (p * 4u32).sqrt();
    require(is_near, "h", "n*h is too far from p to be the number of points; check h")
}

impl Curve {
    pub(super) fn validate(&self) -> Result<(), Fault> {
        self.check_group()?;
        // Hasse's interval is 4√p wide, so it holds only one multiple of a larger n.
        if self.order.pow(2) > &self.p * 16u32 || self.count_annuls_points() {
            return Ok(());
        }
        Err(("h", "n*h is not the number of points; check h".to_owned()))
    }

    /// Mestre's test: above p = 229, only the true count annuls every point of the curve while
    /// 2p + 2 less that count annuls every point of its twist.
    fn count_annuls_points(&self) -> bool {
        let (p, count) = (&self.p, &self.order * &self.cofactor);
        let twisted = p * 2u32 + 2u32 - &count;
        (0..PROBES as u64).all(|probe| {
            // With d = x³ + ax + b, (dx, d²) is on y² = x³ + ad²x + bd³. That is this curve in
            // other coordinates if d is a square, and else its twist.
            let x = Random::new(0, "cofactor", probe).below(p);
            let d = self.cubic(&x);
            let (a, b) = (&self.a * d.pow(2) % p, &self.b * d.pow(3) % p);
            let point = Point::Affine(&d * x % p, d.pow(2) % p);
            let scalar = if d.modpow(&(p >> 1), p).is_one() { &count } else { &twisted };
            d.is_zero() || Self { a, b, ..self.clone() }.multiply(scalar, &point) == Point::Infinity
        })
    }

    /// All but the choice among the cofactors that Hasse's bound allows.
    pub(super) fn check_group(&self) -> Result<(), Fault> {
        let Self { p, a, b, generator, order, cofactor, .. } = self;
        check_field(PARAMETERS, &self.parameters())?;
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
        check_hasse(p, &count)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_subgroup_leaves_one_cofactor() {
        // As p is 2 mod 3, y² = x³ + 1 has p + 1 points. (0, 1) has the order 3.
        let p = 1_000_000_007u64;
        let curve = |h| Curve::new("toy", [p, 0, 1, 0, 1, 3, h].map(BigUint::from));
        let h = (p + 1) / 3;
        assert!(curve(h).is_ok());
        for wrong in [h - 1, h + 1, h + 2, h + 10_000] {
            assert!(curve(wrong).unwrap_err().to_string().contains("not the number of points"));
        }
    }
}
