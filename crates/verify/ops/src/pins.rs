//! What a core's inputs are given for a vector.

use std::collections::BTreeMap;

use cryptosim_reference::random::Random;
use num_bigint::BigUint;

use crate::constants::of_vector;
use crate::form::{Coordinates, Form, signed, twos_complement};
use crate::{Dimensions, Field, Operation, PointFields, Values};

/// Bits for a core's masks. They follow from a vector's operands, unless it has a seed for them in this field.
pub const RANDOM: Field = Field::named(&"random");

/// A core's inputs.
#[derive(Clone, Copy)]
pub struct Pins<'a> {
    /// What it computes.
    pub operation: &'a Operation,
    /// Its sizes.
    pub dimensions: &'a Dimensions,
    /// How it holds residues.
    pub form: &'a Form,
    /// The bits that it takes of each field.
    pub taken: &'a BTreeMap<Field, usize>,
}

impl Pins<'_> {
    /// What it is given for a `field` that it takes. `None` if `values` have no such thing.
    pub fn given(&self, values: &Values, field: Field) -> Option<BigUint> {
        let bits = self.taken[&field];
        if field == RANDOM {
            let seeded = values.get(&RANDOM).and_then(|it| it.try_into().ok());
            let random = seeded.map(|seed| Random::new(seed, "masks", 1));
            return Some(random.unwrap_or_else(|| self.random(values, "masks")).bits(bits));
        }
        if values.byte_count(field).is_some() {
            return Some(self.form.on_pin(values.value(field)));
        }
        let projected = self.form.coordinates.and_then(|it| self.projected(it, values, field));
        let mut value =
            projected.or_else(|| of_vector(field, values, self.dimensions.bits, bits))?;
        if let Some(width) = self.dimensions.signed_bits
            && self.operation.has_operand(field)
        {
            value = twos_complement(&signed(&value, width), bits.max(width));
        }
        if self.form.montgomery.is_some() && self.form.scales(&self.operation.spec(field)) {
            // An operand that is not reduced stays as far from being so.
            let (n, r) = (values.get(&Field::Modulus)?, values.get(&Field::RModN)?);
            value = &value / n * n + value * r % n;
        }
        Some(value)
    }

    /// They follow from the operands alone, so that a case that is given again gets the same.
    fn random(&self, values: &Values, purpose: &str) -> Random {
        let operands = self.operation.operands().filter_map(|field| values.get(&field));
        let words = operands.flat_map(|it| it.iter_u64_digits().chain([0]));
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        Random::new(words.fold(1, mix), purpose, 0)
    }

    /// If `field` is a coordinate, its value. Z is 1 if the core takes none, and for half of the points,
    /// whose coordinates then keep the patterns that they were chosen for.
    fn projected(&self, kind: Coordinates, values: &Values, field: Field) -> Option<BigUint> {
        let (point, place) =
            [PointFields::FIRST, PointFields::SECOND].into_iter().find_map(|it| {
                Some((it, [it.x, it.y, it.z, it.t].iter().position(|own| *own == field)?))
            })?;
        let (p, x, y) =
            (values.get(&Field::Modulus)?, values.get(&point.x)?, values.get(&point.y)?);
        let (has_z, one) = (self.taken.contains_key(&point.z), BigUint::from(1u32));
        let mut random = self.random(values, point.z.name());
        let is_scaled = has_z && random.index(2) == 1 && x < p && y < p;
        let z = if is_scaled { random.below(&(p - 1u32)) + 1u32 } else { one.clone() };
        let is_infinite = has_z && values.get(&point.infinity).is_some_and(|it| it.bit(0));
        let scaled = match (is_infinite, place) {
            (true, 2..) => return Some(BigUint::ZERO),
            // Infinity is (0 : 1 : 0), or in Jacobian coordinates (1 : 1 : 0).
            (true, _) => kind.scale([&BigUint::from(kind == Coordinates::Jacobian), &one], &z, p),
            (false, ..2) if !is_scaled => return None,
            (false, _) => kind.scale([x, y], &z, p),
        };
        scaled.into_iter().nth(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::form::Scaled;
    use crate::{Op, describe};

    const DIMENSIONS: Dimensions = Dimensions {
        bits: 8,
        word_bits: 8,
        r_bits: 8,
        exponent_bits: None,
        half_bits: 4,
        order_bits: None,
        signed_bits: None,
        digest_bytes: 32,
        message_bytes: None,
    };

    #[test]
    fn a_jacobian_point_in_montgomery_form_stands_for_the_same_point() {
        let (montgomery, coordinates) = (Some(Scaled::All), Some(Coordinates::Jacobian));
        let form = &Form { montgomery, coordinates, ..Form::default() };
        let fields = [Field::X, Field::Y, PointFields::FIRST.z];
        let (operation, taken) = (describe(Op::PointDouble), &fields.map(|it| (it, 8)).into());
        let pins = Pins { operation, dimensions: &DIMENSIONS, form, taken };
        let mut scaled = 0;
        for x in 0..40u32 {
            let values = [(Field::Modulus, 251), (Field::RModN, 5), (Field::X, x), (Field::Y, 7)];
            let values = Values::from(values.map(|(field, it)| (field, it.into())));
            // 201 is the inverse of R.
            let [big_x, big_y, z] =
                fields.map(|it| pins.given(&values, it).unwrap() * 201u32 % 251u32);
            assert_eq!([big_x, big_y], [z.pow(2) * x % 251u32, z.pow(3) * 7u32 % 251u32]);
            scaled += usize::from(z.bits() > 1);
        }
        assert!((10..30).contains(&scaled));
    }

    #[test]
    fn a_negative_operand_is_extended_to_its_port() {
        let (dimensions, taken) =
            (&Dimensions { signed_bits: Some(6), ..DIMENSIONS }, [(Field::A, 12)]);
        let (operation, form) = (describe(Op::Reduce), &Form::default());
        let pins = Pins { operation, dimensions, form, taken: &taken.into() };
        let given = |a: u32| pins.given(&Values::from([(Field::A, a.into())]), Field::A).unwrap();
        assert_eq!([given(0x1f), given(0x20)], [0x1fu32, 0xfe0].map(BigUint::from));
    }
}
