//! The values between a vector's operands and its result.

use std::io;

use cryptosim_reference::montgomery::Constants;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::{InnerLoop, Target};

/// How finely the intermediate values are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Steps {
    /// After every Montgomery product.
    Product,
    /// After every iteration of every product's loop too.
    Iteration,
}

/// The letters that files give the multipliers: the one that squares; the one that multiplies, and
/// takes a lone product; and the only one of a design that goes left to right.
pub(crate) const Z: char = 'z';
pub(crate) const P: char = 'p';
pub(crate) const X: char = 'x';

/// Whether a product ends with the subtraction of N.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finish {
    Raw,
    Reduced,
}

/// One intermediate value.
pub struct Step<'a> {
    /// The number of its product.
    pub product: usize,
    /// The letter of its multiplier.
    pub unit: char,
    /// `None` for the finished product.
    pub iteration: Option<usize>,
    /// The value.
    pub value: &'a BigUint,
}

type Emit<'a> = &'a mut dyn FnMut(Step<'_>) -> io::Result<()>;

/// Works products out and passes each value on at once, since a long exponentiation has millions.
pub struct Walk<'a> {
    pub(crate) target: &'a Target,
    constants: Constants,
    /// If iterations are shown, their loop and the constants for its R.
    inner_loop: Option<(InnerLoop, Constants)>,
    emit: Emit<'a>,
}

impl<'a> Walk<'a> {
    /// A walk modulo `n`, which is odd.
    pub fn new(target: &'a Target, n: &BigUint, detail: Steps, emit: Emit<'a>) -> Self {
        let constants = |shift| Constants::new(n.clone(), target.r_bits + shift);
        let inner_loop = (detail == Steps::Iteration).then(|| {
            let by_words = InnerLoop { shift: 0, digit_bits: target.word_bits };
            let inner_loop = target.hardware.inner_loop().unwrap_or(by_words);
            (inner_loop, constants(inner_loop.shift))
        });
        Self { target, constants: constants(0), inner_loop, emit }
    }

    /// Shows the Montgomery product of `a` and `b` as number `product` of `unit`, and gives it.
    pub(crate) fn multiply(
        &mut self,
        product: usize,
        unit: char,
        [a, b]: [&BigUint; 2],
        finish: Finish,
    ) -> io::Result<BigUint> {
        if let Some((InnerLoop { shift, digit_bits }, constants)) = &self.inner_loop {
            for (iteration, value) in
                constants.iterations(a, &(b << shift), *digit_bits).enumerate()
            {
                (self.emit)(Step { product, unit, iteration: Some(iteration), value: &value })?;
            }
        }
        let raw = self.constants.product(a, b).raw;
        let value = if finish == Finish::Raw { raw } else { raw % &self.constants.modulus };
        (self.emit)(Step { product, unit, iteration: None, value: &value })?;
        Ok(value)
    }
}
