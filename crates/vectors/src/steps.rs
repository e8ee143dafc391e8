//! The values between a vector's operands and its result.

use std::io;

use cryptosim_catalog::host::length;
use cryptosim_catalog::spec::Spec;
use cryptosim_reference::montgomery::Constants;
use num_bigint::BigUint;

use crate::target::Target;
use crate::vector::Vector;
use crate::{Field, Op, Steps};

/// One intermediate value.
pub(crate) struct Step<'a> {
    pub(crate) product: usize,
    /// `z` squares and `p` multiplies; a lone product is `p`.
    pub(crate) unit: char,
    /// `None` for the finished product.
    pub(crate) iteration: Option<usize>,
    pub(crate) value: &'a BigUint,
}

/// Calls `emit` with each value in turn, since a long exponentiation has millions.
///
/// An exponentiation runs right to left. Its products stay unreduced where R allows that.
pub(crate) fn walk(
    target: &Target,
    vector: &Vector,
    detail: Steps,
    emit: &mut dyn FnMut(Step<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let constants = &vector.case.modulus.constants;
    // The designs work in radix 2 on a multiple of B, and halve that many more times.
    let shift = target.design.map(|(design, _)| Spec::of(&design).multiplicand_shift());
    let shifted = shift
        .map(|shift| (Constants::new(constants.modulus.clone(), target.r_bits + shift), shift));
    let mut multiply = |product, unit, a: &BigUint, b: &BigUint| {
        if detail == Steps::Iteration {
            let (loop_constants, b, digit_bits) = match &shifted {
                Some((shifted, shift)) => (shifted, b << shift, 1),
                None => (constants, b.clone(), target.word.0),
            };
            for (iteration, value) in loop_constants.iterations(a, &b, digit_bits).enumerate() {
                emit(Step { product, unit, iteration: Some(iteration), value: &value })?;
            }
        }
        let raw = constants.product(a, b).raw;
        let value = if target.allows_unreduced() || target.op == Op::Montmul {
            raw
        } else {
            raw % &constants.modulus
        };
        emit(Step { product, unit, iteration: None, value: &value }).map(|()| value)
    };

    let [a, b] = &vector.case.operands;
    if target.op == Op::Montmul {
        return multiply(0, 'p', a, b).map(drop);
    }
    let one = BigUint::from(1u32);
    let exponent_bits = usize::try_from(&vector.values[&Field::ExponentBits]).unwrap_or(length(b));
    let mut z = multiply(0, 'z', a, &constants.r2_mod_n)?;
    let mut p = multiply(0, 'p', &one, &constants.r2_mod_n)?;
    for product in 1..=exponent_bits {
        let square = multiply(product, 'z', &z, &z)?;
        if b.bit(product as u64 - 1) {
            p = multiply(product, 'p', &p, &z)?;
        }
        z = square;
    }
    multiply(exponent_bits + 1, 'p', &p, &one).map(drop)
}
