//! What follows from a modulus.

use cryptosim_reference::montgomery::{Constants, negated_inverse, power_of_two};
use cryptosim_reference::x25519;
use num_bigint::BigUint;

use crate::spec::{constant, output};
use crate::{Field, FieldSpec, Values, Width};

/// Barrett's ⌊4^K / N⌋. A core may take it, but no vector holds it: `of_vector` works it out.
pub const BARRETT_MU: Field = Field::named(&"barrett_mu");

/// The scalar of X25519 after clamping, likewise.
pub const CLAMPED_SCALAR: Field = Field::named(&"clamped_scalar");

/// The fields of every operation that has a modulus.
pub(crate) const OF_MODULUS: &[FieldSpec] = &[
    constant(Field::Modulus),
    constant(Field::RBits),
    constant(Field::RModN),
    constant(Field::R2ModN),
    constant(Field::RInv),
    constant(Field::NPrimeWord),
    constant(Field::NPrime),
    constant(BARRETT_MU).sized(Width::Reciprocal),
    output(Field::Cycles),
];

/// Whether the value of `field` changes with R. N′ does not, in the bits that a core uses.
pub fn changes_with_r(field: Field) -> bool {
    matches!(field, Field::RModN | Field::R2ModN | Field::RInv | Field::R2ModP | Field::R2ModQ)
}

/// The constants that a core may need, under their names in a vector.
pub fn constants(constants: &Constants, word_bits: usize) -> Values {
    Values::from([
        (Field::Modulus, constants.modulus.clone()),
        (Field::RModN, constants.r_mod_n.clone()),
        (Field::R2ModN, constants.r2_mod_n.clone()),
        (Field::RInv, constants.r_inv.clone()),
        (Field::NPrimeWord, negated_inverse(&constants.modulus, word_bits)),
        (Field::NPrime, constants.n_prime.clone()),
    ])
}

/// What a core of K = `bits` is given for `field` of a vector's `values`, on an input that is
/// `pin_bits` wide. `None` if the vector has no such value.
pub(crate) fn of_vector(
    field: Field,
    values: &Values,
    bits: usize,
    pin_bits: usize,
) -> Option<BigUint> {
    match (field, values.get(&Field::Modulus)) {
        (BARRETT_MU, Some(n)) => Some(power_of_two(2 * bits) / n),
        (CLAMPED_SCALAR, _) => values.get(&Field::Scalar).map(x25519::clamped),
        // The low bits of N′ are the same for every word and every R.
        (Field::NPrime | Field::NPrimeWord, Some(n)) if n.bit(0) => {
            Some(negated_inverse(n, pin_bits))
        }
        _ => values.get(&field).cloned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pin_gets_mu_and_as_much_of_n_prime_as_it_holds() {
        let of = |field, n: u32, pin_bits| {
            of_vector(field, &Values::from([(Field::Modulus, n.into())]), 8, pin_bits)
        };
        assert_eq!(of(BARRETT_MU, 251, 9), Some(261u32.into()));
        assert_eq!(of(Field::NPrime, 251, 4), Some(13u32.into()));
        assert_eq!(of(Field::NPrime, 250, 4), None);
    }
}
