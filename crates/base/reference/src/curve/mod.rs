//! Elliptic curves over GF(p). A [`Curve`] is y² = x³ + ax + b.

mod arithmetic;
mod edwards;
mod file;
mod named;
mod search;
mod validate;

use std::fmt;

pub use cryptosim_text::FileError as CurveError;
use num_bigint::BigUint;

pub use self::arithmetic::Joint;
pub use self::edwards::Edwards;
pub use self::named::{for_keys, named_prime};
pub use self::search::Search;

/// The longest p that any design takes.
pub const LONGEST_FIELD: usize = 1024;

/// A point in affine coordinates.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Point {
    /// The group's neutral element.
    Infinity,
    /// x and y, both below p.
    Affine(BigUint, BigUint),
}

impl Point {
    /// x and y; `None` for infinity.
    pub fn coordinates(&self) -> Option<(&BigUint, &BigUint)> {
        match self {
            Self::Infinity => None,
            Self::Affine(x, y) => Some((x, y)),
        }
    }
}

/// A curve that is not singular, over a prime field, with a base point G of order n.
#[derive(Clone, PartialEq, Eq)]
pub struct Curve {
    name: String,
    p: BigUint,
    a: BigUint,
    b: BigUint,
    generator: Point,
    order: BigUint,
    cofactor: BigUint,
}

impl Curve {
    /// Checks the parameters `[p, a, b, gx, gy, n, h]`.
    pub fn new(name: &str, parameters: [BigUint; 7]) -> Result<Self, CurveError> {
        let curve = Self::unchecked(name, parameters);
        curve.validate().map_err(|(_, message)| CurveError::new(None, message))?;
        Ok(curve)
    }

    /// A curve that was accepted once, as a manifest's was. Its h need only be plausible.
    pub fn recorded(name: &str, parameters: [BigUint; 7]) -> Result<Self, CurveError> {
        let curve = Self::unchecked(name, parameters);
        curve.check_group().map_err(|(_, message)| CurveError::new(None, message))?;
        Ok(curve)
    }

    pub(crate) fn unchecked(name: &str, [p, a, b, gx, gy, order, cofactor]: [BigUint; 7]) -> Self {
        Self { name: name.to_owned(), p, a, b, generator: Point::Affine(gx, gy), order, cofactor }
    }

    /// Its standard name, or the one that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The field's prime.
    pub fn p(&self) -> &BigUint {
        &self.p
    }

    /// The coefficient of x.
    pub fn a(&self) -> &BigUint {
        &self.a
    }

    /// The constant term.
    pub fn b(&self) -> &BigUint {
        &self.b
    }

    /// The base point G.
    pub fn generator(&self) -> &Point {
        &self.generator
    }

    /// n, the order of G.
    pub fn order(&self) -> &BigUint {
        &self.order
    }

    /// h: the curve has n·h points.
    pub fn cofactor(&self) -> &BigUint {
        &self.cofactor
    }

    /// The bits in p.
    pub fn bits(&self) -> usize {
        self.p.bits() as usize
    }

    /// What [`Self::new`] takes.
    pub fn parameters(&self) -> [BigUint; 7] {
        let (gx, gy) = self.generator.coordinates().unwrap_or((&BigUint::ZERO, &BigUint::ZERO));
        [&self.p, &self.a, &self.b, gx, gy, &self.order, &self.cofactor].map(BigUint::clone)
    }
}

impl fmt::Debug for Curve {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Curve").field(&self.name).field(&self.parameters()).finish()
    }
}
