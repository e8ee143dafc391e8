//! The inputs of one vector.

use std::sync::Arc;

use cryptosim_ops::{Field, PointFields, Values};
use cryptosim_reference::curve::Point;
use num_bigint::BigUint;

use crate::generator::v1::Modulus;
use crate::generator::v1::recipes::Recipe;

#[derive(Clone)]
pub(super) struct Draft {
    pub(super) modulus: Arc<Modulus>,
    /// It may have more than the operation takes, until the scope settles it.
    pub(super) operands: Values,
    /// What can draw more of its shape.
    pub(super) recipe: Option<Arc<Recipe>>,
}

impl Draft {
    pub(super) fn new(
        modulus: &Arc<Modulus>,
        operands: impl IntoIterator<Item = (Field, BigUint)>,
    ) -> Self {
        Self { modulus: modulus.clone(), operands: operands.into_iter().collect(), recipe: None }
    }

    /// For any operation on numbers. An exponentiation takes `a` as its base, and is short.
    pub(super) fn of_numbers(modulus: &Arc<Modulus>, a: BigUint, b: BigUint) -> Self {
        let exponent = BigUint::from(2 + u32::from(b.bit(0)));
        Self::new(
            modulus,
            [(Field::Base, a.clone()), (Field::Exponent, exponent), (Field::A, a), (Field::B, b)],
        )
    }

    /// For any operation on points.
    pub(super) fn of_points(modulus: &Arc<Modulus>, scalar: BigUint, [p, q]: [&Point; 2]) -> Self {
        let points = PointFields::FIRST.write(p).into_iter().chain(PointFields::SECOND.write(q));
        Self::new(modulus, points.chain([(Field::Scalar, scalar)]))
    }

    /// What tells it from every other case. Two keys may share a modulus.
    pub(super) fn identity(&self) -> Values {
        let of_key = self.modulus.private().map(|key| [(Field::P, &key.p), (Field::Dp, &key.dp)]);
        let shared = of_key.into_iter().flatten().chain([(Field::Modulus, self.modulus.n())]);
        let own = self.operands.iter().map(|(&field, value)| (field, value));
        shared.chain(own).map(|(field, value)| (field, value.clone())).collect()
    }

    pub(super) fn with(mut self, field: Field, value: BigUint) -> Self {
        self.operands.insert(field, value);
        self
    }
}
